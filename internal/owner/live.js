// Keeps a page up to date in place, so that focus, ticks and typed text stay, and adds up the ticked bills.
// Every page works without it.

const pauseAfterFailureMs = 2000;
/** How long a changed form takes no click, so that none lands on what was not read. */
const unarmedMs = 500;
/** How long a sent form blocks the others, should its answer never come. */
const sendingMs = 15_000;

/** @type {(node: Node) => string} Not node.id, which in a form is its field of that name. */
const idOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";

/**
 * Finds the node that stands for fresh. A node with an id is only ever itself.
 * @param {Node} fresh
 * @param {ChildNode | null} from
 * @returns {ChildNode | null}
 */
function counterpart(fresh, from) {
  for (let node = from; node; node = node.nextSibling) {
    if (node.nodeName === fresh.nodeName && idOf(node) === idOf(fresh)) return node;
    if (idOf(node) && !idOf(fresh)) break;
  }
  return null;
}

/**
 * Makes shown look like fresh.
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (name === "checked" && shown instanceof HTMLInputElement) {
      shown.checked = shown.checked && value !== null; // only the owner ticks
    }
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const ids = new Set([...fresh.childNodes].map(idOf));
  for (const gone of [...shown.children].filter((child) => idOf(child) && !ids.has(idOf(child)))) gone.remove();
  const kept = new Set();
  let next = shown.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = counterpart(child, next);
    kept.add(match ?? shown.insertBefore(child, next));
    if (match) {
      update(match, child);
      next = match.nextSibling;
    }
  }
  for (const child of [...shown.childNodes]) if (!kept.has(child)) child.remove();
}

/** @type {(form: HTMLFormElement) => string} */
const placeAndWords = (form) => `${form.offsetTop} ${form.textContent}`;

const billTicks = () => [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[name=bill]"))];

/** Makes the buttons and the sum agree with what the form would send. */
function showTicks() {
  for (const tick of billTicks()) tick.nextElementSibling?.setAttribute("aria-checked", String(tick.checked));
  const ticked = billTicks().filter((tick) => tick.checked);
  const cents = ticked.reduce((sum, tick) => sum + Number(tick.dataset.cents), 0);
  const euros = new Intl.NumberFormat(document.documentElement.lang, { style: "currency", currency: "EUR" });
  for (const [id, text] of Object.entries({ ticked: String(ticked.length), "ticked-sum": euros.format(cents / 100) })) {
    const place = document.getElementById(id);
    if (place && place.textContent !== text) place.textContent = text;
  }
  document.getElementById("approve")?.toggleAttribute("disabled", ticked.length === 0);
}

/**
 * Turns a tick at once, and has the server keep it.
 * @param {HTMLInputElement} tick
 * @param {HTMLFormElement} form
 */
async function turn(tick, form) {
  tick.checked = !tick.checked;
  showTicks();
  const token = /** @type {HTMLInputElement} */ (form.elements.namedItem("token")).value;
  const body = new URLSearchParams({ token, [tick.checked ? "tick" : "untick"]: tick.value });
  const reply = await fetch(location.pathname, { method: "POST", body, headers: { "Hibiscus-Live": "1" }, keepalive: true }).catch(() => null);
  if (reply?.status !== 204) document.getElementById("offline")?.removeAttribute("hidden");
}

/** @returns {RequestInit} What a sign-in by passkey needs besides its cookie: see session.go. */
function proof() {
  if (!document.querySelector("script[data-pass]:not([data-pass=''])")) return {};
  return { method: "POST", body: new URLSearchParams({ open_page: "", browser_key: localStorage.getItem("hibiscus-mcp-key") ?? "" }) };
}

/** @returns {Promise<boolean>} Whether the page may change again. */
async function refresh() {
  const reply = await fetch(location.pathname + location.search, { ...proof(), headers: { "Hibiscus-Live": "1" }, redirect: "manual", signal: AbortSignal.timeout(30_000) });
  if (reply.status >= 500) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const [shown, fresh] = [document.querySelector("main"), page.querySelector("main[data-live]")];
  if (document.body.ariaBusy) return true;
  if (!shown || !fresh) {
    location.replace(location.pathname + location.search); // it is over, or the owner must sign in again
    return false;
  }
  const before = new Set([...document.forms].map(placeAndWords));
  document.title = page.title;
  const seen = billTicks();
  update(shown, fresh);
  // What comes in while the owner is choosing has not been read.
  for (const tick of billTicks()) if (seen.length > 0 && !seen.includes(tick)) tick.checked = false;
  showTicks();
  for (const form of [...document.forms].filter((form) => !before.has(placeAndWords(form)))) {
    form.animate({ pointerEvents: ["none", "none"] }, unarmedMs);
  }
  return true;
}

/** The server paces this loop: it holds each answer until its next look at Hibiscus. */
async function follow() {
  for (let live = true; live; ) {
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    try {
      live = await refresh();
    } catch {
      document.getElementById("offline")?.removeAttribute("hidden");
      await new Promise((resolve) => setTimeout(resolve, pauseAfterFailureMs));
    }
  }
}

document.addEventListener("submit", (event) => {
  if (event.submitter?.hidden) return;
  const tick = event.submitter?.previousElementSibling;
  if (tick instanceof HTMLInputElement && tick.name === "bill" && tick.form) {
    event.preventDefault();
    void turn(tick, tick.form);
    return;
  }
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = "true";
  setTimeout(() => (document.body.ariaBusy = null), sendingMs);
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));
void follow();
