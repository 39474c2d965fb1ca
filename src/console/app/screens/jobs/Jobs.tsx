import { Link } from "react-router";
import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { Badge, words } from "../../components/Badge";
import { ChoiceFilter, useFilter } from "../../components/filters";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { duration, Time } from "../../components/time";

const STATES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled", "superseded"];

export function Jobs() {
  return (
    <Page title="Jobs">
      <JobList />
    </Page>
  );
}

/** Of the URL's cluster, or else of its project. */
export function JobList() {
  const { project, name, home } = usePlace();
  const filters = { cluster: name || undefined, state: useFilter("state")[0] as Api["JobState"] | undefined };
  const jobs = usePage(["jobs", project, filters], (page) =>
    api.GET("/v1/projects/{project}/jobs", { params: { path: { project }, query: { ...filters, ...page } } }),
  );
  return (
    <>
      <search className="filters">
        <ChoiceFilter name="state" label="State" options={STATES} />
      </search>
      <PagedTable
        label="Jobs"
        query={jobs}
        idOf={(it) => it.id}
        empty={filters.state ? "No job is in this state." : "There are no jobs."}
        columns={[
          {
            title: "Job",
            cell: (it) => (
              <Link to={`${home}/jobs/${it.id}`}>
                {words(it.kind)} {it.cluster}
              </Link>
            ),
          },
          { title: "State", cell: (it) => <Badge of={it.state} /> },
          { title: "Cause", cell: (it) => <span className="clamped">{it.error?.message ?? it.waitingFor}</span> },
          { title: "Asked for", cell: (it) => <Time of={it.createdAt} /> },
          { title: "By", cell: (it) => it.requestedBy },
          {
            title: "Took",
            cell: ({ startedAt, finishedAt }) =>
              startedAt && finishedAt && duration(Date.parse(finishedAt) - Date.parse(startedAt)),
          },
        ]}
      />
    </>
  );
}
