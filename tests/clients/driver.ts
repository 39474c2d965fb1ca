// Takes a cluster through its life with the generated TypeScript client, or decodes the two replies that it is given.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as kw from "./kubewright";

const target = { project: "default", name: "typescript" };
const env = (name: string) => process.env[name] ?? assert.fail(`${name} is not set`);

async function follow(config: kw.Configuration, cluster: kw.Cluster): Promise<kw.Job> {
  const id = cluster.status.jobId ?? assert.fail("there is no job");
  const deadline = Date.now() + 600_000;
  for (;;) {
    const job = await new kw.JobsApi(config).getJob({ project: target.project, id });
    if (job.finishedAt || Date.now() > deadline) {
      assert.equal(job.state, kw.JobState.Succeeded, JSON.stringify(job));
      return job;
    }
    await sleep(1000);
  }
}

async function live() {
  const config = new kw.Configuration({ basePath: env("KUBEWRIGHT_URL"), accessToken: env("KUBEWRIGHT_TOKEN") });
  const clusters = new kw.ClustersApi(config);
  const spec: kw.Spec = {
    distribution: kw.Distribution.Kubeadm,
    version: "v1.32.3",
    artifacts: { mirror: env("MIRROR_URL") },
    ssh: { user: "ops", credential: target.name },
    pools: [
      {
        name: "all",
        role: kw.Role.Controllerworker,
        hosts: [{ address: env("HOST_ADDRESS") }],
        template: { labels: { tier: "web" } },
      },
    ],
  };

  const refusal = await clusters.putCluster({ ...target, manifest: { spec } }).catch((error: unknown) => error);
  assert(refusal instanceof kw.ResponseError, "a spec was not refused without its credential");
  const problem = kw.ProblemFromJSON(await refusal.response.json());
  assert.equal(problem.code, "validationFailed");
  assert.deepEqual(problem.errors?.map((error) => error.path), ["/spec/ssh/credential"]);

  const credential = { ssh: { privateKey: readFileSync(env("SSH_KEY_FILE"), "utf8") } };
  const stored = await new kw.CredentialsApi(config).putCredential({ ...target, credential });
  assert.match(stored.fingerprint, /^SHA256:/);

  const job = await follow(config, await clusters.putCluster({ ...target, manifest: { spec } }));
  assert.notEqual(job.steps.length, 0);
  const cluster = await clusters.getCluster({ ...target, maxAge: 0 });
  assert.equal(cluster.drift.state, kw.DriftState.InSync, JSON.stringify(cluster.drift));
  assert.deepEqual((await clusters.planCluster(target)).steps, []);

  // A paused cluster is not repaired, so a new label stays as drift.
  cluster.spec.paused = true;
  cluster.spec.pools[0].template = { labels: { tier: "db" } };
  await follow(config, await clusters.putCluster({ ...target, manifest: { spec: cluster.spec } }));
  const { drift } = await clusters.getCluster({ ...target, maxAge: 0 });
  assert.equal(drift.state, kw.DriftState.Drifted);
  assert.deepEqual(drift.items.map((item) => [item.path, item.desired, item.actual]), [["/labels/tier", "db", "web"]]);

  await follow(config, await clusters.patchCluster({ ...target, body: { spec: { paused: false } } }));
  await follow(config, await clusters.deleteCluster(target));
}

function decode(clusterFile: string, jobFile: string) {
  const cluster = kw.ClusterFromJSON(JSON.parse(readFileSync(clusterFile, "utf8")));
  const job = kw.JobFromJSON(JSON.parse(readFileSync(jobFile, "utf8")));
  for (const value of [cluster.spec.distribution, cluster.status.phase, job.steps[0].state]) {
    assert.equal(value, "addedLater");
  }
}

if (process.argv.length > 2) decode(process.argv[2], process.argv[3]);
else void live();
