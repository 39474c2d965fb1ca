import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";

export function Audit() {
  return (
    <Page title="Audit log" needs="admin">
      <Entries />
    </Page>
  );
}

function Entries() {
  const { project } = usePlace();
  const entries = usePage(["audit", project], (query) =>
    project
      ? api.GET("/v1/projects/{project}/audit", { params: { path: { project }, query } })
      : api.GET("/v1/audit", { params: { query } }),
  );
  return (
    <PagedTable
      label="Audit log"
      query={entries}
      idOf={(it) => it.id}
      empty="Nothing has been changed yet."
      columns={[
        { title: "Time", cell: (it) => <time dateTime={it.time}>{new Date(it.time).toLocaleString()}</time> },
        {
          title: "Caller",
          cell: (it) => (
            <>
              {it.caller}
              <small>{it.remoteAddress}</small>
            </>
          ),
        },
        { title: "Action", cell: (it) => <code>{it.action}</code> },
        {
          title: "Resource",
          cell: (it) => (
            <>
              {!project && it.project && `${it.project}: `}
              {it.resource}
              <small>{it.detail}</small>
            </>
          ),
        },
      ]}
    />
  );
}
