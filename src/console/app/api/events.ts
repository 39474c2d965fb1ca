import { createParser } from "eventsource-parser";
import { createContext, useEffect, useState } from "react";
import { sendSignedIn } from "../session/session";
import { statusOf } from "./problem";
import { refresh } from "./queries";
import type { Api } from "./types";

const KEPT_EVENTS = 500;
/** The service sends a frame every 15 s. */
const SILENCE_MS = 40_000;
const RETRY_MS = 2_000;
const REFRESH_MS = 1_000;

export interface Feed {
  /** Since the project was opened, the newest first. */
  events: Api["Event"][];
  state: "connecting" | "live" | "lost";
  /** The service no longer had all the events since the last one. */
  hasGap: boolean;
}

const EMPTY: Feed = { events: [], state: "connecting", hasGap: false };
export const FeedContext = createContext(EMPTY);

/** Follows a project's events, and after any break goes on from the last one. */
export function useFeed(project: string | undefined): Feed {
  const [feed, setFeed] = useState(EMPTY);
  useEffect(() => {
    if (!project) return;
    const stop = new AbortController();
    void follow(project, stop.signal, (change) => stop.signal.aborted || setFeed(change));
    return () => {
      stop.abort();
      setFeed(EMPTY);
    };
  }, [project]);
  return feed;
}

async function follow(project: string, stop: AbortSignal, update: (change: (feed: Feed) => Feed) => void) {
  let lastId: string | undefined;
  let isDue = false;
  // A busy fleet has many events a second.
  const timer = setInterval(() => {
    if (isDue) refresh();
    isDue = false;
  }, REFRESH_MS);
  while (!stop.aborted) {
    if (!document.hidden) {
      try {
        await read(project, lastId, stop, {
          opened() {
            isDue ||= lastId !== undefined;
            update((feed) => ({ ...feed, state: "live" }));
          },
          reached(id, event) {
            lastId = id;
            if (!event) return;
            isDue = true;
            update((feed) => ({ ...feed, events: [event, ...feed.events].slice(0, KEPT_EVENTS) }));
          },
        });
      } catch (error) {
        const hasGap = statusOf(error) === 410;
        if (hasGap) lastId = undefined;
        // A read then finds out whether what is shown has gone stale.
        isDue ||= !document.hidden;
        update((feed) => ({ ...feed, state: document.hidden ? "connecting" : "lost", hasGap: feed.hasGap || hasGap }));
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  clearInterval(timer);
}

interface Listener {
  opened(): void;
  reached(id: string, event?: Api["Event"]): void;
}

async function read(project: string, after: string | undefined, stop: AbortSignal, listener: Listener) {
  const end = new AbortController();
  // A browser has six connections to a service for all its tabs, so a hidden tab gives up its own.
  document.addEventListener("visibilitychange", () => end.abort(), { signal: end.signal });
  let silence = setTimeout(() => end.abort(), SILENCE_MS);
  const parser = createParser({
    onEvent: ({ data }) => {
      const event: Api["Event"] = JSON.parse(data);
      listener.reached(event.id, event);
    },
    onId: (id) => listener.reached(id),
  });
  try {
    const url = `/v1/projects/${encodeURIComponent(project)}/events${after ? `?after=${after}` : ""}`;
    const response = await sendSignedIn(new Request(url, { signal: AbortSignal.any([stop, end.signal]) }));
    const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
    listener.opened();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(() => end.abort(), SILENCE_MS);
      parser.feed(chunk.value);
    }
  } finally {
    clearTimeout(silence);
    end.abort();
  }
}
