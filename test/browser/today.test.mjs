// The owner's day on a phone, with passkeys. Each household keeps its server, and the three run side by side.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { headline, press, signIn } from "../passkey.mjs";
import { billOf } from "./household.mjs";
import { button, photograph, refreshed, shows, startWithPasskey, tanSecret, tick } from "./owner.mjs";

/** @typedef {import("playwright-core").Page} Page */

const inTurn = { concurrency: 1 };

/** @type {(page: Page, link: string) => Promise<void>} */
async function approve(page, link) {
  await page.goto(link);
  await button(page, "Approve").tap();
}

/** @type {(page: Page, name: string) => Promise<void>} Opens an order from a list. */
async function openRow(page, name) {
  await page.getByRole("link", { name }).first().tap();
  await page.locator("#facts").waitFor();
}

/** @type {(page: Page, choice: string, confirmation: string) => Promise<void>} Unfolds a choice, ticks what it asks for, and confirms. */
async function choose(page, choice, confirmation) {
  await page.locator("summary").getByText(choice, { exact: true }).tap();
  for (const pledge of await page.getByRole("checkbox").all()) await pledge.check();
  await button(page, confirmation).tap();
}

/** @type {(bill: import("./household.mjs").Bill, due?: number) => Record<string, unknown>} The same as an order made in Hibiscus. */
const byHand = (bill, due = 0) => ({ name: bill.recipient_name, iban: bill.recipient_iban, cents: bill.amount * 100, purpose: bill.purpose, due });

/** @type {(days: number) => string} */
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

