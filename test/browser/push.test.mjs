// A notification's whole way: from the event, through a stand-in push service, to the page that a tap opens.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from "node:crypto";
import { EventEmitter, on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { openPhone, startServer } from "../clients/phone.mjs";
import { allowApp, enrol, headline, press, signIn } from "../passkey.mjs";
import { launchChromium } from "../stack.mjs";
import { redeem, requestOf } from "./app.mjs";
import { listen, ownerPassword, startHousehold } from "./household.mjs";
import { screenshots } from "./screenshots.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} Test */
/** @typedef {{headers: import("node:http").IncomingHttpHeaders, body: Buffer}} Push */
/** @typedef {{registration: ServiceWorkerRegistration, clients: object, NotificationEvent: new (type: string, init: object) => Event}} WorkerScope */

const pushes = new EventEmitter();
let serviceStatus = 201;
const service = createServer((request, reply) => {
  void buffer(request).then((body) => {
    if (serviceStatus === 201) pushes.emit(request.url ?? "", { headers: request.headers, body });
    reply.writeHead(serviceStatus).end();
  });
}).listen(0, "127.0.0.1");
await once(service, "listening");
after(() => service.close().closeAllConnections());

// The product calls no push service on loopback, so these tests run a build that does.
const folder = mkdtempSync(join(tmpdir(), "hibiscus-mcp-push-"));
after(() => rmSync(folder, { recursive: true }));
const { port } = /** @type {import("node:net").AddressInfo} */ (service.address());
process.env.HIBISCUS_MCP_BINARY = join(folder, "hibiscus-mcp");
execFileSync("go", ["build", "-ldflags", `-s -w -X main.port=${port}`, "-o", process.env.HIBISCUS_MCP_BINARY, "./standin"], { cwd: import.meta.dirname });

const browser = await launchChromium();
after(() => browser.close());

const phone = { viewport: { width: 360, height: 640 }, permissions: ["notifications"] };

/**
 * Stands in for the browser's talk with its maker's push service. It runs in the page.
 * @param {{endpoint: string, keys: Record<string, string>}} made
 */
function replacePushManager(made) {
  const unsubscribe = () => Promise.resolve(localStorage.removeItem("server-key"));
  const getSubscription = () => Promise.resolve(localStorage.getItem("server-key") && { endpoint: made.endpoint, toJSON: () => made, unsubscribe });
  const subscribe = (/** @type {{applicationServerKey: string}} */ options) => {
    localStorage.setItem("server-key", options.applicationServerKey);
    return getSubscription();
  };
  Object.assign(PushManager.prototype, { subscribe, getSubscription });
}

/**
 * Decrypts as RFC 8291 says in section 3.4.
 * @type {(body: Buffer, key: import("node:crypto").ECDH, auth: Buffer) => string}
 */
function decrypt(body, key, auth) {
  const [salt, senderKey, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), key.getPublicKey(), senderKey]);
  const material = Buffer.from(hkdfSync("sha256", key.computeSecret(senderKey), auth, info, 32));
  /** @type {(name: string, length: number) => Buffer} */
  const derive = (name, length) => Buffer.from(hkdfSync("sha256", material, salt, `Content-Encoding: ${name}\0`, length));
  const cipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12)).setAuthTag(record.subarray(-16));
  const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/**
 * Checks the signature as RFC 8292 says, with the key that the browser subscribed to.
 * @type {(authorization: string, serverKey: string) => void}
 */
