import { Link } from "react-router";
import { Badge, Labels } from "../../components/Badge";
import { Facts, Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { List, Notice } from "../../components/states";
import { Table } from "../../components/Table";
import { Deadline, Time } from "../../components/time";
import { useCluster } from "./context";

/** What is wrong comes first. */
const ORDER = ["False", "Unknown", "True"];

export function Overview() {
  const { home } = usePlace();
  const { metadata, spec, status } = useCluster().cluster;
  const conditions = status.conditions.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  const [template, channel] = [spec.clusterTemplate, status.channel];
  return (
    <>
      {!!status.warnings?.length && (
        <Notice tone="warn">
          <List items={status.warnings} />
        </Notice>
      )}
      <Facts
        of={{
          Distribution: spec.distribution,
          Version: status.version,
          Channel: channel && `${channel.version} is ${channel.state}. ${channel.message ?? ""}`,
          "End of life": status.endOfLife && <Deadline of={status.endOfLife} days={90} />,
          Endpoint: status.endpoint,
          "Certificates expire": status.certificatesExpireAt && <Deadline of={status.certificatesExpireAt} days={30} />,
          "Last backup": <Time of={status.lastBackupAt} otherwise="none" />,
          Generation: `${metadata.generation}${status.observedGeneration === metadata.generation ? "" : ", not reached yet"}`,
          Template: template && (
            <Link to={`${home}/templates/${template.name}`}>
              {template.name}, revision {template.revision}
            </Link>
          ),
          Labels: Object.keys(metadata.labels).length > 0 && <Labels of={metadata.labels} />,
        }}
      />
      <Section title="Conditions">
        <Table
          label="Conditions"
          rows={conditions}
          idOf={(it) => it.type}
          empty="It has not been observed yet."
          columns={[
            { title: "Condition", cell: (it) => it.type },
            { title: "Status", cell: (it) => <Badge of={it.status} /> },
            {
              title: "Cause",
              cell: (it) => (
                <>
                  {it.message}
                  <small>{it.reason}</small>
                </>
              ),
            },
            { title: "Changed", cell: (it) => <Time of={it.lastTransitionTime} /> },
          ]}
        />
      </Section>
      <Section title="Pools">
        <Table
          label="Pools"
          rows={status.pools}
          idOf={(it) => it.name}
          empty="It has no pools."
          columns={[
            { title: "Pool", cell: (it) => it.name },
            { title: "Role", cell: (it) => spec.pools.find(({ name }) => name === it.name)?.role },
            {
              title: "Ready",
              cell: (it) => (
                <Badge of={`${it.ready} of ${it.desired}`} tone={it.ready < it.desired ? "warn" : "good"} />
              ),
            },
          ]}
        />
      </Section>
    </>
  );
}
