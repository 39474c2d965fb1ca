"""Creating three controllers and two workers, against kubeadm by hand."""

import json
import os
import time
from datetime import datetime

from harness import CHECKOUT, CLUSTERS, Service, fresh_hosts, lab, manifest, output
from report import median, median_ratio, seconds, target

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "5"))
ADDRESSES = [f"10.213.0.{host}" for host in range(11, 16)]
KUBECTL = "kubectl --kubeconfig /etc/kubernetes/admin.conf"


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def by_product(service):
    """Seconds from the request until the job has succeeded, which it does once every node has reached DNS."""
    start = time.time()
    cluster = service.call("PUT", f"{CLUSTERS}/demo", manifest(ADDRESSES[:3], ADDRESSES[3:]))
    job = service.job_when(cluster["status"]["jobId"], lambda job: job["state"] == "succeeded")
    assert lab("ssh", "n1", f"{KUBECTL} get nodes --no-headers").count(" Ready ") == 5
    steps = [step for step in job["steps"] if "finishedAt" in step]
    spans = (f"{it['id']} {moment(it['startedAt']) - start:.1f}+{it['durationMs'] / 1000:.1f}" for it in steps)
    print("  " + ", ".join(span for span, step in zip(spans, steps, strict=True) if step["durationMs"] > 500))
    return moment(job["finishedAt"]) - start


def stored(service):
    row = service.sql("select row_to_json(r) from (select * from clusters join observations on cluster_uid = uid) r")
    return json.loads(row)


def sample(program):
    """The stored form of a real, converged cluster."""
    fresh_hosts(5)
    with Service(program) as service:
        by_product(service)
        lab("clear")
        return stored(service)


def commands(work):
    def counts():
        log = "journalctl --sync; journalctl -q -o cat -t sshd -t sshd-session"
        return [lab("ssh", f"n{host}", log).count("Starting session: command for ops ") for host in range(1, 6)]

    before = counts()
    work()
    return max(after - earlier for after, earlier in zip(counts(), before, strict=True))


def by_hand():
    print("  " + ", ".join(output(CHECKOUT / "tests/lab/kubeadm-by-hand", "3", "2", "1.32.3").splitlines()))


def run(program):
    baseline, ours = [], []
    for _ in range(ROUNDS):
        fresh_hosts(5)
        baseline.append(seconds(by_hand))
        fresh_hosts(5)
        with Service(program) as service:
            ours.append(by_product(service))

            def reconcile():
                job = service.call("POST", f"{CLUSTERS}/demo/reconcile")["id"]
                service.job_when(job, lambda job: job["state"] == "succeeded")

            read = commands(lambda: service.call("GET", f"{CLUSTERS}/demo?maxAge=0"))
            idle, row = commands(reconcile), stored(service)
    lab("clear")
    median("kubeadm by hand", baseline, "s")
    median("Kubewright", ours, "s")
    target("create, against kubeadm by hand", median_ratio(ours, baseline), at_most=0.8)
    target("commands per host for a read", read, at_most=1)
    target("commands per host for a reconcile with nothing to do", idle, at_most=1)
    return row
