// Sends the page's form with a passkey's answer, or with the secret of an enrolment link.

/**
 * The server's options, in which bytes are base64url.
 * @typedef {{id: string, type: "public-key"}} Descriptor
 * @typedef {Omit<PublicKeyCredentialRequestOptions, "challenge" | "allowCredentials">
 *   & {challenge: string, allowCredentials?: Descriptor[]}} RequestOptions
 * @typedef {Omit<PublicKeyCredentialCreationOptions, "challenge" | "user" | "excludeCredentials">
 *   & {challenge: string, user: {id: string, name: string, displayName: string}, excludeCredentials?: Descriptor[]}} CreationOptions
 */

const passkeyForm = /** @type {HTMLFormElement} */ (document.getElementById("passkey"));
const { answer: answerField = "", options: optionsText = "" } = passkeyForm.dataset;
let asking = new AbortController();

// Phones from before 2025 lack the browser's own conversions.
/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const toBytes = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
/** @type {(bytes: ArrayBuffer) => string} */
const toText = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
/** @type {(list?: Descriptor[]) => PublicKeyCredentialDescriptor[]} */
const toDescriptors = (list = []) => list.map(({ id, type }) => ({ id: toBytes(id), type }));

/**
 * @param {Credential | null} credential
 * @param {string[]} parts The fields of its response that the server needs.
 * @returns {string}
 */
function encodeAnswer(credential, parts) {
  const { id, type, response } = /** @type {PublicKeyCredential} */ (credential);
  const fields = parts.map((part) => [part, toText(response[/** @type {keyof AuthenticatorResponse} */ (part)])]);
  return JSON.stringify({ id, rawId: id, type, response: /** @type {unknown} */ (Object.fromEntries(fields)) });
}

/**
 * A sign-in page may lie open for longer than its challenge lasts, so it asks for a new one.
 * @type {(signal: AbortSignal) => Promise<string>}
 */
async function freshOptions(signal) {
  const reply = await fetch(location.href, { method: "POST", body: new URLSearchParams({ open_page: "" }), signal }).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text()) ?? "", "text/html");
  return page.getElementById("passkey")?.dataset.options ?? optionsText;
}

/** @type {(signal: AbortSignal) => Promise<string>} */
async function getAnswer(signal) {
  if (answerField === "secret") return location.hash.slice(1);
  /** @type {unknown} */
  const options = JSON.parse(answerField === "sign_in" ? await freshOptions(signal) : optionsText);
  if (answerField === "credential") {
    const { challenge, user, excludeCredentials, ...rest } = /** @type {CreationOptions} */ (options);
    const publicKey = { ...rest, challenge: toBytes(challenge), user: { ...user, id: toBytes(user.id) }, excludeCredentials: toDescriptors(excludeCredentials) };
    return encodeAnswer(await navigator.credentials.create({ publicKey, signal }), ["clientDataJSON", "attestationObject"]);
  }
  const { challenge, allowCredentials, ...rest } = /** @type {RequestOptions} */ (options);
  const publicKey = { ...rest, challenge: toBytes(challenge), allowCredentials: toDescriptors(allowCredentials) };
  return encodeAnswer(await navigator.credentials.get({ publicKey, signal }), ["clientDataJSON", "authenticatorData", "signature"]);
}

async function sendWithAnswer() {
  if (document.body.ariaBusy) return;
  asking.abort();
  const { signal } = (asking = new AbortController());
  try {
    const value = await getAnswer(signal);
    passkeyForm.querySelector(`[name=${answerField}]`)?.remove();
    passkeyForm.append(Object.assign(document.createElement("input"), { type: "hidden", name: answerField, value }));
    document.body.ariaBusy = "true";
    passkeyForm.submit();
  } catch (error) {
    if (signal.aborted) return;
    const cause = (error instanceof Error && document.getElementById(error.name)) || document.getElementById("failed");
    for (const alert of passkeyForm.querySelectorAll("[role=alert]")) alert.toggleAttribute("hidden", alert !== cause);
  }
}

passkeyForm.addEventListener("submit", (event) => {
  event.preventDefault();
  void sendWithAnswer();
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));
// Whoever comes back to this page, or reloads it, has not asked for the action again.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if ("atOnce" in passkeyForm.dataset && arrival?.type === "navigate") addEventListener("pageshow", () => void sendWithAnswer(), { once: true });
