import { useState } from "react";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useOnce } from "../../api/queries";
import type { Api } from "../../api/types";
import { toneOf, words } from "../../components/Badge";
import { Confirmation } from "../../components/Confirmation";
import { Modal } from "../../components/Modal";
import { usePlace } from "../../components/place";
import { Previewed } from "../../editor/Previewed";
import { useRole } from "../../session/roles";
import { mayDestroy, Previews } from "./Previews";
import { UNFINISHED } from "./RolloutActions";

export function Stage({ rollout: { spec, status }, stage }: { rollout: Api["Rollout"]; stage: Api["StageStatus"] }) {
  const rules = spec.stages.find((it) => it.name === stage.name);
  const isCurrent = status.stage === stage.name && UNFINISHED.includes(status.state);
  const counts = Object.entries(stage.clusters).filter(([, count]) => count > 0);
  // A stage also waits unasked, if no cluster before it has tried the whole change.
  const needsApproval =
    !stage.approvedBy &&
    UNFINISHED.includes(status.state) &&
    (rules?.approval || (isCurrent && status.state === "waiting"));
  const terms = [
    rules?.selector ?? "all that are left",
    `${rules?.maxConcurrent ?? 1} at a time`,
    rules?.soak && `soak ${rules.soak}`,
  ];
  return (
    <li className="card stack tight" aria-current={isCurrent ? "step" : undefined}>
      <h2>{stage.name}</h2>
      <div className="shares">
        {counts.map(([state, count]) => (
          <span key={state} className={toneOf(state)} style={{ flexGrow: count }} />
        ))}
      </div>
      <p>{counts.map(([state, count]) => `${count} ${words(state)}`).join(", ")}</p>
      <small>{terms.filter(Boolean).join(" · ")}</small>
      {stage.approvedBy && <small>Approved by {stage.approvedBy}</small>}
      {needsApproval && <Approval spec={spec} stage={stage.name} isDue={isCurrent} />}
    </li>
  );
}

function Approval({ spec, stage, isDue }: { spec: Api["RolloutSpec"]; stage: string; isDue: boolean }) {
  const [isOpen, setOpen] = useState(false);
  if (!useRole("operator")) return <small>It needs an operator's approval.</small>;
  return (
    <>
      <button type="button" className={isDue ? "primary" : undefined} onClick={() => setOpen(true)}>
        Approve {stage}
      </button>
      {isOpen && (
        <Modal title={`Approve the stage ${stage}?`} isWide onClose={() => setOpen(false)}>
          <Review spec={spec} stage={stage} onClose={() => setOpen(false)} />
        </Modal>
      )}
    </>
  );
}

function Review({ spec, stage, onClose }: { spec: Api["RolloutSpec"]; stage: string; onClose: () => void }) {
  const { project, name } = usePlace();
  const params = { path: { project, name } };
  const preview = useOnce(["stage plan", project, name, stage], async () => {
    const { clusters } = await body(api.POST("/v1/projects/{project}/rollouts/{name}/plan", { params }));
    return clusters.filter((it) => it.stage === stage);
  });
  return (
    <Previewed {...{ preview, onClose }}>
      {(clusters) => (
        <Confirmation
          label="Approve"
          destroys={mayDestroy(spec, clusters) ? stage : undefined}
          run={() => api.POST("/v1/projects/{project}/rollouts/{name}/approve", { params, body: { stage } })}
          onClose={onClose}
        >
          <Previews spec={spec} clusters={clusters} />
        </Confirmation>
      )}
    </Previewed>
  );
}
