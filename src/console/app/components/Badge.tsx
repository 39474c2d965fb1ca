export type Tone = "good" | "busy" | "warn" | "bad" | "plain";

const WORDS: Record<Tone, string> = {
  good: "ready inSync succeeded True active updated",
  busy: "creating updating restoring deleting running reverting leaving revoking",
  warn: "degraded drifted waiting disruptive interrupted partlyReverted notReverted manual stale",
  bad: "failed False notReady destructive",
  plain: "",
};

export function toneOf(state: string): Tone {
  return (Object.keys(WORDS) as Tone[]).find((tone) => WORDS[tone].split(" ").includes(state)) ?? "plain";
}

/** `inSync` as "in sync". */
export function words(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** A state that the console does not know yet is shown without a colour. */
export function Badge({ of, tone = toneOf(of) }: { of: string; tone?: Tone }) {
  return <span className={`badge ${tone}`}>{words(of)}</span>;
}

export function Labels({ of }: { of: Record<string, string> }) {
  return (
    <span className="labels">
      {Object.entries(of).map(([key, value]) => (
        <code key={key}>
          {key}={value}
        </code>
      ))}
    </span>
  );
}
