"""Takes a cluster through its life with the generated Python client, or decodes the two replies that it is given."""

import os
import sys
import time
from pathlib import Path

import kubewright as kw
from pydantic import SecretStr

PROJECT, NAME = "default", "python"


def follow(client: kw.ApiClient, cluster: kw.Cluster) -> kw.Job:
    deadline = time.monotonic() + 600
    while True:
        job = kw.JobsApi(client).get_job(PROJECT, str(cluster.status.job_id))
        if job.finished_at or time.monotonic() > deadline:
            assert job.state == kw.JobState.SUCCEEDED, job
            return job
        time.sleep(1)


def live() -> None:
    env = os.environ
    client = kw.ApiClient(kw.Configuration(host=env["KUBEWRIGHT_URL"], access_token=env["KUBEWRIGHT_TOKEN"]))
    clusters = kw.ClustersApi(client)
    pool = kw.Pool(
        name="all",
        role=kw.Role.CONTROLLER_PLUS_WORKER,
        hosts=[kw.Host(address=env["HOST_ADDRESS"])],
        template=kw.Template(labels={"tier": "web"}),
    )
    spec = kw.Spec(
        distribution=kw.Distribution.KUBEADM,
        version="v1.32.3",
        artifacts=kw.Artifacts(mirror=env["MIRROR_URL"]),
        ssh=kw.Ssh(user="ops", credential=NAME),
        pools=[pool],
    )

    try:
        clusters.put_cluster(PROJECT, NAME, kw.Manifest(spec=spec))
        raise AssertionError("a spec was accepted without its credential")
    except kw.ApiException as refusal:
        problem = refusal.data
        assert isinstance(problem, kw.Problem) and problem.code == "validationFailed", refusal
        assert [error.path for error in problem.errors or []] == ["/spec/ssh/credential"], problem

    key = kw.SshCredential(privateKey=SecretStr(Path(env["SSH_KEY_FILE"]).read_text()))
    stored = kw.CredentialsApi(client).put_credential(PROJECT, NAME, kw.Credential(ssh=key))
    assert stored.fingerprint.startswith("SHA256:"), stored

    job = follow(client, clusters.put_cluster(PROJECT, NAME, kw.Manifest(spec=spec)))
    assert job.steps, job
    cluster = clusters.get_cluster(PROJECT, NAME, max_age=0)
    assert cluster.drift.state == kw.DriftState.INSYNC, cluster.drift
    assert clusters.plan_cluster(PROJECT, NAME).steps == []

    # A paused cluster is not repaired, so a new label stays as drift.
    cluster.spec.paused = True
    cluster.spec.pools[0].template = kw.Template(labels={"tier": "db"})
    follow(client, clusters.put_cluster(PROJECT, NAME, kw.Manifest(spec=cluster.spec)))
    drift = clusters.get_cluster(PROJECT, NAME, max_age=0).drift
    assert drift.state == kw.DriftState.DRIFTED, drift
    assert [(item.path, item.desired, item.actual) for item in drift.items] == [("/labels/tier", "db", "web")], drift

    follow(client, clusters.patch_cluster(PROJECT, NAME, {"spec": {"paused": False}}))
    follow(client, clusters.delete_cluster(PROJECT, NAME))


def decode(cluster_file: str, job_file: str) -> None:
    cluster = kw.Cluster.from_json(Path(cluster_file).read_text())
    job = kw.Job.from_json(Path(job_file).read_text())
    assert cluster and cluster.spec.distribution == cluster.status.phase == "addedLater", cluster
    assert job and job.steps[0].state == "addedLater", job


if len(sys.argv) > 1:
    decode(*sys.argv[1:])
else:
    live()
