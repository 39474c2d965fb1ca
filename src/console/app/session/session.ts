// The bearer token. It lasts as long as a tab is open, and tabs hand it to each other.

import createClient from "openapi-fetch";
import { useSyncExternalStore } from "react";
import type { paths } from "../../generated/api";
import { body, Problem, send, statusOf } from "../api/problem";
import type { Api } from "../api/types";

export type Session = Api["SignIn"] & {
  isExpired?: boolean;
  /** Of two tabs' logins, the later one holds. */
  since: number;
};

const KEY = "session";
/** The time of the last one. A browser can bring back a closed tab, with its storage. */
const SIGN_OUT = "sign-out";
const ANSWER_MS = 150;

export const anonymous = createClient<paths>({ baseUrl: location.origin, fetch: send });

const tabs = new BroadcastChannel(KEY);
const listeners = new Set<() => void>();
let current: Session | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
if (current && current.since <= Number(localStorage.getItem(SIGN_OUT))) keep(null);

tabs.onmessage = ({ data }: MessageEvent<Session | null | "asked">) => {
  if (data === "asked") {
    if (current && !current.isExpired) tabs.postMessage(current);
  } else if (!data || data.since > (current?.since ?? 0)) keep(data);
};

function keep(session: Session | null) {
  current = session;
  if (session) sessionStorage.setItem(KEY, JSON.stringify(session));
  // Drafts go too.
  else sessionStorage.clear();
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSession(): Session | null {
  return useSyncExternalStore(subscribe, () => current);
}

/** For all tabs. `null` signs out. */
export function setSession(given: Api["SignIn"] | null): void {
  const session = given && { ...given, since: Date.now() };
  if (!session) localStorage.setItem(SIGN_OUT, String(Date.now()));
  keep(session);
  tabs.postMessage(session);
}

export async function askOtherTabs(): Promise<void> {
  tabs.postMessage("asked");
  await new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
}

export async function exchange(request: Api["SignInRequest"]): Promise<void> {
  const given = await body(anonymous.POST("/v1/sign-in", { body: request }));
  setSession({ ...given, refreshToken: given.refreshToken ?? request.refreshToken });
}

/** Does nothing if this token has been replaced meanwhile, since a refresh token may work only once. */
export async function renew({ token, refreshToken }: Session): Promise<void> {
  if (!refreshToken) return;
  await navigator.locks.request(KEY, async () => {
    await askOtherTabs();
    if (current?.token !== token || !current.refreshToken) return;
    await exchange({ refreshToken }).catch((error) => {
      if (statusOf(error) !== 403) throw error;
      if (current?.token === token) keep({ token, since: current.since });
    });
  });
}

export async function sendSignedIn(request: Request): Promise<Response> {
  const session = current;
  if (!session || session.isExpired) throw new Problem(401, { detail: "your login has ended" });
  const signed = request.clone();
  signed.headers.set("authorization", `Bearer ${session.token}`);
  try {
    return await send(signed);
  } catch (error) {
    if (statusOf(error) !== 401) throw error;
    await renew(session);
    if (current?.token === session.token) keep({ token: session.token, since: session.since, isExpired: true });
    return sendSignedIn(request);
  }
}
