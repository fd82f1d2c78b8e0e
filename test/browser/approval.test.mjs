// The owner's pages in Chromium, behind Caddy's own authentication.
import assert from "node:assert/strict";
import { test } from "node:test";
import { allowApp, headline, press } from "../passkey.mjs";
import { redeem, requestOf } from "./app.mjs";
import { billOf, listen, ownerPassword, passwordHash, startHousehold, token } from "./household.mjs";
import { button, open, phone, photograph, refreshed, shows, tick } from "./owner.mjs";

const noScripts = { ...phone, javaScriptEnabled: false };

test("behind a password", async (t) => {
  const home = await startHousehold(t);
  const link = await home.ask();

  await t.test("a click that was meant for the page before hits no button", async (t) => {
    const page = await open(t, `${home.origin}/approvals`);
    await (await page.context().newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 0 });
    await page.goto(link);
    const takesClicks = () =>
      button(page, "Approve").evaluate((e) => {
        const { x, y, width, height } = e.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === e;
      });
    assert.equal(await takesClicks(), false);
    await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
    assert.equal(await takesClicks(), true);
  });

  await t.test("another origin can neither post the form nor frame the page", async (t) => {
    const page = await open(t, link);
    const formToken = await page.locator("#decision [name=token]").inputValue(); // so that the origin alone decides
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
    assert.deepEqual((await home.control()).payments, []);
  });

  await t.test("the link alone, the bearer and a user who is no owner get nothing", async (t) => {
    const body = new URLSearchParams({ token: await (await open(t, link)).locator("#decision [name=token]").inputValue(), decision: "approve" });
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
    assert.deepEqual((await home.control()).payments, []);
  });

  await t.test("the page follows light and dark, and loads nothing but itself", async (t) => {
    const page = await open(t, "about:blank", phone);
    /** @type {string[]} */
    const events = [];
    page.on("request", (request) => events.push(request.url())).on("console", (message) => events.push(message.text()));
    await page.goto(link);
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      const background = await page.locator("body").evaluate((e) => getComputedStyle(e).backgroundColor);
      assert.equal(background, colorScheme === "light" ? "rgb(245, 244, 242)" : "rgb(22, 21, 21)");
    }
    assert.deepEqual(events.filter((event) => !event.startsWith(`${home.origin}/approvals/`)), []);
  });

  await t.test("the longest values fit a small phone", async (t) => {
    const purpose = "&ltb&gt &amp ".padEnd(140, "W");
    const page = await open(t, await home.ask({ recipient_name: "W".repeat(70), recipient_iban: "MT84MALT011000012345MTLCAST001S", purpose, instant: true }), phone);
    await shows(page, purpose, "Instant transfer");
    await photograph(page, "longest");
    for (const name of ["Change", "Overview"]) {
      await page.getByRole("link", { name }).tap();
      await page.locator("#facts, #waiting").waitFor();
      await photograph(page, `longest-${name}`);
    }
  });

  await t.test("the keyboard unticks and approves; a bill that comes in meanwhile is not ticked", async (t) => {
    const [first, second] = [{ ...billOf("Imkerei Wabe", 70), purpose: "Honig" }, billOf("Weingut Rebe", 80)];
    const page = await open(t, `${await home.askSeveral(first, second)}).`);
    await tick(page, "Imkerei").focus();
    await page.keyboard.press("Space");
    await home.ask({ ...first, amount: 700 });
    await shows(page, "Approve 3 bills?", "€80.00 1 of 3 ticked");
    await refreshed(page);
    assert.match(await page.locator(":focus").innerText(), /Imkerei Wabe\s+€70.00/);
    await button(page, "Approve").press("Enter");
    await headline(page, "Sent to the bank");
    assert.deepEqual(await home.paid(first, second), [80]);
  });

  await t.test("without scripts a tick stays, a double click and a second tab pay once, and an order is stopped", async (t) => {
    const [now, later, never] = [billOf("Gärtnerei Grün", 60), billOf("Hotel Seeblick", 90), billOf("Druckerei Satz", 99)];
    const link = await home.askSeveral(now, { ...later, execution_date: `${new Date().getFullYear() + 2}-03-01` }, never);
    const page = await open(t, link, noScripts);
    await tick(page, "Druckerei").click();
    await shows(page, "€150.00 2 of 3 ticked");
    const second = await open(t, link, noScripts);
    await button(page, "Approve").dblclick({ delay: 50 });
    await button(second, "Approve").click();
    await shows(second, "changed nothing");
    await shows(page, "Sent to the bank: 1 bill, €60.00", "Scheduled: 1 bill, €90.00");
    await page.getByRole("link", { name: "Hotel Seeblick" }).click();
    await page.getByText("Stop this payment").click();
    await button(page, "Delete the order").click();
    await headline(page, "Deleted");
    assert.deepEqual(await home.paid(now, later, never), [60]);
    assert.doesNotMatch(home.log(), /Fahrradladen|Gärtnerei|DE6699950000|Lastenrad|1234\.5/);
  });
});

test("without scripts, from the first steps to a payment that is changed and sent again", async (t) => {
  const home = await startHousehold(t, { apps: true });
  const pagesUrl = `${home.origin}/approvals`;
  const page = await open(t, pagesUrl, noScripts);
  await headline(page, "First steps");
  await shows(page, "That needs JavaScript", "Please pay this bill with Hibiscus.");
  await page.getByRole("link", { name: "Connect an app" }).click();
  await press(page, "Connect an app");
  const request = await requestOf({ pagesUrl }, "Assistant", `http://127.0.0.1:${await listen(t, (_, reply) => void reply.end())}/`);
  await redeem(request, await allowApp(page, request.href));
  await page.goto(pagesUrl);
  await shows(page, "Connect your assistant · done");

  const bill = billOf("Schlosserei Riegel", 70);
  await home.control({ bank: "reject" });
  const link = await home.ask(bill);
  await page.goto(link);
  await page.getByRole("link", { name: "Change" }).click();
  await page.getByLabel("Amount").fill("75,50");
  await button(page, "Save").click();
  await shows(page, "€75.50");
  await page.goto(link);
  await button(page, "Approve").click();
  await shows(page, "It is held");
  await home.control({ bank: "ok" });
  await page.getByRole("link", { name: "Schlosserei Riegel" }).click();
  await button(page, "Send again").click();
  await headline(page, "Sent to the bank");
  assert.deepEqual(await home.paid(bill), [75.5]);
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
    await shows(page, "Approve this bill?", "Signed in as mara");
  }
});
