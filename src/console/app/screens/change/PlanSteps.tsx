import type { Api } from "../../api/types";
import type { Tone } from "../../components/Badge";
import { List, Notice } from "../../components/states";

/** What cannot be undone comes first, then what interrupts. */
export function Risks({
  destructive,
  disruptive,
  blockers,
}: {
  destructive: string[];
  disruptive: string[];
  blockers: Api["Blocker"][];
}) {
  const messages = (terminal: boolean) =>
    blockers
      .filter((it) => it.terminal === terminal)
      .map(({ host, message }) => (host ? `${host}: ${message}` : message));
  const groups: [string, Tone, string[]][] = [
    ["Destructive: these cannot be undone", "bad", destructive],
    ["Disruptive: these interrupt what is running", "warn", disruptive],
    ["The job will fail", "bad", messages(true)],
    ["The job will wait, and may then have more steps", "warn", messages(false)],
  ];
  return groups.map(
    ([title, tone, lines]) =>
      lines.length > 0 && (
        <section key={title} className={`notice ${tone}`} aria-label={title}>
          <h3>{title}</h3>
          <List items={lines} />
        </section>
      ),
  );
}

export function PlanSteps({ plan: { steps, blockers = [], warnings = [] } }: { plan: Api["Plan"] }) {
  const lines = (keep: (step: Api["Step"]) => boolean) =>
    steps.filter(keep).map(({ host, summary }) => (host ? `${host}: ${summary}` : summary));
  const harmless = lines((it) => !it.destructive && !it.disruptive);
  return (
    <>
      <Risks
        destructive={lines((it) => it.destructive)}
        disruptive={lines((it) => it.disruptive && !it.destructive)}
        blockers={blockers}
      />
      {warnings.length > 0 && (
        <Notice tone="plain">
          <List items={warnings} />
        </Notice>
      )}
      {harmless.length > 0 && (
        <details open={harmless.length <= 12}>
          <summary>Steps that interrupt nothing: {harmless.length}</summary>
          <List items={harmless} />
        </details>
      )}
      {!steps.length && !blockers.length && <p>No step is needed.</p>}
    </>
  );
}
