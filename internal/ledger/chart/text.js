// Words, amounts and dates in the host's locale.
// Names come from strangers: they only ever become text nodes, never markup.

/** @typedef {`${number}`} Amount A decimal string, which Intl formats without rounding. */

export const english = {
  title: {
    year: "Income and expenses by year", month: "Income and expenses by month",
    category: "Income and expenses by category", counterparty: "Income and expenses by counterparty",
  },
  key: { year: "Year", month: "Month", category: "Category", counterparty: "Counterparty" },
  filters: { account_id: "Account", text: "Text", any_text: "Any of", none_of: "None of", amount: "Amount", category: "Category", min_amount: "Amount from", max_amount: "Amount up to" },
  count: "Bookings", income: "Income", expenses: "Expenses", net: "Net", total: "Total",
  none: "(none)", others: "others", earlier: "earlier months",
  own: "Not included: transfers between own accounts", incoming: "in", outgoing: "out",
  outlook: "Expected balance", estimate: "An estimate, without everyday spending", nothingComing: "No payments are expected.",
  balance: "Balance", lowest: "Lowest", last: "Expected", change: "Change", payment: "Payment", amount: "Amount", perYear: "Per year",
  source: { order: "order", pending: "pending" }, unlisted: "Smaller payments that are counted, but not listed",
  recurring: "Recurring payments", ended: "ended",
  interval: {
    weekly: "weekly", "two-weekly": "every two weeks", monthly: "monthly", "two-monthly": "every two months",
    quarterly: "quarterly", "half-yearly": "half-yearly", yearly: "yearly",
  },
  arrears: "may be in arrears", fetched: "Bookings fetched on", months: "Months",
  waiting: "Adding up …", cancelled: "Cancelled.", empty: "No income or expenses match.", unreadable: "The result cannot be shown as a chart.",
};

/** @type {typeof english} */
const german = {
  title: {
    year: "Einnahmen und Ausgaben nach Jahr", month: "Einnahmen und Ausgaben nach Monat",
    category: "Einnahmen und Ausgaben nach Kategorie", counterparty: "Einnahmen und Ausgaben nach Gegenseite",
  },
  key: { year: "Jahr", month: "Monat", category: "Kategorie", counterparty: "Gegenseite" },
  filters: { account_id: "Konto", text: "Text", any_text: "Eines von", none_of: "Keines von", amount: "Betrag", category: "Kategorie", min_amount: "Betrag ab", max_amount: "Betrag bis" },
  count: "Buchungen", income: "Einnahmen", expenses: "Ausgaben", net: "Differenz", total: "Summe",
  none: "(ohne)", others: "weitere", earlier: "frühere Monate",
  own: "Nicht enthalten: Umbuchungen zwischen eigenen Konten", incoming: "Eingang", outgoing: "Ausgang",
  outlook: "Erwarteter Kontostand", estimate: "Eine Schätzung, ohne Alltagsausgaben", nothingComing: "Es werden keine Zahlungen erwartet.",
  balance: "Kontostand", lowest: "Tiefstand", last: "Erwartet", change: "Veränderung", payment: "Zahlung", amount: "Betrag", perYear: "Pro Jahr",
  source: { order: "Auftrag", pending: "vorgemerkt" }, unlisted: "Kleinere Zahlungen, die eingerechnet, aber nicht aufgeführt sind",
  recurring: "Regelmäßige Zahlungen", ended: "beendet",
  interval: {
    weekly: "wöchentlich", "two-weekly": "alle zwei Wochen", monthly: "monatlich", "two-monthly": "alle zwei Monate",
    quarterly: "vierteljährlich", "half-yearly": "halbjährlich", yearly: "jährlich",
  },
  arrears: "vielleicht im Rückstand", fetched: "Buchungen abgerufen am", months: "Monate",
  waiting: "Wird berechnet …", cancelled: "Abgebrochen.", empty: "Keine passenden Einnahmen oder Ausgaben.", unreadable: "Das Ergebnis lässt sich nicht als Diagramm zeigen.",
};

export let locale = "en";
export let words = english;

/** @param {string | undefined} tag */
export function setLocale(tag) {
  try {
    locale = Intl.getCanonicalLocales(tag?.replaceAll("_", "-"))[0] ?? locale;
  } catch {
    // Not a language tag: the locale stays.
  }
  words = /^de\b/.test(locale) ? german : english;
  document.documentElement.lang = words === german ? "de" : "en";
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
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
export function money(amount, currency, digits = { minimumFractionDigits: 2 }) {
  return /^[A-Z]{3}$/.test(currency)
    ? new Intl.NumberFormat(locale, { style: "currency", currency, ...digits }).format(amount)
    : `${new Intl.NumberFormat(locale, digits).format(amount)}\u00a0${currency}`;
}

/**
 * @param {string} iso A day or a month.
 * @param {Intl.DateTimeFormatOptions} style
 * @returns {string}
 */
export function date(iso, style) {
  return new Date(iso).toLocaleDateString(locale, { ...style, calendar: "gregory", timeZone: "UTC" });
}
