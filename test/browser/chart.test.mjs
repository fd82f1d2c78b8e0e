// The chart in Chromium, from the built server to the official host side of MCP Apps.
// With CHART_SCREENSHOTS set to a folder, every view is also saved there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { build } from "esbuild";

import { launchChromium, password, serve, startSimulator } from "../stack.mjs";

/** @typedef {import("./host.mjs").HostWindow} HostWindow */
/** @typedef {import("@modelcontextprotocol/client").CallToolResult} Result */
/** @typedef {{key: string, folded?: number, count: number, income: string, expenses: string, net: string}} Group */
/** @typedef {{currency: string, net: string, group_by: string, groups: Group[]}} Summary */

const client = new Client({ name: "chart-check", version: "1" });
/** @type {(() => Promise<void>)[]} */
const stops = [];
/** @type {import("playwright-core").Browser} */
let browser;
let html = "";
let hostScript = "";

before(async () => {
  const simulator = await startSimulator();
  stops.push(simulator.stop);
  const product = await serve(simulator, { HIBISCUS_MCP_SCOPES: "balance transactions" });
  stops.push(product.stop, () => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(product.mcpUrl), { requestInit: { headers: { authorization: `Bearer ${password}` } } }));

  const tool = (await client.listTools()).tools.find(({ name }) => name === "summarize_transactions");
  const [page] = (await client.readResource({ uri: getToolUiResourceUri(tool ?? {}) ?? "" })).contents;
  assert.ok(page && "text" in page && page.mimeType === RESOURCE_MIME_TYPE);
  html = page.text;

  const bundle = await build({ entryPoints: [join(import.meta.dirname, "host.mjs")], bundle: true, write: false });
  hostScript = bundle.outputFiles[0]?.text ?? "";
  browser = await launchChromium();
  stops.push(() => browser.close());
});

after(async () => {
  for (const stop of stops.reverse()) await stop();
});

/**
 * @param {Record<string, unknown>} input
 * @returns {Promise<{input: Record<string, unknown>, result: Result, summary: Summary}>}
 */
async function summarize(input) {
  const result = await client.callTool({ name: "summarize_transactions", arguments: input });
  return { input, result, summary: /** @type {Summary} */ (result.structuredContent) };
}

/**
 * Shows a result, and checks what holds for every view: it fits its frame, loads nothing and logs no error.
 * @param {import("node:test").TestContext} t
 * @param {{input: Record<string, unknown>, result: Result}} call
 * @param {{width?: number, theme?: "light" | "dark", locale?: string}} look
 * @returns {Promise<{page: import("playwright-core").Page, view: import("playwright-core").Frame}>}
 */
async function show(t, { input, result }, { width = 760, ...look } = {}) {
  const context = { locale: "en-GB", ...look }; // the browser's own may reach a frame too late
  const page = await browser.newPage({ viewport: { width, height: 100 }, locale: "en-GB", timezoneId: "America/Los_Angeles" });
  t.after(() => page.close());
  /** @type {string[]} */
  const faults = [];
  await page.route("**", (route) => {
    faults.push(`loads ${route.request().url()}`);
    return route.abort();
  });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

  await page.addScriptTag({ content: hostScript });
  await page.evaluate(async (given) => {
    const host = /** @type {HostWindow} */ (window);
    await host.embed(given.html, given.context);
    await host.bridge.sendToolInput({ arguments: given.input });
    await host.bridge.sendToolResult(given.result);
    await host.bridge.request({ method: "ping" }); // answered only after the result is drawn
  }, { html, context, input, result });
  const view = page.frames()[1];
  assert.ok(view);
  await view.waitForFunction(() => Math.abs(document.body.getBoundingClientRect().height - window.innerHeight) < 1);

  if (process.env.CHART_SCREENSHOTS) {
    await page.setViewportSize({ width, height: await view.evaluate(() => window.innerHeight) });
    await view.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    await page.screenshot({ path: join(process.env.CHART_SCREENSHOTS, `${t.name.replace(/\W+/g, "-")}.png`) });
  }
  assert.equal(await view.evaluate(() => document.documentElement.scrollWidth), width, "nothing sticks out");
  assert.deepEqual(faults, []);
  return { page, view };
}

/**
 * @param {import("playwright-core").Frame} view
 * @returns {Promise<string>}
 */
function background(view) {
  return view.evaluate(() => getComputedStyle(document.body).backgroundColor);
}

