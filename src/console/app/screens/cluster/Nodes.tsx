import { api } from "../../api/client";
import { body } from "../../api/problem";
import type { Api } from "../../api/types";
import { type Action, ActionMenu } from "../../components/actions";
import { Badge } from "../../components/Badge";
import { Check, Field, text } from "../../components/form";
import { usePlace } from "../../components/place";
import { Loaded, Notice } from "../../components/states";
import { type Column, Table } from "../../components/Table";
import { useRole } from "../../session/roles";
import { useFollow } from "../jobs/follow";
import { useNodes } from "./context";

export function Nodes() {
  const mayChange = useRole("operator");
  const columns: Column<Api["Node"]>[] = [
    { title: "Node", cell: (it) => it.name ?? it.address, sortBy: (it) => it.name ?? it.address },
    { title: "Health", cell: (it) => <Badge of={it.health} />, sortBy: (it) => it.health },
    { title: "Pool", cell: (it) => it.pool, sortBy: (it) => it.pool },
    { title: "Role", cell: (it) => it.role },
    { title: "Address", cell: (it) => it.address },
    { title: "Version", cell: (it) => it.version, sortBy: (it) => it.version ?? "" },
  ];
  if (mayChange)
    columns.push({ title: "Actions", cell: (it) => it.name && <NodeActions node={it.name} hostKey={it.hostKey} /> });
  return (
    <Loaded query={useNodes()}>
      {({ items }) => (
        <Table
          label="Nodes"
          rows={items}
          columns={columns}
          idOf={(it) => String(items.indexOf(it))}
          empty="It has no nodes."
        />
      )}
    </Loaded>
  );
}

function NodeActions({ node, hostKey }: { node: string; hostKey?: string | null }) {
  const [{ project, name }, follow] = [usePlace(), useFollow()];
  const path = { project, name, node };
  const start = async (verb: "drain" | "uncordon" | "reboot" | "replace", query = {}) =>
    follow(
      (await body(api.POST(`/v1/projects/{project}/clusters/{name}/nodes/{node}/${verb}`, { params: { path, query } })))
        .id,
    );
  const actions: Action[] = [
    {
      label: "Drain",
      title: `Drain ${node}?`,
      children: <Notice tone="warn">Disruptive: the node is cordoned, and its pods are evicted.</Notice>,
      run: () => start("drain"),
    },
    {
      label: "Uncordon",
      title: `Uncordon ${node}?`,
      children: <p>Pods can be scheduled on it again.</p>,
      run: () => start("uncordon"),
    },
    {
      label: "Reboot",
      title: `Reboot ${node}?`,
      children: (
        <Notice tone="warn">Disruptive: the node is drained, rebooted, and uncordoned once it is Ready.</Notice>
      ),
      run: () => start("reboot"),
    },
    {
      label: "Approve a host key",
      title: `Trust another host key for ${node}?`,
      children: (
        <Field
          label="Fingerprint"
          name="hostKey"
          required
          placeholder="SHA256:…"
          hint={`Read it on the host's own console. On record: ${hostKey ?? "none"}`}
        />
      ),
      async run(form) {
        const request = { params: { path }, body: { hostKey: text(form, "hostKey") } };
        follow(
          (await body(api.POST("/v1/projects/{project}/clusters/{name}/nodes/{node}/approve-host-key", request))).id,
        );
      },
    },
    {
      label: "Replace",
      title: `Replace ${node}?`,
      destroys: node,
      children: (
        <>
          <Notice tone="bad">
            Destructive: the node is drained and reset, and joins anew. In a cloud, its machine and local volumes are
            deleted.
          </Notice>
          <Check name="abandon" label="Go on if it does not answer" />
        </>
      ),
      run: (form) => start("replace", { allowRemoval: true, abandonUnreachable: form.has("abandon") }),
    },
  ];
  return <ActionMenu of={node} className="small" actions={actions} />;
}
