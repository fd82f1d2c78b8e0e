// Gives a page in Chromium a passkey device, and takes the owner's steps with it.
import assert from "node:assert/strict";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{credentialId: string, isResidentCredential: boolean, privateKey: string, signCount: number}} Passkey */

/**
 * @typedef {object} Device
 * @property {(isUserVerified: boolean) => Promise<unknown>} verifies Sets whether it knows the finger.
 * @property {() => Promise<Passkey[]>} passkeys
 * @property {(passkeys: Passkey[]) => Promise<unknown>} add Takes another device's in place of its own, as a sync would.
 */

/**
 * Adds a virtual device that verifies its user without a touch. It belongs to this one tab.
 * @param {Page} page
 * @returns {Promise<Device>}
 */
export async function addPasskeyDevice(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const device = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: { protocol: "ctap2", transport: "internal", hasResidentKey: true, hasUserVerification: true, isUserVerified: true },
  });
  return {
    verifies: (isUserVerified) => session.send("WebAuthn.setUserVerified", { ...device, isUserVerified }),
    passkeys: async () => (await session.send("WebAuthn.getCredentials", device)).credentials,
    async add(passkeys) {
      await session.send("WebAuthn.clearCredentials", device);
      for (const credential of passkeys) await session.send("WebAuthn.addCredential", { ...device, credential });
    },
  };
}

/** @type {(page: Page, name: string) => Promise<void>} Clicks the button whose name starts so. */
export const press = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}`) }).click();

/** @type {(page: Page, name: string) => Promise<void>} Waits for the page's headline. */
export const headline = (page, name) =>
  page.getByRole("heading", { level: 1, name, exact: true }).waitFor().catch(async () => assert.fail(`no headline "${name}" in: ${await page.innerText("body")}`));

/**
 * Opens a link of the passkey command, in English. The owner is then signed in.
 * @type {(page: Page, link: string, name?: string) => Promise<void>}
 */
export async function enrol(page, link, name = "Phone") {
  await page.goto(link);
  await page.getByLabel("Name of this device").fill(name);
  await press(page, "Create passkey");
  await page.getByText("Signed in as").waitFor();
}

/** @type {(page: Page) => Promise<void>} Signs in on the page that asks for it. */
export async function signIn(page) {
  await press(page, "Sign in with a passkey");
  await page.getByText("Signed in as").waitFor();
}

/**
 * Chooses "Connect an app", and gives the address to paste.
 * @type {(page: Page, pagesUrl: string) => Promise<string>}
 */
export async function awaitApp(page, pagesUrl) {
  await page.goto(`${pagesUrl}/apps`);
  await press(page, "Connect an app");
  return page.locator("#awaited pre").innerText();
}

/**
 * Allows an app's request, and gives the address at which the browser arrives.
 * @type {(page: Page, authorizeUrl: string) => Promise<URL>}
 */
export async function allowApp(page, authorizeUrl) {
  await page.goto(authorizeUrl);
  await press(page, "Allow");
  await page.waitForURL((url) => url.searchParams.has("code"));
  return new URL(page.url());
}
