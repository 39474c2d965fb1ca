import { Link } from "react-router";
import { api } from "../../api/client";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Badge, words } from "../../components/Badge";
import { Facts, Page, Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Empty, List, Loaded, Notice } from "../../components/states";
import { duration, Time, useNow } from "../../components/time";
import { useRole } from "../../session/roles";
import { useJob } from "./follow";
import { Timeline } from "./Timeline";

export function Job() {
  const { project, id } = usePlace();
  const query = useJob(id);
  const job = query.data;
  const cancel = useRole("operator") && job && !job.finishedAt && (
    <ActionButton
      label="Cancel the job"
      isDangerous
      title="Cancel this job?"
      run={() => api.POST("/v1/projects/{project}/jobs/{id}/cancel", { params: { path: { project, id } } })}
    >
      <p>The steps under way finish, and no other starts. Nothing is undone.</p>
    </ActionButton>
  );
  return (
    <Page
      title={job ? `${words(job.kind).replace(/./, (it) => it.toUpperCase())} ${job.cluster}` : "Job"}
      status={job && <Badge of={job.state} />}
      actions={cancel}
    >
      <Loaded query={query}>{(job) => <Progress job={job} />}</Loaded>
    </Page>
  );
}

function Progress({ job }: { job: Api["Job"] }) {
  const { home } = usePlace();
  const now = useNow(job.finishedAt ? 60_000 : 1_000);
  const end = job.finishedAt ? Date.parse(job.finishedAt) : now;
  const isGone = job.kind === "delete" && job.state === "succeeded";
  return (
    <>
      {job.waitingFor && !job.finishedAt && (
        <Notice tone="warn">
          <h2>Waiting for</h2>
          <p className="verbatim">{job.waitingFor}</p>
        </Notice>
      )}
      {job.error && (
        <Notice tone="bad">
          <h2>Failed with {job.error.code}</h2>
          <p className="verbatim">{job.error.message}</p>
        </Notice>
      )}
      <Facts
        of={{
          Cluster: isGone ? job.cluster : <Link to={`${home}/clusters/${job.cluster}`}>{job.cluster}</Link>,
          Generation: job.generation,
          "Asked for": <Time of={job.createdAt} />,
          By: job.requestedBy,
          Duration: job.startedAt && duration(end - Date.parse(job.startedAt)),
          "Superseded by": job.supersededBy && <Link to={`${home}/jobs/${job.supersededBy}`}>a later job</Link>,
        }}
      />
      {job.steps.length ? (
        <Timeline steps={job.steps} start={Date.parse(job.startedAt ?? job.createdAt)} end={end} />
      ) : (
        <Empty>{job.finishedAt ? "It took no step." : "No step has been planned yet."}</Empty>
      )}
      {!!job.remaining?.length && (
        <Section title="Steps that were left">
          <List items={job.remaining} />
        </Section>
      )}
    </>
  );
}
