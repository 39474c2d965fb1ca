import { useContext } from "react";
import { Link } from "react-router";
import { FeedContext } from "../../api/events";
import type { Api } from "../../api/types";
import { Badge, toneOf, words } from "../../components/Badge";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Notice } from "../../components/states";
import { Table } from "../../components/Table";
import { Time } from "../../components/time";

export function Activity() {
  const { home } = usePlace();
  const { events, state, hasGap } = useContext(FeedContext);
  const about = ({ cluster, data: { job, rollout, clusterTemplate } }: Api["Event"]) => {
    if (job)
      return (
        <Link to={`${home}/jobs/${job.id}`}>
          {words(job.kind)} {cluster}
        </Link>
      );
    if (rollout) return <Link to={`${home}/rollouts/${rollout.name}`}>{rollout.name}</Link>;
    return clusterTemplate ? (
      <Link to={`${home}/templates/${clusterTemplate.name}`}>{clusterTemplate.name}</Link>
    ) : (
      <Link to={`${home}/clusters/${cluster}`}>{cluster}</Link>
    );
  };
  return (
    <Page title="Activity" status={<Badge of={state} tone={state === "live" ? "good" : "warn"} />}>
      {hasGap && (
        <Notice tone="warn">
          Some events are missing: the service had pruned them by the time that it was reached again.
        </Notice>
      )}
      <Table
        label="Events"
        rows={events}
        idOf={(it) => it.id}
        empty="Nothing has happened since you opened this project."
        columns={[
          { title: "Time", cell: (it) => <Time of={it.timestamp} /> },
          { title: "Event", cell: (it) => <Badge of={it.type} tone={toneOf(it.type.replace(/.*\./, ""))} /> },
          { title: "About", cell: about },
          { title: "Message", cell: (it) => it.data.message },
        ]}
      />
    </Page>
  );
}
