import type { Api } from "../../api/types";
import { Badge, toneOf } from "../../components/Badge";
import { Output } from "../../components/output";
import { duration } from "../../components/time";

type Step = Api["JobStep"];

interface Span {
  start: number;
  end: number;
}

/** With more nodes than this, only those on which something is running or has failed are unfolded. */
const FEW_NODES = 6;

export function Timeline({ steps, ...span }: Span & { steps: Step[] }) {
  const byNode = Map.groupBy(steps, (step) => step.host ?? "The cluster");
  const unfinished = new Map(steps.filter((it) => ["pending", "running"].includes(it.state)).map((it) => [it.id, it]));
  return [...byNode].map(([node, own]) => (
    <details
      key={node}
      className="card lane"
      open={byNode.size <= FEW_NODES || own.some((it) => ["running", "failed"].includes(it.state))}
    >
      <summary>
        <b>{node}</b>{" "}
        <span className="muted">
          {own.filter((it) => it.state === "succeeded").length} of {own.length} steps done
        </span>
      </summary>
      <ol aria-label={`Steps of ${node}`}>
        {own.map((step) => (
          <Row
            key={`${step.id} ${step.startedAt}`}
            {...{ step, span }}
            awaited={step.dependsOn.flatMap((id) => unfinished.get(id) ?? [])}
          />
        ))}
      </ol>
    </details>
  ));
}

function Row({ step, span, awaited }: { step: Step; span: Span; awaited: Step[] }) {
  const start = step.startedAt ? Date.parse(step.startedAt) : undefined;
  const took = step.durationMs ?? (start && step.state === "running" ? span.end - start : undefined);
  const share = (ms: number) => `${Math.min(Math.max((100 * ms) / Math.max(span.end - span.start, 1), 0), 100)}%`;
  const [first] = awaited;
  return (
    <li className="step">
      <span>
        <Badge of={step.state} />
      </span>
      <span>
        {step.summary} {step.destructive ? <Badge of="destructive" /> : step.disruptive && <Badge of="disruptive" />}
        {step.state === "pending" && first && (
          <small>
            After: {first.summary}
            {first.host && ` on ${first.host}`}
            {awaited.length > 1 && `, and ${awaited.length - 1} more`}
          </small>
        )}
      </span>
      <span className="track">
        {start && (
          <span className={toneOf(step.state)} style={{ left: share(start - span.start), width: share(took ?? 0) }} />
        )}
      </span>
      <span className="muted took">{took !== undefined && duration(took)}</span>
      {step.error && <p className="bad verbatim said">{step.error}</p>}
      {step.output && (
        <details className="said" open={step.state === "failed"}>
          <summary>Output</summary>
          <Output isTail>{step.output}</Output>
        </details>
      )}
    </li>
  );
}
