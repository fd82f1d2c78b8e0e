// Draws the result of summarize_transactions, and speaks the view's side of MCP Apps.
// Names come from strangers: they only ever become text nodes, never markup.

/** @typedef {`${number}`} Amount A decimal string, which Intl formats without rounding. */
/** @typedef {{count: number, income: Amount, expenses: Amount, net: Amount}} Sums */
/** @typedef {Sums & {key: string, folded?: number}} Group */
/**
 * @typedef {object} Breakdown
 * @property {string} currency
 * @property {string | null} from
 * @property {string | null} to
 * @property {{count: number, incoming: Amount, outgoing: Amount}} own_transfers
 * @property {"month" | "category" | "counterparty"} group_by
 * @property {Group[]} groups
 */
/** @typedef {Sums & Breakdown} Summary */
/** @typedef {{theme?: string, locale?: string, styles?: {variables?: Record<string, string | undefined>}}} HostContext */
/** @typedef {{isError?: boolean, structuredContent?: Summary, content?: {text?: string}[]}} ToolResult */
/** @typedef {{arguments?: Record<string, unknown>}} ToolInput */
/** @typedef {{id?: string | number, method?: string, params?: HostContext & ToolResult & ToolInput, result?: {hostContext?: HostContext}}} Message */

const english = {
  title: { month: "Income and expenses by month", category: "Income and expenses by category", counterparty: "Income and expenses by counterparty" },
  key: { month: "Month", category: "Category", counterparty: "Counterparty" },
  filters: { account_id: "Account", text: "Text", category: "Category", min_amount: "Amount from", max_amount: "Amount up to" },
  count: "Bookings", income: "Income", expenses: "Expenses", net: "Net", total: "Total",
  none: "(none)", others: "others", earlier: "earlier months",
  own: "Not included: transfers between own accounts", incoming: "in", outgoing: "out",
  waiting: "Adding up …", cancelled: "Cancelled.", empty: "No income or expenses match.", unreadable: "The result cannot be shown as a chart.",
};

/** @type {typeof english} */
const german = {
  title: { month: "Einnahmen und Ausgaben nach Monat", category: "Einnahmen und Ausgaben nach Kategorie", counterparty: "Einnahmen und Ausgaben nach Gegenseite" },
  key: { month: "Monat", category: "Kategorie", counterparty: "Gegenseite" },
  filters: { account_id: "Konto", text: "Text", category: "Kategorie", min_amount: "Betrag ab", max_amount: "Betrag bis" },
  count: "Buchungen", income: "Einnahmen", expenses: "Ausgaben", net: "Differenz", total: "Summe",
  none: "(ohne)", others: "weitere", earlier: "frühere Monate",
  own: "Nicht enthalten: Umbuchungen zwischen eigenen Konten", incoming: "Eingang", outgoing: "Ausgang",
  waiting: "Wird berechnet …", cancelled: "Abgebrochen.", empty: "Keine passenden Einnahmen oder Ausgaben.", unreadable: "Das Ergebnis lässt sich nicht als Diagramm zeigen.",
};

const sides = /** @type {const} */ (["income", "expenses"]);
const figures = /** @type {const} */ ([...sides, "net"]);

let locale = "en";
let words = english;
/** @type {Record<string, unknown>} */
let input = {};
/** @type {ToolResult | "waiting" | "cancelled"} */
let outcome = "waiting";

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {Amount | number} amount
 * @param {string} currency
 * @param {Intl.NumberFormatOptions} digits
 * @returns {string}
 */
function money(amount, currency, digits = { minimumFractionDigits: 2 }) {
  return /^[A-Z]{3}$/.test(currency)
    ? new Intl.NumberFormat(locale, { style: "currency", currency, ...digits }).format(amount)
    : `${new Intl.NumberFormat(locale, digits).format(amount)}\u00a0${currency}`;
}

/**
 * @param {string} iso A day or a month.
 * @param {Intl.DateTimeFormatOptions} style
 * @returns {string}
 */
function date(iso, style) {
  return new Date(iso).toLocaleDateString(locale, { ...style, calendar: "gregory", timeZone: "UTC" });
}

/**
 * @param {Summary} summary
 * @param {Group} group
 * @returns {string}
 */
function nameOf({ group_by }, { key, folded }) {
  if (folded) return `(${folded.toLocaleString(locale)} ${group_by === "month" ? words.earlier : words.others})`;
  if (group_by === "month") return date(key, { month: "long", year: "numeric" });
  return key === english.none ? words.none : key;
}

/**
 * @param {Group[]} groups
 * @returns {number}
 */
function largest(groups) {
  return Math.max(0, ...groups.flatMap((group) => sides.map((side) => Math.abs(Number(group[side])))));
}

/**
 * @param {Group} group
 * @param {number} full The amount of a bar of full length.
 * @returns {HTMLElement[]}
 */
function bars(group, full) {
  return sides.filter((side) => Number(group[side]) !== 0).map((side) => {
    const bar = element("div", `bar ${side}`);
    bar.style.setProperty("--share", `${(100 * Math.abs(Number(group[side]))) / full}%`);
    return bar;
  });
}

/**
 * @param {Summary} summary
 * @returns {HTMLElement}
 */
