import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { type Column, PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";
import { StoreCredential } from "./StoreCredential";

export function Credentials() {
  const { project } = usePlace();
  const mayChange = useRole("operator");
  const credentials = usePage(["credentials", project], (query) =>
    api.GET("/v1/projects/{project}/credentials", { params: { path: { project }, query } }),
  );
  const columns: Column<Api["CredentialSummary"]>[] = [
    { title: "Credential", cell: (it) => it.name },
    { title: "Kind", cell: (it) => it.kind },
    { title: "Fingerprint", cell: (it) => <code>{it.fingerprint}</code> },
    { title: "Used by", cell: (it) => <span className="clamped">{it.usedBy.join(", ")}</span> },
    { title: "Stored", cell: (it) => <Time of={it.updatedAt} /> },
  ];
  const actions = ({ name, kind, usedBy }: Api["CredentialSummary"]) => (
    <div className="actions">
      <StoreCredential label="Replace" className="small" {...{ name, kind }} />
      {!usedBy.length && (
        <ActionButton
          label="Delete"
          className="small"
          title={`Delete the credential ${name}?`}
          destroys={name}
          run={() => api.DELETE("/v1/projects/{project}/credentials/{name}", { params: { path: { project, name } } })}
        />
      )}
    </div>
  );
  if (mayChange) columns.push({ title: "Actions", cell: actions });
  return (
    <Page title="Credentials" actions={mayChange && <StoreCredential label="New credential" className="primary" />}>
      <PagedTable
        label="Credentials"
        query={credentials}
        columns={columns}
        idOf={(it) => it.name}
        empty="There are no credentials. A cluster needs an SSH key, or a cloud's token."
      />
    </Page>
  );
}
