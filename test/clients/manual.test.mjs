// The manual's lines for curl and for the editors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startHibiscus, startServe, token } from "./gateway.mjs";
import { pasted } from "./manual.mjs";
import { run } from "./programs.mjs";
import { call, connect, isCheckingBalance, overHttp } from "./sdk.mjs";

test("the curl example reads a balance", async (t) => {
  const { mcpUrl } = await startServe(t, await startHibiscus(t));
  const { ok, stdout, stderr } = await run(t, "sh", ["-ec", pasted("curl", mcpUrl, token)]);
  assert.ok(ok, stderr);
  /** @type {unknown} */
  const reply = JSON.parse(stdout);
  isCheckingBalance(/** @type {{result?: {structuredContent: unknown}}} */ (reply).result?.structuredContent ?? assert.fail(stdout));
});

// The editors themselves do not run here: this shows only that the JSON is sound and its address and header work.
for (const [editor, key] of Object.entries({ "VS Code": "servers", Cursor: "mcpServers" })) {
  test(`the address and header for ${editor} work`, async (t) => {
    const { mcpUrl } = await startServe(t, await startHibiscus(t));
    /** @type {unknown} */
    const config = JSON.parse(pasted(editor, mcpUrl, token).replace("${env:HIBISCUS_TOKEN}", token));
    const entry = /** @type {Record<string, {hibiscus: {url: string, headers: {Authorization: string}}}>} */ (config)[key]?.hibiscus;
    assert.equal(entry?.headers.Authorization, `Bearer ${token}`);
    isCheckingBalance(await call(await connect(t, overHttp(entry.url, token)), "get_balance", { account_id: "1" }));
  });
}
