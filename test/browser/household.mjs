// A household whose assistant must ask above 50 euros: simulator, Caddy and an MCP client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { request } from "node:https";
import { buffer, json } from "node:stream/consumers";
import { setInterval } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { binary, password, runCaddyfile, startSimulator } from "../stack.mjs";

export const token = "the-household-assistant's-token";
export const ownerPassword = "correct horse";
export const passwordHash = execFileSync(binary("HIBISCUS_MCP_BINARY"), ["hash-password", "--bcrypt-cost", "4", "--plaintext", ownerPassword], { encoding: "utf8" }).trim();

/** Mara is the owner; the guest can sign in, but is none. */
const basicAuth = `basic_auth /approvals* {
  mara ${passwordHash}
  <i>guest</i> ${passwordHash}
}`;

/**
 * Serves on loopback until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {import("node:http").RequestListener} handler
 * @returns {Promise<number>} The port.
 */
export async function listen(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

/**
 * Stands before the simulator, to rename the checking account and to hold the start of a sync.
 * @param {import("node:test").TestContext} t
 * @param {string} upstream
 * @param {string} label
 * @returns {Promise<{port: number} & Pick<Household, "holdSync" | "firstSync">>}
 */
async function startRelay(t, upstream, label) {
  const labelAsXml = label.replace(/[^\w ]/gu, (character) => `&#${character.codePointAt(0)};`);
  let held = Promise.resolve();
  let sawSync = () => {};
  /** @type {Promise<void>} */
  const firstSync = new Promise((resolve) => (sawSync = resolve));
  /** @type {(...args: Parameters<import("node:http").RequestListener>) => Promise<void>} */
  const relay = async (from, to) => {
    const body = await buffer(from);
    if (from.method === "POST" && from.url === "/hibiscus/") await held.then(sawSync);
    const options = { method: from.method, headers: from.headers, rejectUnauthorized: false, agent: false };
    /** @type {import("node:http").IncomingMessage} */
    const reply = await new Promise((resolve, reject) => request(`${upstream}${from.url}`, options, resolve).on("error", reject).end(body));
    const text = (await buffer(reply)).toString("latin1");
    to.writeHead(reply.statusCode ?? 502).end(from.url === "/xmlrpc/" ? text.replaceAll("Girokonto", labelAsXml) : text, "latin1");
  };
  const port = await listen(t, (from, to) => void relay(from, to).catch(() => to.destroy()));
  const holdSync = () => {
    let release = () => {};
    held = new Promise((resolve) => (release = resolve));
    return release;
  };
  return { port, holdSync, firstSync };
}

/** @typedef {import("../stack.mjs").SimulatorStats} Bank */

/**
 * @param {string} url The simulator's.
 * @param {Record<string, unknown>} setup
 * @returns {Promise<Bank>}
 */
async function control(url, setup) {
  const options = { method: "POST", rejectUnauthorized: false, agent: false };
  /** @type {import("node:http").IncomingMessage} */
  const reply = await new Promise((resolve, reject) => request(`${url}/simulator/control`, options, resolve).on("error", reject).end(JSON.stringify(setup)));
  if (reply.statusCode !== 200) assert.fail((await buffer(reply)).toString());
  return /** @type {Bank} */ (await json(reply));
}

/**
 * @typedef {object} Household
 * @property {string} origin
 * @property {(changes?: Record<string, unknown>) => Promise<string>} ask Asks for a transfer, and gives its link.
 * @property {(...bills: Record<string, unknown>[]) => Promise<string>} askSeveral
 * @property {(tool: string, args: Record<string, unknown>) => Promise<Record<string, unknown>>} call
 * @property {(setup?: Record<string, unknown>) => Promise<Bank>} control Steers the simulator; its control.go has the fields.
 * @property {() => Promise<number>} stores How many orders Hibiscus was asked to store.
 * @property {() => () => void} holdSync Gives the function that lets go.
 * @property {Promise<void>} firstSync Settles when the first sync is asked for.
 * @property {() => string} log
 * @property {(text: string) => Promise<void>} logged Waits for a text in the log.
 */

/**
 * Starts a household that lasts until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {{signIn?: string, option?: string, limits?: string, label?: string, flags?: string[]}} options
 *   signIn goes into the site block, option into hibiscus_mcp's, limits into the client's, flags to the simulator.
 * @returns {Promise<Household>}
 */
export async function startHousehold(t, { signIn = basicAuth, option = "", limits = "", label = "Girokonto", flags = [] } = {}) {
  const simulator = await startSimulator(flags);
  t.after(simulator.stop);
  await control(simulator.url, { bookings: { delay_days: 1 } }); // as at a real bank, a sent order is not yet booked
  const { port: upstreamPort, holdSync, firstSync } = await startRelay(t, simulator.url, label);
  const caddyfile = (/** @type {number} */ port) => `{
  admin off
  persist_config off
}
http://:${port} {
  bind 127.0.0.1
  ${signIn}
  hibiscus_mcp {
    upstream http://127.0.0.1:${upstreamPort}
    password {env.PASSWORD}
    approvals http://127.0.0.1:${port}/approvals mara
    ${option}
    client household {
      token_sha256 ${createHash("sha256").update(token).digest("hex")}
      scopes balance transfer
      max_daily 2000
      approve_above 50
      ${limits}
    }
  }
}
`;
  const product = await runCaddyfile(caddyfile, { PASSWORD: password });
  t.after(product.stop);
  const client = new Client({ name: "approval-check", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(product.mcpUrl), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
  t.after(() => client.close());

  const bill = { account_id: "1", recipient_name: "Fahrradladen Speiche", recipient_iban: "DE66999500000000004001", amount: 1234.5, purpose: "Rechnung 1187, Lastenrad" };
  /** @type {Household["call"]} */
  const call = async (name, args) => {
    const reply = await client.callTool({ name, arguments: args });
    return /** @type {Record<string, unknown> | undefined} */ (reply.structuredContent) ?? assert.fail(JSON.stringify(reply));
  };
  return {
    call,
    control: (setup = {}) => control(simulator.url, setup),
    async askSeveral(...bills) {
      const result = await call("create_transfers", { transfers: bills.map((changes) => ({ ...bill, ...changes })) });
      return typeof result.approval_url === "string" ? result.approval_url : assert.fail(JSON.stringify(result));
    },
    origin: product.origin,
    holdSync,
    firstSync,
    log: product.output,
    async logged(text) {
      for await (const log of setInterval(50, product.output, { signal: AbortSignal.timeout(30_000) })) if (log().includes(text)) return;
    },
    stores: async () => (await simulator.stats()).stats.stores,
    async ask(changes = {}) {
      const reply = await client.callTool({ name: "create_transfer", arguments: { ...bill, ...changes } });
      const result = /** @type {{stored: boolean, reason: string, approval_url: string}} */ (reply.structuredContent);
      assert.deepEqual([result.stored, result.reason], [false, "approval_required"], JSON.stringify(reply));
      return result.approval_url;
    },
  };
}
