"""The lab host behind a machine."""

from contextlib import suppress
from pathlib import Path

from .disks import Disk, write

SSH_PORT, LISTENING = ":0016", "0A"  # as /proc/net/tcp writes them


class Host:
    def __init__(self, lab, name, machine):
        self.name, self._lab = name, lab
        self._directory = lab.state / "hosts" / name
        self.disk = Disk(self._directory)
        self.boot = None  # which of the machine's boots is running
        self._machine, self._answered = None, None
        lab.machine("create", name)
        self.disk.install(machine)

    def update(self, machine):
        if machine != self._machine:
            write(self._directory / "name", f"{machine.name}\n")  # for `lab enter`
            self.disk.update(machine)
            self._machine = machine

    def start(self, boot):
        self._lab.machine("boot", self.name)
        self.boot = boot

    def stop(self):
        self._lab.machine("stop", self.name)
        self.boot = None

    def remove(self):
        self._lab.machine("remove", self.name)

    def has_booted(self, boot):
        """Stays true until the cloud cuts the power, since a cloud does not notice a machine that hangs."""
        if self.boot == boot and self._answered != boot and self._sshd_listens():
            self._answered = boot
        return self.boot == self._answered == boot

    def _sshd_listens(self):
        with suppress(OSError, ValueError):
            process = Path("/proc", str(int((self._directory / "pid").read_text())))
            if (process / "ns/net").samefile(self._lab.path(self.name)):
                sockets = [line.split() for line in (process / "net/tcp").read_text().splitlines()]
                return any(fields[1].endswith(SSH_PORT) and fields[3] == LISTENING for fields in sockets)
        return False
