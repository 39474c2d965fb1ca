"""The surrounding lab, and commands in its network namespaces."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[3] / "lab/lab"


class LabError(Exception):
    pass


def log(message):
    print(f"lab fabric: {message}", file=sys.stderr, flush=True)


def run(*command, stdin=""):
    words = [str(word) for word in command]
    result = subprocess.run(words, input=stdin, capture_output=True, text=True)
    if result.returncode:
        raise LabError(f"{' '.join(words)}: {result.stderr.strip()}")


class Lab:
    """Namespaces go by the short names that `lab clear` knows. The lab's own is the empty one."""

    def __init__(self):
        self.name, directory = os.environ.get("LAB_NAME"), os.environ.get("LAB_DIR")
        if not (self.name and directory and self.path("").exists() and self.path("").samefile("/proc/self/ns/net")):
            raise LabError("not on a lab's network: start the server with `tests/lab/lab run` or `exec`")
        self.image, self.state = Path(directory, "base"), Path(directory, "labs", self.name)
        self._claim = (self.state / "fabric.lock").open("w")
        try:
            fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LabError(f"another cloud test server is using the lab '{self.name}'") from None

    def release(self):
        self._claim.close()

    def machine(self, *arguments):
        run(SCRIPT, "machine", *arguments)

    def full_name(self, namespace):
        return f"kubewright-{self.name}" + (f".{namespace}" if namespace else "")

    def within(self, namespace):
        """What to put before a command."""
        return ["nsenter", f"--net={self.path(namespace)}"]

    def ip(self, namespace, *commands):
        """Tries every command before it reports a failure."""
        run(*self.within(namespace), "ip", "-force", "-batch", "-", stdin="".join(f"{line}\n" for line in commands))

    def load_rules(self, namespace, rules):
        # The image's iptables, so that this machine needs none.
        run(*self.within(namespace), "chroot", self.image, "/usr/sbin/iptables-restore", stdin=rules)

    def path(self, namespace):
        return Path("/run/netns", self.full_name(namespace))
