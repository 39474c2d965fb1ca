// The browser's part in the authorization code flow with PKCE.

import type { Api } from "../api/types";
import { exchange } from "./session";

const KEY = "authorization";
export const CALLBACK = "/console/callback";

interface Begun {
  state: string;
  verifier: string;
  returnTo: string;
  inNewTab: boolean;
}

function base64Url(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

function random(): string {
  return base64Url(crypto.getRandomValues(new Uint8Array(32)));
}

/** In a new tab, this one keeps all that has been typed into it. */
export async function begin(client: Api["OidcClient"], inNewTab: boolean): Promise<void> {
  if (!isSecureContext) throw new Error("single sign-on needs https, or a service on this machine");
  const begun: Begun = { state: random(), verifier: random(), returnTo: location.pathname + location.search, inNewTab };
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(begun.verifier));
  const url = new URL(client.authorizationEndpoint);
  for (const [name, value] of Object.entries({
    response_type: "code",
    client_id: client.clientId,
    scope: client.scope,
    redirect_uri: location.origin + CALLBACK,
    state: begun.state,
    code_challenge: base64Url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  })) {
    url.searchParams.set(name, value);
  }
  // A new tab starts with a copy of this one's storage.
  sessionStorage.setItem(KEY, JSON.stringify(begun));
  if (!inNewTab) location.assign(url);
  else if (!open(url)) throw new Error("the browser has blocked the new tab; allow it, and try again");
}

export async function finish(answer: URLSearchParams): Promise<void> {
  const begun: Begun | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  sessionStorage.removeItem(KEY);
  history.replaceState(null, "", begun?.returnTo ?? "/console/");
  if (!begun || answer.get("state") !== begun.state) throw new Error("this sign-in was not begun here; try again");
  const code = answer.get("code");
  if (!code) throw new Error(`the OIDC provider answered: ${answer.get("error_description") ?? answer.get("error")}`);
  await exchange({ code, codeVerifier: begun.verifier, redirectUri: location.origin + CALLBACK });
  if (begun.inNewTab) close();
}
