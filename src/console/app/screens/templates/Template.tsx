import { Link } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive, useOnce } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Diff } from "../../components/Diff";
import { useFilter } from "../../components/filters";
import { Select } from "../../components/form";
import { Output } from "../../components/output";
import { Facts, Page, Section } from "../../components/Page";
import { useLeave, usePlace } from "../../components/place";
import { Loaded } from "../../components/states";
import { Time } from "../../components/time";
import { toYaml } from "../../editor/yaml";
import { useRole } from "../../session/roles";

export function useTemplate() {
  const { project, name } = usePlace();
  return useLive(["template", project, name], () =>
    body(api.GET("/v1/projects/{project}/templates/{name}", { params: { path: { project, name } } })),
  );
}

export function Template() {
  const { project, name, home } = usePlace();
  const [template, leave] = [useTemplate(), useLeave()];
  const remove = async () => {
    await api.DELETE("/v1/projects/{project}/templates/{name}", { params: { path: { project, name } } });
    leave(`${home}/templates`);
  };
  const actions = useRole("operator") && template.data && (
    <>
      <ActionButton label="Delete" title={`Delete the template ${name}?`} destroys={name} run={remove}>
        <p>All its revisions go with it.</p>
      </ActionButton>
      <Link className="button" to="edit">
        Edit
      </Link>
      <Link
        className="button primary"
        to={`${home}/new/rollout?template=${name}&revision=${template.data.metadata.revision}`}
      >
        Roll out
      </Link>
    </>
  );
  return (
    <Page title={name} actions={actions}>
      <Loaded query={template}>
        {({ metadata, status }) => (
          <>
            <Facts
              of={{
                Revision: metadata.revision,
                Changed: <Time of={metadata.createdAt} />,
                By: metadata.createdBy,
                Clusters: <Link to={`${home}?template=${name}`}>{status.clusters + status.clustersBehind} use it</Link>,
                Behind: (
                  <Link to={`${home}?template=${name}&only=template`}>
                    {status.clustersBehind} have an earlier revision
                  </Link>
                ),
              }}
            />
            <Comparison latest={metadata.revision} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Comparison({ latest }: { latest: number }) {
  const { project, name } = usePlace();
  const [to = String(latest), setTo] = useFilter("to");
  const [from = String(Math.max(Number(to) - 1, 1)), setFrom] = useFilter("from");
  const read = (revision: string) =>
    body(
      api.GET("/v1/projects/{project}/templates/{name}/revisions/{revision}", {
        params: { path: { project, name, revision: Number(revision) } },
      }),
    );
  const both = useOnce(["template revisions", project, name, from, to], () => Promise.all([read(from), read(to)]));
  const options = Array.from({ length: latest }, (_, index) => String(latest - index));
  const origin = (it?: Api["ClusterTemplate"]) =>
    it && (
      <>
        By {it.metadata.createdBy}, <Time of={it.metadata.createdAt} />
      </>
    );
  return (
    <Section title="Revisions">
      <div className="halves">
        <Select
          label="Left"
          options={options}
          value={from}
          hint={origin(both.data?.[0])}
          onChange={({ target }) => setFrom(target.value)}
        />
        <Select
          label="Right"
          options={options}
          value={to}
          hint={origin(both.data?.[1])}
          onChange={({ target }) => setTo(target.value)}
        />
      </div>
      <Loaded query={both}>
        {([left, right]) => {
          const [before, after] = [toYaml(left.spec), toYaml(right.spec)];
          return before === after ? <Output>{after}</Output> : <Diff {...{ before, after }} sideBySide />;
        }}
      </Loaded>
    </Section>
  );
}
