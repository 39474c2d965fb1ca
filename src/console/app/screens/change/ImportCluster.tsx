import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { Field, Form, number, text } from "../../components/form";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Failure, List, Notice } from "../../components/states";
import { Composer } from "../../editor/Composer";
import { saveDraft, useDraft } from "../../editor/draft";
import { CredentialField } from "./CredentialField";
import { ManifestReview, manifestText } from "./EditCluster";

interface Found {
  text: string;
  notes: string[];
}

export function ImportCluster() {
  const { project } = usePlace();
  const [found, setFound] = useDraft<Found>(`${project}/discovery`);
  const draftKey = `${project}/import`;
  const discovering = useMutation({
    async mutationFn(form: FormData) {
      const ssh = { user: text(form, "user"), port: number(form, "port"), credential: text(form, "ssh") };
      const request = { params: { path: { project } }, body: { address: text(form, "address"), ssh } };
      const { manifest, notes } = await body(api.POST("/v1/projects/{project}/discover", request));
      saveDraft(draftKey, undefined);
      setFound({ text: manifestText({ ...manifest.metadata, name: text(form, "name") }, manifest.spec), notes });
    },
  });
  if (found) {
    return (
      <Page
        title="Import a cluster"
        needs="operator"
        actions={
          <button type="button" onClick={() => setFound()}>
            Start again
          </button>
        }
      >
        <Notice tone="plain">
          This spec was read from the running cluster. Importing writes only marks of ownership.
          <List items={found.notes} />
        </Notice>
        <Composer
          draftKey={draftKey}
          schema={["Manifest", "Spec"]}
          stored={{ text: found.text }}
          review={(props) => (
            <ManifestReview
              {...props}
              adopt
              onApplied={() => {
                props.onApplied();
                setFound();
              }}
            />
          )}
        />
      </Page>
    );
  }
  return (
    <Page title="Import a cluster" needs="operator">
      <Form className="card narrow stack" onSubmit={(form) => discovering.isPending || discovering.mutate(form)}>
        <p>
          Kubewright logs in to one controller of a running kubeadm, k0s, k3s or RKE2 cluster, and writes a spec for you
          to check. This changes nothing.
        </p>
        <Field label="Name" name="name" required />
        <Field label="A controller's address" name="address" required />
        <CredentialField kind="ssh" label="SSH key" />
        <Field label="SSH user" name="user" defaultValue="root" required />
        <Field label="SSH port" name="port" type="number" min={1} max={65535} placeholder="22" />
        {discovering.error && <Failure error={discovering.error} />}
        <div className="actions">
          <button type="submit" className="primary">
            {discovering.isPending ? "Reading…" : "Read the cluster"}
          </button>
        </div>
      </Form>
    </Page>
  );
}