describe("the owner's pages", { concurrency: true }, () => {
  test("choosing among bills", inTurn, async (t) => {
    const { home, page } = await startWithPasskey(t);
    const names = ["Dachdeckerei Firstlein", "Malerbetrieb Tupfer", "Gartenbau Wurzelwerk", "Sanitär Tropfstein", "Musikschule Dreiklang", "Praxis Dr. Zahn",
      "Fahrschule Kurve", "Kita Wichtelhaus", "Versicherungsverein Musterhausen", "Schornsteinfeger Ruß", "Tierarzt Pfote"];
    const bills = names.map((name, i) => billOf(name, 100 + 10 * i));
    let link = "";

    await t.test("two of eleven seemed paid, and the page says so", async () => {
      await home.control({ pay_outside: bills.slice(9).map((bill) => ({ ...byHand(bill), due: undefined, date: -3 })), fetch_bookings: true });
      await page.goto((link = await home.askSeveral(...bills)));
      await shows(page, "Approve 9 bills?", "2 more bills of this request are not here");
    });

    await t.test("the button and the sum stay in view, and nothing usual has colour", async () => {
      await tick(page, "Malerbetrieb").tap();
      await shows(page, "€1,150.00 8 of 9 ticked");
      const box = (await page.locator("#bar").boundingBox()) ?? assert.fail();
      assert.ok(box.y > 0 && box.y + box.height <= 641 && (await page.evaluate(() => document.body.scrollHeight)) > 2 * 640);
      assert.equal(await page.locator("form .flag").count(), 0);
    });

    await t.test("an unticked bill stays so after a look, a reload, a link and a new sign-in", async () => {
      const stays = () => shows(page, "€1,150.00 8 of 9 ticked");
      await refreshed(page).then(stays);
      await photograph(page, "bills").then(stays);
      await page.getByRole("link", { name: "Overview" }).tap();
      await headline(page, "Something needs you");
      await photograph(page, "start-waiting");
      await page.getByRole("link", { name: "Review 9 bills" }).tap().then(stays);
      await page.context().clearCookies();
      await headline(page, "Sign in"); // the open page goes there by itself, and would cut off a visit
      await page.goto(link);
      await signIn(page).then(stays);
      assert.equal(await tick(page, "Malerbetrieb").isChecked(), false);
    });

    await t.test("one of nine is withdrawn, and only that one goes", async () => {
      const id = (await page.locator(".bill", { hasText: "Kita" }).getAttribute("id"))?.replace("bill-", "");
      await home.call("pending_transfers", { action: "delete", id });
      await shows(page, "€980.00 7 of 8 ticked", "Withdrawn by the assistant");
      await button(page, "Approve").tap();
      await shows(page, "Sent to the bank: 7 bills, €980.00", "Approved by mara", "0 of 1 ticked");
      await photograph(page, "bills-sent");
      assert.deepEqual(await home.paid(...bills.slice(0, 9)), [100, 120, 130, 140, 150, 160, 180]);
    });

    await t.test("after a correction, one tap pays the new amount", async () => {
      const bill = { ...billOf("Reitverein Huf", 55), purpose: "Beitrag" };
      await home.ask(bill);
      await page.goto(await home.ask({ ...bill, amount: 60 }));
      await photograph(page, "correction");
      await button(page, "Approve").tap();
      await headline(page, "Sent to the bank");
      assert.deepEqual(await home.paid(bill), [60]);
    });

    await t.test("an approval that waits for a sync is not lost silently in a restart", async () => {
      const bill = billOf("Optiker Scharf", 70);
      link = await home.ask(bill);
      await home.control({ hold_sync: true, start_sync: true, wait_held: true });
      await approve(page, link);
      await headline(page, "Approved, waiting its turn");
      await photograph(page, "queued");
      await home.restart();
      await home.control({ hold_sync: false, wait_idle: true });
      await home.logged('"outcome":"requested"');
      await headline(page, "Sign in");
      await page.goto(link);
      await signIn(page);
      await shows(page, "Approve this bill?", "any approval that was waiting its turn");
      assert.deepEqual(await home.paid(bill), []);
    });

    await t.test("the order that blocked another is deleted, and that one is sent again", async () => {
      const [blocker, blocked] = [billOf("Tischlerei Span", 210), billOf("Wäscherei Weiß", 65)];
      await home.control({ bank_for: { [blocker.recipient_name]: "name-mismatch" } });
      await approve(page, (link = await home.askSeveral(blocker, blocked)));
      await shows(page, "could not confirm the payee's name", "It is held");
      await openRow(page, "Tischlerei Span");
      await choose(page, "Delete", "Delete the order");
      await headline(page, "Deleted");
      await page.goto(link);
      await openRow(page, "Wäscherei Weiß");
      assert.doesNotMatch(await page.innerText("main"), /Leave this order|PIN/);
      await button(page, "Send again").tap();
      await headline(page, "Sent to the bank");
      assert.deepEqual(await home.paid(blocker, blocked), [65]);
    });
  });

  test("orders that fail, or are still to come", inTurn, async (t) => {
    const { home, page } = await startWithPasskey(t);
    const start = `${home.origin.replace("127.0.0.1", "localhost")}/approvals`;
    const [first, dropped, blocked] = [billOf("Bäckerei Kruste", 100), billOf("Elektro Funke", 200), billOf("Glaserei Klar", 300)];
    let link = "";

    await t.test("the one that needs action comes first", async () => {
      await home.control({ bank_for: { [dropped.recipient_name]: "drop" } });
      await approve(page, (link = await home.askSeveral(first, dropped, blocked)));
      await headline(page, "The line dropped: the bank may have paid");
      assert.match(await page.innerText("#decided"), /^Elektro Funke[^]*Glaserei Klar[^]*Bäckerei Kruste/);
      await photograph(page, "dropped");
      await openRow(page, "Elektro Funke");
      await photograph(page, "order-in-doubt");
    });

    await t.test("its booking has come, and one tap closes it", async () => {
      await home.control({ bookings: { delay_days: 0 }, fetch_bookings: true });
      await headline(page, "Your account shows it");
      await photograph(page, "order-booked");
      await button(page, "It was paid").tap();
      await headline(page, "Paid");
    });

    await t.test("the order that it blocked can be sent again; deleted, it is not added up", async () => {
      await page.goto(link);
      await openRow(page, "Glaserei Klar");
      await button(page, "Send again").waitFor();
      assert.doesNotMatch(await page.innerText("main"), /Leave this order/);
      await photograph(page, "order-held");
      await choose(page, "Delete", "Delete the order");
      await headline(page, "Deleted");
      await page.goto(link);
      await shows(page, "Paid: 2 bills, €300.00", "Deleted: 1 bill, €300.00");
    });

    await t.test("an order that was only marked as executed is not shown as paid", async () => {
      const bill = billOf("Umzüge Packer", 90);
      await home.control({ bank_for: { [bill.recipient_name]: "executed-unpaid" } });
      await approve(page, await home.ask(bill));
      await headline(page, "Marked as sent, but not paid");
      await page.goto(await home.ask({ ...bill, amount: 80, purpose: "Kartons" }));
      await headline(page, "Approve this bill?");
      assert.doesNotMatch(await page.innerText("main"), /Paid before/);
      await page.getByRole("link", { name: "Change" }).tap();
      await page.getByLabel("Amount").waitFor();
      await photograph(page, "order-change");
    });

    await t.test("a scheduled order gets another date, and is stopped", async () => {
      await approve(page, await home.ask({ ...billOf("Ferienhof Linde", 400), execution_date: inDays(7) }));
      await headline(page, "Scheduled");
      await openRow(page, "Ferienhof Linde");
      await photograph(page, "order-scheduled");
      await page.getByText("Change the date").tap();
      await page.getByLabel("Date").fill(inDays(14));
      await button(page, "Save").tap();
      await shows(page, `It is set for ${new Date(inDays(14)).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" })}`);
      await page.getByText("Stop this payment").tap();
      await shows(page, "€400.00 to Ferienhof Linde will not be paid");
      await button(page, "Delete the order").tap();
      await headline(page, "Deleted");
    });

    await t.test("behind thirty scheduled orders, every row can be reached", async () => {
      await home.control({ add_orders: Array.from({ length: 30 }, (_, i) => byHand(billOf(`Sparplan ${i + 1}.`, 25), i + 1)) });
      await page.goto(start);
      await shows(page, "Coming up €750.00", "Bäckerei Kruste");
      await photograph(page, "start");
      await page.getByText("Show 25 more").tap();
      await refreshed(page);
      await openRow(page, "Sparplan 30.");
      await page.goto(`${start}/months/${inDays(0).slice(0, 7)}`);
      await shows(page, "Paid €300.00");
      await photograph(page, "month");
    });

    await t.test("an offline account is refused, and a stuck order and a wrong PIN are warned of", async () => {
      const refused = await home.call("create_transfers", { transfers: [{ ...billOf("Kiosk Ecke", 60), account_id: "3" }] }).catch(String);
      assert.match(JSON.stringify(refused), /offline or disabled/);
      const stuck = billOf("Sportverein", 45);
      link = await home.ask(billOf("Buchladen Seite", 75));
      await home.control({ add_orders: [byHand(stuck)], bank_for: { Sportverein: "name-mismatch" } });
      await page.goto(start);
      await shows(page, "Refreshing also sends what is due: 1 bill, €45.00");
      await press(page, "Refresh");
      await shows(page, "could not confirm the payee's name", "Bookings as of");
      await page.goto(link);
      await shows(page, "It may hold up your payment");
      await home.control({ bank: "wrong-pin", start_sync: true, wait_idle: true });
      await shows(page, "The last sync failed. The bank refused the PIN");
      await photograph(page, "warnings");
    });
  });

  test("the bank's questions", inTurn, async (t) => {
    const { home, page } = await startWithPasskey(t);
    /** @type {(type: string) => Promise<unknown>} */
    const bankAsks = (type) => home.control({ tan: { type, url: `${home.origin}/hibiscus-tan`, user: "hibiscus", password: tanSecret } });
    /** @type {(tan: string) => Promise<void>} */
    const send = (tan) => page.getByRole("textbox", { name: "TAN" }).fill(tan).then(() => button(page, "Send TAN").tap());

    await t.test("three bills to one payee: each question has its place, its bill, and the refusal before it", async () => {
      const bill = billOf("Versorger Nord", 0);
      await bankAsks("NORMAL");
      await approve(page, await home.askSeveral(...["Strom", "Gas", "Wasser"].map((purpose, i) => ({ ...bill, purpose, amount: 61 + i }))));
      await shows(page, "Order 1 of 3 Versorger Nord €61.00 Strom");
      await send("000000");
      await shows(page, "Order 2 of 3 Versorger Nord €62.00 Gas", "The bank refused the last TAN");
      await photograph(page, "tan");
      await send("123456");
      await shows(page, "Order 3 of 3");
    });

    await t.test("a TAN that was sent is not asked for again", async () => {
      await home.control({ latency_ms: [100, 0] }); // so that the page is seen before the sync's end
      await send("123456");
      await headline(page, "TAN sent");
      assert.doesNotMatch(await page.innerText("main"), /Enter the TAN/);
      await home.control({ latency_ms: [0, 0] });
      await headline(page, "The bank refused the TAN");
    });

    await t.test("a cancelled TAN leads to Send again", async () => {
      await openRow(page, "Strom");
      await button(page, "Send again").tap();
      await button(page, "Cancel").tap();
      await headline(page, "No valid TAN was given");
      await button(page, "Send again").waitFor();
      assert.doesNotMatch(await page.innerText("main"), /PIN/);
    });

    await t.test("after a tap that came too early, the page says to reject the old approval", async () => {
      await bankAsks("DECOUPLED");
      await home.control({ bank: "push" });
      await approve(page, await home.ask(billOf("Autohaus Kolben", 480)));
      await button(page, "I have approved it in the app").tap();
      await shows(page, "reject the old approval in the bank's app before you send it again");
    });

    await t.test("the TAN for an order that may be paid has the warning beside its field", async () => {
      await bankAsks("NORMAL");
      await home.control({ bank: "ok" });
      await openRow(page, "Autohaus Kolben");
      await choose(page, "It was not paid", "Send again");
      await shows(page, "€480.00 to Autohaus Kolben may be paid already. Confirm that payment only if your account does not show it. TAN");
      await photograph(page, "tan-in-doubt");
    });
  });
});
