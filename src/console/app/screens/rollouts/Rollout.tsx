import { Link } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive, usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { Badge, toneOf, words } from "../../components/Badge";
import { ChoiceFilter, useFilter } from "../../components/filters";
import { Output } from "../../components/output";
import { Facts, Page, Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Loaded, Notice } from "../../components/states";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { toYaml } from "../../editor/yaml";
import { useRole } from "../../session/roles";
import { RolloutActions } from "./RolloutActions";
import { changeOf } from "./Rollouts";
import { Stage } from "./Stage";

const CLUSTER_STATES = [
  "pending",
  "updating",
  "updated",
  "succeeded",
  "failed",
  "skipped",
  "reverting",
  "reverted",
  "notReverted",
];

export function Rollout() {
  const { project, name } = usePlace();
  const mayChange = useRole("operator");
  const query = useLive(["rollout", project, name], () =>
    body(api.GET("/v1/projects/{project}/rollouts/{name}", { params: { path: { project, name } } })),
  );
  const rollout = query.data;
  return (
    <Page
      title={name}
      status={rollout && <Badge of={rollout.status.state} />}
      actions={mayChange && rollout && <RolloutActions rollout={rollout} />}
    >
      <Loaded query={query}>
        {(rollout) => (
          <>
            {rollout.status.message && <Notice tone={toneOf(rollout.status.state)}>{rollout.status.message}</Notice>}
            <ol className="stages" aria-label="Stages">
              {rollout.status.stages.map((stage) => (
                <Stage key={stage.name} {...{ rollout, stage }} />
              ))}
            </ol>
            <Facts
              of={{
                Change: changeOf(rollout.spec),
                Removals: rollout.spec.allowRemoval && <Badge of="allowed" tone="bad" />,
                Started: <Time of={rollout.metadata.createdAt} />,
                By: rollout.metadata.createdBy,
              }}
            />
            {rollout.spec.patch && <Output>{toYaml(rollout.spec.patch)}</Output>}
            <Clusters />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Clusters() {
  const { project, name, home } = usePlace();
  const state = useFilter("state")[0] as Api["RolloutClusterState"] | undefined;
  const clusters = usePage(["rollout clusters", project, name, state], (page) =>
    api.GET("/v1/projects/{project}/rollouts/{name}/clusters", {
      params: { path: { project, name }, query: { ...page, state } },
    }),
  );
  return (
    <Section title="Clusters">
      <search className="filters">
        <ChoiceFilter name="state" label="State" options={CLUSTER_STATES.map((it) => [it, words(it)])} />
      </search>
      <PagedTable
        label="Clusters"
        query={clusters}
        idOf={(it) => it.name}
        empty="No cluster is in this state."
        columns={[
          { title: "Cluster", cell: (it) => <Link to={`${home}/clusters/${it.name}`}>{it.name}</Link> },
          { title: "Stage", cell: (it) => it.stage },
          { title: "State", cell: (it) => <Badge of={it.state} tone={it.state === "updating" ? "busy" : undefined} /> },
          { title: "Message", cell: (it) => it.message },
          { title: "Job", cell: (it) => it.jobId && <Link to={`${home}/jobs/${it.jobId}`}>Its job</Link> },
        ]}
      />
    </Section>
  );
}
