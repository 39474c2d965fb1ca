"""Has a release build a cluster of every kind, and keeps what it stored. Run it as `make record COMMIT=...`.

Usage: record.py PROGRAM COMMIT. It writes tests/releases/COMMIT, and the recorded inputs that tests/golden lacks.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import yaml

CHECKOUT = Path(__file__).resolve().parents[2]
LAB_DIR = Path(os.environ["LAB_DIR"])
MIRROR = "http://10.213.0.1:8080"
URL = "http://127.0.0.1:7480"
NOWHERE = "http://127.0.0.1:1"
# As in tests/integration/support.
TOKEN = "the-admin-token-of-these-tests"
ENCRYPTION_KEY = bytes(range(32)).hex()
BACKUP_KEY = "dGhpcnR5LXR3byBieXRlcyBmb3IgYmFja3VwIGtleXM="
SERVERS = ["kubeadm-channel", "hetzner", "gce", "gce-token", "gce-os-login", "ovh", "ovh-token", "eks"]

Json = Any
program, commit = sys.argv[1:]
fixtures = CHECKOUT / "tests/releases" / commit
work = Path(tempfile.mkdtemp())
work.chmod(0o711)
environment = {"PATH": os.environ["PATH"], "KUBEWRIGHT_DATA_DIR": str(work / "data")}
environment |= {"KUBEWRIGHT_ADMIN_TOKEN": TOKEN, "KUBEWRIGHT_ENCRYPTION_KEY": ENCRYPTION_KEY}
DATABASE = ["-h", str(work / "data/postgres"), "-U", "kubewright", "postgres"]


def run(*command: str | Path, **options: Any) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def lab(*arguments: str) -> str:
    return run(CHECKOUT / "tests/lab/lab", *arguments, stdin=subprocess.DEVNULL)


def send(method: str, url: str, body: Json = None) -> Json:
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Authorization": f"Bearer {TOKEN}"}, method=method)
    with build_opener(ProxyHandler({})).open(request) as reply:
        return json.loads(text) if "json" in reply.headers.get("content-type", "") and (text := reply.read()) else None


def call(method: str, path: str, body: Json = None) -> Json:
    return send(method, URL + (path if path.startswith("/") else f"/v1/projects/default/{path}"), body)


def until(what: str, is_there: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 900
    while not is_there():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(1)


def await_job(reply: Json, state: str = "succeeded") -> None:
    def is_there() -> bool:
        job = call("GET", f"jobs/{reply.get('id') or reply['status']['jobId']}")
        assert job["state"] == state or "finishedAt" not in job, job.get("error")
        return job["state"] == state

    until(f"a job that is {state}", is_there)


def is_ready() -> bool:
    return subprocess.run([program, "healthcheck"], env=environment, capture_output=True).returncode == 0


@contextmanager
def service(urls: dict[str, str] | None = None, role: str = "all") -> Iterator[None]:
    flags = [f"--{server}-url={(urls or {}).get(server, NOWHERE)}" for server in SERVERS]
    flags += ["--observe-interval=0s", "--log-level=error", f"--backup-destination=disk={work / 'backups'}"]
    flags += ["--webhook-allow=10.213.0.1/32", f"--role={role}"]
    (work / "backups").mkdir(exist_ok=True)
    with subprocess.Popen([program, "serve", *flags], env=environment) as process:
        try:
            until("the service", is_ready)
            yield
        finally:
            process.terminate()


@contextmanager
def test_server(name: str, *flags: str) -> Iterator[Json]:
    command = [CHECKOUT / "tests/clouds/serve", name, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        hello = json.loads(process.stdout.readline())
        url, origin = hello["url"], hello["url"].removesuffix("/compute/v1").removesuffix("/1.0")
        urls = {name: url, "gce-token": f"{origin}/token", "gce-os-login": f"{origin}/oslogin/v1"}
        with service(urls):
            call("PUT", f"credentials/{name}", hello["credential"])
            yield hello


def stored(name: str) -> Json:
    """The cluster as Postgres holds it, after a fresh observation."""
    call("GET", f"clusters/{name}?maxAge=0")
    sql = f"""select json_build_object('uid', uid, 'name', name, 'spec', spec::json, 'record', record::json,
        'observation', observation::json) from clusters join observations on uid = cluster_uid where name = '{name}'"""
    return json.loads(run("psql", "-XAt", "-c", sql, *DATABASE))


def json_patch(before: Json, after: Json, path: str = "") -> list[Json]:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return [] if before == after else [{"op": "add", "path": path, "value": after}]
    patch = []
    for key in before | after:
        inner = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        patch += json_patch(before.get(key), after[key], inner) if key in after else [{"op": "remove", "path": inner}]
    return patch


def keep(name: str, case: str, content: Json) -> None:
    path = CHECKOUT / "tests/golden" / name / f"{case}.yaml"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=116)
        path.write_text(f"# Recorded from the build of {commit}.\n{text}")


def build(name: str, spec: Json, tamper: Callable[[], object]) -> None:
    """Records the cluster before it exists, converged, and drifted. It is left converged."""
    print(f"record: {name}", flush=True)

    def is_settled() -> bool:
        cluster = call("GET", f"clusters/{name}?maxAge=0")
        return (cluster["drift"]["state"], cluster["status"]["phase"]) == ("inSync", "ready")

    await_job(call("PUT", f"clusters/{name}", {"spec": spec | {"paused": True}}))
    new = stored(name)
    del new["spec"]["paused"]
    keep(name, "new", new)
    await_job(call("PUT", f"clusters/{name}", {"metadata": {"labels": {"kind": name}}, "spec": spec}))
    until(f"{name} to settle", is_settled)
    converged = stored(name)
    keep(name, "converged", converged)
    tamper()
    until(f"{name} to drift", lambda: call("GET", f"clusters/{name}?maxAge=0")["drift"]["state"] == "drifted")
    keep(name, "drifted", {"patch": json_patch(converged, stored(name))})
    await_job(call("POST", f"clusters/{name}/reconcile"))
    until(f"{name} to settle", is_settled)


def kubectl(config: Json, *arguments: str) -> str:
    (work / "kubeconfig").write_text(config["kubeconfig"])
    flags = [f"--kubeconfig={work / 'kubeconfig'}", f"--cache-dir={work / 'cache'}"]
    return run(LAB_DIR / "mirror/kubeadm/v1.32.3/amd64/kubectl", *flags, *arguments)


def relabel(name: str) -> None:
    config = call("POST", f"clusters/{name}/kubeconfig", {"role": "admin"})
    kubectl(config, "label", "nodes", "--selector=tier=web", "tier=db", "--overwrite")


def on_hosts(distribution: str, revision: str, controller: str, worker: str) -> Json:
    def pool(name: str, role: str, address: str) -> Json:
        return {"name": name, "role": role, "hosts": [{"address": address}]}

    return {
        "distribution": distribution,
        "version": f"v1.32.3{revision}",
        "artifacts": {"mirror": MIRROR + ("/stand-ins" if revision else "")},
        "ssh": {"user": "ops", "credential": "lab"},
        "pools": [
            pool("control", "controller", controller),
            pool("apps", "worker", worker) | {"template": {"labels": {"tier": "web"}}},
        ],
    }


def example(name: str) -> Json:
    text = (CHECKOUT / f"examples/{name}.yaml").read_text()
    return yaml.safe_load(text.replace("0123456789abcdef0123456789abcdef", "lab-project"))["spec"]


def record_listed_hosts() -> None:
    workers = {"kubeadm": ("", "kubelet"), "k0s": ("+k0s.0", "k0sworker")}
    workers |= {"k3s": ("+k3s1", "k3s-agent"), "rke2": ("+rke2r1", "rke2-agent")}
    for name, (revision, unit) in workers.items():
        lab("up", "2")
        spec = on_hosts(name, revision, "10.213.0.11", "10.213.0.12")
        if name == "kubeadm":
            spec["backup"] = {"destination": "disk", "credential": "vault"}
        # A new process, which has no connections to the last hosts at these addresses.
        with service():
            build(name, spec, lambda name=name, unit=unit: (relabel(name), lab("ssh", "n2", f"systemctl stop {unit}")))
            if name == "kubeadm":
                await_job(call("POST", "clusters/kubeadm/backups"))
        lab("clear")


def record_clouds() -> None:
    for name, version, mirror in [("hetzner", "v1.32.3+k3s1", f"{MIRROR}/stand-ins"), ("gce", "v1.32.3", MIRROR)]:
        spec = example(name) | {"version": version, "artifacts": {"mirror": mirror}, "ssh": {"credential": "lab"}}
        spec.pop("channel", None)
        spec[name]["credential"] = name
        for pool in spec["pools"]:
            pool[name]["count"] = 1
        spec["pools"][1]["template"] = {"labels": {"tier": "web"}}
        with test_server(name, "--lab"):
            build(name, spec, lambda name=name: relabel(name))
        lab("clear")


def record_services() -> None:
    for name in ["ovh", "eks"]:
        with test_server(name) as server:
            config = f"{server['control']}/kubeconfig"
            relabelling = ["label", "nodes", "--all", "tier=db", "--overwrite"]
            build(name, example(name), lambda url=config, words=relabelling: kubectl(send("GET", url), *words))
    with test_server("rancher") as server:
        spec, config = example("attached"), f"{server['control']}/kubeconfig"
        planted = send("POST", f"{server['control']}/plant", {"kind": "cluster", "resource": {"type": "k3s"}})
        spec["rancher"]["clusterId"] = planted["id"]
        patch = json.dumps({"spec": {"template": {"spec": {"tolerations": []}}}})
        words = ["patch", "deployment", "cattle-cluster-agent", "--namespace=cattle-system", "--patch", patch]
        build("attached", spec, lambda: kubectl(send("GET", config), *words))


def record_the_rest() -> None:
    """Tokens, a webhook with deliveries that are due, triggers, and a job that waits for a host that is not there."""
    call("PUT", "/v1/projects/team")
    secrets = {
        "viewer": call("POST", "tokens", {"name": "portal", "role": "viewer", "ttlSeconds": 10 * 365 * 86400})["token"],
        "webhook": call("PUT", "webhooks/portal", {"url": "http://10.213.0.1:9090/hook", "types": ["job.*"]})["secret"],
    }
    revoked = call("POST", "/v1/projects/team/tokens", {"name": "lost", "role": "admin"})
    call("DELETE", f"/v1/projects/team/tokens/{revoked['id']}")
    secrets["revoked"] = revoked["token"]
    spec = on_hosts("kubeadm", "", "127.0.0.1", "127.0.0.2")
    spec["ssh"]["port"] = 1
    await_job(call("PUT", "clusters/waiting", {"spec": spec | {"timeouts": {"create": "7d"}}}), "waiting")
    for name, signature in [("standard", "standardWebhooks"), ("github", "github")]:
        trigger = {"cluster": "waiting", "action": "reconcile", "signature": signature}
        secrets[name] = call("PUT", f"triggers/{name}", trigger)["secret"]
    (fixtures / "secrets.json").write_text(json.dumps(secrets, indent=2) + "\n")


def keep_replies() -> None:
    """What the release answers, which a later one has to answer too."""
    lists = ["clusters", "credentials", "tokens", "webhooks", "triggers", "audit?limit=1000", "/v1/projects"]
    lists += ["/v1/projects/team/tokens", "clusters/kubeadm/revisions", "clusters/kubeadm/revisions/1"]
    lists += ["clusters/kubeadm/kubeconfigs", "clusters/kubeadm/nodes?maxAge=4000000000", "jobs?limit=1000"]
    lines = [f"{json.dumps(path)}: {json.dumps(call('GET', path))}" for path in lists]
    (fixtures / "replies.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


fixtures.mkdir()
with service():
    call("PUT", "credentials/lab", {"ssh": {"privateKey": (LAB_DIR / "id_ed25519").read_text()}})
    call("PUT", "credentials/vault", {"opaque": {"values": {"key": BACKUP_KEY}}})
record_listed_hosts()
record_clouds()
record_services()
with service():
    record_the_rest()
with service(role="api"):
    call("POST", "clusters/k3s/nodes/n2/reboot")  # With no worker, it stays queued.
    keep_replies()
    run("pg_dump", "--no-owner", "--no-privileges", f"--file={fixtures / 'database.sql'}", *DATABASE)
    run(program, "admin", "backup", fixtures / "service.backup", env=environment)
shutil.copytree(work / "backups", fixtures / "backups")
shutil.rmtree(work)
