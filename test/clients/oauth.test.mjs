// Real clients sign in through Chromium with a virtual passkey, and go on after a refresh and a restart.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { allowApp, awaitApp, headline, press, signIn } from "../passkey.mjs";
import { freePort } from "../stack.mjs";
import { startMock, tempFolder } from "./gateway.mjs";
import { launchPhones, startEnrolled, testBothSchemes } from "./phone.mjs";
import { fenceOption, pinned } from "./programs.mjs";
import { bill, call, connect, isCheckingBalance, paidOnce } from "./sdk.mjs";

/** @typedef {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} Provider */

const browser = await launchPhones();
after(() => browser.close());

/** @type {(t: import("node:test").TestContext) => Promise<string>} */
const startCallback = async (t) => `${(await startMock(t, (_, reply) => reply.end("Done"))).url}/callback`;

/** @type {(client: Parameters<typeof call>[0]) => Promise<void>} */
const readsBalance = async (client) => isCheckingBalance(await call(client, "get_balance", { account_id: "1" }));

/** @type {(redirectUrl: string) => Provider & {opened: string[]}} An app's memory. It sends no state. */
function newProvider(redirectUrl) {
  /** @type {{client?: Awaited<ReturnType<Provider["clientInformation"]>>, tokens?: Awaited<ReturnType<Provider["tokens"]>>, verifier: string}} */
  const saved = { verifier: "" };
  /** @type {string[]} */
  const opened = [];
  return {
    opened,
    redirectUrl,
    clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    invalidateCredentials: () => void delete saved.tokens,
    redirectToAuthorization: (url) => void opened.push(url.href),
  };
}

testBothSchemes("the TypeScript SDK, to an approved payment and to Disconnect", async (t) => {
  const { server, page } = await startEnrolled(t, browser);
  const address = new URL(await awaitApp(page, server.pagesUrl));
  const authProvider = newProvider(await startCallback(t));
  const transport = () => new StreamableHTTPClientTransport(address, { authProvider });
  const first = transport();
  await assert.rejects(connect(t, first), UnauthorizedError);
  const code = (await allowApp(page, authProvider.opened[0] ?? "")).searchParams.get("code") ?? "";
  await first.finishAuth(code);
  let client = await connect(t, transport());
  await readsBalance(client);
  const { approval_url: link } = await call(client, "create_transfer", { ...bill, amount: 120 });

  await server.expireTokens();
  await Promise.all([1, 2, 3, 4].map(() => readsBalance(client)));
  assert.ok(server.count("refreshed") > 0);
  await page.goto(String(link)); // the request has outlived the token that made it
  await press(page, "Approve");
  await page.getByText("Approved by").waitFor();
  await page.locator(".notice.good").waitFor();
  await paidOnce(server.hibiscus);

  await server.restart();
  client = await connect(t, transport());
  assert.match(JSON.stringify(await call(client, "get_balance")), /"balance":"2727.13"/);
  assert.equal(authProvider.opened.length, 1);

  await page.goto(`${server.pagesUrl}/apps`);
  await signIn(page);
  await press(page, "Disconnect");
  await page.getByText("No app is connected.").waitFor();
  await headline(page, "Apps");
  await assert.rejects(readsBalance(client), UnauthorizedError);
  await server.keptNone(code);
});

testBothSchemes("go-sdk's client", async (t) => {
  const program = join(await tempFolder(t), "goclient");
  execFileSync("go", ["build", "-o", program, "./goclient"], { cwd: import.meta.dirname });
  const { server, page } = await startEnrolled(t, browser);
  const child = spawn(program, [await awaitApp(page, server.pagesUrl), await startCallback(t)], { env: server.trust, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => String((await lines.next()).value);
  const readsBalanceAt = async (/** @type {string} */ time) => {
    child.stdin.write(`${time}\n`);
    isCheckingBalance(JSON.parse(await next()));
  };
  const back = await allowApp(page, await next());
  child.stdin.write(`${back.href}\n`);
  await readsBalanceAt("now");

  await server.expireTokens();
  await readsBalanceAt("an hour later");
  await server.restart();
  await readsBalanceAt("now");
  await server.keptNone(back.searchParams.get("code") ?? "");
  assert.deepEqual(["connected", "refreshed"].map(server.count), [1, 1]);
});

testBothSchemes("mcp-remote", async (t) => {
  const { server, page } = await startEnrolled(t, browser);
  const args = [await awaitApp(page, server.pagesUrl), String(await freePort())];
  const env = { ...server.trust, PATH: process.env.PATH ?? "", HOME: await tempFolder(t), NODE_OPTIONS: fenceOption, FENCE_ONLY_FAILS_SPAWN: "1" };
  const bridge = () => new StdioClientTransport({ command: pinned("mcp-remote"), args, env, stderr: "pipe" });
  const first = bridge();
  const log = on(createInterface({ input: /** @type {import("node:stream").Readable} */ (first.stderr) }), "line", { close: ["close"] });
  const connecting = connect(t, first);
  let code = "";
  for await (const [line] of log) {
    if (!String(line).startsWith(`${server.pagesUrl}/authorize`)) continue;
    code = (await allowApp(page, String(line))).searchParams.get("code") ?? "";
    break;
  }
  const client = await connecting;
  await readsBalance(client);

  await server.expireTokens();
  await readsBalance(client);
  await first.close();
  await server.restart();
  await readsBalance(await connect(t, bridge()));
  await server.keptNone(code);
  assert.equal(server.count("connected"), 1);
  assert.ok(server.count("refreshed") > 0);
});
