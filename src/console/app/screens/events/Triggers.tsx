import { api } from "../../api/client";
import { refuseTaken } from "../../api/names";
import { body } from "../../api/problem";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { type Action, ActionButton, ActionMenu } from "../../components/actions";
import { Badge, words } from "../../components/Badge";
import { Check, Field, type Option, Select, text } from "../../components/form";
import { Secret } from "../../components/output";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";

const EFFECTS: Option[] = [
  ["reconcile", "Reconcile the cluster"],
  ["observe", "Observe the cluster"],
  ["apply", "Apply the message as its manifest"],
];

export function Triggers() {
  const creation = storing(usePlace().project);
  return (
    <Page title="Triggers" needs="admin" actions={<ActionButton {...creation} className="primary" />}>
      <TriggerList />
    </Page>
  );
}

function storing(project: string, stored?: Api["Trigger"]): Action {
  return {
    label: stored ? "Edit" : "New trigger",
    submit: "Store",
    title: stored ? `Edit the trigger ${stored.name}` : "New trigger",
    children: (
      <>
        {!stored && <Field label="Name" name="name" required />}
        <Field label="Cluster" name="cluster" required defaultValue={stored?.cluster} />
        <Select
          label="Action"
          name="action"
          options={EFFECTS}
          defaultValue={stored?.action}
          hint="The secret of one that applies is worth an operator's token."
        />
        <Select
          label="Signature"
          name="signature"
          options={[
            ["standardWebhooks", "Standard Webhooks"],
            ["github", "GitHub"],
          ]}
          defaultValue={stored?.signature}
        />
        <Check
          label="A manifest may remove machines and delete data"
          name="allowRemoval"
          defaultChecked={stored?.allowRemoval}
        />
      </>
    ),
    async run(form) {
      const path = { project, name: stored?.name ?? text(form, "name") };
      if (!stored)
        await refuseTaken(path.name, (query) =>
          api.GET("/v1/projects/{project}/triggers", { params: { path, query } }),
        );
      const wish = {
        cluster: text(form, "cluster"),
        action: text(form, "action") as Api["TriggerAction"],
        signature: text(form, "signature") as Api["SignatureScheme"],
        allowRemoval: form.has("allowRemoval"),
      };
      const { secret } = await body(
        api.PUT("/v1/projects/{project}/triggers/{name}", { params: { path }, body: wish }),
      );
      return secret && <Secret name="signing secret" value={secret} />;
    },
  };
}

function TriggerList() {
  const { project } = usePlace();
  const triggers = usePage(["triggers", project], (query) =>
    api.GET("/v1/projects/{project}/triggers", { params: { path: { project }, query } }),
  );
  const removal = ({ name }: Api["Trigger"]): Action => ({
    label: "Delete",
    title: `Delete the trigger ${name}?`,
    destroys: name,
    run: () => api.DELETE("/v1/projects/{project}/triggers/{name}", { params: { path: { project, name } } }),
  });
  return (
    <PagedTable
      label="Triggers"
      query={triggers}
      idOf={(it) => it.name}
      empty="There are no triggers. One is a URL that takes a signature, and does one thing to one cluster."
      columns={[
        { title: "Trigger", cell: (it) => it.name },
        {
          title: "Does",
          cell: (it) => (
            <>
              {it.action} {it.cluster} {it.allowRemoval && <Badge of="may remove" tone="warn" />}
            </>
          ),
        },
        { title: "URL", cell: (it) => <code>{location.origin + it.path}</code> },
        { title: "Signature", cell: (it) => words(it.signature) },
        {
          title: "Actions",
          cell: (it) => <ActionMenu of={it.name} className="small" actions={[storing(project, it), removal(it)]} />,
        },
      ]}
    />
  );
}
