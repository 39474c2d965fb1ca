import { api } from "../../api/client";
import { body } from "../../api/problem";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Badge } from "../../components/Badge";
import { number, type Option, Select, text } from "../../components/form";
import { download } from "../../components/output";
import { Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";

const LIFETIMES: Option[] = [
  ["28800", "8 hours"],
  ["3600", "1 hour"],
  ["86400", "1 day"],
  ["2592000", "30 days"],
];

export function Kubeconfigs() {
  const { project, name } = usePlace();
  const path = { project, name };
  const roles = ["view", useRole("operator") && "edit", useRole("admin") && "admin"].filter((it) => it !== false);
  const issued = usePage(["kubeconfigs", project, name], (query) =>
    api.GET("/v1/projects/{project}/clusters/{name}/kubeconfigs", { params: { path, query } }),
  );
  const issue = async (form: FormData) => {
    const wish = {
      role: text(form, "role") as Api["KubeconfigRole"],
      ttlSeconds: number(form, "ttl"),
      revocable: true,
    };
    const { kubeconfig } = await body(
      api.POST("/v1/projects/{project}/clusters/{name}/kubeconfig", { params: { path }, body: wish }),
    );
    download(`${name}.kubeconfig`, kubeconfig);
  };
  const revoke = ({ id, issuedTo, revocable, state }: Api["IssuedKubeconfig"]) =>
    revocable &&
    state === "active" && (
      <ActionButton
        label="Revoke"
        className="small"
        isDangerous
        title={`Revoke this kubeconfig of ${issuedTo}?`}
        run={() =>
          api.DELETE("/v1/projects/{project}/clusters/{name}/kubeconfigs/{id}", { params: { path: { ...path, id } } })
        }
      />
    );
  const create = (
    <ActionButton label="Download a kubeconfig" className="primary" title={`A kubeconfig for ${name}`} run={issue}>
      <Select label="Role" name="role" options={roles} />
      <Select
        label="Lasts"
        name="ttl"
        options={LIFETIMES}
        hint="It lasts no longer than your token, or a day with single sign-on."
      />
    </ActionButton>
  );
  return (
    <Section title="Issued kubeconfigs" actions={create}>
      <PagedTable
        label="Kubeconfigs"
        query={issued}
        idOf={(it) => it.id}
        empty="None has been issued, or all have expired."
        columns={[
          { title: "Issued to", cell: (it) => it.issuedTo },
          { title: "Role", cell: (it) => it.role },
          { title: "State", cell: (it) => <Badge of={it.state} /> },
          { title: "Expires", cell: (it) => it.state !== "revoked" && <Time of={it.expiresAt} /> },
          { title: "Actions", cell: revoke },
        ]}
      />
    </Section>
  );
}
