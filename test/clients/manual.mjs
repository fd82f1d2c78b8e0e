// Reads docs/clients.md, so that the checks run the very lines that users paste.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const page = readFileSync(new URL("../../docs/clients.md", import.meta.url), "utf8");

/** @type {(heading: string) => string} */
export function section(heading) {
  const text = page.split(/^#{2,} /m).find((part) => part.startsWith(`${heading}\n`));
  assert.ok(text, `docs/clients.md has no section "${heading}"`);
  return text;
}

/** @type {(heading: string, url: string, bearer: string) => string} A section's first code block, filled in. */
export function pasted(heading, url, bearer) {
  const block = /^```\w+\n(.*?)^```/ms.exec(section(heading))?.[1];
  assert.ok(block, `"${heading}" has no code block`);
  const filledIn = block.replaceAll("http://127.0.0.1:8000/mcp", url).replace(/\bTOKEN\b/g, bearer);
  assert.ok(filledIn.includes(url), `"${heading}" names another address`);
  return filledIn;
}

/** @type {(heading: string) => {names: string[]}[]} The `names` in the first column of a two-column table. */
export function table(heading) {
  return [...section(heading).matchAll(/^\| (`.*`) \|.*\|$/gm)].map(([, names = ""]) => ({ names: names.replaceAll("`", "").split(", ") }));
}
