import { Route, Routes } from "react-router";
import { Page } from "./components/Page";
import { Empty } from "./components/states";
import { Layout } from "./layout/Layout";
import { Audit } from "./screens/access/Audit";
import { Credentials } from "./screens/access/Credentials";
import { Projects } from "./screens/access/Projects";
import { Tokens } from "./screens/access/Tokens";
import { EditCluster, WriteCluster } from "./screens/change/EditCluster";
import { ImportCluster } from "./screens/change/ImportCluster";
import { NewCluster } from "./screens/change/NewCluster";
import { Backups } from "./screens/cluster/Backups";
import { Cluster } from "./screens/cluster/Cluster";
import { Drift } from "./screens/cluster/Drift";
import { History } from "./screens/cluster/History";
import { Kubeconfigs } from "./screens/cluster/Kubeconfigs";
import { Logs } from "./screens/cluster/Logs";
import { Nodes } from "./screens/cluster/Nodes";
import { Overview } from "./screens/cluster/Overview";
import { Activity } from "./screens/events/Activity";
import { Deliveries } from "./screens/events/Deliveries";
import { Triggers } from "./screens/events/Triggers";
import { Webhooks } from "./screens/events/Webhooks";
import { Fleet } from "./screens/fleet/Fleet";
import { Job } from "./screens/jobs/Job";
import { JobList, Jobs } from "./screens/jobs/Jobs";
import { NewRollout } from "./screens/rollouts/NewRollout";
import { Rollout } from "./screens/rollouts/Rollout";
import { Rollouts } from "./screens/rollouts/Rollouts";
import { EditTemplate, NewTemplate } from "./screens/templates/EditTemplate";
import { Template } from "./screens/templates/Template";
import { Templates } from "./screens/templates/Templates";

export function Screens() {
  const unknown = (
    <Page title="No such page">
      <Empty>The console has nothing at this address.</Empty>
    </Page>
  );
  return (
    <Routes>
      <Route element={<Layout />}>
        <Route index element={<Fleet />} />
        <Route path="projects" element={<Projects />} />
        <Route path="tokens" element={<Tokens />} />
        <Route path="audit" element={<Audit />} />
        <Route path="*" element={unknown} />
      </Route>
      <Route path="projects/:project" element={<Layout />}>
        <Route index element={<Fleet />} />
        <Route path="new/cluster" element={<NewCluster />} />
        <Route path="new/manifest" element={<WriteCluster />} />
        <Route path="new/import" element={<ImportCluster />} />
        <Route path="new/template" element={<NewTemplate />} />
        <Route path="new/rollout" element={<NewRollout />} />
        <Route path="clusters/:name" element={<Cluster />}>
          <Route index element={<Overview />} />
          <Route path="nodes" element={<Nodes />} />
          <Route path="drift" element={<Drift />} />
          <Route path="jobs" element={<JobList />} />
          <Route path="history" element={<History />} />
          <Route path="backups" element={<Backups />} />
          <Route path="logs" element={<Logs />} />
          <Route path="kubeconfigs" element={<Kubeconfigs />} />
          <Route path="edit" element={<EditCluster />} />
        </Route>
        <Route path="jobs" element={<Jobs />} />
        <Route path="jobs/:id" element={<Job />} />
        <Route path="activity" element={<Activity />} />
        <Route path="templates" element={<Templates />} />
        <Route path="templates/:name" element={<Template />} />
        <Route path="templates/:name/edit" element={<EditTemplate />} />
        <Route path="rollouts" element={<Rollouts />} />
        <Route path="rollouts/:name" element={<Rollout />} />
        <Route path="credentials" element={<Credentials />} />
        <Route path="tokens" element={<Tokens />} />
        <Route path="webhooks" element={<Webhooks />} />
        <Route path="webhooks/:name" element={<Deliveries />} />
        <Route path="triggers" element={<Triggers />} />
        <Route path="audit" element={<Audit />} />
      </Route>
    </Routes>
  );
}
