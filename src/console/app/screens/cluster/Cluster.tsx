import { useMutation } from "@tanstack/react-query";
import { Link, NavLink, Outlet } from "react-router";
import { statusOf } from "../../api/problem";
import { refreshAfterChange, useLive } from "../../api/queries";
import { Badge, toneOf, words } from "../../components/Badge";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Failure, Loaded, Notice } from "../../components/states";
import { isStale, Time } from "../../components/time";
import { Orphan } from "../../editor/Orphan";
import { useRole } from "../../session/roles";
import { useJob } from "../jobs/follow";
import { ClusterActions } from "./ClusterActions";
import { ANY_AGE, readCluster } from "./context";

const TABS: [label: string, path: string, needsOperator?: true][] = [
  ["Overview", ""],
  ["Nodes", "nodes"],
  ["Drift", "drift"],
  ["Jobs", "jobs"],
  ["History", "history"],
  ["Backups", "backups"],
  ["Logs", "logs", true],
  ["Kubeconfigs", "kubeconfigs"],
  ["Edit", "edit", true],
];

export function Cluster() {
  const { project, name } = usePlace();
  const mayChange = useRole("operator");
  const query = useLive(["cluster", project, name], () => readCluster(project, name, ANY_AGE));
  const observing = useMutation({ mutationFn: () => readCluster(project, name, 0), onSuccess: refreshAfterChange });
  const read = statusOf(query.error) === 404 ? undefined : query.data;
  const observedAt = read?.cluster.drift.observedAt;
  const status = read && (
    <>
      <Badge of={read.cluster.status.phase} />
      <Badge of={read.cluster.drift.state} />
      <span className="muted">
        observed <Time of={observedAt} otherwise="never" />
      </span>
    </>
  );
  const actions = read && (
    <>
      <button type="button" onClick={() => observing.isPending || observing.mutate()}>
        {observing.isPending ? "Observing…" : "Observe now"}
      </button>
      {mayChange && <ClusterActions {...read} />}
    </>
  );
  return (
    <Page title={name} {...{ status, actions }}>
      {observing.error && <Failure error={observing.error} />}
      {observedAt && isStale(observedAt) && (
        <Notice tone="warn">
          This is stale: the cluster was last observed <Time of={observedAt} />.
        </Notice>
      )}
      <Loaded query={query}>
        {(read) => (
          <>
            {read.cluster.status.jobId && !["ready", "degraded", "paused"].includes(read.cluster.status.phase) && (
              <LatestJob id={read.cluster.status.jobId} />
            )}
            <nav className="tabs" aria-label="Cluster">
              {TABS.filter(([, , needsOperator]) => mayChange || !needsOperator).map(([label, path]) => (
                <NavLink key={path} to={path} end>
                  {label}
                </NavLink>
              ))}
            </nav>
            <Outlet context={read} />
          </>
        )}
      </Loaded>
      <Orphan draftKey={`${project}/clusters/${name}`} error={query.error} />
    </Page>
  );
}

function LatestJob({ id }: { id: string }) {
  const [job, { home }] = [useJob(id).data, usePlace()];
  if (!job) return null;
  return (
    <Notice tone={toneOf(job.state)}>
      <Link to={`${home}/jobs/${id}`}>The {words(job.kind)} job</Link>: {job.state}.{" "}
      {job.error?.message ?? job.waitingFor}
    </Notice>
  );
}
