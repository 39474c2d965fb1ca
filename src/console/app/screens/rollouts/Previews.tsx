import type { Api } from "../../api/types";
import { Notice } from "../../components/states";
import { Table } from "../../components/Table";
import { Risks } from "../change/PlanSteps";
import { changeOf } from "./Rollouts";

/** A preview does not list every step, as for a cluster that has not been observed. */
export function mayDestroy(spec: Api["RolloutSpec"], clusters: Api["ClusterPreview"][]): boolean {
  return !!spec.allowRemoval || clusters.some((it) => it.destructive.length);
}

/** Clusters with the same changes are listed together. */
export function Previews({ spec, clusters }: { spec: Api["RolloutSpec"]; clusters: Api["ClusterPreview"][] }) {
  const alike = Map.groupBy(clusters, (it) => JSON.stringify([it.stage, it.changes, it.overridden, it.via]));
  const all = (kind: "destructive" | "disruptive") =>
    clusters.flatMap((it) => it[kind].map((step) => `${it.name}: ${step}`));
  const blockers = clusters.flatMap((it) =>
    it.blockers.map((blocker) => ({ ...blocker, host: [it.name, blocker.host].filter(Boolean).join(", ") })),
  );
  return (
    <>
      <p>The change: {changeOf(spec)}</p>
      {spec.allowRemoval && (
        <Notice tone="bad">
          It has allowRemoval, so it may remove machines and delete data on every cluster, also where no such step is
          listed.
        </Notice>
      )}
      <Risks destructive={all("destructive")} disruptive={all("disruptive")} blockers={blockers} />
      <Table
        label="Clusters"
        rows={[...alike.values()]}
        idOf={([first]) => first?.name ?? ""}
        empty="It selects no cluster."
        columns={[
          { title: "Stage", cell: ([first]) => first?.stage },
          { title: "Clusters", cell: (group) => group.map((it) => it.name).join(", ") },
          {
            title: "Changes",
            cell: ([first]) =>
              first && (
                <>
                  {first.changes.join(", ")}
                  {first.via.length > 0 && <small>by way of {first.via.join(", ")}</small>}
                </>
              ),
          },
          { title: "Overridden by the cluster", cell: ([first]) => first?.overridden.join(", ") },
        ]}
      />
      <p className="muted">This comes from stored observations. Each cluster is planned again when its turn comes.</p>
    </>
  );
}
