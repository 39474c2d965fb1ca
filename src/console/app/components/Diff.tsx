import { structuredPatch } from "diff";
import { useMemo } from "react";
import { Empty } from "./states";

export interface DiffLine {
  /** `-`, `+` or a space. */
  sign: string;
  number?: number;
  text: string;
}

const TIME_LIMIT_MS = 2_000;
const CLASSES: Record<string, string> = { "-": "removed", "+": "added" };

function Line({ line }: { line?: DiffLine }) {
  if (!line) return <div className="line absent" />;
  return (
    <div className={`line ${CLASSES[line.sign] ?? ""}`}>
      <span className="number">{line.number}</span>
      <span className="sign">{line.sign}</span>
      <code>{line.text}</code>
    </div>
  );
}

export function DiffLines({ lines, className = "" }: { lines: (DiffLine | undefined)[]; className?: string }) {
  return (
    <div className={`diff ${className}`}>
      {lines.map((line, index) => (
        <Line key={index} line={line} />
      ))}
    </div>
  );
}

function compare(before: string, after: string, context: number): DiffLine[] | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context, timeout: TIME_LIMIT_MS });
  return patch?.hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [old, next] = [oldStart, newStart];
    const numbered = lines
      .filter((line) => !line.startsWith("\\"))
      .map((line) => {
        const sign = line.charAt(0);
        const number = sign === "-" ? old : next;
        if (sign !== "+") old++;
        if (sign !== "-") next++;
        return { sign, number, text: line.slice(1) };
      });
    return index ? [{ sign: " ", text: "…" }, ...numbered] : numbered;
  });
}

/** Left and right in turn, with each changed line beside the one that it replaces. */
function pair(lines: DiffLine[]): (DiffLine | undefined)[] {
  const rows: [DiffLine?, DiffLine?][] = [];
  let [unmatched, old] = [0, 0];
  for (const line of lines) {
    if (line.sign === "+") {
      rows[unmatched] = [rows[unmatched]?.[0], line];
      unmatched++;
    } else if (line.sign === "-") rows.push([{ ...line, number: ++old }]);
    else unmatched = rows.push([{ ...line, number: ++old }, line]);
  }
  return rows.flat();
}

/** Side by side, the whole of both texts is shown. */
export function Diff({ before, after, sideBySide }: { before: string; after: string; sideBySide?: boolean }) {
  const lines = useMemo(
    () => compare(before, after, sideBySide ? Number.MAX_SAFE_INTEGER : 3),
    [before, after, sideBySide],
  );
  if (!lines) return <Empty>They differ too much to be compared here.</Empty>;
  if (!lines.length) return <Empty>They are the same.</Empty>;
  return sideBySide ? <DiffLines lines={pair(lines)} className="paired" /> : <DiffLines lines={lines} />;
}