function checkSender(authorization, serverKey) {
  const [, head = "", claims = "", signature = "", named = ""] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization) ?? [];
  const point = Buffer.from(serverKey, "base64url");
  const jwk = { kty: "EC", crv: "P-256", x: point.toString("base64url", 1, 33), y: point.toString("base64url", 33) };
  const key = createPublicKey({ format: "jwk", key: jwk });
  assert.equal(named, serverKey);
  assert.ok(verify("sha256", Buffer.from(`${head}.${claims}`), { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")));
  assert.match(Buffer.from(claims, "base64url").toString(), /"aud":"https:\/\/push.invalid".*"sub":"https:/);
}

/**
 * Gives a page's browser a place at the stand-in.
 * @param {Page} page
 * @returns {Promise<() => Promise<string>>} Gives the next message, decrypted.
 */
async function addPushService(page) {
  const [key, auth, path] = [createECDH("prime256v1"), randomBytes(16), `/${randomBytes(8).toString("hex")}`];
  const keys = { p256dh: key.generateKeys("base64url"), auth: auth.toString("base64url") };
  await page.context().addInitScript(replacePushManager, { endpoint: `https://push.invalid${path}`, keys });
  const unread = on(pushes, path, { signal: AbortSignal.timeout(120_000) });
  return async () => {
    const [{ headers, body }] = /** @type {{value: [Push]}} */ (await unread.next()).value;
    const { origins } = await page.context().storageState();
    checkSender(headers.authorization ?? "", origins[0]?.localStorage.find(({ name }) => name === "server-key")?.value ?? "");
    return decrypt(body, key, auth);
  };
}

/**
 * Hands a message to the service worker, and taps the notification that it shows.
 * Only a real tap may open a window, so the address that it asks for is noted instead.
 * @type {(page: Page, data: string) => Promise<{title: string, body: string, opens: string}>}
 */
async function deliverAndTap(page, data) {
  const session = await page.context().newCDPSession(page);
  /** @type {Promise<string>} */
  const registrationId = new Promise((resolve) => {
    session.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first.registrationId));
  });
  await session.send("ServiceWorker.enable");
  const worker = page.context().serviceWorkers()[0] ?? assert.fail("no service worker");
  // Chromium drops a notification if it is asked for the list while that is being shown.
  const watch = await worker.evaluateHandle(() => {
    const { registration } = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));
    const show = registration.showNotification.bind(registration);
    return { shown: new Promise((resolve) => (registration.showNotification = (...args) => show(...args).then(resolve))) };
  });
  await session.send("ServiceWorker.deliverPushMessage", { origin: new URL(page.url()).origin, registrationId: await registrationId, data });
  return watch.evaluate(async ({ shown }) => {
    const { registration, clients, NotificationEvent } = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));
    await shown;
    const [notification] = await registration.getNotifications();
    if (!notification) throw new Error("The worker shows no notification.");
    /** @type {Promise<string>} */
    const opened = new Promise((openWindow) => Object.assign(clients, { openWindow }));
    dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
    return { title: notification.title, body: notification.body, opens: await opened };
  });
}

/** @type {(t: Test, options?: import("playwright-core").BrowserContextOptions) => Promise<Page>} */
const withPassword = async (t, options) =>
  (await openPhone(t, browser, { ...phone, httpCredentials: { username: "mara", password: ownerPassword }, ...options })).page;

/** @type {(page: Page, text: string) => Promise<void>} */
const sees = (page, text) => page.getByText(text).waitFor();

