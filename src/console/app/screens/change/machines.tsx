// What the guided form asks for each kind of machine, and the spec that it makes of the answers.

import type { ReactNode } from "react";
import type { Api } from "../../api/types";
import { Field, Lines, list, number, Select, text } from "../../components/form";
import { CredentialField } from "./CredentialField";

export interface Machines {
  label: string;
  /** Kubewright logs in to them, and installs a distribution. */
  isSelfManaged: boolean;
  fields: ReactNode;
  spec: (form: FormData) => Partial<Api["Spec"]> & Pick<Api["Spec"], "pools">;
}

const counts = (
  <>
    <Select label="Controllers" name="controllers" options={["3", "1", "5"]} hint="Three survive the loss of one." />
    <Field
      label="Workers"
      name="workers"
      type="number"
      min={0}
      defaultValue={2}
      required
      hint="With none, the controllers run your pods."
    />
  </>
);
const size = <Field label="Workers" name="workers" type="number" min={1} defaultValue={2} required />;

function pools(controllers: Partial<Api["Pool"]>, workers?: Partial<Api["Pool"]>): Api["Pool"][] {
  const control: Api["Pool"] = { name: "control", role: workers ? "controller" : "controller+worker", ...controllers };
  return workers ? [control, { name: "apps", role: "worker", ...workers }] : [control];
}

function counted(form: FormData, pool: (count: number) => Partial<Api["Pool"]>): Api["Pool"][] {
  const workers = number(form, "workers");
  return pools(pool(number(form, "controllers") ?? 1), workers ? pool(workers) : undefined);
}

export const MACHINES: Record<string, Machines> = {
  hosts: {
    label: "My own hosts",
    isSelfManaged: true,
    fields: (
      <>
        <Field label="SSH user" name="user" defaultValue="root" required hint="It is root, or has sudo." />
        <Field label="SSH port" name="port" type="number" min={1} max={65535} placeholder="22" />
        <Lines
          label="Controllers' addresses"
          name="controllerHosts"
          required
          hint="One on each line. Three survive the loss of one."
        />
        <Lines label="Workers' addresses" name="workerHosts" hint="With none, the controllers run your pods." />
      </>
    ),
    spec(form) {
      const hosts = (name: string) => ({ hosts: list(form, name).map((address) => ({ address })) });
      return {
        ssh: { user: text(form, "user"), port: number(form, "port"), credential: text(form, "ssh") },
        pools: pools(hosts("controllerHosts"), text(form, "workerHosts") ? hosts("workerHosts") : undefined),
      };
    },
  },
  hetzner: {
    label: "Hetzner Cloud",
    isSelfManaged: true,
    fields: (
      <>
        <CredentialField kind="hetzner" label="Hetzner token" />
        <Field label="Location" name="location" defaultValue="fsn1" required />
        <Field label="Server type" name="serverType" defaultValue="cx23" required />
        {counts}
      </>
    ),
    spec: (form) => ({
      hetzner: { credential: text(form, "hetzner"), location: text(form, "location") },
      pools: counted(form, (count) => ({ hetzner: { count, type: text(form, "serverType") } })),
    }),
  },
  gce: {
    label: "Google Compute Engine",
    isSelfManaged: true,
    fields: (
      <>
        <CredentialField kind="gce" label="Service account" />
        <Field label="Google Cloud project" name="gceProject" required />
        <Field label="Zone" name="zone" defaultValue="europe-west1-b" required />
        <Field label="Machine type" name="machineType" defaultValue="e2-standard-2" required />
        {counts}
      </>
    ),
    spec: (form) => ({
      gce: {
        credential: text(form, "gce"),
        project: text(form, "gceProject"),
        region: text(form, "zone").replace(/-[^-]*$/, ""),
      },
      pools: counted(form, (count) => ({ gce: { count, type: text(form, "machineType"), zone: text(form, "zone") } })),
    }),
  },
  proxmox: {
    label: "Proxmox VE",
    isSelfManaged: true,
    fields: (
      <>
        <CredentialField kind="proxmox" label="Proxmox token" />
        <Field label="Proxmox nodes" name="nodes" required placeholder="pve1, pve2, pve3" />
        <Field
          label="Cloud-init template"
          name="template"
          required
          hint="It needs the guest agent, and a network with DHCP. For fixed addresses, go on in YAML."
        />
        <Field label="Cores" name="cores" type="number" min={2} defaultValue={2} required />
        <Field label="Memory, in MB" name="memory" type="number" min={2048} defaultValue={4096} required />
        <Field label="Disk, in GB" name="disk" type="number" min={10} defaultValue={20} required />
        {counts}
      </>
    ),
    spec(form) {
      const [cores = 0, memoryMb = 0, diskGb = 0] = ["cores", "memory", "disk"].map((name) => number(form, name));
      return {
        proxmox: {
          credential: text(form, "proxmox"),
          nodes: list(form, "nodes"),
          template: text(form, "template"),
          guestAgent: true,
        },
        pools: counted(form, (count) => ({ proxmox: { count, cores, memoryMb, diskGb } })),
      };
    },
  },
  ovh: {
    label: "OVHcloud Managed Kubernetes",
    isSelfManaged: false,
    fields: (
      <>
        <CredentialField kind="ovh" label="OVH credential" />
        <Field label="Public Cloud project ID" name="ovhProject" required />
        <Field label="Region" name="ovhRegion" defaultValue="GRA11" required />
        <Field label="Flavor" name="flavor" defaultValue="b3-8" required />
        {size}
      </>
    ),
    spec: (form) => ({
      distribution: "ovh",
      ovh: { credential: text(form, "ovh"), project: text(form, "ovhProject"), region: text(form, "ovhRegion") },
      pools: [
        { name: "apps", role: "worker", ovh: { flavor: text(form, "flavor"), desired: number(form, "workers") } },
      ],
    }),
  },
  eks: {
    label: "Amazon EKS",
    isSelfManaged: false,
    fields: (
      <>
        <CredentialField kind="eks" label="AWS credential" />
        <Field label="Region" name="eksRegion" defaultValue="eu-west-1" required />
        <Field label="ARN of the cluster's role" name="roleArn" required />
        <Field label="ARN of the nodes' role" name="nodeRoleArn" required />
        <Lines label="Subnets" name="subnets" required hint="At least two, in different zones." />
        <Field label="Instance type" name="instanceType" defaultValue="t3.medium" required />
        {size}
      </>
    ),
    spec: (form) => ({
      distribution: "eks",
      eks: {
        credential: text(form, "eks"),
        region: text(form, "eksRegion"),
        roleArn: text(form, "roleArn"),
        nodeRoleArn: text(form, "nodeRoleArn"),
        subnets: list(form, "subnets"),
      },
      pools: [
        {
          name: "apps",
          role: "worker",
          eks: { instanceTypes: list(form, "instanceType"), desired: number(form, "workers") },
        },
      ],
    }),
  },
};
