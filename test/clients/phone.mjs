// A server with passkeys and OAuth, and its owner's phone. Its access log keeps all that Caddy's default does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setInterval } from "node:timers/promises";
import { connect as connectTLS } from "node:tls";
import { addPasskeyDevice, enrol } from "../passkey.mjs";
import { binary, freePort, launchChromium, password, runCaddyfile } from "../stack.mjs";
import { startHibiscus, tempFolder } from "./gateway.mjs";

/** @typedef {import("node:test").TestContext} Test */

/**
 * @typedef {object} Server
 * @property {string} mcpUrl
 * @property {string} pagesUrl
 * @property {Record<string, string>} trust The variables with which a program trusts its certificate.
 * @property {import("../stack.mjs").Simulator} hibiscus
 * @property {() => string} link Runs the passkey command.
 * @property {() => Promise<void>} restart
 * @property {() => Promise<void>} expireTokens Makes the stored tokens two hours old, and reloads.
 * @property {(outcome: string) => number} count How often the audit log has this outcome.
 * @property {(...secrets: string[]) => Promise<void>} keptNone Stops it, and fails if its log or storage has one of these, a token or a link.
 */

/** @type {WeakSet<Test>} */
const overHTTPS = new WeakSet();

/** @type {(name: string, run: (t: Test) => Promise<void>) => void} Runs a test twice. Its servers speak HTTPS the second time. */
export function testBothSchemes(name, run) {
  test(name, run);
  test(`${name}, over HTTPS`, (t) => {
    overHTTPS.add(t);
    process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"; // a running Node takes no further certificate
    t.after(() => delete process.env.NODE_TLS_REJECT_UNAUTHORIZED);
    return run(t);
  });
}

/** Chromium offers no passkey after a certificate's warning, so it must not see one. */
export const launchPhones = () => launchChromium(["--ignore-certificate-errors"]);

/** @type {(folder: string) => {certificate: string, key: string}} */
function selfSigned(folder) {
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const kind = ["-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"];
  const names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  execFileSync("openssl", ["req", ...kind, ...names, "-out", certificate, "-keyout", key], { stdio: "pipe" });
  return { certificate, key };
}

/** @type {(t: Test) => Promise<Server>} */
export async function startServer(t) {
  const [hibiscus, folder, port] = await Promise.all([startHibiscus(t), tempFolder(t), freePort()]);
  const tls = overHTTPS.has(t) ? selfSigned(folder) : undefined;
  const [origin, storage, config] = [`${tls ? "https" : "http"}://localhost:${port}`, join(folder, "storage"), join(folder, "Caddyfile")];
  const caddyfile = `{
  admin off
  persist_config off
  storage file_system ${storage}
  auto_https off
}
${origin} {
  bind 127.0.0.1
  ${tls ? `tls ${tls.certificate} ${tls.key}` : ""}
  log
  # A reload closes idle connections, which a client may be about to use.
  @clients not path /idle
  header @clients Connection close
  hibiscus_mcp {
    upstream ${hibiscus.url}
    password {env.PASSWORD}
    approvals ${origin}/approvals mara
    passkeys
    oauth ${origin}/mcp
    client assistant {
      apps
      scopes balance transactions transfer
      max_daily 2000
      approve_above 50
    }
  }
  respond 404
}
`;
  writeFileSync(config, caddyfile);
  const start = () => runCaddyfile(() => caddyfile, { PASSWORD: password }, port);
  let [product, earlierLog] = [await start(), ""];
  t.after(() => product.stop());
  const log = () => earlierLog + product.output();
  const stored = () => readdirSync(storage, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json")).map((name) => join(storage, name));
  /** @type {string[]} */
  const linkSecrets = [];
  return {
    mcpUrl: `${origin}/mcp`,
    pagesUrl: `${origin}/approvals`,
    trust: tls ? { NODE_EXTRA_CA_CERTS: tls.certificate, SSL_CERT_FILE: tls.certificate } : {},
    hibiscus,
    link() {
      const printed = execFileSync(binary("HIBISCUS_MCP_BINARY"), ["passkey", "mara", "--config", config], { encoding: "utf8", env: { HOME: folder } });
      const [link = "", secret = ""] = /http\S+#(\w+)/.exec(printed) ?? [];
      linkSecrets.push(secret);
      return link;
    },
    async restart() {
      await product.stop();
      earlierLog = log();
      product = await start();
    },
    async expireTokens() {
      for (const path of stored().filter((name) => name.includes("/grants/"))) {
        const twoHoursAgo = new Date(Date.now() - 2 * 3600_000).toISOString();
        writeFileSync(path, readFileSync(path, "utf8").replace(/(?<="issued": ")[^"]+/g, twoHoursAgo));
      }
      const before = product.output().length;
      const idle = tls ? connectTLS({ port, host: "127.0.0.1", servername: "localhost" }) : connect(port, "127.0.0.1");
      idle.write(`GET /idle HTTP/1.1\r\nHost: localhost:${port}\r\n\r\n`);
      await once(idle, "data");
      const oldServerGone = once(idle, "close");
      process.kill(product.pid, "SIGUSR1");
      for await (const done of setInterval(20, "successfully reloaded", { signal: AbortSignal.timeout(30_000) })) {
        if (product.output().includes(done, before)) break;
      }
      await oldServerGone;
    },
    count: (outcome) => log().split(`"outcome":"${outcome}"`).length - 1,
    async keptNone(...secrets) {
      await product.stop();
      assert.match(log(), /"uri":"\/approvals\/enrol"/, "the access log is on");
      const kept = log() + stored().map((path) => readFileSync(path, "utf8")).join();
      for (const secret of ["hmcpa_", "hmcpr_", ...linkSecrets, ...secrets]) assert.ok(!kept.includes(secret), `the log or the storage has "${secret}"`);
    },
  };
}

/**
 * Opens a phone's browser with a passkey device.
 * @type {(t: Test, browser: import("playwright-core").Browser, options?: import("playwright-core").BrowserContextOptions) =>
 *   Promise<{page: import("playwright-core").Page, device: Awaited<ReturnType<typeof addPasskeyDevice>>}>}
 */
export async function openPhone(t, browser, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", viewport: { width: 320, height: 640 }, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  return { page, device: await addPasskeyDevice(page) };
}

/** @type {(t: Test, browser: import("playwright-core").Browser) => Promise<{server: Server} & Awaited<ReturnType<typeof openPhone>>>} */
export async function startEnrolled(t, browser) {
  const [server, phone] = await Promise.all([startServer(t), openPhone(t, browser)]);
  await enrol(phone.page, server.link());
  return { server, ...phone };
}
