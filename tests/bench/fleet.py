"""Previewing a rollout over ten times the clusters, and questions about 10,000 of them."""

import json
from collections.abc import Callable
from typing import Any

from harness import CLUSTERS, Service, literal, manifest
from report import median, seconds, target

PROJECT = "/v1/projects/default"
Row = dict[str, Any]
# Each finds the last 100 of 10,000 clusters by name, which is where a scan in order would look last.
QUESTIONS = [
    "version=v1.31",
    "endOfLifeWithin=90d",
    "behindTemplate=true",
    "drift=drifted",
    "certificatesExpireWithin=30d",
    "noBackupWithin=1d",
]


def from_template(service: Service) -> Row:
    """The stored spec of the sample cluster, once a template gives all but its hosts. Revision 2 upgrades it."""
    real = [f"10.213.0.{host}" for host in range(11, 16)]
    common = manifest(real[:3], real[3:])["spec"]
    own = {"clusterTemplate": {"name": "edge"}, "pools": common.pop("pools"), "paused": True}
    service.call("PUT", f"{PROJECT}/templates/edge", {"spec": common})
    service.call("PUT", f"{CLUSTERS}/model", {"spec": own})
    service.call("PUT", f"{PROJECT}/templates/edge", {"spec": common | {"version": "v1.33.4"}})
    spec, inheritance = (json.loads(service.sql(f"select {it} from clusters")) for it in ("spec", "inheritance"))
    del spec["paused"], inheritance["writtenSpec"]["paused"]
    service.sql("delete from clusters")
    return {"spec": spec, "inheritance": inheritance}


def store(service: Service, row: Row, first: int, last: int) -> None:
    def columns(*names: str) -> str:
        return ", ".join(literal(row[name]) for name in names)

    service.sql(f"""
        with added as (
            insert into clusters (uid, project, name, labels, paused, generation, revision, observed_generation,
                spec, record, inheritance, template, template_revision)
            select gen_random_uuid(), 'default', 'c' || lpad(n::text, 5, '0'), '{{}}', false, 1, 1, 1,
                {columns("spec", "record", "inheritance")}, 'edge', 1
            from generate_series({first}, {last}) n returning uid)
        insert into observations (cluster_uid, observed_at, ready, observation, drift, drift_state, health, nodes,
            version, end_of_life, certificates_expire_at, last_backup_at)
        select uid, now(), true, replace({columns("observation", "uid")}, uid::text),
            {columns("drift", "drift_state", "health", "nodes")},
            'v1.32.3', now() + interval '1 year', now() + interval '1 year', now() from added;
        vacuum analyze; checkpoint""")


def preview(service: Service, count: int) -> float:
    body = json.dumps({"spec": {"clusterTemplate": {"name": "edge"}, "stages": [{"name": "all"}]}}).encode()

    def plan() -> bytes:
        return service.send("POST", f"{PROJECT}/rollouts/up/plan", body)

    clusters = json.loads(plan())["clusters"]
    assert len(clusters) == count
    for cluster in clusters:
        assert len(cluster.get("disruptive", [])) >= 5 and not cluster.get("blockers"), cluster
    return median(f"previewing {count:,} clusters", [seconds(plan) for _ in range(3)], "s")


def questions(service: Service) -> None:
    service.sql("""
        update clusters set template_revision = 2 where name <= 'c09900';
        update observations set version = 'v1.31.9', end_of_life = now(), drift_state = 'drifted',
            certificates_expire_at = now(), last_backup_at = null
        where cluster_uid in (select uid from clusters where name > 'c09900');
        vacuum analyze""")

    def page(path: str) -> Callable[[], bytes]:
        return lambda: service.send("GET", path)

    def cost(name: str, path: str) -> float:
        assert len(service.call("GET", path)["items"]) == 100, name
        return median(name, [seconds(page(path)) * 1000 for _ in range(9)], "ms")

    cost("a page of clusters", CLUSTERS)
    plain = cost("a page of the fleet", "/v1/fleet")
    for question in QUESTIONS:
        target(f"{question}, against a page of the fleet", cost(question, f"/v1/fleet?{question}") / plain, at_most=3)


def run(service: Service, sample: Row) -> None:
    row = sample | from_template(service)
    store(service, row, 1, 100)
    few = preview(service, 100)
    store(service, row, 101, 1_000)
    target("previewing 1,000 clusters, against 100", preview(service, 1_000) / few, at_most=12)
    target("peak memory, in MiB", service.memory("VmHWM") * 1e6 / 2**20, at_most=300)
    store(service, row, 1_001, 10_000)
    questions(service)