const backgrounds = { light: "rgb(255, 255, 255)", dark: "rgb(28, 29, 33)" };
const looks = /** @type {const} */ ([
  { width: 760, theme: "light", locale: "en-US" },
  { width: 760, theme: "dark", locale: "de-DE" },
  { width: 320, theme: "light", locale: "de-DE" },
  { width: 320, theme: "dark", locale: "en-US" },
]);

for (const groupBy of ["month", "category", "counterparty"]) {
  for (const look of looks) {
    test(`by ${groupBy}, ${look.width} px, ${look.theme}, ${look.locale}`, async (t) => {
      const call = await summarize({ group_by: groupBy });
      const { groups } = call.summary;
      const { view } = await show(t, call, look);
      assert.equal(await background(view), backgrounds[look.theme]);

      const shape = look.locale === "de-DE" ? /^-?\d{1,3}(\.\d{3})*,\d\d\s€$/ : /^-?€\d{1,3}(,\d{3})*\.\d\d$/;
      const cells = await view.locator("tbody td:not(.count)").allTextContents();
      for (const cell of cells) assert.match(cell, shape);
      const amounts = groups.flatMap(({ income, expenses, net }) => [income, expenses, net]);
      assert.deepEqual(cells.map((cell) => cell.replace(/[^-\d]/g, "")), amounts.map((amount) => amount.replace(".", "")));

      const sizes = groups.flatMap(({ income, expenses }) => [Number(income), -Number(expenses)]).filter(Boolean);
      const side = groupBy === "month" ? "height" : "width";
      const bars = await view.locator(".bar").evaluateAll((all, side) => all.map((bar) => bar.getBoundingClientRect()[/** @type {"width"} */ (side)]), side);
      const scale = Math.max(...bars) / Math.max(...sizes);
      assert.ok(groups.length > 10 && bars.length === sizes.length && Math.max(...bars) > 80);
      sizes.forEach((size, i) => assert.ok(Math.abs(size * scale - (bars[i] ?? 0)) <= 2, `bar ${i} is out of scale`));
      assert.match(await view.locator(".own").innerText(), /own accounts|eigenen Konten/);
    });
  }
}

test("the question is shown, and months without a booking are zero", async (t) => {
  const { view } = await show(t, await summarize({ from: "2001-01-01", to: "31.03.2001" }));
  assert.equal(await view.locator(".question").innerText(), "1 Jan 2001 – 31 Mar 2001");
  assert.equal(await view.locator(".status").innerText(), "No income or expenses match.");
  const lastYear = new Date().getFullYear() - 1;
  const filtered = await show(t, await summarize({ from: `${lastYear - 1}-11-01`, category: "Lebensmittel" }));
  assert.match(await filtered.view.locator(".question").innerText(), / · Category: Lebensmittel$/);
  assert.deepEqual(await filtered.view.locator("tbody tr:first-child > *").allInnerTexts(), [`November ${lastYear - 1}`, "0", "€0.00", "€0.00", "€0.00"]);
});

