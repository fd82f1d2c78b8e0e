// The owner's pages in Chromium, behind Caddy's own authentication.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listen, ownerPassword, passwordHash, startHousehold, token } from "./household.mjs";
import { button, headline, open, phone, photograph, shows } from "./owner.mjs";

const noScripts = { javaScriptEnabled: false };

test("the owner reads the request and approves it by keyboard", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  assert.equal(await home.ask(), link);
  const page = await open(t, link);
  await headline(page, "Approve this transfer?");
  await shows(page, "€1,234.50", "Fahrradladen Speiche", "DE66 9995 0000 0000 0040 01", "No earlier payment to this IBAN", "Rechnung 1187, Lastenrad", "Girokonto", "At once", "household");

  await page.keyboard.press("Enter"); // nothing has the focus yet
  await page.reload();
  assert.equal(await home.stores(), 0);
  for (const name of ["Reject", "Approve"]) {
    await page.keyboard.press("Tab");
    assert.deepEqual(await page.locator(":focus").evaluate((e) => [e.textContent, getComputedStyle(e).outlineStyle]), [name, "solid"]);
  }
  await page.keyboard.press("Enter");
  await headline(page, "Sent to the bank");
  await photograph(page, "sent");
  await page.reload();
  await headline(page, "Sent to the bank");
  assert.equal(await page.getByRole("button").count(), 0);
  assert.equal(await home.stores(), 1);

  await page.goto(await home.ask({ amount: 60 }));
  await shows(page, "Paid before");
  assert.doesNotMatch(home.log(), /Fahrradladen|DE6699950000|Lastenrad|1234\.5/);
});

test("the owner finds a request in the index and rejects it, in German on a phone", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  const page = await open(t, `${home.origin}/approvals`, { ...phone, locale: "de-DE" });
  await headline(page, "Etwas wartet auf Sie");
  await page.getByRole("link", { name: "Fahrradladen Speiche" }).tap();
  await headline(page, "Diese Überweisung freigeben?");
  assert.equal(await page.locator("html").getAttribute("lang"), "de");
  await shows(page, "1.234,50 €", "Keine frühere Zahlung");
  await button(page, "Ablehnen").tap();
  await headline(page, "Abgelehnt");
  await photograph(page, "rejected");
  await page.getByRole("link", { name: "Übersicht" }).tap();
  await headline(page, "Nichts zu tun");
  await shows(page, "Keine Überweisung wartet", "Abgelehnt");
  assert.equal(await home.stores(), 0);
  assert.notEqual(await home.ask(), link);
});

test("without scripts, a double click and a second tab pay once, and a late Reject is told so", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  const [page, second, third] = [await open(t, link, noScripts), await open(t, link, noScripts), await open(t, link, noScripts)];
  const release = home.holdSync();
  await button(page, "Approve").dblclick({ delay: 150 });
  await button(second, "Approve").click();
  await headline(second, "Transfer under way");
  release();
  await headline(page, "Sent to the bank");
  await headline(second, "Sent to the bank");
  await button(third, "Reject").click();
  await headline(third, "Sent to the bank");
  await shows(third, "too late");
  assert.equal(await home.stores(), 1);
});

test("a click that was meant for the page before hits no button", async (t) => {
  const home = await startHousehold(t);
  const page = await open(t, `${home.origin}/approvals`);
  await (await page.context().newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 0 });
  await page.goto(await home.ask());
  const takesClicks = () =>
    button(page, "Approve").evaluate((e) => {
      const { x, y, width, height } = e.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === e;
    });
  assert.equal(await takesClicks(), false);
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  assert.equal(await takesClicks(), true);
});

test("a slow sync shows its progress, and an approval that has waited for it is checked again", async (t) => {
  const home = await startHousehold(t);
  await home.control({ hold_sync: true });
  const [page, other] = [await open(t, await home.ask()), await open(t, await home.ask({ amount: 900 }), noScripts)];
  await Promise.all([
    button(page, "Approve").click().then(() => headline(page, "Transfer under way")),
    home.firstSync.then(() => button(other, "Approve").click()),
  ]);
  await headline(other, "Approved, waiting its turn");
  await home.control({ hold_sync: false });
  await headline(page, "Sent to the bank");

  // By now the first transfer has used most of the day's limit.
  await headline(other, "The assistant may not pay this");
  await shows(other, "max_daily", "still open");
  await photograph(other, "forbidden");
  assert.equal(await home.stores(), 1);
});

