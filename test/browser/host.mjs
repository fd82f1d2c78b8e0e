// The host's side of MCP Apps, by the official library. It is bundled, and runs in the browser.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** @typedef {Window & typeof globalThis & {embed: typeof embed, bridge: AppBridge}} HostWindow */
const host = /** @type {HostWindow} */ (window);

/**
 * Shows a view in a sandboxed frame, which takes the height that the view asks for.
 * @param {string} html
 * @param {import("@modelcontextprotocol/ext-apps/app-bridge").McpUiHostContext} hostContext
 * @returns {Promise<void>} Settles when the view has initialized.
 */
async function embed(html, hostContext) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  document.body.style.margin = "0";

  host.bridge = new AppBridge(null, { name: "check", version: "1" }, {}, { hostContext });
  host.bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${height}px`));
  const initialized = new Promise((resolve) => host.bridge.addEventListener("initialized", resolve));
  const view = /** @type {Window} */ (frame.contentWindow);
  await host.bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html;
  await initialized;
}

host.embed = embed;
