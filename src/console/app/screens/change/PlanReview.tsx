import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { api, asYaml } from "../../api/client";
import { refuseTaken } from "../../api/names";
import { body, hasCode } from "../../api/problem";
import { useOnce } from "../../api/queries";
import type { Api } from "../../api/types";
import { Confirmation } from "../../components/Confirmation";
import { Check } from "../../components/form";
import { usePlace } from "../../components/place";
import { Notice } from "../../components/states";
import { Obstacle, Previewed } from "../../editor/Previewed";
import { useFollow } from "../jobs/follow";
import { PlanSteps } from "./PlanSteps";

export interface Consent {
  expectPlan?: string;
  allowRemoval: boolean;
  beforeRestore: boolean;
  abandonUnreachable: boolean;
}

interface Props {
  name: string;
  /** Without it, the stored spec is planned, and reconciled. */
  manifest?: string;
  adopt?: boolean;
  /** No cluster may have that name yet. */
  isNew?: boolean;
  difference?: ReactNode;
  store?: (consent: Consent) => Promise<{ data?: Api["Cluster"]; response: Response }>;
  onClose: () => void;
  onRefused?: (error: Error) => void;
  onApplied?: () => void;
}

/** Shows a cluster's plan, and applies that plan or none. */
export function PlanReview({ name, manifest, adopt, isNew, difference, store, onClose, onRefused, onApplied }: Props) {
  const { project, home } = usePlace();
  const [follow, navigate] = [useFollow(), useNavigate()];
  const [hasChanged, setChanged] = useState(false);
  const path = { project, name };
  const preview = useOnce(["plan", path, manifest], async () => {
    if (isNew)
      await refuseTaken(name, (page) =>
        api.GET("/v1/projects/{project}/fleet", { params: { path, query: { ...page, search: name } } }),
      );
    return body(
      api.POST("/v1/projects/{project}/clusters/{name}/plan", {
        params: { path, query: { maxAge: 0, adopt } },
        ...asYaml(manifest ?? ""),
      }),
    );
  });

  const start = async (plan: Api["Plan"], consent: Consent): Promise<string | null | undefined> => {
    const stored = await store?.(consent);
    if (stored?.response.status === 202) return stored.data?.status.jobId;
    // An unchanged spec starts no job, even if the cluster has drifted from it.
    if (stored && (stored.data?.spec.paused || !(plan.steps.length || consent.abandonUnreachable))) return;
    return (
      await body(api.POST("/v1/projects/{project}/clusters/{name}/reconcile", { params: { path, query: consent } }))
    ).id;
  };
  const apply = async (plan: Api["Plan"], consent: Consent) => {
    try {
      const job = await start(plan, consent);
      onApplied?.();
      if (job) follow(job);
      else await navigate(`${home}/clusters/${name}`);
    } catch (error) {
      if (hasCode(error, "planChanged")) {
        setChanged(true);
        void preview.refetch();
      }
      if (!hasCode(error, "preconditionFailed")) throw error;
      throw new Error(`someone else has stored ${name} meanwhile, so nothing was applied; go back to see it`);
    }
  };

  return (
    <Previewed {...{ preview, onClose, onRefused }}>
      {(plan) => {
        const code = plan.refusal?.code;
        const removes = ["removalNotAllowed", "quorumAtRisk"].includes(code ?? "");
        const destroys = removes || plan.steps.some((it) => it.destructive);
        const content = (
          <>
            {hasChanged && (
              <Notice tone="warn">The plan has changed, so nothing was applied. This is the new one.</Notice>
            )}
            {plan.refusal && (
              <Notice tone="bad">{plan.refusal.message.replace(/; repeat it with allowRemoval.*/, "")}</Notice>
            )}
            <PlanSteps plan={plan} />
            {difference}
          </>
        );
        if (code && !removes) return <Obstacle onClose={onClose}>{content}</Obstacle>;
        return (
          <Confirmation
            label={plan.blockers?.some((it) => it.terminal) ? "Apply anyway" : "Apply this plan"}
            destroys={destroys ? name : undefined}
            isDangerous={plan.steps.some((it) => it.disruptive)}
            run={(form) =>
              apply(plan, {
                expectPlan: plan.digest,
                allowRemoval: destroys,
                beforeRestore: form.has("beforeRestore"),
                abandonUnreachable: form.has("abandon"),
              })
            }
            onClose={onClose}
          >
            {content}
            {(destroys || !!plan.blockers?.length) && (
              <Check name="abandon" label="Forget hosts that are to leave and do not answer, without resetting them" />
            )}
            {code === "quorumAtRisk" && (
              <Check
                name="beforeRestore"
                required
                label="These controllers are gone for good, and I will restore a backup next"
              />
            )}
          </Confirmation>
        );
      }}
    </Previewed>
  );
}
