// The owner's pages say what is true now, at a real bank's pace.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startHousehold } from "./household.mjs";
import { button, headline, open, phone, photograph, refreshed, shows, tick } from "./owner.mjs";

const anna = { recipient_name: "Anna Lindqvist", recipient_iban: "DE37999500000000002001", amount: 310, purpose: "Ferienhaus" };
const landlord = { recipient_name: "Hausverwaltung Sörgel", recipient_iban: "DE10999500000000002002", amount: 212.4, purpose: "Nebenkosten" };

/** @type {(t: import("node:test").TestContext, link: string) => Promise<import("playwright-core").Page>} */
async function approve(t, link) {
  const page = await open(t, link);
  await button(page, "Approve").click();
  return page;
}

test("an app approval after the call has ended shows as sent, and a deleted order as gone", async (t) => {
  const home = await startHousehold(t, { option: "sync_timeout 1s", flags: ["--bank", "push-waiting"] });
  const page = await approve(t, await home.ask());
  await headline(page, "Confirm in your bank's app now");
  await photograph(page, "app-wait");
  await home.logged('"outcome":"stored"');
  await home.control({ approve_push: true });
  await headline(page, "Sent to the bank");
  assert.doesNotMatch(await page.innerText("main"), /not marked|there now/);
  await home.control({ bookings: { delay_days: 0 }, fetch_bookings: true });
  await headline(page, "Paid");
  await photograph(page, "booked");

  const nextMonth = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);
  const later = await approve(t, await home.ask({ ...anna, execution_date: nextMonth }));
  await headline(later, "Scheduled");
  await photograph(later, "scheduled");
  await home.control({ wait_idle: true });
  await home.control({ remove_orders: ["2"] });
  await headline(later, "No longer in Hibiscus");
  await photograph(later, "deleted");
});

for (const [bank, title, step] of /** @type {const} */ ([
  ["reject", "The bank refused: insufficient funds", "top up the account or delete the order"],
  ["wrong-pin", "The bank refused the PIN", "more tries can lock the access"],
  ["name-mismatch", "The bank could not confirm the payee's name", "make it again with the right name"],
])) {
  test(`${bank} has its own heading and one next step`, async (t) => {
    const home = await startHousehold(t, { flags: ["--bank", bank] });
    const page = await approve(t, await home.ask());
    await headline(page, title);
    await shows(page, step);
    assert.ok((await page.innerText("#headline")).length < 400);
    await photograph(page, bank);
  });
}

test("a stuck order heads the start page, and is sent again or deleted there", async (t) => {
  const home = await startHousehold(t, { flags: ["--bank", "reject"] });
  const page = await approve(t, await home.askSeveral(anna, landlord));
  await headline(page, "The bank refused: insufficient funds");
  await home.control({ wait_idle: true });
  await home.ask();
  await page.getByRole("link", { name: "Overview" }).click();
  await page.locator("#stuck li").nth(1).waitFor();
  assert.deepEqual((await page.locator("h2").allInnerTexts()).slice(0, 2), ["Please check", "Waiting for approval"]);
  await photograph(page, "start");
  await page.locator("#stuck").getByRole("link", { name: "Anna Lindqvist" }).click();
  await shows(page, "“Send again” sends", "Hausverwaltung Sörgel");
  await photograph(page, "stuck");
  await button(page, "Delete order").click();
  await headline(page, "No longer in Hibiscus");

  await home.control({ bank: "ok" });
  await page.getByRole("link", { name: "Overview" }).click();
  await page.locator("#stuck").getByRole("link", { name: "Hausverwaltung Sörgel" }).click();
  await button(page, "Send again").click();
  await headline(page, "Sent to the bank");
  assert.deepEqual((await home.control()).payments.map((payment) => payment.name), [landlord.recipient_name]);
  await home.logged('"event":"delete","outcome":"deleted","owner":"mara"');
});