test("under basic_auth, a waiting bill reaches the phone in German, and a tap opens it", async (t) => {
  const [home, page] = await Promise.all([startHousehold(t), withPassword(t, { locale: "de-DE" })]);
  const next = await addPushService(page);
  await page.goto(`${home.origin}/approvals`);
  await sees(page, "Dieses Gerät kann sich melden");
  await screenshots(page, "push-off");
  await press(page, "Mich benachrichtigen");
  await sees(page, "auf diesem Gerät eingeschaltet");
  await screenshots(page, "push-on");
  assert.match(await next(), /Benachrichtigungen sind eingeschaltet/);

  const link = await home.ask();
  const message = await next();
  assert.doesNotMatch(message, /Fahrradladen|Lastenrad|DE66|1\.?234/);
  const shown = await deliverAndTap(page, message);
  assert.deepEqual([shown.title, shown.opens], ["Eine Zahlung wartet auf Sie", link]);
  assert.match(link, /\/approvals\/bills\/\w+$/);

  const session = await page.context().newCDPSession(page);
  const { errors, data = "" } = await session.send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  assert.match(data, /"display":"standalone"/);
  const icon = await page.request.get(new URL(/"src":"(.+?)"/.exec(data)?.[1] ?? "", home.origin).href);
  assert.equal(icon.headers()["content-type"], "image/png");

  await press(page, "Auf diesem Gerät ausschalten");
  await sees(page, "Dieses Gerät kann sich melden");
  assert.equal(await page.locator("#push").getAttribute("data-ids"), "");
  await page.goto(shown.opens);
  await sees(page, "Fahrradladen Speiche");
  assert.doesNotMatch(home.log(), /push\.invalid\//);
});

test("the link leads through the first steps, and then a stuck order reaches the phone", async (t) => {
  const [home, { page }] = await Promise.all([startHousehold(t, { signIn: "", option: "passkeys", host: "localhost", apps: true }), openPhone(t, browser, phone)]);
  const next = await addPushService(page);
  const open = () => page.locator(".step:not(.good) h3").allInnerTexts();
  await enrol(page, home.passkeyLink());
  await sees(page, "Please pay this bill with Hibiscus.");
  assert.deepEqual(await open(), ["Turn on notifications", "Connect your assistant", "Make a first payment"]);

  await page.getByRole("link", { name: "Connect an app" }).click();
  await press(page, "Connect an app");
  const request = await requestOf({ pagesUrl: page.url().replace(/\/apps.*/, "") }, "Assistant", `http://127.0.0.1:${await listen(t, (_, reply) => void reply.end())}/`);
  await redeem(request, await allowApp(page, request.href));
  await page.goto(`${request.origin}/approvals`);
  await sees(page, "First steps");
  assert.deepEqual(await open(), ["Turn on notifications", "Make a first payment"]);

  // The open page drops the steps, and the button that was among them still works.
  await home.control({ bank: "reject" });
  const link = await home.ask();
  await page.locator("#steps").waitFor({ state: "detached" });
  await press(page, "Notify me");
  await sees(page, "Notifications are on for this device");
  await next();

  await page.goto(link);
  await press(page, "Approve");
  const shown = await deliverAndTap(page, await next());
  assert.equal(shown.title, "A payment is stuck");
  assert.match(shown.opens, /\/approvals\/orders\/\d+$/);
  await page.goto(shown.opens);
  await page.getByRole("button", { name: "Send again" }).waitFor();
});

test("with passkeys, a subscription outlives a restart, and another device can end it", async (t) => {
  const [server, { page }, { page: laptop }] = await Promise.all([startServer(t), openPhone(t, browser, phone), openPhone(t, browser, phone)]);
  const next = await addPushService(page);
  await enrol(page, server.link());
  await page.goto(server.pagesUrl);
  await press(page, "Notify me");
  await sees(page, "Notifications are on for this device");
  await next();

  await server.restart();
  await enrol(laptop, server.link(), "Laptop");
  await headline(page, "Sign in");
  const shown = await deliverAndTap(page, await next());
  assert.deepEqual([shown.title, shown.opens], ["A passkey was added", `${server.pagesUrl}/passkeys`]);
  await page.goto(server.pagesUrl);
  await signIn(page);
  await sees(page, "Notifications are on for this device");

  await laptop.goto(server.pagesUrl);
  await press(laptop, "Turn off on all my devices");
  await sees(page, "This device can tell you"); // its open page finds out by itself

  await press(page, "Notify me");
  await sees(page, "Notifications are on for this device");
  await laptop.goto(`${server.pagesUrl}/passkeys`);
  await press(laptop, "Sign out everywhere");
  await sees(laptop, "You are signed out everywhere");
  await headline(page, "Sign in");
  await signIn(page);
  await sees(page, "This device can tell you");
});

test("the page says why notifications are not on", async (t) => {
  const [home, page, blocked, iPhone] = await Promise.all([startHousehold(t), withPassword(t), withPassword(t, { permissions: [] }), withPassword(t)]);
  const start = `${home.origin}/approvals/`;
  await addPushService(page);
  serviceStatus = 403;
  t.after(() => (serviceStatus = 201));
  await page.goto(start);
  await press(page, "Notify me");
  await sees(page, "did not take a first message");
  await page.goto(start);
  await sees(page, "This device can tell you");

  await blocked.addInitScript(() => Object.defineProperty(Notification, "permission", { value: "denied" }));
  await blocked.goto(start);
  await sees(blocked, "This browser blocks notifications");

  await iPhone.addInitScript(() => Reflect.deleteProperty(window, "PushManager"));
  await iPhone.goto(start);
  await sees(iPhone, "Add to Home Screen");
});
