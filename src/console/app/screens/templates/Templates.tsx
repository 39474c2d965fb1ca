import { Link } from "react-router";
import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";

export function Templates() {
  const { project, home } = usePlace();
  const templates = usePage(["templates", project], (query) =>
    api.GET("/v1/projects/{project}/templates", { params: { path: { project }, query } }),
  );
  return (
    <Page
      title="Templates"
      actions={
        useRole("operator") && (
          <Link className="button primary" to={`${home}/new/template`}>
            New template
          </Link>
        )
      }
    >
      <PagedTable
        label="Templates"
        query={templates}
        idOf={(it) => it.metadata.name}
        empty="There are no templates. One holds what clusters have in common."
        columns={[
          { title: "Template", cell: ({ metadata }) => <Link to={metadata.name}>{metadata.name}</Link> },
          { title: "Revision", cell: (it) => it.metadata.revision },
          { title: "Clusters", cell: (it) => it.status.clusters + it.status.clustersBehind },
          { title: "Behind", cell: (it) => it.status.clustersBehind },
          { title: "Changed", cell: (it) => <Time of={it.metadata.createdAt} /> },
          { title: "By", cell: (it) => it.metadata.createdBy },
        ]}
      />
    </Page>
  );
}
