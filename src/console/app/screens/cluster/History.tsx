import { useState } from "react";
import { Link } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive, useOnce } from "../../api/queries";
import { Badge } from "../../components/Badge";
import { Diff } from "../../components/Diff";
import { useFilter } from "../../components/filters";
import { Modal } from "../../components/Modal";
import { Section } from "../../components/Page";
import { usePlace } from "../../components/place";
import { Loaded } from "../../components/states";
import { Table } from "../../components/Table";
import { Time } from "../../components/time";
import { toYaml } from "../../editor/yaml";
import { useRole } from "../../session/roles";
import { PlanReview } from "../change/PlanReview";
import { type Read, useCluster } from "./context";

export function History() {
  const { project, name, home } = usePlace();
  const [chosen, choose] = useFilter("generation");
  const history = useLive(["revisions", project, name], () =>
    body(api.GET("/v1/projects/{project}/clusters/{name}/revisions", { params: { path: { project, name } } })),
  );
  return (
    <Loaded query={history}>
      {({ items }) => {
        const newestFirst = items.toSorted((a, b) => b.generation - a.generation);
        const shown = chosen ? Number(chosen) : newestFirst[0]?.generation;
        return (
          <>
            {shown !== undefined && (
              <Generation
                key={shown}
                generation={shown}
                earlier={newestFirst.find((it) => it.generation < shown)?.generation}
              />
            )}
            <Table
              label="Generations"
              rows={newestFirst}
              idOf={(it) => String(it.generation)}
              empty="No generation is on record."
              columns={[
                {
                  title: "Generation",
                  cell: ({ generation }) => (
                    <button
                      type="button"
                      className="small"
                      aria-pressed={generation === shown}
                      onClick={() => choose(String(generation))}
                    >
                      Show {generation}
                    </button>
                  ),
                },
                { title: "Changed", cell: (it) => <Time of={it.changedAt} /> },
                { title: "By", cell: (it) => it.changedBy },
                { title: "Fields", cell: (it) => it.changes?.join(", ") },
                {
                  title: "Job",
                  cell: ({ job }) =>
                    job && (
                      <Link to={`${home}/jobs/${job.id}`}>
                        <Badge of={job.state} />
                      </Link>
                    ),
                },
              ]}
            />
          </>
        );
      }}
    </Loaded>
  );
}

function Generation({ generation, earlier }: { generation: number; earlier?: number }) {
  const { project, name } = usePlace();
  const { cluster, etag } = useCluster();
  const mayChange = useRole("operator");
  const [from, setFrom] = useState<Read>();
  const read = async (generation: number) =>
    (
      await body(
        api.GET("/v1/projects/{project}/clusters/{name}/revisions/{generation}", {
          params: { path: { project, name, generation } },
        }),
      )
    ).spec;
  const specs = useOnce(["generation", project, name, generation], () =>
    Promise.all([earlier === undefined ? undefined : read(earlier), read(generation)]),
  );
  const spec = specs.data?.[1];
  const onClose = () => setFrom(undefined);
  const rollBack = mayChange && spec && generation !== cluster.metadata.generation && (
    <button type="button" onClick={() => setFrom({ cluster, etag })}>
      Roll back to this
    </button>
  );
  return (
    <Section title={`What generation ${generation} changed`} actions={rollBack}>
      <Loaded query={specs}>
        {([before, after]) => <Diff before={before ? toYaml(before) : ""} after={toYaml(after)} />}
      </Loaded>
      {from && spec && (
        <Modal title={`Plan for going back to generation ${generation}`} isWide onClose={onClose}>
          <PlanReview
            name={name}
            // It is merged already, and its template may be gone.
            manifest={toYaml({
              metadata: { labels: from.cluster.metadata.labels },
              spec: { ...spec, clusterTemplate: null },
            })}
            difference={<Diff before={toYaml(from.cluster.spec)} after={toYaml(spec)} />}
            store={(query) =>
              api.POST("/v1/projects/{project}/clusters/{name}/revisions/{generation}/apply", {
                params: { path: { project, name, generation }, query, header: { "If-Match": from.etag } },
              })
            }
            onClose={onClose}
          />
        </Modal>
      )}
    </Section>
  );
}
