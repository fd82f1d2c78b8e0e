// With HIBISCUS_SCREENSHOTS set to a folder, the tests leave pictures of each state of the owner's pages there.
import { join } from "node:path";

/** @type {(page: import("playwright-core").Page, name: string) => Promise<void>} Leaves the page 320 px wide. */
export async function screenshots(page, name) {
  const folder = process.env.HIBISCUS_SCREENSHOTS;
  if (!folder) return;
  for (const [width, colorScheme] of /** @type {const} */ ([[360, "light"], [360, "dark"], [320, "dark"], [320, "light"]])) {
    await page.setViewportSize({ width, height: 640 });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${width}-${colorScheme}.png`), fullPage: true });
  }
}
