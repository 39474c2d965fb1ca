import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive } from "../../api/queries";
import type { Api } from "../../api/types";
import { Select } from "../../components/form";
import { usePlace } from "../../components/place";
import { StoreCredential } from "../access/StoreCredential";

/** A field, named as the kind, for one of the project's credentials. One can be stored without leaving the form. */
export function CredentialField({ kind, label }: { kind: keyof Api["Credential"]; label: string }) {
  const { project } = usePlace();
  const params = { path: { project }, query: { limit: 1000 } };
  const stored = useLive(["credential names", project], () =>
    body(api.GET("/v1/projects/{project}/credentials", { params })),
  );
  const names = stored.data?.items.filter((it) => it.kind === kind).map((it) => it.name) ?? [];
  const hint = stored.error?.message ?? (stored.data && !names.length ? "None is stored yet." : undefined);
  return (
    <div className="beside">
      <Select {...{ label, hint }} name={kind} options={names} required />
      <StoreCredential label="Add…" kind={kind} />
    </div>
  );
}
