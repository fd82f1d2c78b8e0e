// A household whose assistant must ask above 50 euros: simulator, Caddy and an MCP client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { request } from "node:https";
import { join } from "node:path";
import { buffer, json } from "node:stream/consumers";
import { setInterval } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { tempFolder } from "../clients/gateway.mjs";
import { binary, freePort, password, runCaddyfile, startSimulator } from "../stack.mjs";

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

/** @typedef {{recipient_name: string, recipient_iban: string, amount: number, purpose: string}} Bill */

let payees = 0;

/** @type {(name: string, amount: number) => Bill} Gives a bill of a payee that no other has. */
export function billOf(name, amount) {
  const account = `99950000${String(6000 + ++payees).padStart(10, "0")}`;
  const check = String(98n - (BigInt(`${account}131400`) % 97n)).padStart(2, "0");
  return { recipient_name: name, recipient_iban: `DE${check}${account}`, amount, purpose: `Rechnung ${4700 + payees}` };
}

/**
 * @typedef {object} Household
 * @property {string} origin
 * @property {(changes?: Record<string, unknown>) => Promise<string>} ask Asks for a transfer, and gives its link.
 * @property {(...bills: Record<string, unknown>[]) => Promise<string>} askSeveral
 * @property {(tool: string, args: Record<string, unknown>) => Promise<Record<string, unknown>>} call
 * @property {(setup?: Record<string, unknown>) => Promise<Bank>} control Steers the simulator; its control.go has the fields.
 * @property {(...bills: Bill[]) => Promise<number[]>} paid The euros that the bank has paid to the payees of some bills.
 * @property {() => string} passkeyLink Runs the passkey command.
 * @property {() => Promise<void>} restart
 * @property {() => string} log
 * @property {(text: string) => Promise<void>} logged Waits for a text in the log.
 */

/**
 * Starts a household that lasts until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {{signIn?: string, option?: string, limits?: string, flags?: string[], host?: string, apps?: boolean}} options
 *   signIn goes into the site block, option into hibiscus_mcp's, limits into the client's, flags to the simulator. apps turns OAuth on.
 * @returns {Promise<Household>}
 */
export async function startHousehold(t, { signIn = basicAuth, option = "", limits = "", flags = [], host = "127.0.0.1", apps = false } = {}) {
  const simulator = await startSimulator(flags);
  t.after(simulator.stop);
  await control(simulator.url, { bookings: { delay_days: 1 } }); // as at a real bank, a sent order is not yet booked
  const [folder, port] = await Promise.all([tempFolder(t), freePort()]);
  const caddyfile = `{
  admin off
  persist_config off
  storage file_system ${join(folder, "storage")}
}
http://:${port} {
  bind 127.0.0.1
  ${signIn}
  hibiscus_mcp {
    upstream ${simulator.url}
    password {env.PASSWORD}
    approvals http://${host}:${port}/approvals mara
    ${option}
    ${apps ? `oauth http://${host}:${port}/mcp` : ""}
    client household {
      token_sha256 ${createHash("sha256").update(token).digest("hex")}
      scopes balance transfer
      max_daily 20000
      approve_above 50
      ${limits}
      ${apps ? "apps" : ""}
    }
  }
}
`;
  const start = async () => {
    const product = await runCaddyfile(() => caddyfile, { PASSWORD: password }, port);
    const client = new Client({ name: "approval-check", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(product.mcpUrl), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
    return { product, client };
  };
  let { product, client } = await start();
  const stop = () => client.close().then(product.stop);
  t.after(stop);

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
    async restart() {
      await stop();
      ({ product, client } = await start());
    },
    passkeyLink() {
      writeFileSync(join(folder, "Caddyfile"), caddyfile);
      const printed = execFileSync(binary("HIBISCUS_MCP_BINARY"), ["passkey", "mara", "--config", join(folder, "Caddyfile")], { encoding: "utf8", env: { HOME: folder } });
      return /http\S+#\w+/.exec(printed)?.[0] ?? assert.fail(printed);
    },
    log: () => product.output(),
    async logged(text) {
      for await (const log of setInterval(50, product.output, { signal: AbortSignal.timeout(30_000) })) if (log().includes(text)) return;
    },
    async paid(...bills) {
      const { payments } = await control(simulator.url, { wait_idle: true });
      return payments.filter(({ iban }) => bills.some((bill) => bill.recipient_iban === iban)).map(({ cents }) => Number(cents) / 100);
    },
    async ask(changes = {}) {
      const reply = await client.callTool({ name: "create_transfer", arguments: { ...bill, ...changes } });
      const result = /** @type {{stored: boolean, reason: string, approval_url: string}} */ (reply.structuredContent);
      assert.deepEqual([result.stored, result.reason], [false, "approval_required"], JSON.stringify(reply));
      return result.approval_url;
    },
  };
}
