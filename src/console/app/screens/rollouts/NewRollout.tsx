import { useState } from "react";
import { useNavigate } from "react-router";
import { api, asYaml } from "../../api/client";
import { body } from "../../api/problem";
import { useOnce } from "../../api/queries";
import type { Api } from "../../api/types";
import { Confirmation } from "../../components/Confirmation";
import { useFilter } from "../../components/filters";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { List, Notice } from "../../components/states";
import { Composer, type ReviewProps } from "../../editor/Composer";
import { Obstacle, Previewed } from "../../editor/Previewed";
import { toYaml } from "../../editor/yaml";
import { Previews } from "./Previews";

const STAGES = [
  { name: "canary", selector: "ring=canary", soak: "10m" },
  { name: "rest", approval: true, maxConcurrent: 3 },
];

export function NewRollout() {
  const { project } = usePlace();
  const [[template], [revision]] = [useFilter("template"), useFilter("revision")];
  const change = template
    ? { clusterTemplate: { name: template, revision: Number(revision) || undefined } }
    : { operation: "renewCertificates" };
  const metadata = { name: [template ?? "renewal", revision].filter(Boolean).join("-") };
  const text = toYaml({ apiVersion: "kubewright/v1", kind: "Rollout", metadata, spec: { ...change, stages: STAGES } });
  const draftKey = `${project}/rollouts/${metadata.name}`;
  return (
    <Page title="New rollout" needs="operator">
      <Composer
        key={draftKey}
        draftKey={draftKey}
        schema={["RolloutManifest", "RolloutSpec"]}
        stored={{ text }}
        review={(props) => <Review {...props} />}
      />
    </Page>
  );
}

/** What a user agrees to, without what changes with each observation. */
function essence({ clusters }: Api["RolloutPlan"]): string {
  return JSON.stringify(clusters.map((it) => [it.name, it.stage, it.changes, it.disruptive, it.destructive]));
}

function Review({ name, text, onClose, onRefused, onApplied }: ReviewProps) {
  const [{ project, home }, navigate] = [usePlace(), useNavigate()];
  const [hasChanged, setChanged] = useState(false);
  const request = { params: { path: { project, name } }, ...asYaml(text) };
  const plan = () => body(api.POST("/v1/projects/{project}/rollouts/{name}/plan", request));
  const preview = useOnce(["rollout plan", project, name, text], plan);
  const start = async (shown: Api["RolloutPlan"]) => {
    if (essence(await plan()) !== essence(shown)) {
      setChanged(true);
      void preview.refetch();
      throw new Error("the plan has changed");
    }
    await api.PUT("/v1/projects/{project}/rollouts/{name}", request);
    onApplied();
    await navigate(`${home}/rollouts/${name}`);
  };
  return (
    <Previewed {...{ preview, onClose, onRefused }}>
      {(shown) =>
        shown.emptyStages.length ? (
          <Obstacle onClose={onClose}>
            <Notice tone="bad">
              These stages select no cluster:
              <List items={shown.emptyStages} />
            </Notice>
          </Obstacle>
        ) : (
          <Confirmation
            label="Start the rollout"
            destroys={shown.clusters.some((it) => it.destructive.length) ? name : undefined}
            run={() => start(shown)}
            onClose={onClose}
          >
            {hasChanged && (
              <Notice tone="warn">The plan has changed, so nothing was started. This is the new one.</Notice>
            )}
            <Previews clusters={shown.clusters} />
          </Confirmation>
        )
      }
    </Previewed>
  );
}
