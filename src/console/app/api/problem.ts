import type { Api } from "./types";

const ANSWER_MS = 20_000;

/** A request that the service refused, or that did not reach it. The status is then 0. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly body: Partial<Api["Problem"]>,
  ) {
    super(body.detail ?? `the service answered ${status}`);
  }
}

export function hasCode(error: unknown, code: string): error is Problem {
  return error instanceof Problem && error.body.code === code;
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof Problem ? error.status : undefined;
}

/** As `fetch`, but it throws a `Problem` for all that is not a success. */
export async function send(request: Request): Promise<Response> {
  // A read that hangs would leave old data on the screen as if it were fresh.
  const silence = new AbortController();
  const mayTakeLong = request.method !== "GET" || /maxAge=0|\/logs\//.test(request.url);
  const timer = setTimeout(() => mayTakeLong || silence.abort(), ANSWER_MS);
  const response = await fetch(request, { signal: AbortSignal.any([request.signal, silence.signal]) })
    .catch(() => {
      throw new Problem(0, { detail: "the service cannot be reached" });
    })
    .finally(() => clearTimeout(timer));
  if (!response.ok) throw new Problem(response.status, await response.json().catch(() => ({})));
  return response;
}

export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}
