import { api, asYaml } from "../../api/client";
import type { Api } from "../../api/types";
import { Diff } from "../../components/Diff";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Denied } from "../../components/states";
import { Composer, type ReviewProps } from "../../editor/Composer";
import { toYaml } from "../../editor/yaml";
import { useRole } from "../../session/roles";
import { useCluster } from "../cluster/context";
import { PlanReview } from "./PlanReview";

const BLANK = `apiVersion: kubewright/v1
kind: Cluster
metadata:
  name:
spec:
  distribution: kubeadm
`;

export function manifestText(metadata: Api["ManifestMetadata"], spec: unknown): string {
  return toYaml({ apiVersion: "kubewright/v1", kind: "Cluster", metadata, spec });
}

type Props = Partial<ReviewProps> & Pick<ReviewProps, "name" | "text" | "base" | "onClose"> & { adopt?: boolean };

/** Without a stored version, the cluster has to be new. */
export function ManifestReview({ text, base, adopt, ...props }: Props) {
  const path = { project: usePlace().project, name: props.name };
  const header = base.version ? { "If-Match": base.version } : { "If-None-Match": "*" };
  return (
    <PlanReview
      {...props}
      manifest={text}
      adopt={adopt}
      isNew={!base.version}
      difference={<Diff before={base.version ? base.text : ""} after={text} />}
      store={(consent) =>
        api.PUT("/v1/projects/{project}/clusters/{name}", {
          params: { path, header, query: { ...consent, adopt } },
          ...asYaml(text),
        })
      }
    />
  );
}

export function EditCluster() {
  const { project, name } = usePlace();
  const { cluster, etag } = useCluster();
  if (!useRole("operator")) return <Denied needs="operator" />;
  const stored = {
    text: manifestText({ name, labels: cluster.metadata.labels }, cluster.writtenSpec ?? cluster.spec),
    version: etag,
  };
  return (
    <Composer
      draftKey={`${project}/clusters/${name}`}
      schema={["Manifest", "Spec"]}
      {...{ name, stored }}
      review={(props) => <ManifestReview {...props} />}
    />
  );
}

export function WriteCluster() {
  const { project } = usePlace();
  return (
    <Page title="New cluster from YAML" needs="operator">
      <Composer
        draftKey={`${project}/manifest`}
        schema={["Manifest", "Spec"]}
        stored={{ text: BLANK }}
        review={(props) => <ManifestReview {...props} />}
      />
    </Page>
  );
}
