// The owner at the pages, in Chromium.
import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { addPasskeyDevice, enrol } from "../passkey.mjs";
import { launchChromium } from "../stack.mjs";
import { ownerPassword, startHousehold } from "./household.mjs";
import { screenshots } from "./screenshots.mjs";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launchChromium();
after(() => browser.close());

export const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
export const tanSecret = "the-secret-that-hibiscus-sends";

/**
 * Opens a link as Mara, in English, unless options say otherwise.
 * @param {import("node:test").TestContext} t
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<Page>}
 */
export async function open(t, link, options = {}) {
  const context = await browser.newContext({ extraHTTPHeaders: { "Accept-Language": "en" }, httpCredentials: { username: "mara", password: ownerPassword }, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(link);
  return page;
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, ...texts: string[]) => Promise<void>} Waits for texts, in which any white space counts as one blank. */
export async function shows(page, ...texts) {
  let shown = "";
  for (const end = Date.now() + 30_000; Date.now() < end; await setTimeout(50)) {
    shown = (await page.innerText("body").catch(() => "")).replace(/\s+/g, " ");
    if (texts.every((text) => shown.includes(text))) return;
  }
  assert.fail(`not all of ${JSON.stringify(texts)} in: ${shown}`);
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const tick = (page, name) => page.getByRole("checkbox", { name });

/** @type {(page: Page) => Promise<void>} Waits until the page has looked again and shown what it saw. */
export async function refreshed(page) {
  for (let polls = 0; polls < 2; polls++) await page.waitForRequest((request) => "hibiscus-live" in request.headers());
}

/** @type {(page: Page, name: string) => Promise<void>} Checks that the page fits the phone in both languages. It reloads the page. */
export async function photograph(page, name) {
  for (const language of ["de", "en"]) {
    await page.context().setExtraHTTPHeaders({ "Accept-Language": language });
    await page.reload();
    await page.locator(`html[lang=${language}] #links, html[lang=${language}] main[data-live]`).first().waitFor({ state: "attached" });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width, `${name} in ${language}`);
    await screenshots(page, `${name}-${language}`);
    await page.setViewportSize(phone.viewport);
  }
}

/**
 * Starts a household with passkeys, apps and a TAN handler, and signs Mara in on her phone.
 * @param {import("node:test").TestContext} t
 * @returns {Promise<{home: import("./household.mjs").Household, page: Page}>}
 */
export async function startWithPasskey(t) {
  const home = await startHousehold(t, { signIn: "", option: `passkeys\ntan_handler ${tanSecret}`, host: "localhost", apps: true });
  const page = await open(t, "about:blank", { ...phone, permissions: ["notifications"] });
  await addPasskeyDevice(page);
  await enrol(page, home.passkeyLink());
  return { home, page };
}
