"""The calls to Hetzner's API that 500 machines take, against its test server. None of them boots."""

import json
import subprocess
import urllib.request
from collections import Counter

from harness import CHECKOUT, CLUSTERS, Service
from report import target

# A server is then ready after 20 s, so that following its actions costs what it would.
ACTION_SECONDS = 10
# A project has 50 placement groups, so the last seven go without.
POOLS = [("control", "controller", 3, True), ("apps", "worker", 490, True), ("more", "worker", 7, False)]


def only_awaits_boots(job):
    return [step["action"] for step in job["steps"] if step["state"] in ("pending", "running")] == ["awaitServers"]


def measure(program, cloud):
    def control(path, body=None):
        request = urllib.request.Request(cloud["control"] + path, body and json.dumps(body).encode())
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.load(reply)

    control("/settings", {"actionSeconds": ACTION_SECONDS, "maxPerNetwork": 1000})
    pools = [
        {"name": name, "role": role, "hetzner": {"count": count, "type": "cx23", "spread": spread}}
        for name, role, count, spread in POOLS
    ]
    spec = {"distribution": "k3s", "version": "v1.33.4+k3s1", "ssh": {"credential": "lab"}, "pools": pools}
    spec |= {"network": {"podCidr": "10.128.0.0/14"}, "hetzner": {"credential": "hcloud", "location": "fsn1"}}
    with Service(program, "--hetzner-url", cloud["url"]) as service:
        service.call("PUT", "/v1/projects/default/credentials/hcloud", cloud["credential"])
        job = service.call("PUT", f"{CLUSTERS}/large", {"spec": spec})["status"]["jobId"]
        service.job_when(job, only_awaits_boots)
        service.call("POST", f"/v1/projects/default/jobs/{job}/cancel", {})
        service.job_when(job, lambda job: "finishedAt" in job)
        calls = control("/calls")
        assert len(control("/state")["servers"]) == 500
        print(Counter(f"{call['method']} {call['path']}" for call in calls).most_common(5))
        target("calls to provision 500 Hetzner machines", len(calls), at_most=1500)
        assert service.call("GET", f"{CLUSTERS}/large?maxAge=0")["drift"]["items"] == []
        target("calls to observe them", len(control("/calls")) - len(calls), at_most=30)
    assert control("/violations") == []


def run(program):
    command = [CHECKOUT / "tests/clouds/serve", "hetzner"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        measure(program, json.loads(server.stdout.readline()))
