import { Link } from "react-router";
import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { Badge, words } from "../../components/Badge";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";

export function changeOf({ clusterTemplate, operation }: Api["RolloutSpec"]): string {
  return clusterTemplate
    ? `${clusterTemplate.name}, revision ${clusterTemplate.revision}`
    : words(operation ?? "a patch");
}

export function Rollouts() {
  const { project, home } = usePlace();
  const rollouts = usePage(["rollouts", project], (query) =>
    api.GET("/v1/projects/{project}/rollouts", { params: { path: { project }, query } }),
  );
  return (
    <Page
      title="Rollouts"
      actions={
        useRole("operator") && (
          <Link className="button primary" to={`${home}/new/rollout`}>
            New rollout
          </Link>
        )
      }
    >
      <PagedTable
        label="Rollouts"
        query={rollouts}
        idOf={(it) => it.metadata.uid}
        empty="There are no rollouts. One takes a change to many clusters, in stages."
        columns={[
          { title: "Rollout", cell: ({ metadata }) => <Link to={metadata.name}>{metadata.name}</Link> },
          { title: "State", cell: (it) => <Badge of={it.status.state} /> },
          { title: "Change", cell: (it) => changeOf(it.spec) },
          { title: "Stage", cell: (it) => it.status.stage },
          { title: "Message", cell: (it) => <span className="clamped">{it.status.message}</span> },
          { title: "Started", cell: (it) => <Time of={it.metadata.createdAt} /> },
        ]}
      />
    </Page>
  );
}
