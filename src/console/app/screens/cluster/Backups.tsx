import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Check } from "../../components/form";
import { Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Empty, Loaded, Notice } from "../../components/states";
import { type Column, Table } from "../../components/Table";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";
import { useFollow } from "../jobs/follow";
import { useCluster } from "./context";

const megabytes = new Intl.NumberFormat("en", { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });

export function Backups() {
  const { backup } = useCluster().cluster.spec;
  if (backup) return <Stored destination={backup.destination} />;
  return (
    <Empty>
      This cluster has no backups. Give its spec a <code>backup</code>, with a destination and a key.
    </Empty>
  );
}

function Stored({ destination }: { destination: string }) {
  const { project, name } = usePlace();
  const [mayChange, follow] = [useRole("operator"), useFollow()];
  const params = { path: { project, name } };
  const backups = useLive(["backups", project, name], () =>
    body(api.GET("/v1/projects/{project}/clusters/{name}/backups", { params })),
  );
  const columns: Column<Api["StoredBackup"]>[] = [
    { title: "Backup", cell: (it) => it.name },
    { title: "Taken", cell: (it) => <Time of={it.createdAt} />, sortBy: (it) => it.createdAt },
    { title: "Reason", cell: (it) => it.reason },
    { title: "Size", cell: (it) => megabytes.format(it.sizeBytes / 1e6) },
  ];
  const restore = (backup: Api["StoredBackup"]) => (
    <ActionButton
      label="Restore"
      className="small"
      title={`Restore ${name} from ${backup.name}?`}
      destroys={name}
      run={async (form) =>
        follow(
          (
            await body(
              api.POST("/v1/projects/{project}/clusters/{name}/restore", {
                params: { ...params, query: { abandonUnreachable: form.has("abandon") } },
                body: { backup: backup.name },
              }),
            )
          ).id,
        )
      }
    >
      <Notice tone="bad">
        Destructive: every controller is wiped, and all that the cluster has stored since this backup, taken{" "}
        <Time of={backup.createdAt} />, is lost.
      </Notice>
      <Check name="abandon" label="Forget hosts that have left the spec and do not answer" />
    </ActionButton>
  );
  if (mayChange) columns.push({ title: "Actions", cell: restore });
  const create = mayChange && (
    <ActionButton
      label="Back up now"
      title={`Back up ${name}?`}
      run={async () => follow((await body(api.POST("/v1/projects/{project}/clusters/{name}/backups", { params }))).id)}
    >
      <p>It takes a snapshot of etcd, and disrupts nothing. Volumes are not part of it.</p>
    </ActionButton>
  );
  return (
    <Section title={`Backups in ${destination}`} actions={create}>
      <Loaded query={backups}>
        {({ items }) => (
          <Table
            label="Backups"
            rows={items}
            columns={columns}
            idOf={(it) => it.name}
            empty="None has been taken yet."
          />
        )}
      </Loaded>
    </Section>
  );
}
