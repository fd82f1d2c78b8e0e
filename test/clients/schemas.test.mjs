// Every tool and every kind of transfer result passes the official client's check of the output schema.
// A result that failed it would reach the model as an error, perhaps after the money has gone.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { request } from "node:https";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { startExample, startHibiscus, startMock, startServe, token, toolNames } from "./gateway.mjs";
import { bill, call, connect, has, overHttp, paid } from "./sdk.mjs";

/** @typedef {import("./sdk.mjs").Fields} Fields */
/** @typedef {import("node:test").TestContext} Test */

const nextMonth = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);
const offlineAccount = "3";
/** Two syncs within one second log equal rows, after which the server rightly doubts that it has seen them all. */
const oneSyncASecond = ["--sync-duration", "1s"];

/** @type {(reason: string, isError: boolean) => Fields} */
const notStored = (reason, isError) => ({ stored: false, id: null, sync_triggered: false, sync_status: "not_started", reason, isError });

/** @type {(result: Fields, list: string, field: string) => unknown[]} */
const each = (result, list, field) => /** @type {Fields[]} */ (result[list]).map((row) => row[field]);

/** @type {(changes?: Fields) => Fields} Another amount is another invoice. */
const billWith = (changes = {}) => ({ ...bill, ...("amount" in changes && { purpose: `Rechnung ${String(changes.amount)}00` }), ...changes });

/** @type {(t: Test, product: {mcpUrl: string}, bearer?: string) => Promise<(changes?: Fields, options?: Parameters<typeof call>[3]) => Promise<Fields>>} */
async function payer(t, { mcpUrl }, bearer = token) {
  const client = await connect(t, overHttp(mcpUrl, bearer));
  return (changes, options) => call(client, "create_transfer", billWith(changes), options);
}

/**
 * Stands before Hibiscus, and loses each request whose body has the text, or the reply to it.
 * @type {(t: Test, lost: "request" | "reply", text: string) => Promise<{url: string}>}
 */
async function startLossyHibiscus(t, lost, text) {
  const hibiscus = await startHibiscus(t);
  /** @type {(...args: Parameters<import("node:http").RequestListener>) => Promise<void>} */
  const relay = async (from, to) => {
    const body = await buffer(from);
    if (lost === "request" && body.includes(text)) return void to.destroy();
    const options = { method: from.method, headers: from.headers, rejectUnauthorized: false, agent: false };
    /** @type {import("node:http").IncomingMessage} */
    const reply = await new Promise((resolve, reject) => request(`${hibiscus.url}${from.url}`, options, resolve).on("error", reject).end(body));
    const answer = await buffer(reply);
    if (body.includes(text)) return void to.destroy();
    to.writeHead(reply.statusCode ?? 502).end(answer);
  };
  return startMock(t, (from, to) => void relay(from, to).catch(() => to.destroy()));
}

test("the client does reject a result that breaks the schema", async (t) => {
  const transport = overHttp((await startServe(t, await startHibiscus(t))).mcpUrl, token);
  const client = await connect(t, transport);
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    if ("result" in message) Object.assign(/** @type {Fields} */ (message.result.structuredContent), { stored: "yes" });
    deliver?.(message);
  };
  await assert.rejects(call(client, "create_transfer", bill), /does not match the tool's output schema/);
});

test("every tool, with full and with empty results", async (t) => {
  const { mcpUrl } = await startServe(t, await startHibiscus(t, ...oneSyncASecond));
  const client = await connect(t, overHttp(mcpUrl, token));
  /** @type {Set<string>} */
  const called = new Set();
  /** @type {(name: string, args?: Fields) => Promise<Fields>} */
  const succeed = async (name, args) => {
    called.add(name);
    const result = await call(client, name, args);
    has(result, { isError: false });
    return result;
  };

  const { accounts } = await succeed("get_balance");
  has(/** @type {Fields[]} */ (accounts).at(-1), { id: offlineAccount, balance: null, as_of: null });

  has(await succeed("pending_transfers"), { count: 0, transfers: [] });
  has(await succeed("list_transfers"), { count: 0, transfers: [] });
  await succeed("create_transfer", bill);
  const { id } = await succeed("create_transfer", billWith({ amount: 7, account_id: offlineAccount }));
  has(await succeed("pending_transfers"), { count: 1 });
  has(await succeed("pending_transfers", { action: "recent" }), { count: 2 });
  has(await succeed("synchronize"), { running: false });
  assert.ok((await succeed("synchronize", { action: "start" })).also_due);
  has(await succeed("pending_transfers", { action: "delete", id }), { deleted: true, id });

  const transfers = [bill, billWith({ amount: 8, reference: "RE-800" })];
  assert.deepEqual(each(await succeed("check_transfers", { transfers }), "results", "verdict"), ["duplicate", "would_pay"]);
  assert.deepEqual(each(await succeed("create_transfers", { transfers }), "results", "stored"), [false, true]);
  has(await succeed("list_transfers"), { count: 2 });

  const { next_cursor } = await succeed("list_transactions");
  assert.equal(typeof next_cursor, "string");
  await succeed("list_transactions", { cursor: next_cursor, limit: 500 });
  for (const group_by of ["month", "category", "counterparty"]) assert.notDeepEqual((await succeed("summarize_transactions", { group_by })).groups, []);
  assert.notDeepEqual((await succeed("list_payees")).payees, []);
  assert.notDeepEqual((await succeed("list_recurring")).recurring, []);
  has(await succeed("list_transactions", { amount: 71.4, any_text: ["Hausrat", "no such words"], limit: 0 }), { currency: "EUR" });
  const nothing = { text: "no such words" };
  has(await succeed("list_transactions", nothing), { transactions: [], next_cursor: null });
  has(await succeed("summarize_transactions", nothing), { groups: [] });
  has(await succeed("list_payees", nothing), { payees: [] });

  const listed = (await client.listTools()).tools.map((tool) => tool.name);
  assert.deepEqual(listed, toolNames);
  assert.deepEqual(called, new Set(listed));
  has(await client.callTool({ name: "get_balance", arguments: { account_id: "99" } }), { isError: true });
});

