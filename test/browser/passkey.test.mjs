// Passkeys and the consent in Chromium, at a phone's width.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startMock } from "../clients/gateway.mjs";
import { launchPhones, openPhone, startEnrolled, startServer, testBothSchemes } from "../clients/phone.mjs";
import { call, connect } from "../clients/sdk.mjs";
import { addPasskeyDevice, allowApp, awaitApp, enrol, headline, press, signIn } from "../passkey.mjs";
import { redeem, requestOf } from "./app.mjs";
import { screenshots } from "./screenshots.mjs";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launchPhones();
after(() => browser.close());

/** @type {(page: Page, name: string) => Promise<void>} Also checks that nothing sticks out. */
async function photograph(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
  await screenshots(page, `passkey-${name}`);
}

/** @type {(page: Page, address: string) => Promise<void>} Checks the Copy button, and that a QR code is drawn. */
async function copies(page, address) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Copy");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), address);
  assert.ok(await page.getByRole("img", { name: "QR code" }).evaluate((image) => image instanceof HTMLImageElement && image.naturalWidth > 20));
}

testBothSchemes("a link enrols once; sign-out and sign-in; a lost phone is removed from the new one", async (t) => {
  const server = await startServer(t);
  const [{ page: lost, device }, { page }] = [await openPhone(t, browser), await openPhone(t, browser)];
  const link = server.link();
  await lost.goto(`${link}).`); // as a chat would link it
  await headline(lost, "Add a passkey for mara");
  await photograph(lost, "enrol");
  await enrol(lost, link, "<i>Old</i> phone");
  await page.goto(link);
  await headline(page, "This link does not work");
  await photograph(page, "used-link");

  await lost.getByRole("link", { name: "Passkeys" }).click();
  await press(lost, "Sign out$");
  await headline(lost, "Sign in");
  await device.verifies(false);
  await press(lost, "Sign in");
  await lost.getByText("No passkey was used.").waitFor();
  await photograph(lost, "sign-in");
  await device.verifies(true);
  await signIn(lost);

  await enrol(page, server.link(), "New phone");
  await photograph(page, "list");
  await press(page, "Remove <i>Old</i> phone");
  await page.waitForFunction(() => document.querySelectorAll("[name=remove]:not([type=hidden])").length === 1);
  await headline(lost, "Sign in"); // its open page finds out by itself
  await press(lost, "Sign in");
  await lost.getByText("The passkey was not accepted").waitFor();
  await server.keptNone();
});

testBothSchemes("adding a passkey needs the passkey, and a device is not enrolled twice", async (t) => {
  const { server, page, device } = await startEnrolled(t, browser);
  await page.getByRole("link", { name: "Passkeys" }).click();
  await device.verifies(false);
  await press(page, "Add a passkey");
  await page.getByText("No passkey was used.").waitFor();
  await photograph(page, "confirm");
  await device.verifies(true);
  await press(page, "Confirm");
  const link = await page.locator("pre").innerText();
  await photograph(page, "link");
  await copies(page, link);
  await page.getByRole("link", { name: "Open it on this device" }).click();
  await press(page, "Create passkey");
  await page.getByText("This device has one of your passkeys already.").waitFor();
  await enrol((await openPhone(t, browser)).page, link);
  await server.keptNone(new URL(link).hash.slice(1));
});

