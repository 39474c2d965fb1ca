import { useContext } from "react";
import { Link } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useOnce, usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { type Action, ActionButton, ActionMenu } from "../../components/actions";
import { Field, number, text } from "../../components/form";
import { Page } from "../../components/Page";
import { Loaded } from "../../components/states";
import { type Column, PagedTable } from "../../components/Table";
import { Time } from "../../components/time";
import { holds, PrincipalContext, ROLES, useRole } from "../../session/roles";

const AMOUNTS: [keyof Api["QuotaAmounts"], string][] = [
  ["clusters", "Clusters"],
  ["hosts", "Hosts"],
  ["waitingJobs", "Waiting jobs"],
];

export function Projects() {
  const [me, isAdmin] = [useContext(PrincipalContext), useRole("admin")];
  const projects = usePage(["project list"], (query) => api.GET("/v1/projects", { params: { query } }));
  const create = isAdmin && (
    <ActionButton
      label="New project"
      className="primary"
      title="New project"
      run={(form) => api.PUT("/v1/projects/{project}", { params: { path: { project: text(form, "name") } } })}
    >
      <Field label="Name" name="name" required />
    </ActionButton>
  );
  const columns: Column<Api["Project"]>[] = [
    { title: "Project", cell: ({ name }) => <Link to={name}>{name}</Link> },
    { title: "Your role", cell: ({ name }) => ROLES.findLast((role) => holds(me, role, name)) },
    { title: "Created", cell: (it) => <Time of={it.createdAt} /> },
  ];
  if (isAdmin) columns.push({ title: "Actions", cell: ({ name }) => <ProjectActions project={name} /> });
  return (
    <Page title="Projects" actions={create}>
      <PagedTable
        label="Projects"
        query={projects}
        columns={columns}
        idOf={(it) => it.name}
        empty="You have no role in any project. Ask an admin for one."
      />
    </Page>
  );
}

function ProjectActions({ project }: { project: string }) {
  const params = { path: { project } };
  const setQuota = async (form: FormData) => {
    if (!AMOUNTS.every(([name]) => form.has(name))) throw new Error("the quota has not been read yet");
    await api.PUT("/v1/projects/{project}/quota", {
      params,
      body: Object.fromEntries(AMOUNTS.map(([name]) => [name, number(form, name)])),
    });
  };
  const actions: (Action | false)[] = [
    { label: "Set the quota", title: `The quota of ${project}`, children: <Quota project={project} />, run: setQuota },
    project !== "default" && {
      label: "Delete",
      title: `Delete the project ${project}?`,
      destroys: project,
      children: <p>It must have no clusters and no credentials. All else that it holds goes with it.</p>,
      run: () => api.DELETE("/v1/projects/{project}", { params }),
    },
  ];
  return <ActionMenu of={project} className="small" actions={actions} />;
}

function Quota({ project }: { project: string }) {
  const quota = useOnce(["quota", project], () =>
    body(api.GET("/v1/projects/{project}/quota", { params: { path: { project } } })),
  );
  return (
    <Loaded query={quota}>
      {({ hard, used }) =>
        AMOUNTS.map(([name, label]) => (
          <Field
            key={name}
            {...{ name, label }}
            type="number"
            min={0}
            defaultValue={hard[name]}
            hint={`${used[name]} in use. Leave it empty for the default.`}
          />
        ))
      }
    </Loaded>
  );
}
