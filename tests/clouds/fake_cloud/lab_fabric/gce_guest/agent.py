#!/usr/bin/python3
"""Runs inside a GCE machine, in place of Google's guest agent: makes the host keys, and keeps the accounts."""

import json
import os
import pwd
import socket
import subprocess
import sys
import time
from pathlib import Path

WANTED = Path("/var/lib/google/users.json")
MANAGED = Path("/var/lib/google/google_users")
GROUP = "google-sudoers"
MARK = "# Added by Google"


def run(*command):
    subprocess.run(command, check=True)


def set_keys(name, keys):
    """Keeps the keys that others have added."""
    account = pwd.getpwnam(name)
    file = Path(account.pw_dir, ".ssh/authorized_keys")
    old = file.read_text().splitlines() if file.exists() else []
    kept = [line for before, line in zip(["", *old], old, strict=False) if MARK not in (before, line)]
    partial = file.with_suffix(".google")
    file.parent.mkdir(mode=0o700, exist_ok=True)
    partial.write_text("".join(f"{line}\n" for line in kept) + "".join(f"{MARK}\n{key}\n" for key in keys))
    partial.chmod(0o600)
    for path in (file.parent, partial):
        os.chown(path, account.pw_uid, account.pw_gid)
    partial.replace(file)


def admit(name, keys):
    if name not in {account.pw_name for account in pwd.getpwall()}:
        run("useradd", "-m", "-s", "/bin/bash", "-p", "*", "--", name)
    run("gpasswd", "-a", name, GROUP)
    set_keys(name, keys)


def dismiss(name):
    """The account and its files stay."""
    set_keys(name, [])
    run("gpasswd", "-d", name, GROUP)


def apply(users):
    managed = MANAGED.read_text().splitlines() if MANAGED.exists() else []
    for name in {*managed, *users}:
        try:
            if name in users:
                admit(name, users[name])
            else:
                dismiss(name)
        except (subprocess.CalledProcessError, OSError, KeyError) as error:
            print(f"Error updating the user {name}: {error}", file=sys.stderr)
    MANAGED.write_text("".join(f"{name}\n" for name in users))


def main():
    for kind in ("ecdsa", "ed25519", "rsa"):
        file = f"/etc/ssh/ssh_host_{kind}_key"
        if not os.path.exists(file):
            # A shorter RSA key than the default saves seconds of each first boot.
            run("ssh-keygen", "-q", "-t", kind, "-N", "", "-f", file, *(["-b", "2048"] if kind == "rsa" else []))
    run("groupadd", "-f", GROUP)
    apply(users := json.loads(WANTED.read_text()))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.sendto(b"READY=1", os.environ["NOTIFY_SOCKET"].replace("@", "\0", 1))
    while True:
        time.sleep(0.25)
        if (wanted := json.loads(WANTED.read_text())) != users:
            apply(users := wanted)


if __name__ == "__main__":
    main()
