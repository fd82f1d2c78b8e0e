// @modelcontextprotocol/conformance. The manual holds both lists: the scenarios that run, and those that do not apply.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { startExample, startHibiscus, tempFolder, token } from "./gateway.mjs";
import { table } from "./manual.mjs";
import { pinned, run } from "./programs.mjs";

const applying = table("Scenarios that pass");
const notApplying = table("Scenarios that do not apply");

test("each server scenario is in one list, with a reason", async (t) => {
  const { ok, stdout, stderr } = await run(t, pinned("conformance"), ["list", "--server"]);
  assert.ok(ok, stderr);
  const known = stdout.match(/(?<=^ +- )\S+/gm);
  assert.ok(known, stdout);
  const rows = [...applying, ...notApplying];
  assert.deepEqual(rows.flatMap((row) => row.names).sort(), known.sort());
  for (const { names, note } of rows) assert.ok(note, `${names.join()} has no reason`);
});

test("the scenarios that apply", async (t) => {
  // The tool cannot send a bearer.
  const withBearer = { "hibiscus_mcp {": `request_header Authorization "Bearer ${token}"\nhibiscus_mcp {` };
  const { mcpUrl } = await startExample(t, await startHibiscus(t), withBearer);
  assert.notDeepEqual(applying, []);
  for (const scenario of applying.flatMap((row) => row.names)) {
    await t.test(scenario, async (t) => {
      const results = await tempFolder(t);
      const { ok, stdout, stderr } = await run(t, pinned("conformance"), ["server", "--url", mcpUrl, "--scenario", scenario, "--output-dir", results]);
      assert.ok(ok, stdout + stderr);
      // It also exits with 0 after warnings, and when it has checked nothing.
      const [folder = ""] = await readdir(results);
      /** @type {unknown} */
      const checks = JSON.parse(await readFile(join(results, folder, "checks.json"), "utf8"));
      const verdicts = /** @type {{status: string}[]} */ (checks).map((check) => check.status).filter((status) => status !== "INFO");
      assert.deepEqual(new Set(verdicts), new Set(["SUCCESS"]), stdout);
    });
  }
});
