// The MCP Inspector's command line, with and without sessions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startHibiscus, startServe, token, toolNames } from "./gateway.mjs";
import { pinned, run } from "./programs.mjs";
import { bill, has, isCheckingBalance, paid, paidOnce } from "./sdk.mjs";

/** @typedef {{tools: {name: string}[], structuredContent: unknown, _meta?: object}} Result */

for (const era of ["legacy", "modern"]) {
  test(`--protocol-era ${era}: portable schemas, a balance and a transfer`, async (t) => {
    const hibiscus = await startHibiscus(t);
    const { mcpUrl } = await startServe(t, hibiscus);
    /** @type {(...args: string[]) => Promise<Result>} */
    const inspect = async (...args) => {
      const common = ["--cli", mcpUrl, "--header", `Authorization: Bearer ${token}`, "--protocol-era", era, "--format", "json"];
      const { ok, stdout, stderr } = await run(t, pinned("mcp-inspector"), [...common, ...args]);
      assert.ok(ok, stderr);
      assert.doesNotMatch(stderr, /warning/i); // --strict exits with 0 on warnings
      /** @type {unknown} */
      const printed = JSON.parse(stdout);
      return /** @type {{result: Result}} */ (printed).result;
    };

    const { tools } = await inspect("--method", "tools/list", "--strict");
    assert.deepEqual(tools.map((tool) => tool.name), toolNames);
    const balance = await inspect("--method", "tools/call", "--tool-name", "get_balance", "--tool-arg", "account_id=1");
    isCheckingBalance(balance.structuredContent);
    assert.equal("io.modelcontextprotocol/serverInfo" in (balance._meta ?? {}), era === "modern", "only the modern era names the server in a result");
    const pairs = Object.entries(bill).map((pair) => pair.join("="));
    const transfer = await inspect("--method", "tools/call", "--tool-name", "create_transfer", "--tool-arg", ...pairs);
    has(transfer.structuredContent, paid);
    await paidOnce(hibiscus);
  });
}