test("transfer: sent, duplicate, scheduled, pending, invalid, refused and unreachable", async (t) => {
  const hibiscus = await startHibiscus(t, ...oneSyncASecond);
  const pay = await payer(t, await startServe(t, hibiscus));
  const first = await pay();
  has(first, { ...paid, isError: false });
  const twin = await pay();
  has(twin, notStored("duplicate", false));
  has(twin.duplicate_of, { id: first.id, order_status: "sent" });
  has(await pay({ amount: 1, execution_date: nextMonth }), { stored: true, order_status: "scheduled" });
  const pending = await pay({ amount: 2, account_id: offlineAccount });
  has(pending, { stored: true, order_status: "pending" });
  assert.ok(pending.warning);
  assert.ok((await pay({ amount: 3, instant: true, recipient_bic: "COBADEFFXXX" })).also_due);
  has(await pay({ amount: "1.234" }), notStored("invalid", true));
  has(await pay({ amount: 20_000 }), notStored("refused", true));
  await hibiscus.stop();
  has(await pay({ amount: 4 }), notStored("unreachable", false));
});

test("transfer: failed", async (t) => {
  const pay = await payer(t, await startServe(t, await startHibiscus(t, "--bank", "wrong-pin")));
  has(await pay(), { stored: true, sync_status: "failed", order_status: "pending", isError: false });
});

test("transfer: held, sent again, and closed", async (t) => {
  const { mcpUrl } = await startServe(t, await startHibiscus(t, "--bank", "drop-unpaid"));
  const client = await connect(t, overHttp(mcpUrl, token));
  const first = await call(client, "create_transfer", bill);
  has(first, { order_status: "pending", held: true, resend_id: "1" });
  assert.ok((await call(client, "get_balance")).attention);
  assert.deepEqual(each(await call(client, "list_transfers"), "transfers", "status"), ["in_doubt"]);
  has(await call(client, "pending_transfers", { action: "resend", id: first.resend_id }), { stored: true, held: true, resend_id: "1-2" });
  has(await call(client, "pending_transfers", { action: "delete", id: first.id }), { deleted: true });
});

test("transfer: order_in_doubt, in each tool that tells of it", async (t) => {
  const owners = { add_orders: [{ name: "Vermieter", iban: "DE02120300000000202051", cents: 900_00, purpose: "Miete" }] };
  const { mcpUrl } = await startServe(t, await startHibiscus(t, "--bank", "drop-unpaid", "--setup", JSON.stringify(owners)));
  const client = await connect(t, overHttp(mcpUrl, token));
  await call(client, "synchronize", { action: "start" });
  for (const [name, args] of Object.entries({
    create_transfer: bill, create_transfers: { transfers: [bill] }, check_transfers: { transfers: [bill] }, synchronize: { action: "start" },
  })) {
    assert.deepEqual(each(await call(client, name, args), "in_doubt", "id"), ["1"], name);
  }
});

test("transfer: busy, unknown and sync_running", async (t) => {
  const hibiscus = await startHibiscus(t, "--bank", "push-waiting");
  const pay = await payer(t, await startExample(t, hibiscus, { "hibiscus_mcp {": "hibiscus_mcp {\nsync_timeout 4s" }));
  /** @type {Promise<Fields> | undefined} */
  let second;
  const first = await pay({}, { onprogress: () => void (second ??= pay({ amount: 1 })) });
  has(await second, notStored("busy", false)); // so the progress came while the first call was still watching
  has(first, { stored: true, sync_triggered: true, sync_status: "unknown", isError: false });
  has(await pay({ amount: 2 }), notStored("sync_running", false));
});

test("transfer: the reply to the store is lost", async (t) => {
  const pay = await payer(t, await startServe(t, await startLossyHibiscus(t, "reply", "sepaueberweisung.create")));
  const unclear = { stored: null, sync_triggered: false, sync_status: "not_started", isError: false };
  has(await pay(), { ...unclear, order_status: "pending" });
  has(await pay({ amount: 20_000 }), { ...unclear, id: null });
  has(await pay({ amount: 20_000 }), notStored("duplicate", false)); // the twin of an order that has no id
});

test("transfer: no start of a sync is seen", async (t) => {
  const upstream = await startLossyHibiscus(t, "request", "action=execute");
  const pay = await payer(t, await startExample(t, upstream, { "hibiscus_mcp {": "hibiscus_mcp {\nsync_timeout 1s" }));
  has(await pay(), { stored: true, sync_triggered: null, sync_status: "unknown", isError: false });
});

test("transfer: forbidden and approval_required", async (t) => {
  const options = `hibiscus_mcp {
    approvals http://127.0.0.1/approvals mara
    client household {
      token_sha256 ${createHash("sha256").update("household-token").digest("hex")}
      scopes transfer
      max_transfer 100
      approve_above 50
    }`;
  const pay = await payer(t, await startExample(t, await startHibiscus(t), { "hibiscus_mcp {": options }), "household-token");
  has(await pay({ amount: 101 }), notStored("forbidden", true));
  const waiting = await pay({ amount: 51 });
  has(waiting, notStored("approval_required", false));
  assert.match(String(waiting.approval_url), /\/approvals\//);
});