testBothSchemes("a stranger's link connects nothing, and an app's name is text", async (t) => {
  const { server, page } = await startEnrolled(t, browser);
  const { url: app } = await startMock(t, (_, reply) => reply.end("Done"));
  const request = await requestOf(server, `<b>Claude</b>\u202e${"W".repeat(80)}`, `${app}/callback?from=app`);
  await page.goto(request.href);
  await headline(page, "You have not started to connect an app");
  await photograph(page, "not-awaited");

  await page.goto(`${server.pagesUrl}/apps`);
  await photograph(page, "apps-empty");
  await awaitApp(page, server.pagesUrl);
  await photograph(page, "awaited");
  await copies(page, server.mcpUrl);
  await page.goto(request.href);
  for (const shown of ["<b>Claude</b>WWW", "Name not verified.", "A program on this device", "Pays up to €50.00 at a time without asking you", "At most €2,000.00 a day"]) {
    await page.getByText(shown).waitFor();
  }
  await photograph(page, "consent");
  await press(page, "Deny");
  await page.waitForURL(/error=access_denied/);

  const back = await allowApp(page, request.href);
  assert.deepEqual(["from", "state", "iss"].map((name) => back.searchParams.get(name)), ["app", "a b&c='d';", request.origin]);
  await redeem(request, back);
  await page.goto(request.href);
  await headline(page, "You have not started to connect an app"); // one app for each start

  const { page: german } = await openPhone(t, browser, { locale: "de-DE", storageState: await page.context().storageState() });
  await german.goto(`${server.pagesUrl}/apps`);
  await german.getByText("Name nicht geprüft").waitFor();
  await photograph(german, "apps-german");
  await server.keptNone(back.searchParams.get("code") ?? "");
});

testBothSchemes("an app's popup stays tied to it through sign-in, consent and passkey", async (t) => {
  const server = await startServer(t);
  const { page } = await openPhone(t, browser);
  const { url: app } = await startMock(t, (request, reply) => {
    reply.setHeader("Content-Type", "text/html").end(request.url === "/" ? "App" : `<script>opener.document.title = "told"</script>`);
  });
  await page.goto(app);
  const request = await requestOf(server, "Web app", `${app}/callback`);

  const opening = page.waitForEvent("popup");
  await page.evaluate(() => void open("about:blank", "consent"));
  const popup = await opening;
  const device = await addPasskeyDevice(popup);
  const { page: phone, device: enrolled } = await openPhone(t, browser);
  await enrol(phone, server.link());
  await awaitApp(phone, server.pagesUrl);
  await device.add(await enrolled.passkeys());

  await page.evaluate((href) => void open(href, "consent"), request.href);
  await signIn(popup);
  await press(popup, "Allow");
  await page.waitForFunction(() => document.title === "told");
});

testBothSchemes("what the browser sends to another port opens no page", async (t) => {
  const { server, page } = await startEnrolled(t, browser);
  /** @type {string[]} */
  const addresses = [];
  page.on("request", (request) => void addresses.push(request.url()));
  let cookie = "";
  const other = await startMock(t, (request, reply) => {
    cookie = request.headers.cookie ?? cookie;
    reply.setHeader("Content-Type", "text/html").end("Done");
  });
  await awaitApp(page, server.pagesUrl);
  await allowApp(page, (await requestOf(server, "App", `${other.url.replace("127.0.0.1", "localhost")}/callback`)).href);
  assert.match(cookie, /hibiscus-mcp-/, "the callback is sent the cookie");
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);

  await page.goto(server.pagesUrl); // as from a chat
  await page.getByRole("link", { name: "Apps" }).click();
  await headline(page, "Apps");
  await page.reload();
  await headline(page, "Apps");
  assert.equal(page.url(), `${server.pagesUrl}/apps`);
  await page.goBack();
  await page.getByRole("link", { name: "Apps" }).waitFor();

  const { name, value } = (await page.context().cookies())[0] ?? assert.fail("no cookie");
  assert.equal(cookie, `${name}=${value}`, "its session is still open");
  assert.equal(name.startsWith("__Host-"), server.pagesUrl.startsWith("https:"));
  const visited = addresses.filter((address) => address.startsWith(server.pagesUrl));
  assert.ok(visited.some((address) => address.includes("pass=")));
  for (const address of new Set(visited)) {
    for (const body of [null, "open_page=&browser_key=", "sign_out="]) {
      const headers = { cookie, "Content-Type": "application/x-www-form-urlencoded" };
      const reply = await fetch(address, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
      assert.equal(reply.status, 403, address);
      assert.doesNotMatch(await reply.text(), /mara|name="token"|data-pass="[^"]/, address);
    }
  }
  await page.goto(`${server.pagesUrl}/passkeys`);
  await headline(page, "Your passkeys");
  await server.keptNone(await page.evaluate(() => localStorage.getItem("hibiscus-mcp-key") ?? ""));
});

