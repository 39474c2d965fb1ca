"""The lab, and the service under measurement."""

import json
import os
import re
import secrets
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
LAB_DIR = Path(os.environ["LAB_DIR"])
URL = "http://127.0.0.1:7480"
CLUSTERS = "/v1/projects/default/clusters"


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def lab(*arguments):
    return output(CHECKOUT / "tests/lab/lab", *arguments, stdin=subprocess.DEVNULL)


def fresh_hosts(count):
    lab("clear")
    # What an earlier round wrote must not be flushed during this one.
    os.sync()
    lab("up", str(count))


def manifest(controllers, workers, **more):
    def pool(name, role, addresses):
        return {"name": name, "role": role, "hosts": [{"address": address} for address in addresses]}

    spec = {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": "http://10.213.0.1:8080"},
        "ssh": {"user": "ops", "credential": "lab"},
        "pools": [pool("control", "controller", controllers), pool("apps", "worker", workers)],
    }
    return {"spec": spec | more}


class Service:
    """`kubewright serve` with a private Postgres, and no background observation."""

    def __init__(self, program, *flags):
        self.program, self.flags, self.token = program, flags, secrets.token_hex(24)

    def __enter__(self):
        self.directory = tempfile.TemporaryDirectory()
        self.path = Path(self.directory.name)
        self.path.chmod(0o711)
        flags = ["--data-dir", self.path / "data", "--observe-interval", "0s", "--log-level", "warn"]
        environment = {"PATH": os.environ["PATH"], "KUBEWRIGHT_ADMIN_TOKEN": self.token}
        self.process = subprocess.Popen([self.program, "serve", *flags, *self.flags], env=environment)
        while not self.is_ready():
            assert self.process.poll() is None, "the service did not start"
            time.sleep(0.2)
        key = (LAB_DIR / "id_ed25519").read_text()
        self.call("PUT", "/v1/projects/default/credentials/lab", {"ssh": {"privateKey": key}})
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self.directory.cleanup()

    def is_ready(self):
        try:
            return self.send("GET", "/readyz") is not None
        except OSError:
            return False

    def send(self, method, path, body=None):
        request = urllib.request.Request(URL + path, body, {"Authorization": f"Bearer {self.token}"}, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.read()

    def call(self, method, path, body=None):
        return json.loads(self.send(method, path, body and json.dumps(body).encode()))

    def job_when(self, job, condition):
        while not condition(found := self.call("GET", f"/v1/projects/default/jobs/{job}")):
            assert "finishedAt" not in found, found.get("error")
            time.sleep(0.5)
        return found

    def memory(self, field):
        """In MB: VmRSS now, or VmHWM at its peak."""
        return (
            int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) * 1024 / 1e6
        )

    def postgres(self):
        """The environment in which psql and pgbench reach its database."""

        return os.environ | {
            "PGHOST": str(self.path / "data/postgres"),
            "PGUSER": "kubewright",
            "PGDATABASE": "postgres",
        }

    def sql(self, text):
        return output("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", input=text, env=self.postgres()).strip()


def literal(value):
    return "'" + (value if isinstance(value, str) else json.dumps(value)).replace("'", "''") + "'"
