// The owner at the pages, in Chromium.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchChromium } from "../stack.mjs";
import { ownerPassword } from "./household.mjs";
import { screenshots } from "./screenshots.mjs";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launchChromium();
after(() => browser.close());

export const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };

/**
 * Opens a link as Mara, in English, unless options say otherwise.
 * @param {import("node:test").TestContext} t
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<Page>}
 */
export async function open(t, link, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", httpCredentials: { username: "mara", password: ownerPassword }, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(link);
  return page;
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, name: string) => Promise<void>} Waits for the page's headline. */
export const headline = (page, name) =>
  page.getByRole("heading", { level: 1, name, exact: true }).waitFor().catch(async () => assert.fail(`no headline "${name}" in: ${await page.innerText("body")}`));

/** @type {(page: Page, ...texts: string[]) => Promise<void>} */
export async function shows(page, ...texts) {
  const shown = (await page.locator("body").innerText()).replace(/\s+/g, " ");
  for (const text of texts) assert.ok(shown.includes(text), `no "${text}" in: ${shown}`);
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const tick = (page, name) => page.getByRole("checkbox", { name });

/** @type {(page: Page) => Promise<void>} Waits until the page has looked again and shown what it saw. */
export async function refreshed(page) {
  for (let polls = 0; polls < 2; polls++) await page.waitForRequest((request) => "hibiscus-live" in request.headers());
}

/** @type {(page: Page, name: string) => Promise<void>} Checks that the page's state fits a small phone, in both languages. */
export async function photograph(page, name) {
  for (const locale of ["en", "de"]) {
    const context = await browser.newContext({ ...phone, locale, httpCredentials: { username: "mara", password: ownerPassword } });
    const small = await context.newPage();
    await small.goto(page.url());
    assert.equal(await small.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width, `${name} in ${locale}`);
    await screenshots(small, `${name}-${locale}`);
    await context.close();
  }
}
