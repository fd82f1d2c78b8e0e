// mcp-remote, started as Claude Desktop would start it from the lines in the manual.
import assert from "node:assert/strict";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { startHibiscus, startMock, startServe, tempFolder, token } from "./gateway.mjs";
import { pasted, section } from "./manual.mjs";
import { deedsIn, fenceOption } from "./programs.mjs";
import { connect, paidOnce, readAndPay } from "./sdk.mjs";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {string} bearer
 * @returns {Promise<{transport: StdioClientTransport, log: Promise<string>}>} The log settles when the bridge has ended.
 */
async function bridge(t, url, bearer) {
  /** @type {unknown} */
  const config = JSON.parse(pasted("Claude Desktop", url, bearer));
  const { command, args, env } = /** @type {{mcpServers: {hibiscus: {command: string, args: string[], env: object}}}} */ (config).mcpServers.hibiscus;
  // Offline, npx takes the pinned package, and fails if the manual names another version.
  const npm = { npm_config_offline: "true", npm_config_update_notifier: "false", npm_config_node_options: fenceOption };
  const surroundings = { cwd: join(import.meta.dirname, ".."), env: { ...env, ...npm, HOME: await tempFolder(t) } };
  const transport = new StdioClientTransport({ command, args, ...surroundings, stderr: "pipe" });
  return { transport, log: text(/** @type {import("node:stream").Readable} */ (transport.stderr)) };
}

/** @type {(url: string) => string[]} */
const onlyReaches = (url) => [`connect ${new URL(url).host}`];

const modes = [
  { mode: "gateway", bearer: token, flags: [], env: undefined },
  { mode: "passthrough", bearer: "grüne Wiese", flags: ["--password", "grüne Wiese"], env: {} },
];

for (const { mode, bearer, flags, env } of modes) {
  test(`${mode}: a balance and a transfer`, async (t) => {
    const hibiscus = await startHibiscus(t, ...flags);
    const { mcpUrl } = await startServe(t, hibiscus, env);
    const { transport, log } = await bridge(t, mcpUrl, bearer);
    await readAndPay(await connect(t, transport));
    await paidOnce(hibiscus);
    await transport.close();
    assert.deepEqual(deedsIn(await log), onlyReaches(mcpUrl));
    assert.ok(!(await log).includes(bearer), "the bearer is in the bridge's log");
  });
}

test("a wrong bearer ends it, with no browser and no other host", async (t) => {
  const { mcpUrl } = await startServe(t, await startHibiscus(t));
  const { transport, log } = await bridge(t, mcpUrl, "wrong");
  await assert.rejects(connect(t, transport), /Connection closed/);
  assert.deepEqual(deedsIn(await log), onlyReaches(mcpUrl));
  for (const place of [await log, section("Claude Desktop")]) assert.match(place, /Dynamic Client Registration rejected \(HTTP 404\)/);
});

test("the fence does see the browser that a server with OAuth would bring up", async (t) => {
  const { url } = await startMock(t, (request, reply) => {
    const registered = JSON.stringify({ client_id: "bridge", redirect_uris: ["http://localhost/callback"] });
    if (request.url === "/register") reply.writeHead(201, { "Content-Type": "application/json" }).end(registered);
    else reply.writeHead(request.url === "/mcp" ? 401 : 404).end();
  });
  const { transport, log } = await bridge(t, `${url}/mcp`, "wrong");
  await assert.rejects(connect(t, transport), /Connection closed/);
  assert.match(await log, /^fence: spawn .*\/authorize/m);
});
