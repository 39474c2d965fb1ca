import { Link } from "react-router";
import { api } from "../../api/client";
import { refuseTaken } from "../../api/names";
import { body } from "../../api/problem";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { type Action, ActionButton, ActionMenu } from "../../components/actions";
import { Badge } from "../../components/Badge";
import { Check, Field, list, optional, text } from "../../components/form";
import { Secret } from "../../components/output";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";

export function Webhooks() {
  const creation = storing(usePlace().project);
  return (
    <Page title="Webhooks" needs="admin" actions={<ActionButton {...creation} className="primary" />}>
      <WebhookList />
    </Page>
  );
}

function storing(project: string, stored?: Api["Webhook"]): Action {
  return {
    label: stored ? "Edit" : "New webhook",
    submit: "Store",
    title: stored ? `Edit the webhook ${stored.name}` : "New webhook",
    children: (
      <>
        {!stored && <Field label="Name" name="name" required />}
        <Field label="URL" name="url" type="url" required defaultValue={stored?.url} />
        <Field
          label="Types of event"
          name="types"
          defaultValue={stored?.types.join(", ")}
          placeholder="drift.*, job.failed"
          hint="Leave a filter empty for all."
        />
        <Field label="Clusters" name="clusters" defaultValue={stored?.clusters.join(", ")} />
        <Field label="Labels" name="labels" defaultValue={stored?.labelSelector ?? ""} placeholder="team=web" />
        <Check label="Disabled" name="disabled" defaultChecked={stored?.disabled} />
      </>
    ),
    async run(form) {
      const path = { project, name: stored?.name ?? text(form, "name") };
      if (!stored)
        await refuseTaken(path.name, (query) =>
          api.GET("/v1/projects/{project}/webhooks", { params: { path, query } }),
        );
      const wish = {
        url: text(form, "url"),
        types: list(form, "types"),
        clusters: list(form, "clusters"),
        labelSelector: optional(form, "labels"),
        disabled: form.has("disabled"),
      };
      const { secret } = await body(
        api.PUT("/v1/projects/{project}/webhooks/{name}", { params: { path }, body: wish }),
      );
      return secret && <Secret name="signing secret" value={secret} />;
    },
  };
}

function WebhookList() {
  const { project } = usePlace();
  const webhooks = usePage(["webhooks", project], (query) =>
    api.GET("/v1/projects/{project}/webhooks", { params: { path: { project }, query } }),
  );
  const actions = (webhook: Api["Webhook"]): Action[] => {
    const { name } = webhook;
    const params = { path: { project, name } };
    return [
      storing(project, webhook),
      {
        label: "Rotate the secret",
        title: `Give ${name} a new secret?`,
        children: <p>For a day, messages are signed with both.</p>,
        run: async () => (
          <Secret
            name="signing secret"
            value={
              (await body(api.POST("/v1/projects/{project}/webhooks/{name}/rotate-secret", { params }))).secret ?? ""
            }
          />
        ),
      },
      {
        label: "Delete",
        title: `Delete the webhook ${name}?`,
        destroys: name,
        run: () => api.DELETE("/v1/projects/{project}/webhooks/{name}", { params }),
      },
    ];
  };
  return (
    <PagedTable
      label="Webhooks"
      query={webhooks}
      idOf={(it) => it.name}
      empty="There are no webhooks. One posts this project's events to a URL."
      columns={[
        { title: "Webhook", cell: ({ name }) => <Link to={name}>{name}</Link> },
        { title: "State", cell: (it) => <Badge of={it.disabled ? "disabled" : "active"} /> },
        { title: "URL", cell: (it) => it.url },
        {
          title: "Events",
          cell: (it) => (
            <>
              {it.types.join(", ") || "all"}
              <small>{[...it.clusters, it.labelSelector].filter(Boolean).join(", ")}</small>
            </>
          ),
        },
        { title: "Actions", cell: (it) => <ActionMenu of={it.name} className="small" actions={actions(it)} /> },
      ]}
    />
  );
}
