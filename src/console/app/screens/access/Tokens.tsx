import { api } from "../../api/client";
import { body } from "../../api/problem";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Badge } from "../../components/Badge";
import { Field, number, type Option, Select, text } from "../../components/form";
import { Secret } from "../../components/output";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Notice } from "../../components/states";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";

const DEFAULT_SECONDS = 90 * 86_400;
const ROLE_OPTIONS: Option[] = [
  ["viewer", "viewer: reads"],
  ["operator", "operator: changes clusters and credentials"],
  ["admin", "admin: also tokens, webhooks and triggers"],
];

export function Tokens() {
  const { project } = usePlace();
  const create = async (form: FormData) => {
    const days = number(form, "days");
    const wish = {
      name: text(form, "name"),
      role: text(form, "role") as Api["AccessRole"],
      ttlSeconds: days && days * 86_400,
    };
    const made = await body(
      project
        ? api.POST("/v1/projects/{project}/tokens", { params: { path: { project } }, body: wish })
        : api.POST("/v1/tokens", { body: wish }),
    );
    const isCutShort =
      Date.parse(made.expiresAt) - Date.parse(made.createdAt) < (wish.ttlSeconds || DEFAULT_SECONDS) * 1000 - 60_000;
    return (
      <>
        {isCutShort && (
          <Notice tone="bad">
            It expires <Time of={made.expiresAt} />, with your own login. For a longer life, sign in with a token that
            lasts.
          </Notice>
        )}
        <Secret name="token" value={made.token ?? ""} />
      </>
    );
  };
  const actions = (
    <ActionButton label="New token" className="primary" title={`A token for ${project || "all projects"}`} run={create}>
      <Field label="Name" name="name" required />
      <Select label="Role" name="role" options={ROLE_OPTIONS} />
      <Field label="Days" name="days" type="number" min={1} placeholder="90" hint="It lasts no longer than your own." />
    </ActionButton>
  );
  return (
    <Page title="Tokens" needs="admin" actions={actions}>
      <TokenList project={project} />
    </Page>
  );
}

function TokenList({ project }: { project: string }) {
  const tokens = usePage(["tokens", project], (query) =>
    project
      ? api.GET("/v1/projects/{project}/tokens", { params: { path: { project }, query } })
      : api.GET("/v1/tokens", { params: { query } }),
  );
  const stateOf = (it: Api["Token"]) =>
    it.revokedAt ? "revoked" : Date.parse(it.expiresAt) < Date.now() ? "expired" : "active";
  const revoke = ({ id, name }: Api["Token"]) => (
    <ActionButton
      label="Revoke"
      className="small"
      title={`Revoke the token ${name}?`}
      destroys={name}
      run={() =>
        project
          ? api.DELETE("/v1/projects/{project}/tokens/{id}", { params: { path: { project, id } } })
          : api.DELETE("/v1/tokens/{id}", { params: { path: { id } } })
      }
    >
      <p>Its requests and its kubeconfigs stop working at once.</p>
    </ActionButton>
  );
  return (
    <PagedTable
      label="Tokens"
      query={tokens}
      idOf={(it) => it.id}
      empty="There are no tokens."
      columns={[
        { title: "Token", cell: (it) => it.name },
        { title: "Role", cell: (it) => it.role },
        { title: "State", cell: (it) => <Badge of={stateOf(it)} /> },
        { title: "Expires", cell: (it) => <Time of={it.expiresAt} /> },
        { title: "Made by", cell: (it) => it.createdBy },
        { title: "Actions", cell: (it) => stateOf(it) === "active" && revoke(it) },
      ]}
    />
  );
}
