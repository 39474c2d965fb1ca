import { Fragment, useRef, useState } from "react";
import { Link, useNavigate } from "react-router";
import { useFilter } from "../../components/filters";
import { Field, Form, optional, Select, text } from "../../components/form";
import { Modal } from "../../components/Modal";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import type { Draft } from "../../editor/Composer";
import { readDraft, saveDraft } from "../../editor/draft";
import { CredentialField } from "./CredentialField";
import { ManifestReview, manifestText } from "./EditCluster";
import { MACHINES, type Machines } from "./machines";

function manifestOf(machines: Machines, form: FormData): string {
  const mirror = optional(form, "mirror");
  return manifestText(
    { name: text(form, "name") },
    {
      distribution: optional(form, "distribution"),
      version: optional(form, "version"),
      artifacts: mirror && { mirror },
      ssh: machines.isSelfManaged ? { credential: text(form, "ssh") } : undefined,
      ...machines.spec(form),
    },
  );
}

export function NewCluster() {
  const { project, home } = usePlace();
  const navigate = useNavigate();
  const [kind = "hosts", setKind] = useFilter("machines");
  const [reviewed, setReviewed] = useState<{ name: string; text: string }>();
  const form = useRef<HTMLFormElement>(null);
  const machines = MACHINES[kind];
  const onClose = () => setReviewed(undefined);
  const goOnInYaml = () => {
    const [key, text] = [
      `${project}/manifest`,
      manifestOf(machines as Machines, new FormData(form.current ?? undefined)),
    ];
    if (readDraft(key) && !confirm("You have begun another manifest. Replace it with this one?")) return;
    saveDraft(key, { text, base: { text } } satisfies Draft);
    void navigate(`${home}/new/manifest`);
  };
  return (
    <Page
      title="New cluster"
      needs="operator"
      actions={
        <Link className="button" to={`${home}/new/manifest`}>
          Write YAML instead
        </Link>
      }
    >
      <Form
        ref={form}
        className="card narrow stack"
        onSubmit={(answers) =>
          machines && setReviewed({ name: text(answers, "name"), text: manifestOf(machines, answers) })
        }
      >
        <Field label="Name" name="name" required hint="Lower-case letters, digits and hyphens." />
        <Select
          label="Machines"
          value={kind}
          options={Object.entries(MACHINES).map(([key, it]) => [key, it.label])}
          onChange={({ target }) => setKind(target.value)}
        />
        {machines?.isSelfManaged && (
          <>
            <Select label="Distribution" name="distribution" options={["kubeadm", "k0s", "k3s", ["rke2", "RKE2"]]} />
            <CredentialField kind="ssh" label="SSH key" />
          </>
        )}
        <Fragment key={kind}>{machines?.fields}</Fragment>
        <Field label="Version" name="version" hint="Leave it empty for the current stable one." />
        {machines?.isSelfManaged && (
          <Field label="Mirror" name="mirror" type="url" hint="Only for hosts that cannot reach the internet." />
        )}
        <div className="actions">
          <button type="button" disabled={!machines} onClick={goOnInYaml}>
            Go on in YAML
          </button>
          <button type="submit" className="primary">
            Review the plan
          </button>
        </div>
      </Form>
      {reviewed && (
        <Modal title={`Plan for ${reviewed.name}`} isWide onClose={onClose}>
          <ManifestReview {...reviewed} base={{ text: "" }} onClose={onClose} />
        </Modal>
      )}
    </Page>
  );
}