test("all that a click sends stands above the button, and an order in doubt needs its tick", async (t) => {
  const home = await startHousehold(t, { flags: ["--bank", "drop-unpaid"] });
  const second = await home.ask(landlord);
  const [page, stale] = [await open(t, second), await open(t, second, { javaScriptEnabled: false })];
  await headline(await approve(t, await home.ask(anna)), "The line dropped: the bank may have paid");
  await home.control({ bank: "ok", wait_idle: true });
  await home.control({ add_orders: [{ account_id: "1", name: "Sportverein", iban: "DE66999500000000004001", cents: 4500, purpose: "Beitrag", due: 0 }] });

  await page.getByText("Sportverein").waitFor();
  const above = (await page.innerText("form")).split("Approve")[0] ?? "";
  assert.match(above, /may have this order already\s+Anna Lindqvist[^]*also sends\s+Sportverein/);
  await photograph(page, "in-doubt");
  await button(page, "Approve").click();
  assert.equal(await page.locator("input:invalid").count(), 1);
  await button(stale, "Approve").click();
  await headline(stale, "More would have been sent");
  assert.equal(await home.stores(), 1);

  await tick(page, "I have checked my account").check();
  await button(page, "Approve").click();
  await headline(page, "Sent to the bank");
  const { payments } = await home.control({ wait_idle: true });
  assert.deepEqual(payments.map((payment) => payment.name).sort(), [anna.recipient_name, landlord.recipient_name, "Sportverein"]);
});

test("notes and balance are read when the page is shown", async (t) => {
  const home = await startHousehold(t);
  const page = await open(t, await home.ask(landlord));
  await shows(page, "Paid before: up to €1,090.00", "Balance €2,847.13");
  await photograph(page, "known");
  await page.goto(await home.ask({ recipient_name: "Mara Beispiel", recipient_iban: "DE44999500000000001002", amount: 100 }));
  assert.doesNotMatch(await page.innerText("main"), /No earlier payment/);
  await page.goto(await home.ask({ recipient_name: landlord.recipient_name, recipient_iban: "DE39999500000000004002", amount: 90 }));
  await shows(page, "paid before at another IBAN");
  await photograph(page, "iban-changed");

  await page.goto(await home.ask({ amount: 70 }));
  await shows(page, "No earlier payment");
  await home.call("create_transfer", { account_id: "1", recipient_name: "Fahrradladen Speiche", recipient_iban: "DE66999500000000004001", amount: 20, purpose: "Klingel" });
  await page.getByText("Paid before, but never more than €20.00").waitFor();
});

test("two bills alike stand side by side, and paying again is the owner's choice", async (t) => {
  const home = await startHousehold(t);
  const [first, second] = [await home.ask(anna), await home.ask({ ...anna, purpose: "Anteil Urlaub" })];
  const page = await open(t, second, phone);
  await shows(page, "This bill €310.00 Anna Lindqvist Anteil Urlaub", "Also waiting €310.00 Anna Lindqvist Ferienhaus");
  const [left, right] = [await page.locator(".pair p").first().boundingBox(), await page.locator(".pair p").last().boundingBox()];
  assert.equal(left?.y, right?.y);
  await photograph(page, "two-waiting");

  await headline(await approve(t, first), "Sent to the bank");
  await page.getByText("Order 1, sent").waitFor();
  assert.equal(await button(page, "Approve").count(), 0);
  await photograph(page, "pay-again");
  await button(page, "Pay again").tap();
  assert.equal(await page.locator("input:invalid").count(), 1);
  await tick(page, "Pay again").check();
  await button(page, "Pay again").tap();
  await headline(page, "Sent to the bank");
  assert.equal((await home.control()).payments.length, 2);
});

