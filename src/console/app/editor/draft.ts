import { useState } from "react";

const PREFIX = "draft:";

export function saveDraft(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(PREFIX + key);
    else sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // The storage is full. The draft stays on the screen, and an older one must not come back in its place.
    sessionStorage.removeItem(PREFIX + key);
  }
}

export function readDraft<T>(key: string): T | undefined {
  return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
}

/** State that outlasts a reload, and a visit to another screen, until the tab is closed. */
export function useDraft<T>(key: string): [T | undefined, (value?: T) => void] {
  const [draft, setDraft] = useState(() => readDraft<T>(key));
  const set = (value?: T) => {
    setDraft(value);
    saveDraft(key, value);
  };
  return [draft, set];
}
