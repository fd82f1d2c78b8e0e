// Servers for the clients to talk to. Each lasts until its test ends.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { password, runCaddyfile, serve, startSimulator } from "../stack.mjs";

/** @typedef {import("node:test").TestContext} Test */
/** @typedef {import("../stack.mjs").Product} Product */

export const token = "the-assistant-token";
export const toolNames = [
  "get_balance", "pending_transfers", "create_transfer", "create_transfers", "check_transfers", "list_transfers", "synchronize",
  "list_transactions", "summarize_transactions", "list_payees", "list_recurring",
];

const gateway = { HIBISCUS_MCP_GATEWAY: token, HIBISCUS_STORE_PASSWORD: password, HIBISCUS_MCP_SCOPES: "balance transfer sync transactions" };

/** @type {(t: Test, ...flags: string[]) => Promise<import("../stack.mjs").Simulator>} */
export async function startHibiscus(t, ...flags) {
  const hibiscus = await startSimulator(flags);
  t.after(hibiscus.stop);
  return hibiscus;
}

/**
 * Runs `serve`: as a gateway with every scope, unless env says otherwise.
 * @type {(t: Test, upstream: {url: string}, env?: Record<string, string>) => Promise<Product>}
 */
export async function startServe(t, upstream, env = gateway) {
  const product = await serve(upstream, env);
  t.after(product.stop);
  return product;
}

/**
 * Runs Caddyfile.example as that gateway. Each key of edits is a text in the file, and its value the replacement.
 * @type {(t: Test, upstream: {url: string}, edits: Record<string, string>) => Promise<Product>}
 */
export async function startExample(t, upstream, edits) {
  let caddyfile = readFileSync(new URL("../../Caddyfile.example", import.meta.url), "utf8");
  for (const [text, replacement] of Object.entries(edits)) {
    assert.equal(caddyfile.split(text).length, 2, `Caddyfile.example must have "${text}" once`);
    caddyfile = caddyfile.replace(text, () => replacement);
  }
  const onPort = (/** @type {number} */ port) => caddyfile.replace("{$HIBISCUS_MCP_PORT:8000}", String(port));
  const product = await runCaddyfile(onPort, { ...gateway, HIBISCUS_MCP_UPSTREAM_URL: upstream.url });
  t.after(product.stop);
  return product;
}

/** @type {(t: Test, handler: import("node:http").RequestListener) => Promise<{url: string}>} */
export async function startMock(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}` };
}

/** @type {(t: Test) => Promise<string>} */
export async function tempFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), "hibiscus-mcp-client-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
