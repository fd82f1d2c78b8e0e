// Draws the result of summarize_transactions.
import { date, element, english, locale, money, words } from "./text.js";

/** @typedef {import("./text.js").Amount} Amount */
/** @typedef {{count: number, income: Amount, expenses: Amount, net: Amount}} Sums */
/** @typedef {Sums & {key: string, folded?: number, months?: number}} Group */
/**
 * @typedef {object} Breakdown
 * @property {string} currency
 * @property {string | null} from
 * @property {string | null} to
 * @property {{count: number, incoming: Amount, outgoing: Amount}} own_transfers
 * @property {"year" | "month" | "category" | "counterparty"} group_by
 * @property {Group[]} groups
 * @property {string} [note]
 */
/** @typedef {Sums & Breakdown} Summary */

const sides = /** @type {const} */ (["income", "expenses"]);
/** Beyond this, a month's bars would be thinner than a line on a phone. */
const mostMonths = 25;
const figures = /** @type {const} */ ([...sides, "net"]);

/** @type {(groupBy: Summary["group_by"]) => boolean} */
const overTime = (groupBy) => groupBy === "month" || groupBy === "year";

/**
 * Adds decimals as whole cents.
 * @param {Amount} a
 * @param {Amount} b
 * @returns {Amount}
 */
function plus(a, b) {
  const cents = BigInt(a.replace(".", "")) + BigInt(b.replace(".", ""));
  const digits = String(cents < 0n ? -cents : cents).padStart(3, "0");
  return /** @type {Amount} */ (`${cents < 0n ? "-" : ""}${digits.slice(0, -2)}.${digits.slice(-2)}`);
}

/**
 * @param {Summary} summary By month.
 * @returns {Summary}
 */
function byYear(summary) {
  /** @type {Group[]} */
  const years = [];
  for (const month of summary.groups) {
    const [year, key] = [years.at(-1), month.folded ? month.key : month.key.slice(0, 4)];
    if (year?.key === key) {
      year.count += month.count;
      year.months = (year.months ?? 0) + 1;
      for (const figure of figures) year[figure] = plus(year[figure], month[figure]);
    } else {
      years.push({ ...month, key, months: 1 });
    }
  }
  return { ...summary, group_by: "year", groups: years };
}

/**
 * @param {Summary} summary
 * @param {Group} group
 * @returns {string}
 */
function nameOf({ group_by }, { key, folded, months }) {
  if (folded) return `(${folded.toLocaleString(locale)} ${overTime(group_by) ? words.earlier : words.others})`;
  if (group_by === "month") return date(key, { month: "long", year: "numeric" });
  if (months && months < 12) return `${key} (${months}/12 ${words.months})`;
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
function timeChart(summary) {
  const months = summary.groups.filter((group) => !group.folded); // many months in one bar would dwarf the rest
  const yearly = summary.group_by === "year";
  const most = Math.max(largest(months), 2);
  const unit = 2 * 10 ** Math.floor(Math.log10(most / 2));
  const top = Math.ceil(most / unit) * unit;
  const ticks = [top, top / 2, 0].map((tick) => element("span", "", money(tick, summary.currency, { maximumFractionDigits: 0 })));

  const columns = months.map((month, i) => {
    const room = Object.entries(yearly ? { wide: 13, narrow: 5 } : { wide: 7, narrow: 3 }).filter(([, labels]) => {
      const step = Math.ceil(months.length / labels);
      return i % step === 0 && i + step / 2 <= months.length;
    });
    const label = element("span", ["label", ...room.map(([width]) => width)].join(" "), yearly ? month.key : date(month.key, { month: "short", year: "numeric" }));
    const column = element("div", "month", ...bars(month, top), label);
    column.title = [nameOf(summary, month), ...figures.map((figure) => `${words[figure]}: ${money(month[figure], summary.currency)}`)].join("\n");
    return column;
  });
  const chart = element("div", "months", element("div", "axis", ...ticks), element("div", "plot", ...columns));
  chart.role = "img";
  chart.ariaLabel = words.title[summary.group_by];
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
    row(group, element("bdi", "", nameOf(summary, group)), ...(overTime(summary.group_by) ? [] : bars(group, full))));
  const headings = [element("th", "key", words.key[summary.group_by]), element("th", "count", words.count), ...figures.map((figure) => element("th", "", words[figure]))];
  return element("table", "", element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows), element("tfoot", "", row(summary, words.total)));
}

/**
 * Says what was asked, so that a part cannot pass for the whole.
 * @param {Summary} summary
 * @param {Record<string, unknown>} input
 * @returns {HTMLElement}
 */
function question({ from, to }, input) {
  const period = from && to ? [[from, to].map((day) => date(day, { dateStyle: "medium" })).join(" – ")] : [];
  const asked = /^"?(true|1)"?$/i.test(JSON.stringify(input.unmatched ?? false)) ? { ...input, any_text: undefined, none_of: input.any_text } : input;
  const filters = Object.entries(words.filters).flatMap(([name, word]) => {
    const given = /** @type {Record<string, unknown>} */ (asked)[name];
    const value = Array.isArray(given) ? given.join(", ") : given;
    return typeof value === "number" || (typeof value === "string" && value.trim()) ? [`${word}: ${value.toLocaleString(locale)}`] : [];
  });
  return element("p", "question", ...[...period, ...filters].flatMap((part) => [" · ", element("bdi", "", part)]).slice(1));
}

/**
 * @param {Summary} summary
 * @param {Record<string, unknown>} input
 * @returns {HTMLElement[]}
 */
export function summaryView(summary, input) {
  const { currency, own_transfers: own } = summary;
  const shown = summary.group_by === "month" && summary.groups.length > mostMonths ? byYear(summary) : summary;
  const parts = [element("h1", "", words.title[shown.group_by]), question(summary, input)];
  if (summary.count === 0) {
    parts.push(element("p", "status", words.empty));
  } else {
    const totals = figures.map((figure) => element("div", figure, element("dt", "", words[figure]), element("dd", "", money(summary[figure], currency))));
    parts.push(element("dl", "", ...totals), ...(overTime(shown.group_by) ? [timeChart(shown)] : []), table(shown));
    if (shown !== summary) parts.push(element("details", "", element("summary", "", words.months), table(summary)));
  }
  if (own.count > 0) {
    parts.push(element("p", "own", `${words.own} (${words.incoming} ${money(own.incoming, currency)}, ${words.outgoing} ${money(own.outgoing, currency)})`));
  }
  if (summary.note && summary.count > 0) parts.push(element("p", "note", summary.note)); // why the sums may mislead
  return parts;
}
