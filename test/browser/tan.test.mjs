// The bank's questions on the owner's pages, and the webhook that tells of them.
import assert from "node:assert/strict";
import { EventEmitter, on } from "node:events";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { freePort } from "../stack.mjs";
import { listen, startHousehold } from "./household.mjs";
import { button, headline, open, phone, photograph, shows } from "./owner.mjs";

const secret = "the-secret-that-hibiscus-sends";
const rightTAN = "123456";

/**
 * Starts a household whose bank asks for every order.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} tan
 * @param {string} option
 */
async function startAsking(t, tan, option = "") {
  const home = await startHousehold(t, { option: `tan_handler ${secret}\n${option}` });
  await home.control({ tan: { url: `${home.origin}/hibiscus-tan`, user: "hibiscus", password: secret, ...tan } });
  return home;
}

/**
 * Starts a webhook that takes notes.
 * @param {import("node:test").TestContext} t
 * @param {{answers: boolean}} behaviour
 */
async function startWebhook(t, { answers }) {
  const posts = new EventEmitter();
  const unread = on(posts, "post");
  const port = await listen(t, (request, reply) => void json(request).then((body) => posts.emit("post", body) && answers && reply.end()));
  const next = async () => /** @type {{value: [Record<string, string>]}} */ (await unread.next()).value[0];
  return { url: `http://127.0.0.1:${port}/secret-topic?tpl=yes&t={{.title}}`, next };
}

test("five bills take one approval, one sync and a TAN each", async (t) => {
  const webhook = await startWebhook(t, { answers: true });
  const home = await startAsking(t, { type: "NORMAL" }, `notify ${webhook.url}`);
  const link = await home.askSeveral(...[1, 2, 3, 4, 5].map((n) => ({ amount: 100 + n, purpose: `Rechnung ${n}`, reference: `RE-${n}00` })));
  const told = await webhook.next();
  assert.deepEqual([told.event, told.url, told.client], ["approval_required", link, "household"]);
  const page = await open(t, link, phone);
  await button(page, "Approve").tap();
  const field = page.getByRole("textbox", { name: "TAN" });
  for (let bill = 0; bill < 5; bill++) {
    await headline(page, "Your bank asks for a TAN");
    const notification = await webhook.next();
    assert.equal(notification.event, "tan_required");
    assert.doesNotMatch(JSON.stringify(notification), /Fahrradladen|Rechnung/);
    await field.fill("123");
    if (bill === 1) await photograph(page, "tan");
    await page.keyboard.type(" 456");
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  }
  await headline(page, "Sent to the bank");
  await page.getByText("5 of the 5").waitFor();
  const { payments, stats } = await home.control({ wait_idle: true });
  assert.deepEqual([payments.length, stats.sync_posts], [5, 1]);
  assert.doesNotMatch(home.log(), new RegExp(`"${rightTAN}"|Fahrradladen|${secret}|secret-topic`));
});

test("a TAN that is half typed stays when the page changes around it", async (t) => {
  const home = await startAsking(t, { type: "NORMAL" });
  const page = await open(t, await home.ask(), phone);
  await button(page, "Approve").tap();
  await headline(page, "Your bank asks for a TAN");
  await page.getByRole("link", { name: "Overview" }).tap();
  await page.locator("#waiting").waitFor();
  await page.getByRole("textbox", { name: "TAN" }).fill("123");
  await home.control({ add_orders: [{ account_id: "1", name: "Sportverein", iban: "DE39999500000000004002", cents: 4500, purpose: "Beitrag", due: 0 }] });
  await page.getByText("Sportverein").waitFor();
  await page.keyboard.type("456");
  assert.equal(await page.getByRole("textbox", { name: "TAN" }).inputValue(), rightTAN);
  await button(page, "Send TAN").tap();
  await page.getByRole("link", { name: /Fahrradladen.*Sent to the bank/ }).waitFor();
});

test("a picture is shown, the bank's text stays text, and a TAN needs no script", async (t) => {
  const text = `Bitte <b>scannen</b> <img src=x onerror="alert(1)">`;
  const home = await startAsking(t, { type: "PHOTOTAN", text });
  const page = await open(t, await home.ask(), { javaScriptEnabled: false });
  await button(page, "Approve").click();
  await headline(page, "Your bank asks for a TAN");
  await shows(page, text);
  assert.equal(await page.locator("img, b").count(), 1);
  assert.ok(await page.getByRole("img").evaluate((/** @type {HTMLImageElement} */ picture) => picture.naturalWidth > 0));
  await photograph(page, "photo-tan");
  await page.getByRole("textbox", { name: "TAN" }).fill(rightTAN);
  await button(page, "Send TAN").click();
  await headline(page, "Sent to the bank");
});

test("an app approval goes on with a click", async (t) => {
  const home = await startAsking(t, { type: "DECOUPLED" });
  await home.control({ bank: "push" });
  const page = await open(t, await home.ask());
  await button(page, "Approve").click();
  await button(page, "I have approved it in the app").waitFor();
  await photograph(page, "app-tan");
  await home.control({ approve_push: true });
  await button(page, "I have approved it in the app").click();
  await headline(page, "Sent to the bank");
});

test("a flicker code is named as one that cannot be shown, and cancelling tells the owner of the stuck order", async (t) => {
  const webhook = await startWebhook(t, { answers: true });
  const home = await startAsking(t, { type: "CHIPTAN" }, `notify ${webhook.url}`);
  const page = await open(t, await home.ask());
  await button(page, "Approve").click();
  await page.getByText("A flicker code cannot be shown here").waitFor();
  await photograph(page, "flicker");
  await button(page, "Cancel").click();
  await headline(page, "A PIN or TAN is missing");
  const events = [await webhook.next(), await webhook.next(), await webhook.next()].map((notification) => notification.event);
  assert.deepEqual(events, ["approval_required", "tan_required", "order_stuck"]);
});

for (const trouble of ["is down", "hangs"]) {
  test(`a webhook that ${trouble} stops no payment`, async (t) => {
    const hanging = await startWebhook(t, { answers: false });
    const home = await startAsking(t, { type: "NORMAL" }, `notify ${trouble === "hangs" ? hanging.url : `http://127.0.0.1:${await freePort()}/`}`);
    const page = await open(t, await home.ask());
    await button(page, "Approve").click();
    await page.getByRole("textbox", { name: "TAN" }).fill(rightTAN);
    await button(page, "Send TAN").click();
    await headline(page, "Sent to the bank");
    if (trouble === "hangs") assert.equal((await hanging.next()).event, "approval_required");
  });
}