test("an order that the bank refuses is not shown as sent", async (t) => {
  const home = await startHousehold(t, { flags: ["--bank", "reject"] });
  const page = await open(t, await home.ask(), phone);
  await button(page, "Approve").tap();
  await headline(page, "The bank refused: insufficient funds");
  await shows(page, "Every sync sends it again");
  assert.equal(await page.getByRole("button").count(), 0);
});

test("another origin can neither post the form nor frame the page", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  const page = await open(t, link);
  const formToken = await page.locator("[name=token]").inputValue(); // so that the origin alone decides
  const port = await listen(t, (request, reply) => {
    const form = `<form method="post" action="${link}"><input name="token" value="${formToken}"><button name="decision" value="approve">Win</button></form>`;
    reply.setHeader("Content-Type", "text/html").end(request.url === "/frame" ? `<iframe src="${link}"></iframe>` : form);
  });
  for (const origin of [`http://127.0.0.1:${port}`, `http://localhost:${port}`]) {
    await page.goto(origin);
    await button(page, "Win").click();
    await headline(page, "Form refused");
  }
  const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(`http://127.0.0.1:${port}/frame`);
  await blocked;
  assert.equal(await page.frameLocator("iframe").getByText("Fahrradladen").count(), 0);
  assert.equal(await home.stores(), 0);
});

test("the link alone, the bearer and a user who is no owner get nothing", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  const body = new URLSearchParams({ token: await (await open(t, link)).locator("[name=token]").inputValue(), decision: "approve" });
  /** @type {[Record<string, string>, number][]} */
  const callers = [
    [{}, 401],
    [{ Authorization: `Bearer ${token}` }, 401],
    [{ Authorization: `Basic ${btoa(`<i>guest</i>:${ownerPassword}`)}` }, 403],
  ];
  for (const [headers, status] of callers) {
    for (const reply of [await fetch(link, { headers }), await fetch(link, { headers, method: "POST", body })]) {
      assert.equal(reply.status, status);
      assert.doesNotMatch(await reply.text(), /Fahrradladen/);
    }
  }
  const page = await open(t, link, { httpCredentials: { username: "<i>guest</i>", password: ownerPassword } });
  await shows(page, "You may not approve transfers", "Signed in as <i>guest</i>");
  assert.equal(await home.stores(), 0);
});

test("an unprotected page says why it shows nothing, and both of its cures work", async (t) => {
  const unprotected = await startHousehold(t, { signIn: "" });
  const page = await open(t, await unprotected.ask());
  await headline(page, "This page is not protected");
  assert.doesNotMatch(await page.content(), /Fahrradladen|<form/);
  const [withPassword = "", withSignOn = ""] = await page.locator("pre").allInnerTexts();

  const signOnPort = await listen(t, (_, reply) => void reply.setHeader("Remote-User", "mara").end());
  const [forwardAuth = "", block = ""] = withSignOn.split("hibiscus_mcp {");
  for (const cure of [
    { signIn: withPassword.replace("OWNER HASH", () => `mara ${passwordHash}`) },
    { signIn: forwardAuth.replace("HOST:PORT", `127.0.0.1:${signOnPort}`), option: block.replace(/}$/, "") },
  ]) {
    const home = await startHousehold(t, cure);
    await page.goto(await home.ask());
    await button(page, "Approve").click();
    await headline(page, "Sent to the bank");
    await shows(page, "Approved by mara");
  }
});

test("HTML in a name stays text, and the longest values fit a small phone", async (t) => {
  const label = `</dd><img src=x onerror="alert(1)"> & <b>Föhn</b> 💶`;
  const purpose = "&ltb&gt &amp ".padEnd(140, "W");
  const home = await startHousehold(t, { label });
  const link = await home.ask({ recipient_name: "W".repeat(70), recipient_iban: "MT84MALT011000012345MTLCAST001S", purpose, instant: true });
  const page = await open(t, link, phone);
  await shows(page, label, purpose, "Instant transfer");
  assert.equal(await page.locator("img, b").count(), 0);
  for (const address of [link, `${home.origin}/approvals`]) {
    await page.goto(address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width);
  }
});

test("the page follows light and dark, and loads nothing but itself", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();
  for (const options of [phone, { viewport: { width: 640, height: 640 } }]) {
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      const page = await open(t, link, { ...options, colorScheme });
      /** @type {string[]} */
      const events = [];
      page.on("request", (request) => events.push(request.url())).on("console", (message) => events.push(message.text()));
      await page.reload();
      const background = await page.locator("body").evaluate((e) => getComputedStyle(e).backgroundColor);
      assert.equal(background, colorScheme === "light" ? "rgb(245, 244, 242)" : "rgb(22, 21, 21)");
      assert.deepEqual(new Set(events), new Set([link]));
    }
  }
});
