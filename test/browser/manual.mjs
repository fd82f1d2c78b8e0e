// Makes the manual's pictures in docs/. With the two binaries named as for the tests: node test/browser/manual.mjs
import { join } from "node:path";
import { test } from "node:test";
import { headline } from "../passkey.mjs";
import { billOf } from "./household.mjs";
import { button, shows, startWithPasskey, tick } from "./owner.mjs";

/** @type {(page: import("playwright-core").Page, name: string, last: string, screen?: number) => Promise<void>} Shows a phone's screen, down to the part last. */
async function picture(page, name, last, screen = 840) {
  for (const [language, ending] of Object.entries({ de: ".de.png", en: ".png" })) {
    await page.context().setExtraHTTPHeaders({ "Accept-Language": language });
    await page.reload();
    const part = page.locator(`html[lang=${language}] ${last}`);
    await part.waitFor();
    await page.waitForFunction(() => !document.getElementById("push") || document.body.dataset.notifications);
    await page.setViewportSize({ width: 360, height: screen });
    await page.evaluate(() => scrollTo(0, 0));
    const height = await part.evaluate((e) => Math.min(innerHeight, e.getBoundingClientRect().bottom + 12));
    await page.screenshot({ path: join(import.meta.dirname, "../../docs", name + ending), clip: { x: 0, y: 0, width: 360, height } });
  }
}

test("the manual's pictures", async (t) => {
  const { home, page } = await startWithPasskey(t);
  const start = new URL("/approvals", page.url()).href;
  await picture(page, "first-steps", "#steps");

  const [roofer, school, dentist] = [billOf("Dachdeckerei Firstlein", 486.2), billOf("Musikschule Dreiklang", 78), billOf("Praxis Dr. Zahn", 132.45)];
  const paidBefore = [roofer, school, dentist].map((bill, i) => ({ name: bill.recipient_name, iban: bill.recipient_iban, cents: Math.round(bill.amount + 40) * 100, purpose: `Rechnung 31${i}`, date: -90 }));
  await home.control({ pay_outside: paidBefore, bookings: { delay_days: 0 }, fetch_bookings: true });
  const nextWeek = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
  await page.goto(await home.askSeveral(billOf("Wasserwerk Musterhausen", 94), { ...billOf("Ferienhof Linde", 400), execution_date: nextWeek }));
  await button(page, "Approve").tap();
  await shows(page, "Scheduled: 1 bill", "Paid: 1 bill");

  await page.goto(await home.askSeveral(roofer, school, dentist));
  await tick(page, "Praxis").tap();
  await shows(page, "2 of 3 ticked");
  await picture(page, "approval", "#bar", 720);
  await page.goto(start);
  await picture(page, "start", "#paid");

  await home.control({ bank: "reject" });
  await page.goto(await home.ask(billOf("Elektro Funke", 212.8)));
  await button(page, "Approve").tap();
  await headline(page, "The bank refused: insufficient funds");
  await page.getByRole("link", { name: "Elektro Funke" }).tap();
  await button(page, "Send again").waitFor();
  await picture(page, "stuck", ".choice");
});
