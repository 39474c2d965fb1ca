"""Observing 100 hosts, against OpenSSH and Ansible, and the service's memory meanwhile."""

import json
import re
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from harness import CHECKOUT, CLUSTERS, LAB_DIR, Service, fresh_hosts, lab, manifest, median, output, seconds, target

ADDRESSES = [f"10.213.0.{host}" for host in range(11, 111)]
SOURCE = CHECKOUT / "src/distribution"
PROBE = ["host/init", "host/lacking", "kubeadm/library", "kubeadm/facts", "host/epoch", "host/network"]
PROBE += ["host/health", "host/traffic", "host/probe"]


def probe():
    """Put together as host/probe.rs does it."""
    constants = (SOURCE / "kubeadm/rendering.rs").read_text() + (SOURCE / "host/network.rs").read_text()
    paths = re.findall(r'^(?:pub )?const \w+: &str = "(/.*)";', constants, re.MULTILINE)
    needs = re.search(r'fn packages.*\n *(".*")', (SOURCE / "kubeadm/mod.rs").read_text())[1]
    scripts = (SOURCE / f"{part.replace('/', '/scripts/')}.sh" for part in PROBE)
    lines = (line.lstrip() for script in scripts for line in script.read_text().splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("# "))
    given = f"cluster=none fence= files= previous_key= known= programs= service_url= distribution=kubeadm needs={needs}"
    return f"{given}\nset -- {' '.join(paths)}\n{code}\n"


def run(program):
    fresh_hosts(len(ADDRESSES))
    with Service(program) as service:
        time.sleep(5)
        idle = service.memory("VmRSS")
        service.call("PUT", f"{CLUSTERS}/demo", manifest(ADDRESSES[:3], ADDRESSES[3:], paused=True))
        compare(service)
        connected = service.memory("VmHWM")
        uploading = upload(service)
        lab("clear")
    target("MB when idle", idle, at_most=60)
    target("MB at the peak, with 100 hosts connected", connected, at_most=200)
    target("MB at the peak, while uploading to them", uploading, at_most=200)


def compare(service):
    options = ["ControlMaster=auto", f"ControlPath={service.path}/%h", "ControlPersist=600", "BatchMode=yes"]
    options += ["StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=ERROR", "User=ops"]
    flags = [f"-o{option}" for option in [*options, f"IdentityFile={LAB_DIR}/id_ed25519"]]
    script = probe()
    task = {"raw": "{% raw %}sudo -n sh -c " + shlex.quote(script) + "{% endraw %}"}
    (service.path / "play.json").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [task]}]))
    (service.path / "ansible.cfg").write_text(
        f"[defaults]\nforks = 30\nhost_key_checking = False\n[ssh_connection]\nusetty = False\n"
        f"ssh_args = {' '.join(flags)}\n"
    )

    def product():
        assert not service.call("GET", f"{CLUSTERS}/demo?maxAge=0")["drift"]["unknown"]

    def openssh():
        with ThreadPoolExecutor(30) as pool:
            answers = pool.map(lambda address: output("ssh", *flags, address, "sudo -n sh", input=script), ADDRESSES)
            assert all(answer.endswith("\nend\n") for answer in answers)

    def ansible():
        inventory = ",".join(ADDRESSES)
        report = output("ansible-playbook", "-i", inventory, "play.json", cwd=service.path, stdin=subprocess.DEVNULL)
        assert report.count("ok=1 ") == len(ADDRESSES)

    # A hundred handshakes at once can outlast a read's patience, with both ends on one small machine.
    for _ in range(5):
        service.call("GET", f"{CLUSTERS}/demo?maxAge=0")
    openssh()
    rounds = [[seconds(work) for work in (product, openssh, ansible)] for _ in range(5)]
    names = ["Kubewright", "OpenSSH", "Ansible"]
    ours, ssh, raw = (median(name, times, "s") for name, times in zip(names, zip(*rounds, strict=True), strict=True))
    target("observing, against OpenSSH", ours / ssh, at_most=1.0)
    target("observing, against Ansible", ours / raw, at_most=0.33)


def upload(service):
    """The peak, up to 20 s after 50 hosts are being sent their files at once."""

    def is_uploading(job):
        return sum(step["action"] == "installRelease" and step["state"] == "running" for step in job["steps"]) >= 50

    cluster = service.call("PATCH", f"{CLUSTERS}/demo", {"spec": {"paused": False, "artifacts": {"upload": True}}})
    service.job_when(cluster["status"]["jobId"], is_uploading)
    time.sleep(20)
    return service.memory("VmHWM")
