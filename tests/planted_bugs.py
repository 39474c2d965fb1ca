"""Plants one bug at a time in the planner's source, and fails unless the simulation catches each."""

import re
import signal
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
TEST = ["cargo", "test", "--test", "planner"]
# The histories of `cargo test` first, and then those of `make test`.
TIERS = [["--", "simulation::"], ["--", "simulation::", "--ignored", "--skip", "million"]]

# What goes wrong, the file, its right text, and the wrong one.
BUGS = [
    ("etcd grows while a member is unwell", "quorum.rs", "iter().find(|seat| !seat.is_healthy_voter())",
     "iter().find(|_| false)"),
    ("a member leaves while another is down", "quorum.rs", "survivors().find(|seat| !seat.is_healthy_voter())",
     "survivors().find(|_| false)"),
    ("a controller restarts while another is down", "quorum.rs", "!it.busy && it.is_serving()))",
     "!it.busy && it.is_serving()) && false)"),
    ("a controller is reset without leaving etcd", "shrink.rs", "[drain, detach, leave_etcd]", "[drain, detach, None]"),
    ("a leaving machine's Node stays", "shrink.rs", ".chain([delete])", ".chain([delete.filter(|_| false)])"),
    ("all workers are upgraded at once", "rollout.rs", "outdated.truncate(input.desired.spec.upgrade.batch());", ""),
    ("a half-upgraded controller stays stopped", "diff.rs", "is_controller() && input.etcd.is_none())",
     "is_controller() && false)"),
    ("a server joins servers that turn it away", "grow.rs", " && record.settled_critical_digest == Some(digest)",
     " && !digest.is_empty()"),
    ("a managed pool goes before its successor serves", "managed/pools.rs", "if is_needed { awaited.clone() }",
     "if false { awaited.clone() }"),
    ("a late order is forgotten", "managed/pools.rs", "known.awaited.is_some() && self.may_lag",
     "false && self.may_lag"),
    ("Rancher's agent is installed off the record", "hub.rs", "installed.is_none() && workloads.is_empty()",
     "installed.is_none() && false"),
]


def failures(path: Path, right: str, wrong: str) -> list[str]:
    source = path.read_text()
    if source.count(right) != 1:
        sys.exit(f"{path} no longer has this once: {right}")
    try:
        path.write_text(source.replace(right, wrong))
        subprocess.run([*TEST, "--no-run"], cwd=CHECKOUT, check=True, capture_output=True)
        for tier in TIERS:
            output = subprocess.run([*TEST, *tier], cwd=CHECKOUT, capture_output=True, text=True).stdout
            if failed := re.findall(r"^test simulation::(\S+) \.\.\. FAILED$", output, re.M):
                return failed
        return []
    finally:
        path.write_text(source)


def main() -> bool:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    # A test that fails anyway would seem to catch them all.
    subprocess.run([*TEST, *TIERS[0]], cwd=CHECKOUT, check=True, capture_output=True)
    missed = False
    for name, file, right, wrong in BUGS:
        failed = failures(CHECKOUT / "src/planner" / file, right, wrong)
        print(f"{name}: {', '.join(failed) or 'NOT CAUGHT'}", flush=True)
        missed |= not failed
    return missed


if __name__ == "__main__":
    sys.exit(main())
