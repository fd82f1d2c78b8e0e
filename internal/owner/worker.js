// The service worker shows each push, and opens its page at a tap. It handles no request and stores nothing.

/**
 * What it uses of a worker's globals, which TypeScript cannot load beside a page's.
 * @typedef {Event & {waitUntil: (work: Promise<unknown>) => void}} WorkerEvent
 * @typedef {object} WorkerScope
 * @property {ServiceWorkerRegistration} registration
 * @property {() => Promise<void>} skipWaiting
 * @property {{
 *   matchAll: (options: object) => Promise<{url: string, focus: () => Promise<unknown>}[]>,
 *   openWindow: (url: string) => Promise<unknown>,
 * }} clients
 */

/** @typedef {{event?: string, title?: string, body?: string, page?: string}} Message */

const scope = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

/** @type {(data: {json: () => Message | null} | null) => Message} */
function read(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {}; // a push that shows nothing would end the subscription
  }
}

/** @type {(url: string) => Promise<unknown>} Leaves other pages as they are: they may hold ticks or a TAN. */
async function openPage(url) {
  const windows = await scope.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((client) => client.url === url);
  return showing ? showing.focus() : scope.clients.openWindow(url);
}

addEventListener("install", () => void scope.skipWaiting());

addEventListener("push", (event) => {
  const push = /** @type {WorkerEvent & {data: Parameters<typeof read>[0]}} */ (event);
  const { event: name = "", title = "Hibiscus MCP", body = "", page = "" } = read(push.data);
  const pages = scope.registration.scope;
  // News of the same item replaces the old, and buzzes all the same.
  const options = { body, data: pages + page, icon: `${pages}icon.png`, tag: `${name} ${page}`, renotify: true };
  push.waitUntil(scope.registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  const tap = /** @type {WorkerEvent & {notification: Notification}} */ (event);
  tap.notification.close();
  tap.waitUntil(openPage(String(tap.notification.data)));
});
