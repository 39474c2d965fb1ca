import { Link, useSearchParams } from "react-router";
import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { Badge, Labels, words } from "../../components/Badge";
import { ChoiceFilter, TextFilter } from "../../components/filters";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { Deadline, isStale, Time } from "../../components/time";
import { useRole } from "../../session/roles";

const PHASES = ["ready", "degraded", "failed", "creating", "updating", "restoring", "paused", "deleting"];
const QUESTIONS: Record<string, [label: string, query: object]> = {
  certificates: ["Certificates expire in 30 days", { certificatesExpireWithin: "30d" }],
  endOfLife: ["End of life in 90 days", { endOfLifeWithin: "90d" }],
  backup: ["No backup in a day", { noBackupWithin: "1d" }],
  template: ["Behind their template", { behindTemplate: true }],
};
const REASONS: Record<string, string> = {
  failed: "The last change failed",
  degraded: "Not healthy",
  certificatesExpiring: "Certificates expire",
  drifted: "Differs from its spec",
  endOfLife: "End of life",
  backupOld: "The backup is old",
  behindTemplate: "Behind its template",
};

export function Fleet() {
  const { project, home } = usePlace();
  const mayChange = useRole("operator") && !!project;
  const [parameters] = useSearchParams();
  const given = (name: string) => parameters.get(name) || undefined;
  const filters = {
    search: given("search"),
    labelSelector: given("labels"),
    version: given("version"),
    template: given("template"),
    phase: given("phase") as Api["Phase"] | undefined,
    drift: given("drift") as Api["DriftState"] | undefined,
    ...QUESTIONS[given("only") ?? ""]?.[1],
  };
  const fleet = usePage(["fleet", project, filters], (page) => {
    const query = { ...filters, ...page, attentionFirst: true };
    return project
      ? api.GET("/v1/projects/{project}/fleet", { params: { path: { project }, query } })
      : api.GET("/v1/fleet", { params: { query } });
  });
  const actions = mayChange && (
    <>
      <Link className="button" to={`${home}/new/import`}>
        Import
      </Link>
      <Link className="button primary" to={`${home}/new/cluster`}>
        New cluster
      </Link>
    </>
  );
  const none = project ? (
    "This project has no clusters yet."
  ) : (
    <>
      There are no clusters yet. Each belongs to a <Link to="/projects">project</Link>.
    </>
  );
  return (
    <Page title="Clusters" actions={actions}>
      <search className="filters">
        <TextFilter name="search" label="Name" asTyped />
        <TextFilter name="labels" label="Labels" placeholder="team=web" />
        <TextFilter name="version" label="Version" placeholder="v1.34" />
        <TextFilter name="template" label="Template" />
        <ChoiceFilter name="phase" label="Phase" options={PHASES} />
        <ChoiceFilter name="drift" label="Drift" options={["drifted", ["inSync", "in sync"], "unknown"]} />
        <ChoiceFilter
          name="only"
          label="Concern"
          options={Object.entries(QUESTIONS).map(([key, [label]]) => [key, label])}
        />
      </search>
      <PagedTable
        label="Clusters"
        query={fleet}
        idOf={(it) => `${it.project}/${it.name}`}
        empty={Object.values(filters).some(Boolean) ? "No cluster matches these filters." : none}
        columns={[
          { title: "Cluster", cell: (it) => <Name cluster={it} withProject={!project} /> },
          {
            title: "Needs attention",
            cell: ({ attention }) =>
              attention && (
                <b className={["failed", "degraded"].includes(attention) ? "bad" : "warn"}>
                  {REASONS[attention] ?? words(attention)}
                </b>
              ),
          },
          { title: "Phase", cell: (it) => <Badge of={it.phase} /> },
          { title: "Drift", cell: (it) => <Badge of={it.drift} /> },
          {
            title: "Version",
            cell: (it) => (
              <>
                {it.version}
                {it.endOfLife && (
                  <small>
                    end of life <Deadline of={it.endOfLife} days={90} />
                  </small>
                )}
              </>
            ),
          },
          { title: "Last backup", cell: (it) => <Time of={it.lastBackupAt} otherwise="none" /> },
          { title: "Certificates expire", cell: (it) => <Deadline of={it.certificatesExpireAt} days={30} /> },
          {
            title: "Observed",
            cell: ({ observedAt }) => (
              <>
                <Time of={observedAt} otherwise="never" /> {observedAt && isStale(observedAt) && <Badge of="stale" />}
              </>
            ),
          },
        ]}
      />
    </Page>
  );
}

function Name({
  cluster: { project, name, labels },
  withProject,
}: {
  cluster: Api["FleetCluster"];
  withProject: boolean;
}) {
  return (
    <>
      <Link to={`/projects/${project}/clusters/${name}`}>{withProject ? `${project}/${name}` : name}</Link>
      <Labels of={labels} />
    </>
  );
}
