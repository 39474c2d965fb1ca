import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import type { Api } from "../../api/types";
import { type Action, ActionMenu } from "../../components/actions";
import { Check } from "../../components/form";
import { Modal } from "../../components/Modal";
import { usePlace } from "../../components/place";
import { List, Notice } from "../../components/states";
import { PlanReview } from "../change/PlanReview";
import { useFollow } from "../jobs/follow";
import type { Read } from "./context";

export function ClusterActions({ cluster, etag }: Read) {
  const { project, name, home } = usePlace();
  const [follow, navigate] = [useFollow(), useNavigate()];
  const [isPlanning, setPlanning] = useState(false);
  const path = { project, name };
  // What is confirmed is the cluster that was shown, not one that has been edited or made anew since.
  const header = { "If-Match": etag };
  const hasHosts = cluster.spec.pools.some((pool) => !pool.ovh && !pool.eks);
  const leave = ({ status }: Api["Cluster"]) => (status.jobId ? follow(status.jobId) : navigate(home));
  const actions: (Action | false)[] = [
    hasHosts && {
      label: "Renew certificates",
      title: `Renew the certificates of ${name}?`,
      children: <Notice tone="warn">Disruptive: each controller's programs restart, one controller at a time.</Notice>,
      run: async () =>
        follow(
          (await body(api.POST("/v1/projects/{project}/clusters/{name}/renew-certificates", { params: { path } }))).id,
        ),
    },
    cluster.status.encryption === "enabled" && {
      label: "Rotate the encryption key",
      title: `Rotate the key of the Secrets of ${name}?`,
      children: <Notice tone="warn">Disruptive: the API servers restart, and every Secret is written anew.</Notice>,
      run: async () =>
        follow(
          (await body(api.POST("/v1/projects/{project}/clusters/{name}/rotate-encryption-key", { params: { path } })))
            .id,
        ),
    },
    {
      label: "Release",
      title: `Release ${name}?`,
      destroys: name,
      children: (
        <p>
          Kubewright forgets the cluster, its history and its keys. No machine is touched, and it can be imported again.
        </p>
      ),
      run: async () =>
        leave(await body(api.POST("/v1/projects/{project}/clusters/{name}/release", { params: { path, header } }))),
    },
    {
      label: "Delete",
      title: `Delete ${name}?`,
      destroys: name,
      children: (
        <>
          <Notice tone="bad">
            Destructive: its hosts are reset, what it has in a cloud is deleted, and its data is lost. Its backups stay.
            <List items={cluster.status.pools.map((pool) => `The pool ${pool.name}, of size ${pool.desired}`)} />
          </Notice>
          <Check name="abandon" label="Forget hosts that do not answer, without resetting them" />
        </>
      ),
      async run(form) {
        const params = { path, header, query: { abandonUnreachable: form.has("abandon") } };
        leave(await body(api.DELETE("/v1/projects/{project}/clusters/{name}", { params })));
      },
    },
  ];
  return (
    <>
      <button type="button" onClick={() => setPlanning(true)}>
        Reconcile
      </button>
      <ActionMenu of={name} actions={actions} />
      {isPlanning && (
        <Modal title={`Plan for ${name}`} isWide onClose={() => setPlanning(false)}>
          <PlanReview name={name} onClose={() => setPlanning(false)} />
        </Modal>
      )}
    </>
  );
}