test("the app comes first, and the owner gets through; then the phone is lost, and its passkey synced to the next", async (t) => {
  const { server, page: lost, device } = await startEnrolled(t, browser);
  const { url: app } = await startMock(t, (_, reply) => reply.end("Done"));
  const request = await requestOf(server, "Assistant", `${app}/callback`);
  await lost.goto(request.href);
  await press(lost, "I have just added it myself");
  await headline(lost, "Which rights should the app have?");
  await photograph(lost, "choose");
  await press(lost, "Connect an app");
  await press(lost, "Allow");
  await lost.waitForURL(/code=/);
  await redeem(request, new URL(lost.url()));
  await lost.goto(server.pagesUrl);
  await lost.getByText("Signed in as").waitFor();

  const { page, device: next } = await openPhone(t, browser);
  await next.add(await device.passkeys());
  await enrol(page, server.link(), "New phone");
  await press(page, "Remove Phone");
  assert.ok(await page.getByLabel("Disconnect Assistant").isChecked());
  await photograph(page, "remove");
  await press(page, "Remove the passkey");
  await headline(page, "Your passkeys");
  await press(page, "Sign out everywhere");
  await headline(page, "You are signed out everywhere");
  await photograph(page, "signed-out");
  await headline(lost, "Sign in");
  await page.getByRole("link", { name: "Apps" }).click();
  await signIn(page);
  await page.getByText("No app is connected.").waitFor();
});

test("open pages outlast a restart, and a sign-in in another tab", async (t) => {
  const [server, { page, device }] = await Promise.all([startServer(t), openPhone(t, browser)]);
  await page.goto(server.link());
  await headline(page, "Add a passkey for mara");
  await server.restart();
  await press(page, "Create passkey");
  await page.getByRole("link", { name: "Passkeys" }).click();
  await press(page, "Sign out$");
  await headline(page, "Sign in");
  await server.restart(); // which ends its challenge, as five minutes do
  await signIn(page);

  await page.goto(`${server.pagesUrl}/apps`);
  const second = await page.context().newPage();
  const sameDevice = await addPasskeyDevice(second);
  await sameDevice.add(await device.passkeys());
  await second.goto(`${server.pagesUrl}/passkeys`);
  await press(second, "Sign out$");
  await headline(page, "Sign in");
  await signIn(second);
  await device.add(await sameDevice.passkeys());
  await signIn(page);
  await press(page, "Connect an app");
  await headline(page, "Paste this address into your app");
  await second.getByRole("link", { name: "Apps" }).click();
  await headline(second, "Paste this address into your app");
});

test("the assistant's link gives its file, also through the sign-in, and a reload keeps its place", async (t) => {
  const { server, page } = await startEnrolled(t, browser);
  const request = await requestOf(server, "Assistant", `${(await startMock(t, (_, reply) => reply.end("Done"))).url}/callback`);
  await awaitApp(page, server.pagesUrl);
  const headers = { Authorization: `Bearer ${await redeem(request, await allowApp(page, request.href))}` };
  const client = await connect(t, new StreamableHTTPClientTransport(new URL(server.mcpUrl), { requestInit: { headers } }));
  const link = String((await call(client, "list_transactions", { limit: 1 })).download_url);
  for (const signedIn of [true, false]) {
    if (!signedIn) await page.context().clearCookies();
    const download = page.waitForEvent("download");
    await page.goto(link, { waitUntil: "commit" });
    if (!signedIn) await press(page, "Sign in");
    assert.match(await text(await (await download).createReadStream()), /Date;Value date;/);
    await page.getByText("A file goes to your downloads.").waitFor();
  }

  await page.goto(`${server.pagesUrl}/apps`);
  await headline(page, "Apps");
  await page.evaluate(() => scrollTo(0, 30));
  await page.waitForFunction(() => history.state === 30);
  await page.reload();
  await headline(page, "Apps");
  await page.waitForFunction(() => scrollY === 30);
});
