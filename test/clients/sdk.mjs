// The official TypeScript client, and the walk that every way of connecting must manage.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** @typedef {Record<string, unknown>} Fields */

export const clientInfo = { name: "client-check", version: "1" };
export const bill = { account_id: "1", recipient_name: "Fahrradladen Müller", recipient_iban: "DE89370400440532013000", amount: 12.5, purpose: "Rechnung 1187" };
export const paid = { stored: true, sync_triggered: true, sync_status: "completed", order_status: "sent" };

/** @type {(url: string, bearer: string) => StreamableHTTPClientTransport} */
export const overHttp = (url, bearer) => new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${bearer}` } } });

/** @type {(transport: import("@modelcontextprotocol/sdk/shared/transport.js").Transport) => Promise<Client>} */
export async function open(transport) {
  const client = new Client(clientInfo);
  await client.connect(transport);
  const { tools } = await client.listTools(); // the client checks results only against schemas that it has listed
  for (const tool of tools) assert.ok(tool.outputSchema, `${tool.name} has no output schema`);
  return client;
}

/** @type {(t: import("node:test").TestContext, transport: Parameters<typeof open>[0]) => Promise<Client>} */
export async function connect(t, transport) {
  t.after(() => transport.close());
  return open(transport);
}

/**
 * Gives a tool's object with isError beside its fields. The client throws if the object breaks the output schema.
 * @type {(client: Client, name: string, args?: Fields, options?: Parameters<Client["callTool"]>[2]) => Promise<Fields>}
 */
export async function call(client, name, args = {}, options = {}) {
  const { content, structuredContent, isError = false } = await client.callTool({ name, arguments: args }, undefined, options);
  const [{ text }] = /** @type {[{text: string}]} */ (content);
  assert.ok(structuredContent, text);
  assert.deepEqual(JSON.parse(text), structuredContent);
  return { ...structuredContent, isError };
}

/** @type {(result: unknown, expected: Fields) => void} Other fields may be anything. */
export function has(result, expected) {
  const fields = /** @type {Fields} */ (result);
  assert.deepEqual(fields, { ...fields, ...expected });
}

/** @type {(result: unknown) => void} */
export function isCheckingBalance(result) {
  const { accounts } = /** @type {{accounts: unknown[]}} */ (result);
  assert.equal(accounts.length, 1);
  has(accounts[0], { id: "1", balance: "2847.13", currency: "EUR" });
}

/** @type {(client: Client) => Promise<void>} */
export async function readAndPay(client) {
  isCheckingBalance(await call(client, "get_balance", { account_id: "1" }));
  const result = await call(client, "create_transfer", bill);
  has(result, { ...paid, isError: false });
  has(result.transfer, { recipient_name: bill.recipient_name, amount: "12.50" });
}

/** @type {(hibiscus: import("../stack.mjs").Simulator) => Promise<void>} */
export async function paidOnce(hibiscus) {
  const { stats, payments } = await hibiscus.stats();
  has({ ...stats, payments: payments.length }, { sync_posts: 1, payments: 1 });
}