for (const width of [760, 320]) {
  test(`hostile text stays text, ${width} px`, async (t) => {
    const { result, summary } = await summarize({ group_by: "counterparty" });
    const names = [
      `<img src="x" onerror="document.body.remove()">`, "</script><script>throw 1</script>", "<style>*{display:none}</style>",
      "&amp; ${1} {{2}} \"'", "W".repeat(110), "שלום 12 עולם", `Z${"\u0301\u0489".repeat(20)}algo`, "😀".repeat(20),
    ];
    const groups = names.map((key, i) => ({ key, count: 1, income: "0.00", expenses: `-${i + 1}00.00`, net: `-${i + 1}00.00` }));
    groups.push({ key: "large", count: 1, income: "999999999.99", expenses: "-999999999.99", net: "0.00" });
    const structuredContent = { ...summary, groups: [...groups, { ...groups[0], key: "(1200 others)", folded: 1200 }] };
    const { view } = await show(t, { input: { text: names[0] }, result: { ...result, structuredContent } }, { width, locale: "de" });
    assert.deepEqual(await view.locator("tbody bdi").allTextContents(), [...names, "large", "(1.200 weitere)"]);
    assert.ok((await view.locator(".question").innerText()).endsWith(names[0] ?? ""));
    assert.equal(await view.locator("body :is(img, script, style)").count(), 0);
  });

  test(`ten years are drawn by year, ${width} px`, async (t) => {
    const call = await summarize({ from: `${new Date().getFullYear() - 10}-07-01` });
    const { groups } = call.summary;
    groups.forEach((month, i) => Object.assign(month, { count: 2, income: `${3000 + 9 * i}.10`, expenses: "-3200.20", net: (9 * i - 200.1).toFixed(2) }));
    groups.unshift({ key: "(7 earlier months)", folded: 7, count: 1, income: "900000.00", expenses: "0.00", net: "900000.00" });
    const { view } = await show(t, call, { width, locale: "de" });
    const years = view.locator("body > table tbody tr");
    assert.equal(await view.locator(".month").count(), 11);
    assert.deepEqual((await years.locator("th").allInnerTexts()).slice(0, 2), ["(7 frühere Monate)", `${new Date().getFullYear() - 10} (6/12 Monate)`]);
    assert.deepEqual(await years.nth(1).locator("td").allTextContents(), ["12", "18.135,60\u00a0€", "-19.201,20\u00a0€", "-1.065,60\u00a0€"]);
    const widths = await view.locator(".month .bar").evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().width));
    assert.ok(Math.min(...widths) >= 6, "a bar is wider than a line");
    const labels = await view.locator(".label:visible").evaluateAll((all) => all.map((label) => [label.getBoundingClientRect().left, label.getBoundingClientRect().right]));
    assert.ok(labels.length >= 4);
    assert.deepEqual(labels.flat(), labels.flat().sort((a, b) => a - b), "labels do not overlap");
    await view.locator("summary").click();
    assert.equal(await view.locator("details tbody tr:visible").count(), groups.length);
  });
}

test("it follows the host's changes, and lets itself be closed", async (t) => {
  const { page, view } = await show(t, await summarize({}), { theme: "light", locale: "not a locale" });
  assert.equal(await view.locator("h1").innerText(), "Income and expenses by month");
  await page.evaluate(async () => {
    const { bridge } = /** @type {HostWindow} */ (window);
    bridge.setHostContext({ theme: "dark", locale: "de_AT" });
    await bridge.teardownResource({});
  });
  assert.equal(await view.locator("h1").innerText(), "Einnahmen und Ausgaben nach Monat");
  assert.equal(await background(view), backgrounds.dark);
});

test("a refusal is shown in its own words", async (t) => {
  const { view } = await show(t, await summarize({ from: "<b>May</b>" }));
  assert.match(await view.locator(".status").innerText(), /^from: "<b>May<\/b>" is not a day/);
});

test("the text content is enough, and so is a currency without a code", async (t) => {
  const { summary } = await summarize({});
  const text = JSON.stringify({ ...summary, currency: "DM", net: "90071992547409.93" });
  const { view } = await show(t, { input: {}, result: { content: [{ type: "text", text }] } });
  assert.equal(await view.locator(".net dd").innerText(), "90,071,992,547,409.93\u00a0DM");
});

/** @typedef {{date: string, counterparty: string, amount: string, balance?: string, source?: string}} Payment */
/** @typedef {{label: string, balance: string | null, lowest_balance: string | null, last_balance: string | null, payments: Payment[], unlisted?: number}} Account */
/** @typedef {{recurring: {counterparty: string}[], outlook: {from: string, until: string, accounts: Account[]}}} Recurring */

/**
 * @param {Record<string, unknown>} input
 * @returns {Promise<{input: Record<string, unknown>, result: Result, content: Recurring, account: Account}>}
 */
async function lookAhead(input) {
  const result = await client.callTool({ name: "list_recurring", arguments: input });
  const content = /** @type {Recurring} */ (result.structuredContent);
  const [account] = content.outlook.accounts;
  assert.ok(account);
  return { input, result, content, account };
}

