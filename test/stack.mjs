// Starts and stops what the checks run against: the simulator, the product and Chromium.
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setInterval } from "node:timers/promises";

const startLimitMs = 30_000;
const stopLimitMs = 10_000;

/** The simulator's master password. */
export const password = "secret";

/**
 * @typedef {object} Process
 * @property {number} pid
 * @property {() => string} output All that it has written so far.
 * @property {() => Promise<void>} stop
 */

/**
 * @typedef {object} SimulatorStats
 * @property {{calls: Record<string, number>, stores: number, sync_posts: number, rows: number, sql_errors: number}} stats
 * @property {Record<string, unknown>[]} orders
 * @property {Record<string, unknown>[]} payments
 */

/** @typedef {Process & {url: string, fingerprint: string, stats: () => Promise<SimulatorStats>}} Simulator */
/** @typedef {Process & {origin: string, mcpUrl: string}} Product */

/**
 * Gives the path that a variable names.
 * @param {"HIBISCUS_MCP_BINARY" | "HIBISCUS_SIMULATOR_BINARY"} variable
 * @returns {string}
 */
export function binary(variable) {
  const path = process.env[variable];
  if (!path || !existsSync(path)) throw new Error(`Set ${variable} to the path of the built binary.`);
  return path;
}

/** @returns {Promise<number>} A loopback port that was free a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * Runs a program in an empty home, with no variables but the given ones, until it is ready.
 * @template T
 * @param {string} path
 * @param {string[]} args
 * @param {{env?: Record<string, string>, files?: Record<string, string>}} surroundings
 * @param {(stdout: import("node:stream").Readable, signal: AbortSignal) => Promise<T>} ready
 * @returns {Promise<Process & T>}
 */
async function start(path, args, { env = {}, files = {} }, ready) {
  const home = await mkdtemp(join(tmpdir(), "hibiscus-mcp-check-"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(home, name), text);
  const child = spawn(path, args, { cwd: home, env: { HOME: home, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (/** @type {string} */ text) => (output += text));
  }
  const kill = () => void child.kill("SIGKILL");
  process.once("exit", kill);
  const gone = new AbortController();
  child.once("error", (error) => gone.abort(error));
  const closed = new Promise((resolve) => child.once("close", resolve)).then(() => gone.abort());
  const stop = async () => {
    child.kill("SIGTERM");
    const lastResort = setTimeout(kill, stopLimitMs);
    await closed;
    clearTimeout(lastResort);
    process.off("exit", kill);
    await rm(home, { recursive: true, force: true });
  };
  const limit = setTimeout(() => gone.abort(), startLimitMs);
  try {
    return { ...(await ready(child.stdout, gone.signal)), pid: child.pid ?? 0, output: () => output, stop };
  } catch (cause) {
    await stop();
    throw new Error(`${path} did not start:\n${output}`, { cause });
  } finally {
    clearTimeout(limit);
  }
}

/**
 * Starts the simulated Hibiscus on a free port.
 * @param {string[]} flags Such as ["--bank", "reject"].
 * @returns {Promise<Simulator>}
 */
export function startSimulator(flags = []) {
  return start(binary("HIBISCUS_SIMULATOR_BINARY"), flags, {}, async (stdout, signal) => {
    /** @type {string[]} */
    const lines = [];
    for await (const [line] of on(createInterface({ input: stdout }), "line", { signal })) {
      if (lines.push(String(line)) === 2) break;
    }
    const [url = "", fingerprint = ""] = lines;
    return { url, fingerprint, stats: () => readStats(url) };
  });
}

/**
 * @param {string} url
 * @returns {Promise<SimulatorStats>}
 */
async function readStats(url) {
  const options = { rejectUnauthorized: false, agent: false }; // self-signed, like the real one
  /** @type {import("node:http").IncomingMessage} */
  const reply = await new Promise((resolve, reject) => get(`${url}/simulator/stats`, options, resolve).on("error", reject));
  return /** @type {SimulatorStats} */ (await json(reply));
}

/**
 * Waits until a port takes connections.
 * @param {number} port
 * @param {AbortSignal} signal
 * @returns {Promise<{origin: string, mcpUrl: string}>}
 */
async function listening(port, signal) {
  for await (const origin of setInterval(20, `http://127.0.0.1:${port}`, { signal })) {
    const socket = connect(port, "127.0.0.1");
    const accepted = await once(socket, "connect").then(() => true, () => false);
    socket.destroy();
    if (accepted) return { origin, mcpUrl: `${origin}/mcp` };
  }
  throw new Error(`Nothing listens on port ${port}.`);
}

/**
 * Starts `hibiscus-mcp serve` on a free port, in passthrough mode unless env says otherwise.
 * @param {{url: string}} upstream
 * @param {Record<string, string>} env
 * @returns {Promise<Product>}
 */
export async function serve(upstream, env = {}) {
  const port = await freePort();
  const address = { HIBISCUS_MCP_UPSTREAM_URL: upstream.url, HIBISCUS_MCP_HOST: "127.0.0.1", HIBISCUS_MCP_PORT: String(port) };
  return start(binary("HIBISCUS_MCP_BINARY"), ["serve"], { env: { ...env, ...address } }, (_, signal) => listening(port, signal));
}

/**
 * Starts `hibiscus-mcp run --config` on a free port.
 * @param {(port: number) => string} caddyfile Gives the whole file. It should turn `admin` off and bind to 127.0.0.1.
 * @param {Record<string, string>} env
 * @param {number} samePort That of an earlier run, for a restart.
 * @returns {Promise<Product>}
 */
export async function runCaddyfile(caddyfile, env = {}, samePort = 0) {
  const port = samePort || (await freePort());
  const surroundings = { env, files: { Caddyfile: caddyfile(port) } };
  return start(binary("HIBISCUS_MCP_BINARY"), ["run", "--config", "Caddyfile"], surroundings, (_, signal) => listening(port, signal));
}

/**
 * @param {string[]} flags Further ones.
 * @returns {Promise<import("playwright-core").Browser>} The Chromium on PATH, headless.
 */
export async function launchChromium(flags = []) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("Install Chromium: there is no chromium on PATH.");
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", ...flags],
  });
}