function monthChart(summary) {
  const months = summary.groups.filter((group) => !group.folded); // many months in one bar would dwarf the rest
  const most = Math.max(largest(months), 2);
  const unit = 2 * 10 ** Math.floor(Math.log10(most / 2));
  const top = Math.ceil(most / unit) * unit;
  const ticks = [top, top / 2, 0].map((tick) => element("span", "", money(tick, summary.currency, { maximumFractionDigits: 0 })));

  const columns = months.map((month, i) => {
    const room = Object.entries({ wide: 7, narrow: 3 }).filter(([, labels]) => {
      const step = Math.ceil(months.length / labels);
      return i % step === 0 && i + step / 2 <= months.length;
    });
    const label = element("span", ["label", ...room.map(([width]) => width)].join(" "), date(month.key, { month: "short", year: "numeric" }));
    const column = element("div", "month", ...bars(month, top), label);
    column.title = [nameOf(summary, month), ...figures.map((figure) => `${words[figure]}: ${money(month[figure], summary.currency)}`)].join("\n");
    return column;
  });
  const chart = element("div", "months", element("div", "axis", ...ticks), element("div", "plot", ...columns));
  chart.role = "img";
  chart.ariaLabel = words.title.month;
  return chart;
}

/**
 * Categories and counterparties have their bars here, under their names.
 * @param {Summary} summary
 * @returns {HTMLElement}
 */
function table(summary) {
  /** @type {(sums: Sums, ...key: (Node | string)[]) => HTMLElement} */
  const row = (sums, ...key) => {
    const heading = element("th", "key", ...key);
    heading.setAttribute("scope", "row");
    const cells = figures.map((figure) => element("td", Number(sums[figure]) === 0 ? "zero" : "", money(sums[figure], summary.currency)));
    return element("tr", "", heading, element("td", "count", sums.count.toLocaleString(locale)), ...cells);
  };
  const full = largest(summary.groups);
  const rows = summary.groups.map((group) =>
    row(group, element("bdi", "", nameOf(summary, group)), ...(summary.group_by === "month" ? [] : bars(group, full))));
  const headings = [element("th", "key", words.key[summary.group_by]), element("th", "count", words.count), ...figures.map((figure) => element("th", "", words[figure]))];
  return element("table", "", element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows), element("tfoot", "", row(summary, words.total)));
}

/**
 * Says what was asked, so that a part cannot pass for the whole.
 * @param {Summary} summary
 * @returns {HTMLElement}
 */
function question({ from, to }) {
  const period = from && to ? [[from, to].map((day) => date(day, { dateStyle: "medium" })).join(" – ")] : [];
  const filters = Object.entries(words.filters).flatMap(([name, word]) => {
    const value = input[name];
    return typeof value === "number" || (typeof value === "string" && value.trim()) ? [`${word}: ${value.toLocaleString(locale)}`] : [];
  });
  return element("p", "question", ...[...period, ...filters].flatMap((part) => [" · ", element("bdi", "", part)]).slice(1));
}

/**
 * @param {Summary} summary
 * @returns {HTMLElement[]}
 */
function summaryView(summary) {
  const { currency, own_transfers: own } = summary;
  const parts = [element("h1", "", words.title[summary.group_by]), question(summary)];
  if (summary.count === 0) {
    parts.push(element("p", "status", words.empty));
  } else {
    const totals = figures.map((figure) => element("div", figure, element("dt", "", words[figure]), element("dd", "", money(summary[figure], currency))));
    parts.push(element("dl", "", ...totals), ...(summary.group_by === "month" ? [monthChart(summary)] : []), table(summary));
  }
  if (own.count > 0) {
    parts.push(element("p", "own", `${words.own} (${words.incoming} ${money(own.incoming, currency)}, ${words.outgoing} ${money(own.outgoing, currency)})`));
  }
  return parts;
}

/** @returns {HTMLElement[]} */
function view() {
  if (typeof outcome === "string") return [element("p", "status", words[outcome])];
  const text = outcome.content?.[0]?.text ?? words.unreadable;
  if (outcome.isError) return [element("p", "status", text)];
  try {
    /** @type {unknown} */
    const summary = outcome.structuredContent ?? JSON.parse(text); // some hosts pass on the text alone
    return summaryView(/** @type {Summary} */ (summary));
  } catch {
    return [element("p", "status", words.unreadable)];
  }
}

/** @param {HostContext} context All of it, or what has changed. */
function adopt(context) {
  const root = document.documentElement;
  if (context.theme) root.style.colorScheme = context.theme;
  for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value ?? null);
  try {
    locale = Intl.getCanonicalLocales(context.locale?.replaceAll("_", "-"))[0] ?? locale;
  } catch {
    // Not a language tag: the locale stays.
  }
  words = /^de\b/.test(locale) ? german : english;
  root.lang = words === german ? "de" : "en";
}

/** @param {object} message */
function send(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*"); // a sandboxed page cannot know its host's origin
}

const handshake = "initialize";

/** @param {Message} message */
function receive({ id, method, params = {}, result }) {
  if (id === handshake && result) {
    adopt(result.hostContext ?? {});
    send({ method: "ui/notifications/initialized" });
    new ResizeObserver(() => {
      send({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
    }).observe(document.body);
  } else if (id !== undefined && method) {
    const known = method === "ping" || method === "ui/resource-teardown";
    send(known ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
  } else if (method === "ui/notifications/host-context-changed") {
    adopt(params);
  } else if (method === "ui/notifications/tool-input") {
    input = params.arguments ?? {};
  } else if (method === "ui/notifications/tool-result") {
    outcome = params;
  } else if (method === "ui/notifications/tool-cancelled") {
    outcome = "cancelled";
  }
  document.body.replaceChildren(...view());
}

window.addEventListener("message", (/** @type {MessageEvent<Message | null>} */ event) => {
  if (event.source === window.parent && event.data) receive(event.data);
});
adopt({ locale: navigator.language });
send({
  id: handshake,
  method: "ui/initialize",
  params: { protocolVersion: "2026-01-26", appInfo: { name: "hibiscus-mcp-chart", version: "1" }, appCapabilities: { availableDisplayModes: ["inline"] } },
});