for (const look of looks) {
  test(`outlook, ${look.width} px, ${look.theme}, ${look.locale}`, async (t) => {
    const call = await lookAhead({});
    const { payments, balance, lowest_balance, last_balance } = call.account;
    const { view } = await show(t, call, look);
    assert.equal(await background(view), backgrounds[look.theme]);
    assert.equal(await view.locator("section").count(), 2, "the checking and the savings account");

    const section = view.locator("section").first();
    const cents = (await section.locator("dd, td").allTextContents()).map((cell) => cell.replace(/[^-\d]/g, ""));
    const amounts = [balance, lowest_balance, last_balance, ...payments.flatMap((payment) => [payment.amount, payment.balance])];
    assert.deepEqual(cents, amounts.map((amount) => amount?.replace(".", "")));

    const [plot = assert.fail("no plot"), ...steps] = await section.locator(".plot, .step").evaluateAll((all) =>
      all.map((node) => node.getBoundingClientRect()).map(({ left, top, bottom, width, height }) => ({ left, top, bottom, width, height })),
    );
    const [low = 0, high = 1] = (await section.locator(".axis span").allTextContents()).map((tick) => Number(tick.replace(/[^-\d]/g, ""))).filter((_, i) => i !== 1).reverse();
    const [from = 0, until = 1] = [call.content.outlook.from, call.content.outlook.until].map(Date.parse);
    assert.ok(payments.length > 8 && steps.length === payments.length);
    payments.forEach((payment, i) => {
      const step = steps[i] ?? assert.fail();
      const x = plot.left + (plot.width * (Date.parse(payment.date) - from)) / (until - from);
      const y = plot.bottom - (plot.height * (Number(payment.balance) - low)) / (high - low);
      const end = Number(payment.amount) < 0 ? step.bottom - 3 : step.top + 3;
      assert.ok(Math.abs(step.left + 3 - x) <= 2 && Math.abs(end - y) <= 2, `step ${i} is out of place`);
    });

    await view.locator("summary").click();
    assert.deepEqual(await view.locator("details bdi").allInnerTexts(), call.content.recurring.map(({ counterparty }) => counterparty));
  });
}

for (const look of [looks[1], looks[2]]) {
  test(`an overdrawn outlook with hostile text, ${look.width} px`, async (t) => {
    const call = await lookAhead({ account_id: 1 });
    const { account } = call;
    const lower = (/** @type {string | null | undefined} */ amount) => (Number(amount) - Number(account.lowest_balance) - 400).toFixed(2);
    const name = `<img src="x" onerror="document.body.remove()">${"W".repeat(40)}`;
    account.payments = account.payments.map((payment, i) => ({ ...payment, balance: lower(payment.balance), ...(i === 0 && { counterparty: name, source: "order" }) }));
    Object.assign(account, { label: name, balance: lower(account.balance), last_balance: lower(account.last_balance), lowest_balance: "-400.00", unlisted: 3 });
    const { view } = await show(t, call, look);
    assert.deepEqual([await view.locator("h2").innerText(), await view.locator("tbody bdi").first().innerText()], [name, name]);
    assert.equal(await view.locator("body img").count(), 0);
    assert.equal(await view.locator(".overdrawn").count(), 1);
    assert.match(await view.locator("dl").innerText(), /Tiefstand.*\s+-400,00/);
    assert.match(await view.locator(".remark").first().innerText(), / · Auftrag$/);
    assert.match(await view.locator(".unlisted").innerText(), /: 3$/);
  });
}

test("an outlook without balances lists the payments, and draws no line", async (t) => {
  const call = await lookAhead({ account_id: 1 });
  Object.assign(call.account, { balance: null, payments: call.account.payments.map((payment) => ({ ...payment, balance: undefined })) });
  const { view } = await show(t, call);
  assert.equal(await view.locator(".plot").count(), 0);
  assert.equal(await view.locator("section td").count(), call.account.payments.length);
});

test("a summary shows why it may mislead, and each phrase that was asked for", async (t) => {
  const { input, result, summary } = await summarize({ any_text: ["Miete", "Strom"] });
  const { view } = await show(t, { input, result: { ...result, structuredContent: { ...summary, note: "<b>Pending</b>" } } });
  assert.match(await view.locator(".question").innerText(), / · Any of: Miete, Strom$/);
  assert.equal(await view.locator(".note").innerText(), "<b>Pending</b>");
});

test("it says how fresh the bookings are, and what was left out", async (t) => {
  const { input, result, summary } = await summarize({ any_text: ["Miete"], unmatched: true });
  const structuredContent = { ...summary, fetched_at: "2026-06-15T00:05:00+02:00", warning: "Over a day old." };
  const { view } = await show(t, { input, result: { ...result, structuredContent } });
  assert.match(await view.locator(".question").innerText(), / · None of: Miete$/);
  assert.deepEqual(await view.locator(".fetched, .warning").allInnerTexts(), ["Bookings fetched on 15 Jun 2026, 00:05", "Over a day old."]);
});
