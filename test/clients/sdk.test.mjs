// The official TypeScript client, in each mode, over HTTPS, and in each protocol version.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setInterval } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import * as v2 from "@modelcontextprotocol/client";
import { startExample, startHibiscus, startServe, tempFolder, token, toolNames } from "./gateway.mjs";
import { table } from "./manual.mjs";
import { run } from "./programs.mjs";
import { bill, call, clientInfo, connect, has, isCheckingBalance, overHttp, paid, paidOnce, readAndPay } from "./sdk.mjs";

test("gateway: a balance and a transfer", async (t) => {
  const hibiscus = await startHibiscus(t);
  const { mcpUrl } = await startServe(t, hibiscus);
  await assert.rejects(connect(t, overHttp(mcpUrl, "wrong")), { code: 401, message: /Authorization: Bearer/ });

  const transport = overHttp(mcpUrl, token);
  const client = await connect(t, transport);
  assert.equal(client.getServerVersion()?.name, "hibiscus-mcp");
  await readAndPay(client);
  await paidOnce(hibiscus);
  await transport.terminateSession();
});

test("passthrough: the same, with a space and an umlaut in the password", async (t) => {
  const hibiscus = await startHibiscus(t, "--password", "grüne Wiese");
  const { mcpUrl } = await startServe(t, hibiscus, {});
  await assert.rejects(connect(t, overHttp(mcpUrl, "grune Wiese")), { code: 401 });

  await readAndPay(await connect(t, overHttp(mcpUrl, "grüne Wiese")));
  await paidOnce(hibiscus);
});

/** @type {(port: number, root: string) => Promise<void>} Caddy listens before it has its certificate. */
async function certified(port, root) {
  for await (const host of setInterval(20, "127.0.0.1", { signal: AbortSignal.timeout(30_000) })) {
    const socket = connectTls({ host, port, servername: "localhost", ca: await readFile(root).catch(() => "") });
    const verified = await once(socket, "secureConnect").then(() => true, () => false);
    socket.destroy();
    if (verified) return;
  }
}

test("HTTPS: the same, verified against Caddy's own root", async (t) => {
  const hibiscus = await startHibiscus(t);
  const storage = await tempFolder(t);
  const { origin } = await startExample(t, hibiscus, {
    "admin off": `admin off\nskip_install_trust\nstorage file_system "${storage}"`,
    "http://:{$HIBISCUS_MCP_PORT:8000} {": "https://localhost:{$HIBISCUS_MCP_PORT:8000} {\ntls internal",
  });
  const port = Number(new URL(origin).port);
  const root = join(storage, "pki/authorities/local/root.crt");
  await certified(port, root);
  const args = [join(import.meta.dirname, "read-and-pay.mjs"), `https://localhost:${port}/mcp`, token];

  const distrusting = await run(t, process.execPath, args);
  assert.match(distrusting.stderr, /UNABLE_TO_GET_ISSUER_CERT_LOCALLY/);
  const trusting = await run(t, process.execPath, args, { NODE_EXTRA_CA_CERTS: root });
  assert.ok(trusting.ok, trusting.stderr);
  await paidOnce(hibiscus);
});

test("progress arrives before the result", async (t) => {
  const { mcpUrl } = await startServe(t, await startHibiscus(t, "--sync-duration", "1s"));
  const client = await connect(t, overHttp(mcpUrl, token));
  for (const [name, args] of Object.entries({ create_transfer: bill, synchronize: { action: "start" } })) {
    /** @type {{progress: number, message?: string}[]} */
    const steps = [];
    has(await call(client, name, args, { onprogress: (step) => steps.push(step) }), { sync_status: "completed" });
    assert.equal(steps[0]?.progress, 1, name);
    assert.match(steps[0].message ?? "", /Hibiscus/);
  }
});

const versions = table("Protocol versions").flatMap((row) => row.names);
assert.ok(versions.includes("2026-07-28") && versions.includes("2025-11-25"), `the manual lists ${versions.join()}`);

for (const version of versions) {
  test(`protocol ${version}, with the client's second major version`, async (t) => {
    const hibiscus = await startHibiscus(t);
    const { mcpUrl } = await startServe(t, hibiscus);
    const stateless = version >= "2026-07-28";
    const client = new v2.Client(clientInfo, stateless ? { versionNegotiation: { mode: { pin: version } } } : { supportedProtocolVersions: [version] });
    const transport = new v2.StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });
    t.after(() => client.close());
    await client.connect(transport);
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    assert.equal(transport.sessionId === undefined, stateless);

    assert.deepEqual((await client.listTools()).tools.map((tool) => tool.name), toolNames);
    isCheckingBalance((await client.callTool({ name: "get_balance", arguments: { account_id: "1" } })).structuredContent);
    const pay = async () => (await client.callTool({ name: "create_transfer", arguments: bill })).structuredContent;
    has(await pay(), paid);
    has(await pay(), { stored: false, reason: "duplicate" });
    await paidOnce(hibiscus);
  });
}
