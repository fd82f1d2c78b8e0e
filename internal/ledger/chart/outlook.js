// Draws the result of list_recurring: each account's balance as a line, with the coming payments.
import { date, element, locale, money, words } from "./text.js";

/** @typedef {import("./text.js").Amount} Amount */
/** @typedef {{date: string, counterparty: string, amount: Amount, balance?: Amount, source?: keyof typeof words.source}} Payment */
/**
 * @typedef {object} Account
 * @property {string} label
 * @property {string} currency
 * @property {Amount | null} balance
 * @property {string | null} as_of
 * @property {Amount | null} lowest_balance
 * @property {string | null} lowest_date
 * @property {Amount | null} last_balance
 * @property {Amount} change
 * @property {Payment[]} payments
 * @property {number} [unlisted]
 */
/** @typedef {{from: string, until: string, accounts: Account[]}} Outlook */
/** @typedef {{counterparty: string, purpose?: string, interval: keyof typeof words.interval, amount: Amount, per_year: Amount, currency?: string, active: boolean, arrears?: Amount}} Series */
/** @typedef {{count: number, recurring: Series[], outlook: Outlook}} Recurring */

/** @type {(iso: string) => string} */
const shortDay = (iso) => date(iso, { day: "numeric", month: "short" });

/** @type {(amount: Amount) => string} */
const sideOf = (amount) => (Number(amount) < 0 ? "expenses" : "income");

/**
 * Gives an axis of two equal, round steps. It includes zero, so that the line's height is the money that is left.
 * @param {number[]} values
 * @returns {{top: number, bottom: number}}
 */
function scale(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const unit = 10 ** Math.floor(Math.log10(Math.max(most - least, 2) / 2));
  const bottom = Math.floor(least / unit) * unit;
  return { bottom, top: bottom + 2 * unit * Math.max(1, Math.ceil((most - bottom) / (2 * unit))) };
}

/**
 * The line is level between payments, and each payment is a step in its own colour.
 * @param {Account} account
 * @param {Outlook} outlook
 * @returns {HTMLElement}
 */
function lineChart({ balance, last_balance, payments, currency }, { from, until }) {
  const steps = payments.map((payment) => ({ payment, before: Number(payment.balance) - Number(payment.amount), after: Number(payment.balance) }));
  const { top, bottom } = scale([Number(balance), Number(last_balance), ...steps.flatMap(({ before, after }) => [before, after])]);
  /** @type {(iso: string) => number} */
  const across = (iso) => (Date.parse(iso) - Date.parse(from)) / (Date.parse(until) - Date.parse(from) || 1);
  /** @type {(className: string, left: number, right: number, ...values: number[]) => HTMLElement} */
  const stroke = (className, left, right, ...values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const node = element("div", className);
    const shares = { left, width: right - left, bottom: (low - bottom) / (top - bottom), height: (high - low) / (top - bottom) };
    for (const [side, share] of Object.entries(shares)) node.style.setProperty(side, `${100 * share}%`);
    return node;
  };

  const levels = bottom < 0 ? [stroke("overdrawn", 0, 1, bottom, 0)] : [];
  let [left, level] = [0, Number(balance)];
  const risers = steps.map(({ payment, before, after }) => {
    const at = across(payment.date);
    levels.push(stroke("level", left, at, level));
    const riser = stroke(`step ${sideOf(payment.amount)}`, at, at, level, before, after); // unlisted payments may lie between level and before
    riser.title = [shortDay(payment.date), payment.counterparty, money(payment.amount, currency), `${words.balance}: ${money(after, currency)}`].join("\n");
    [left, level] = [at, after];
    return riser;
  });
  levels.push(stroke("level", left, 1, level), stroke("level", 1, 1, level, Number(last_balance)));

  const ticks = [top, (top + bottom) / 2, bottom].map((tick) => element("span", "", money(tick, currency, { maximumFractionDigits: 0 })));
  const ends = element("div", "ends", ...[from, until].map((day) => element("span", "", shortDay(day))));
  const chart = element("div", "months", element("div", "axis", ...ticks), element("div", "plot", ...levels, ...risers, ends));
  chart.role = "img";
  chart.ariaLabel = words.outlook;
  return chart;
}

/**
 * @param {string[]} headings
 * @param {{name: string, remark: string, cells: string[], className: string}[]} rows
 * @returns {HTMLElement}
 */
function list([key = "", ...headings], rows) {
  const head = element("tr", "", element("th", "key", key), ...headings.map((heading) => element("th", "", heading)));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows.map(({ name, remark, cells, className }) => {
    const heading = element("th", "key", element("span", "remark", remark), element("bdi", "", name));
    heading.setAttribute("scope", "row");
    return element("tr", className, heading, ...cells.map((cell) => element("td", "", cell)));
  })));
}

/**
 * @param {Account} account
 * @param {Outlook} outlook
 * @returns {HTMLElement}
 */
function accountView(account, outlook) {
  const { currency, balance } = account;
  /** @type {[string, string | null, Amount | null][]} */
  const balances = balance === null
    ? [[words.change, outlook.until, account.change]]
    : [[words.balance, account.as_of, balance], [words.lowest, account.lowest_date, account.lowest_balance], [words.last, outlook.until, account.last_balance]];
  const totals = balances.map(([name, day, amount]) => element("div", balance !== null && Number(amount) < 0 ? "short" : "",
    element("dt", "", day ? `${name}, ${shortDay(day)}` : name), element("dd", "", money(amount ?? 0, currency))));
  const rows = account.payments.map((payment) => ({
    name: payment.counterparty,
    remark: [shortDay(payment.date), ...(payment.source ? [words.source[payment.source]] : [])].join(" · "),
    cells: [payment.amount, ...(payment.balance ? [payment.balance] : [])].map((amount) => money(amount, currency)),
    className: Number(payment.balance) < 0 ? "short" : "",
  }));
  return element("section", "", element("h2", "", element("bdi", "", account.label)), element("dl", "", ...totals),
    ...(balance === null ? [] : [lineChart(account, outlook)]),
    list([words.payment, words.amount, ...(balance === null ? [] : [words.balance])], rows),
    ...(account.unlisted ? [element("p", "unlisted", `${words.unlisted}: ${account.unlisted.toLocaleString(locale)}`)] : []));
}

/**
 * @param {Series} series
 * @returns {string}
 */
function stateOf({ active, arrears, interval }) {
  if (arrears) return words.arrears;
  return active ? words.interval[interval] : words.ended;
}

/**
 * @param {Recurring} result
 * @returns {HTMLElement[]}
 */
export function outlookView({ recurring, outlook }) {
  const period = [outlook.from, outlook.until].map((day) => date(day, { dateStyle: "medium" })).join(" – ");
  const accounts = outlook.accounts.filter(({ payments }) => payments.length > 0).map((account) => accountView(account, outlook));
  const rows = recurring.map((series) => ({
    name: series.counterparty || (series.purpose ?? ""),
    remark: stateOf(series),
    cells: [series.amount, series.per_year].map((amount) => money(amount, series.currency ?? "EUR")),
    className: series.active || series.arrears ? "" : "zero",
  }));
  const summary = element("summary", "", `${words.recurring} (${rows.length.toLocaleString(locale)})`);
  return [
    element("h1", "", words.outlook), element("p", "question", `${period} · ${words.estimate}`),
    ...(accounts.length > 0 ? accounts : [element("p", "status", words.nothingComing)]),
    ...(rows.length > 0 ? [element("details", "", summary, list([words.payment, words.amount, words.perYear], rows))] : []),
  ];
}