test("a click shows at once, an approval waits its turn and can be taken back, and a rejection is remembered", async (t) => {
  const home = await startHousehold(t);
  const [first, second, third] = [await home.ask(), await home.ask(anna), await home.ask(landlord)];
  await home.control({ hold_sync: true });
  const page = await approve(t, first);
  await headline(page, "Transfer under way");
  assert.equal(await page.getByRole("button").count(), 0);
  await photograph(page, "under-way");

  const [takenBack, waiting] = [await approve(t, second), await approve(t, third)];
  await headline(waiting, "Approved, waiting its turn");
  await photograph(waiting, "queued");
  await button(takenBack, "Take approval back").click();
  await headline(takenBack, "Approval taken back");
  await photograph(takenBack, "taken-back");
  await home.control({ hold_sync: false });
  await headline(waiting, "Sent to the bank");
  assert.equal(await home.stores(), 2);

  await button(takenBack, "Reject").click();
  await headline(takenBack, "Rejected");
  await page.goto(await home.ask(anna));
  await shows(page, "was rejected here");
  await photograph(page, "asked-again");
});

test("a link with a chat's punctuation opens, and a refresh leaves focus and ticks alone", async (t) => {
  const home = await startHousehold(t);
  const link = await home.askSeveral(anna, landlord, {});
  const page = await open(t, `${link}).`);
  await headline(page, "Approve 3 bills, €1,756.90 in all?");
  await photograph(page, "several");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await page.keyboard.press("Enter"); // decides nothing
  await home.control({ add_orders: [{ account_id: "1", name: "Sportverein", iban: "DE39999500000000004002", cents: 4500, purpose: "Beitrag", due: 0 }] });
  await page.getByText("Sportverein").waitFor();
  await refreshed(page);
  assert.equal(await page.locator(":focus").getAttribute("value"), "0");
  assert.equal(await tick(page, "Anna").isChecked(), false);
  await button(page, "Approve").click();
  await headline(page, "Sent to the bank");
  await shows(page, "€310.00 Rejected");
  await photograph(page, "several-sent");
  assert.deepEqual([await home.stores(), (await home.control()).stats.sync_posts], [2, 1]);
});

test("rows have purpose and time, no jargon, and no name broken on a small phone", async (t) => {
  const home = await startHousehold(t);
  await home.ask({ recipient_name: "Versicherungsverein Musterhausen" });
  const page = await open(t, `${home.origin}/approvals`, phone);
  assert.match(await page.innerText("#waiting li"), /Rechnung 1187, Lastenrad\s+\d\d:\d\d · household · 15 min left/);
  assert.doesNotMatch(await page.innerText("main"), /client|gateway/i);
  const lines = await page.locator("#waiting bdi").first().evaluate((name) => {
    const word = new Range();
    word.setStart(name.firstChild ?? name, 0);
    word.setEnd(name.firstChild ?? name, "Versicherungsverein".length);
    return word.getClientRects().length;
  });
  assert.equal(lines, 1);
});

test("an unlisted payee is a question, which expires on time or is withdrawn", async (t) => {
  const home = await startHousehold(t, { option: "approval_timeout 8s", limits: "payees addressbook\nother_payees ask" });
  const page = await open(t, await home.ask({ amount: 20 }));
  await headline(page, "Expired");
  await photograph(page, "expired");
  await home.logged('"event":"approval","client":"household","outcome":"expired"');

  const link = await home.ask({ amount: 21 });
  await home.call("pending_transfers", { action: "delete", id: `request-${link.split("/").at(-1)}` });
  await page.goto(link);
  await headline(page, "Withdrawn");
});

test("a tick to send again is cleared once that order has been sent again", async (t) => {
  const home = await startHousehold(t, { flags: ["--bank", "drop-unpaid"] });
  const second = await home.ask(landlord);
  await headline(await approve(t, await home.ask(anna)), "The line dropped: the bank may have paid");
  await home.control({ wait_idle: true });
  const [page, stale, order] = [await open(t, second), await open(t, second, { javaScriptEnabled: false }), await open(t, `${home.origin}/approvals/order/1`)];
  for (const each of [page, stale, order]) await tick(each, "I have checked my account").check();
  await Promise.all([order.waitForEvent("load"), button(order, "Send again").click()]);
  await button(order, "Send again").waitFor();

  await page.getByRole("checkbox", { name: "I have checked my account", checked: false }).waitFor();
  await button(stale, "Approve").click();
  await headline(stale, "More would have been sent");
  assert.deepEqual([await home.stores(), (await home.control()).stats.sync_posts], [1, 2]);
});
