import { QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "react-router";
import { body, statusOf } from "./problem";

export const queries = new QueryClient({
  defaultOptions: {
    // A browser without a network can still reach a service on the same machine.
    queries: { networkMode: "always", retry: false },
    mutations: { networkMode: "always" },
  },
});

const POLL_MS = 15_000;
const RETRY_MS = 3_000;
const PAGE_SIZE = 50;

/** Reads something again after each event and each change, and at intervals, since not all changes are events. */
export function useLive<T>(key: unknown[], read: () => Promise<T>, interval: (data?: T) => number = () => POLL_MS) {
  return useQuery({
    queryKey: ["live", ...key],
    queryFn: read,
    refetchInterval: ({ state }) => (mayPass(state.error) ? RETRY_MS : interval(state.data)),
  });
}

function mayPass(error: unknown): boolean {
  const status = statusOf(error);
  return status === 0 || status === 503;
}

/** For what is costly to read, or must not change while it is being looked at. */
export function useOnce<T>(key: unknown[], read: () => Promise<T>) {
  return useQuery({ queryKey: ["once", ...key], queryFn: read, staleTime: Number.POSITIVE_INFINITY, gcTime: 0 });
}

export interface Listing<T> {
  items: T[];
  nextCursor?: string | null;
}

/** The page of a list that the URL's `cursor` names. */
export function usePage<T>(
  key: unknown[],
  read: (page: { limit: number; cursor?: string }) => Promise<{ data?: Listing<T> }>,
): UseQueryResult<Listing<T>> {
  const cursor = useSearchParams()[0].get("cursor") ?? undefined;
  return useLive([...key, cursor], () => body(read({ limit: PAGE_SIZE, cursor })));
}

export function refresh(): void {
  void queries.invalidateQueries({ queryKey: ["live"] }, { cancelRefetch: false });
}

/** As `refresh`, and drops the reads under way, which may be older than the change. */
export function refreshAfterChange(): void {
  void queries.invalidateQueries({ queryKey: ["live"] });
}
