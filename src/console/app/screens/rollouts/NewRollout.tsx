import { useState } from "react";
import { useNavigate } from "react-router";
import { parseDocument } from "yaml";
import { api, asYaml } from "../../api/client";
import { refuseTaken } from "../../api/names";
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
import { mayDestroy, Previews } from "./Previews";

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

interface Preview extends Pick<Api["RolloutPlan"], "clusters" | "emptyStages"> {
  /** With the template's revision filled in. */
  text: string;
  spec: Api["RolloutSpec"];
}

/** What a user agrees to, without what changes with each observation. */
function essence({ text, clusters }: Preview): string {
  const codes = (it: Api["ClusterPreview"]) => it.blockers.map(({ code }) => code);
  return JSON.stringify([
    text,
    clusters.map((it) => [it.name, it.stage, it.changes, it.via, it.disruptive, it.destructive, codes(it)]),
  ]);
}

async function previewOf(project: string, name: string, written: string): Promise<Preview> {
  const path = { project, name };
  const plan = (text: string) =>
    body(api.POST("/v1/projects/{project}/rollouts/{name}/plan", { params: { path }, ...asYaml(text) }));
  // The same spec under a taken name would start nothing, and show the earlier rollout's result.
  await refuseTaken(name, async (query) => {
    const { items, nextCursor } = await body(api.GET("/v1/projects/{project}/rollouts", { params: { path, query } }));
    return { data: { items: items.map((it) => it.metadata), nextCursor } };
  });
  const planned = await plan(written);
  const document = parseDocument(written);
  const template: Api["RolloutSpec"]["clusterTemplate"] = document.toJS().spec.clusterTemplate;
  if (!template || template.revision) return { ...planned, text: written, spec: document.toJS().spec };
  const newest = await body(
    api.GET("/v1/projects/{project}/templates/{name}", { params: { path: { project, name: template.name } } }),
  );
  document.setIn(["spec", "clusterTemplate", "revision"], newest.metadata.revision);
  return { ...(await plan(String(document))), text: String(document), spec: document.toJS().spec };
}

function Review({ name, text, onClose, onRefused, onApplied }: ReviewProps) {
  const [{ project, home }, navigate] = [usePlace(), useNavigate()];
  const [hasChanged, setChanged] = useState(false);
  const preview = useOnce(["rollout plan", project, name, text], () => previewOf(project, name, text));
  const start = async (shown: Preview) => {
    if (essence(await previewOf(project, name, text)) !== essence(shown)) {
      setChanged(true);
      void preview.refetch();
      throw new Error("the plan has changed");
    }
    await api.PUT("/v1/projects/{project}/rollouts/{name}", {
      params: { path: { project, name } },
      ...asYaml(shown.text),
    });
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
            destroys={mayDestroy(shown.spec, shown.clusters) ? name : undefined}
            run={() => start(shown)}
            onClose={onClose}
          >
            {hasChanged && (
              <Notice tone="warn">The plan has changed, so nothing was started. This is the new one.</Notice>
            )}
            <Previews spec={shown.spec} clusters={shown.clusters} />
          </Confirmation>
        )
      }
    </Previewed>
  );
}
