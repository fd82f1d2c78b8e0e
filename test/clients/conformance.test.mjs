// @modelcontextprotocol/conformance. Each of its server scenarios runs, or has its reason not to.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { startExample, startHibiscus, tempFolder, token } from "./gateway.mjs";
import { pinned, run } from "./programs.mjs";

// Logging is not offered, but a client that asks gets an empty answer and no error.
const applying = [
  "server-initialize", "ping", "tools-list", "resources-list", "server-sse-multiple-streams", "logging-set-level",
  "prompts-list",
];

const notApplying = [
  // Each needs a test tool of a fixed name. Text, errors and progress are checked on the real tools instead.
  "tools-call-simple-text", "tools-call-image", "tools-call-audio", "tools-call-embedded-resource",
  "tools-call-mixed-content", "tools-call-error", "tools-call-with-logging", "tools-call-with-progress",
  "json-schema-2020-12",
  // They need test tools too, and the server never asks a client for anything.
  "tools-call-sampling", "tools-call-elicitation", "elicitation-sep1034-defaults", "elicitation-sep1330-enums",
  // It needs a test tool that breaks its stream off. Streams here cannot be resumed, which it notes in two warnings.
  "server-sse-polling",
  // Each reads a test resource at a fixed address.
  "resources-read-text", "resources-read-binary", "resources-templates-read",
  // Subscriptions are not offered: the chart never changes.
  "resources-subscribe", "resources-unsubscribe",
  // Each needs a test prompt of a fixed name, and there are no completions.
  "prompts-get-simple", "prompts-get-with-args", "prompts-get-embedded-resource", "prompts-get-with-image",
  "completion-complete",
  // It is for servers without authentication, and fails once the check's Caddyfile adds the token. Host is not checked,
  // so that tunnels work, and Origin only with origins; a foreign page has no token.
  "dns-rebinding-protection",
];

test("each server scenario is in one of the lists", async (t) => {
  const { ok, stdout, stderr } = await run(t, pinned("conformance"), ["list", "--server"]);
  assert.ok(ok, stderr);
  const known = stdout.match(/(?<=^ +- )\S+/gm);
  assert.ok(known, stdout);
  assert.deepEqual([...applying, ...notApplying].sort(), known.sort());
});

test("the scenarios that apply", async (t) => {
  // The tool cannot send a bearer.
  const withBearer = { "hibiscus_mcp {": `request_header Authorization "Bearer ${token}"\nhibiscus_mcp {` };
  const { mcpUrl } = await startExample(t, await startHibiscus(t), withBearer);
  for (const scenario of applying) {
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
