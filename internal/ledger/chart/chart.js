// Speaks the view's side of MCP Apps, and shows the result that the host hands over.
import { outlookView } from "./outlook.js";
import { summaryView } from "./summary.js";
import { date, element, setLocale, words } from "./text.js";

/** @typedef {{fetched_at?: string | null, warning?: string}} Freshness */
/** @typedef {Freshness & (import("./summary.js").Summary | import("./outlook.js").Recurring)} Result */
/** @typedef {{theme?: string, locale?: string, styles?: {variables?: Record<string, string | undefined>}}} HostContext */
/** @typedef {{isError?: boolean, structuredContent?: Result, content?: {text?: string}[]}} ToolResult */
/** @typedef {{arguments?: Record<string, unknown>}} ToolInput */
/** @typedef {{id?: string | number, method?: string, params?: HostContext & ToolResult & ToolInput, result?: {hostContext?: HostContext}}} Message */

/** @type {Record<string, unknown>} */
let input = {};
/** @type {ToolResult | "waiting" | "cancelled"} */
let outcome = "waiting";

/**
 * The time is shown as Hibiscus's clock had it.
 * @param {Freshness} result
 * @returns {HTMLElement[]}
 */
function freshness({ fetched_at, warning }) {
  const when = fetched_at ? `${date(fetched_at.slice(0, 10), { dateStyle: "medium" })}, ${fetched_at.slice(11, 16)}` : "";
  return [...(when ? [element("p", "fetched", `${words.fetched} ${when}`)] : []), ...(warning ? [element("p", "warning", warning)] : [])];
}

/** @returns {HTMLElement[]} */
function view() {
  if (typeof outcome === "string") return [element("p", "status", words[outcome])];
  const text = outcome.content?.[0]?.text ?? words.unreadable;
  if (outcome.isError) return [element("p", "status", text)];
  try {
    /** @type {unknown} */
    const content = outcome.structuredContent ?? JSON.parse(text); // some hosts pass on the text alone
    const result = /** @type {Result} */ (content);
    return [...("outlook" in result ? outlookView(result) : summaryView(result, input)), ...freshness(result)];
  } catch {
    return [element("p", "status", words.unreadable)];
  }
}

/** @param {HostContext} context All of it, or what has changed. */
function adopt(context) {
  const root = document.documentElement;
  if (context.theme) root.style.colorScheme = context.theme;
  for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value ?? null);
  setLocale(context.locale);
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
