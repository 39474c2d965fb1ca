// What a screen shows in place of its data, or above it.

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Problem, statusOf } from "../api/problem";
import type { Tone } from "./Badge";
import { Time } from "./time";

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <p className="placeholder loading" role="status">
      {children}
    </p>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <div className="placeholder">{children}</div>;
}

export function Denied({ needs }: { needs: string }) {
  return <Notice tone="warn">You may not see this. It takes the role {needs}.</Notice>;
}

export function Failure({ error }: { error: Error }) {
  const { errors = [], removals = [] } = error instanceof Problem ? error.body : {};
  const causes = errors.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return (
    <Notice tone="bad">
      {causes.length ? "Correct these:" : sentence(error.message)}
      <List items={[...causes, ...removals]} />
    </Notice>
  );
}

export function List({ items }: { items: string[] }) {
  if (!items.length) return null;
  return (
    <ul>
      {[...new Set(items)].map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

/** The service's messages begin in lower case, and often with a name or a path, which must stay as it is. */
function sentence(message: string): string {
  return /^(the|this|that|there|an?|no|your?|only) /.test(message)
    ? message.replace(/./, (it) => it.toUpperCase())
    : message;
}

/** Keeps the last data on the screen while reads fail, and says so. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  const { data, error, dataUpdatedAt } = query;
  const isGone = [403, 404].includes(statusOf(error) ?? 0);
  if (error && (data === undefined || isGone)) {
    return (
      <div className="stack tight">
        <Failure error={error} />
        <div>
          <button type="button" onClick={() => query.refetch()}>
            Try again
          </button>
        </div>
      </div>
    );
  }
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && (
        <Notice tone="warn">
          This is stale: it was read <Time of={dataUpdatedAt} />, and {error.message}.
        </Notice>
      )}
      {children(data)}
    </>
  );
}
