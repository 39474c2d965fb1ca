import { api } from "../../api/client";
import type { Api } from "../../api/types";
import { type Action, ActionButton, ActionMenu } from "../../components/actions";
import { useLeave, usePlace } from "../../components/place";
import { Notice } from "../../components/states";

export const UNFINISHED = ["running", "waiting", "paused", "failed"];

export function RolloutActions({ rollout: { spec, status } }: { rollout: Api["Rollout"] }) {
  const [{ project, name, home }, leave] = [usePlace(), useLeave()];
  const path = { project, name };
  const steer = (verb: "pause" | "resume" | "abort") => () =>
    api.POST(`/v1/projects/{project}/rollouts/{name}/${verb}`, { params: { path } });
  const is = (...states: string[]) => states.includes(status.state);
  const changesSpecs = !spec.operation || spec.operation === "takeDefaults";
  const revert = (allowRemoval: boolean) => () =>
    api.POST("/v1/projects/{project}/rollouts/{name}/revert", { params: { path, query: { allowRemoval } } });
  const reverting = (
    <Notice tone="warn">
      Each changed cluster gets its earlier spec, the last stage first. That can disrupt it as much as the change did.
    </Notice>
  );
  const actions: (Action | false)[] = [
    changesSpecs &&
      !is("reverting", "reverted") && {
        label: "Revert",
        title: `Revert ${name}?`,
        isDangerous: true,
        children: reverting,
        run: revert(false),
      },
    changesSpecs &&
      is("partlyReverted") && {
        label: "Revert, with removals",
        title: `Revert ${name}, with removals?`,
        destroys: name,
        children: (
          <Notice tone="bad">
            Destructive: where the earlier spec needs it, machines are removed or replaced, and objects that hold data
            are deleted.
          </Notice>
        ),
        run: revert(true),
      },
    is(...UNFINISHED, "reverting") && {
      label: "Abort",
      title: `Abort ${name}?`,
      isDangerous: true,
      children: <p>No further cluster starts, for good. Jobs under way go on.</p>,
      run: steer("abort"),
    },
    !is("running", "waiting", "paused", "reverting") && {
      label: "Delete",
      title: `Delete the rollout ${name}?`,
      destroys: name,
      children: <p>No cluster changes, but it can no longer be reverted.</p>,
      async run() {
        await api.DELETE("/v1/projects/{project}/rollouts/{name}", { params: { path } });
        leave(`${home}/rollouts`);
      },
    },
  ];
  return (
    <>
      {is("running", "waiting") && (
        <ActionButton label="Pause" title={`Pause ${name}?`} run={steer("pause")}>
          <p>No further cluster starts. Jobs under way go on.</p>
        </ActionButton>
      )}
      {is("paused", "failed") && (
        <ActionButton label="Resume" title={`Resume ${name}?`} run={steer("resume")}>
          <p>It goes on, and tries any failed cluster again.</p>
        </ActionButton>
      )}
      <ActionMenu of={name} actions={actions} />
    </>
  );
}
