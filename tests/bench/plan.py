"""Validating, diffing and planning 2,000 hosts, against 200."""

import json
import uuid
from collections import Counter

from harness import CLUSTERS, literal, manifest
from report import median, seconds, target


def enlarged(sample, uid, addresses):
    """The record and observation of the real cluster, with one of its workers repeated."""
    record, seen = json.loads(sample["record"]), json.loads(sample["observation"])
    machine = next(machine for machine in record["machines"] if machine["nodeName"] == "n4")
    facts, nodes = seen["hosts"][machine["login"]["address"]]["Ok"], seen["api"]["Ok"]["nodes"]
    for host in seen["hosts"].values():
        host["Ok"]["claim"]["cluster"] = uid
        # Makes one segment of the real addresses and the added ones.
        host["Ok"]["addresses"] = [host["Ok"]["claim"]["nodeAddress"] + "/1"]
    for number, address in enumerate(addresses):
        identity, key = str(uuid.uuid4()), f"key {number}"
        names = {"nodeName": f"w{number}", "nodeAddress": address}
        login = machine["login"] | {"address": address}
        record["machines"].append(machine | names | {"id": identity, "hostKey": key, "login": login})
        claim = facts["claim"] | names | {"machine": identity}
        own = {"hostKey": key, "claim": claim, "addresses": [f"{address}/8"], "identifiers": {"machine-id": identity}}
        seen["hosts"][address] = {"Ok": facts | own}
        pod_range = f"10.245.{number // 16}.{number % 16 * 16}/28"
        nodes[f"w{number}"] = nodes["n4"] | {"address": address, "podRange": pod_range}
    return record, seen


def measure(service, sample, hosts):
    real = [f"10.213.0.{host}" for host in range(11, 16)]
    added = [f"127.1.{number // 200}.{number % 200 + 1}" for number in range(hosts - len(real))]
    spec, path = manifest(real[:3], real[3:] + added, paused=True), f"{CLUSTERS}/of-{hosts}"
    spec["spec"]["network"] = {"podCidr": "10.240.0.0/12"}
    uid = service.call("PUT", path, spec)["metadata"]["uid"]
    record, seen = enlarged(sample, uid, added)
    service.sql(f"""update clusters set record = {literal(record)} where uid = '{uid}';
        update observations set observed_at = now(), observation = {literal(seen)} where cluster_uid = '{uid}'""")
    spec["spec"]["pools"][1]["template"] = {"labels": {"tier": "web"}}
    body = json.dumps(spec).encode()

    def plan():
        return service.send("POST", f"{path}/plan?maxAge=86400", body)

    # New routes for every host, and a new label for every worker.
    steps = json.loads(plan())["steps"]
    assert len(steps) == 2 * hosts - 3, Counter(step["action"] for step in steps)
    return median(f"{hosts} hosts", [seconds(plan) * 1000 for _ in range(9)], "ms")


def run(service, sample):
    few = measure(service, sample, 200)
    target("planning 2,000 hosts, against 200", measure(service, sample, 2000) / few, at_most=15)
