import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useOnce } from "../../api/queries";
import { useFilter } from "../../components/filters";
import { Select } from "../../components/form";
import { Output } from "../../components/output";
import { usePlace } from "../../components/place";
import { Denied, Empty, Loaded } from "../../components/states";
import { Time } from "../../components/time";
import { useRole } from "../../session/roles";
import { useCluster, useNodes } from "./context";

const COMPONENTS = [
  "kubelet",
  "containerd",
  "etcd",
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kube-proxy",
  "coredns",
  "kubewright-network",
];

export function Logs() {
  const { distribution } = useCluster().cluster.spec;
  if (!useRole("operator")) return <Denied needs="operator" />;
  if (["ovh", "eks", "attached"].includes(distribution))
    return <Empty>Kubewright does not log in to this cluster's machines, so it has no logs.</Empty>;
  return <Chooser components={distribution === "kubeadm" ? COMPONENTS : [distribution, ...COMPONENTS]} />;
}

function Chooser({ components }: { components: string[] }) {
  const [chosenNode, setNode] = useFilter("node");
  const [component = components[0] ?? "", setComponent] = useFilter("component");
  const [lines = "200", setLines] = useFilter("lines");
  return (
    <Loaded query={useNodes()}>
      {({ items }) => {
        const nodes = items.flatMap((it) => it.name ?? []);
        const node = chosenNode ?? nodes[0];
        if (!node) return <Empty>No host has been reached yet.</Empty>;
        return (
          <>
            <search className="filters">
              <Select label="Node" options={nodes} value={node} onChange={({ target }) => setNode(target.value)} />
              <Select
                label="Component"
                options={components}
                value={component}
                onChange={({ target }) => setComponent(target.value)}
              />
              <Select
                label="Lines"
                options={["200", "2000", "10000"]}
                value={lines}
                onChange={({ target }) => setLines(target.value)}
              />
            </search>
            <Log {...{ node, component }} lines={Number(lines)} />
          </>
        );
      }}
    </Loaded>
  );
}

function Log({ node, component, lines }: { node: string; component: string; lines: number }) {
  const { project, name } = usePlace();
  const params = { path: { project, name, node, component }, query: { lines } };
  const log = useOnce(["log", params], () =>
    body(api.GET("/v1/projects/{project}/clusters/{name}/nodes/{node}/logs/{component}", { params })),
  );
  return (
    <Loaded query={log}>
      {({ text }) => (
        <>
          <div className="actions">
            <span className="muted">
              Read <Time of={log.dataUpdatedAt} />
            </span>
            <button type="button" onClick={() => log.refetch()}>
              {log.isFetching ? "Reading…" : "Read again"}
            </button>
          </div>
          {text.trim() ? <Output isTail>{text}</Output> : <Empty>This log is empty.</Empty>}
        </>
      )}
    </Loaded>
  );
}
