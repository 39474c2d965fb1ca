import { useNavigate } from "react-router";
import { api, asYaml } from "../../api/client";
import { body } from "../../api/problem";
import { refresh, useOnce } from "../../api/queries";
import type { Api } from "../../api/types";
import { Confirmation } from "../../components/Confirmation";
import { Diff } from "../../components/Diff";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Loaded } from "../../components/states";
import { Composer, type ReviewProps } from "../../editor/Composer";
import { Orphan } from "../../editor/Orphan";
import { Obstacle, Previewed } from "../../editor/Previewed";
import { toYaml } from "../../editor/yaml";
import { useTemplate } from "./Template";

const SCHEMA: [keyof Api, keyof Api] = ["TemplateManifest", "Spec"];

function templateText(name: string | null, spec: unknown): string {
  return toYaml({ apiVersion: "kubewright/v1", kind: "ClusterTemplate", metadata: { name }, spec });
}

export function NewTemplate() {
  const stored = { text: templateText("my-template", { distribution: "kubeadm" }) };
  return (
    <Page title="New template" needs="operator">
      <Composer
        draftKey={`${usePlace().project}/template`}
        schema={SCHEMA}
        stored={stored}
        review={(props) => <Review {...props} />}
      />
    </Page>
  );
}

export function EditTemplate() {
  const { project, name } = usePlace();
  const template = useTemplate();
  return (
    <Page title={`Edit ${name}`} needs="operator">
      <Loaded query={template}>
        {({ metadata, spec }) => (
          <Composer
            draftKey={`${project}/templates/${name}`}
            schema={SCHEMA}
            name={name}
            stored={{ text: templateText(name, spec), version: String(metadata.revision) }}
            review={(props) => <Review {...props} />}
          />
        )}
      </Loaded>
      <Orphan draftKey={`${project}/templates/${name}`} error={template.error} />
    </Page>
  );
}

function Review({ name, text, base, onClose, onRefused, onApplied }: ReviewProps) {
  const [{ project, home }, navigate] = [usePlace(), useNavigate()];
  const request = { params: { path: { project, name } }, ...asYaml(text) };
  const plan = async () => {
    const planned = await body(api.POST("/v1/projects/{project}/templates/{name}/plan", request));
    if (planned.revision - Number(planned.isNew) === Number(base.version ?? 0)) return planned;
    refresh();
    throw new Error(
      base.version
        ? `someone else has stored ${name} meanwhile; go back to see it`
        : `there is a template named ${name} already`,
    );
  };
  const preview = useOnce(["template plan", project, name, text], plan);
  const store = async () => {
    // A template has no ETag, so this is the last check for someone else's revision.
    await plan();
    await api.PUT("/v1/projects/{project}/templates/{name}", request);
    onApplied();
    await navigate(`${home}/templates/${name}`);
  };
  return (
    <Previewed {...{ preview, onClose, onRefused }}>
      {({ isNew, revision }) =>
        isNew ? (
          <Confirmation label={`Store revision ${revision}`} run={store} onClose={onClose}>
            <p>No cluster changes until a rollout takes this revision to it. New clusters get it at once.</p>
            <Diff before={base.version ? base.text : ""} after={text} />
          </Confirmation>
        ) : (
          <Obstacle onClose={onClose}>
            <p>This means the same as revision {revision}.</p>
          </Obstacle>
        )
      }
    </Previewed>
  );
}
