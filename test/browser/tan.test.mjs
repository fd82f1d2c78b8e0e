// The bank's questions on the owner's pages, and the webhook that tells of them.
import assert from "node:assert/strict";
import { EventEmitter, on } from "node:events";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { headline } from "../passkey.mjs";
import { billOf, listen, startHousehold } from "./household.mjs";
import { button, open, phone, photograph, shows, tanSecret } from "./owner.mjs";

const rightTAN = "123456";

/**
 * Starts a webhook that takes notes.
 * @param {import("node:test").TestContext} t
 */
async function startWebhook(t) {
  const posts = new EventEmitter();
  const unread = on(posts, "post");
  const webhook = {
    answers: true,
    url: "",
    next: async () => /** @type {{value: [Record<string, string>]}} */ (await unread.next()).value[0],
  };
  const port = await listen(t, (request, reply) => void json(request).then((body) => posts.emit("post", body) && webhook.answers && reply.end()));
  webhook.url = `http://127.0.0.1:${port}/secret-topic?tpl=yes&t={{.title}}`;
  return webhook;
}

test("behind a password", async (t) => {
  const webhook = await startWebhook(t);
  const home = await startHousehold(t, { option: `tan_handler ${tanSecret}\nnotify ${webhook.url}` });
  /** @type {(tan: Record<string, string>) => Promise<unknown>} */
  const bankAsks = (tan) => home.control({ tan: { url: `${home.origin}/hibiscus-tan`, user: "hibiscus", password: tanSecret, ...tan } });

  await t.test("the webhook tells of a TAN, and what is half typed stays when the page changes", async (t) => {
    await bankAsks({ type: "NORMAL" });
    const link = await home.ask();
    const told = await webhook.next();
    assert.deepEqual([told.event, told.url, told.client], ["approval_required", link, "household"]);
    const page = await open(t, link, phone);
    await button(page, "Approve").tap();
    const notification = await webhook.next();
    assert.equal(notification.event, "tan_required");
    assert.doesNotMatch(JSON.stringify(notification), /Fahrradladen|Rechnung/);
    await headline(page, "Your bank asks for a TAN");
    await page.getByRole("link", { name: "Overview" }).tap();
    await page.locator("#coming").waitFor();
    await page.getByRole("textbox", { name: "TAN" }).fill("123");
    await home.control({ add_orders: [{ name: "Sportverein", iban: "DE39999500000000004002", cents: 4500, purpose: "Beitrag", due: 9 }] });
    await shows(page, "Sportverein");
    await page.keyboard.type(" 456");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: /Fahrradladen.*Sent to the bank/ }).waitFor();
    assert.doesNotMatch(home.log(), new RegExp(`"${rightTAN}"|Fahrradladen|${tanSecret}|secret-topic`));
  });

  await t.test("a picture is shown, the bank's text stays text, and neither scripts nor the webhook are needed", async (t) => {
    const text = `Bitte <b>scannen</b> <img src=x onerror="alert(1)">`;
    webhook.answers = false;
    await bankAsks({ type: "PHOTOTAN", text });
    const page = await open(t, await home.ask(billOf("Fotostudio Blende", 95)), { ...phone, javaScriptEnabled: false });
    await button(page, "Approve").click();
    await shows(page, "Your bank asks for a TAN", text);
    assert.equal(await page.locator("img, b").count(), 1);
    assert.ok(await page.getByRole("img").evaluate((/** @type {HTMLImageElement} */ picture) => picture.naturalWidth > 0));
    await photograph(page, "photo-tan");
    await page.getByRole("textbox", { name: "TAN" }).fill(rightTAN);
    await button(page, "Send TAN").click();
    await headline(page, "Sent to the bank");
  });
});
