"""Child processes and their directory, neither of which outlives this process, even if it is killed."""

import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Processes:
    def __init__(self):
        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        self.directory = Path(tempfile.mkdtemp(prefix="kubewright-api-", dir=memory))
        self.children = {}
        # Its input closes when this process ends. A session of its own spares it a signal to the whole group.
        self.sweeper = subprocess.Popen(
            ["sh", "-c", 'read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }', self.directory],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def write(self, name, text):
        (self.directory / name).write_text(text)
        return self.directory / name

    def start(self, program, flags, environment):
        """The child dies with the thread that calls this, so that should be the main one."""
        command = ["setpriv", "--pdeathsig", "KILL", program, *(f"--{name}={value}" for name, value in flags.items())]
        environment = {"PATH": os.environ["PATH"]} | environment
        with (self.directory / f"{program.name}.log").open("w") as log:
            self.children[program.name] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
            )

    def check(self):
        for name, child in self.children.items():
            if child.poll() is not None:
                raise RuntimeError(f"{name} ended with {child.returncode}:\n{self.log(name)}")

    def log(self, name):
        return (self.directory / f"{name}.log").read_text()[-2000:]

    def close(self):
        for child in reversed(self.children.values()):
            child.kill()
            child.wait()
        self.sweeper.communicate()
