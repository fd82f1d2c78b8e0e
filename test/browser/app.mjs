// An app's side of connecting by OAuth.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";

const verifier = "v".repeat(43);

/** @type {(request: URL, back: URL) => Promise<string>} Fetches the tokens as the app would, and gives the access token. */
export async function redeem(request, back) {
  const form = { grant_type: "authorization_code", code: back.searchParams.get("code") ?? "", code_verifier: verifier, client_id: request.searchParams.get("client_id") ?? "" };
  const reply = await fetch(`${request.origin}/oauth/token`, { method: "POST", body: new URLSearchParams(form) });
  assert.equal(reply.status, 200);
  /** @type {unknown} */
  const tokens = await reply.json();
  return /** @type {{access_token: string}} */ (tokens).access_token;
}

/** @type {(server: {pagesUrl: string}, name: string, redirect: string) => Promise<URL>} Registers an app, and gives its request. */
export async function requestOf({ pagesUrl }, name, redirect) {
  const reply = await fetch(new URL("/oauth/register", pagesUrl), { method: "POST", body: JSON.stringify({ client_name: name, redirect_uris: [redirect] }) });
  /** @type {unknown} */
  const registered = await reply.json();
  const { client_id } = /** @type {{client_id: string}} */ (registered);
  const code_challenge = createHash("sha256").update(verifier).digest("base64url");
  const query = new URLSearchParams({ client_id, response_type: "code", code_challenge, code_challenge_method: "S256", state: "a b&c='d';" });
  return new URL(`${pagesUrl}/authorize?${query.toString()}`);
}
