// Plays the owner and their assistant, up to an approved payment. guided.sh runs it.
//
//   node owner.mjs SCREEN DEVICE EUROS
//
// All that it knows is on SCREEN, which setup printed. DEVICE keeps the passkey between runs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { auth } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { addPasskeyDevice, allowApp, awaitApp, enrol, press, signIn } from "../passkey.mjs";
import { launchChromium } from "../stack.mjs";

/** @typedef {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} Provider */

const [screenFile = "", deviceFile = "", euros = ""] = process.argv.slice(2);
const screen = readFileSync(screenFile, "utf8");
const link = /^ {2}(\S+\/enrol#\S+)$/m.exec(screen)?.[1] ?? assert.fail("setup printed no passkey link");
const address = /^ {2}(\S+\/mcp)$/m.exec(screen)?.[1] ?? new URL("/mcp", link).href; // for an app, the page shows it
const pagesUrl = new URL("/approvals", link).href;

/** @type {(page: import("playwright-core").Page) => Promise<string>} Connects an app, and gives its bearer. */
async function connectApp(page) {
  const callback = createServer((_, reply) => reply.end("Done")).listen(0, "127.0.0.1").unref();
  await once(callback, "listening");
  const redirectUrl = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (callback.address()).port}/callback`;
  /** @type {{client?: Awaited<ReturnType<Provider["clientInformation"]>>, bearer: string, verifier: string, opened: string}} */
  const saved = { bearer: "", verifier: "", opened: "" };
  /** @type {Provider} */
  const app = {
    redirectUrl,
    clientMetadata: { client_name: "Assistant", redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void (saved.bearer = tokens.access_token),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    redirectToAuthorization: (url) => void (saved.opened = url.href),
  };
  assert.equal(await awaitApp(page, pagesUrl), address);
  await auth(app, { serverUrl: address });
  const authorizationCode = (await allowApp(page, saved.opened)).searchParams.get("code") ?? "";
  assert.equal(await auth(app, { serverUrl: address, authorizationCode }), "AUTHORIZED");
  return saved.bearer;
}

// The assistant checks the certificate. Chromium could be told to only through a database of its own.
const browser = await launchChromium(["--ignore-certificate-errors"]);
const client = new Client({ name: "assistant", version: "1" });
try {
  const page = await browser.newPage({ locale: "en-GB" });
  page.setDefaultTimeout(60_000);
  const device = await addPasskeyDevice(page);
  if (existsSync(deviceFile)) {
    /** @type {unknown} */
    const passkeys = JSON.parse(readFileSync(deviceFile, "utf8"));
    await device.add(/** @type {import("../passkey.mjs").Passkey[]} */ (passkeys));
    await page.goto(pagesUrl);
    await signIn(page);
  } else {
    await enrol(page, link);
  }

  const bearer = /^ {2}(hmcp_\S+)$/m.exec(screen)?.[1] ?? (await connectApp(page));
  await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers: { Authorization: `Bearer ${bearer}` } } }));
  const bill = { account_id: "1", recipient_name: "Anna Lindqvist", recipient_iban: "DE37999500000000002001", amount: euros, purpose: `Probe ${euros}` };
  const reply = await client.callTool({ name: "create_transfer", arguments: bill });
  const result = /** @type {{stored: boolean, reason: string, approval_url: string}} */ (reply.structuredContent);
  assert.deepEqual([result.stored, result.reason], [false, "approval_required"], JSON.stringify(reply));

  await page.goto(result.approval_url);
  await press(page, "Approve");
  await page.getByText("Approved by").waitFor();
  await page.locator(".notice.good").waitFor();
  writeFileSync(deviceFile, JSON.stringify(await device.passkeys()));
} finally {
  await Promise.all([client.close(), browser.close()]);
}
