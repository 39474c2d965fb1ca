import { useEffect, useState } from "react";

export const DAY_MS = 86_400_000;
/** Five rounds of the service's default observation. */
const STALE_MS = 300_000;

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["day", DAY_MS],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1_000],
];
const relative = new Intl.RelativeTimeFormat("en");

export function useNow(intervalMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

export function isStale(observedAt: string): boolean {
  return Date.now() - Date.parse(observedAt) > STALE_MS;
}

export function Time({ of, otherwise = "—" }: { of?: string | number | null; otherwise?: string }) {
  const now = useNow(10_000);
  // The service gives the start of 1970 for a condition that has never changed.
  if (!of || !new Date(of).getTime()) return <span className="muted">{otherwise}</span>;
  const date = new Date(of);
  const ahead = date.getTime() - now;
  const unit = UNITS.find(([, size]) => Math.abs(ahead) >= 2 * size);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {unit ? relative.format(Math.round(ahead / unit[1]), unit[0]) : "just now"}
    </time>
  );
}

export function duration(ms: number): string {
  const seconds = Math.round(Math.max(ms, 0) / 1000);
  if (ms < 10_000) return `${(Math.max(ms, 0) / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** It stands out when it is within so many days, or has passed. */
export function Deadline({ of, days }: { of?: string | null; days: number }) {
  const left = of ? Date.parse(of) - Date.now() : Number.POSITIVE_INFINITY;
  return (
    <span className={left < 0 ? "bad" : left < days * DAY_MS ? "warn" : undefined}>
      <Time of={of} />
    </span>
  );
}
