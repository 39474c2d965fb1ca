"""Prints each measurement beside its target. docs/performance.md gives the method."""

import sys

import cloud
import create
import fleet
import load
import observe
import plan
import reads
import strangers
from harness import CAP_MIB, Service
from report import missed

PARTS = {
    "create": create.run,
    "reads": reads.run,
    "plan": plan.run,
    "fleet": fleet.run,
    "observe": observe.run,
    "cloud": cloud.run,
    "strangers": strangers.run,
    "specs": load.large_specs,
    "queue": load.long_queue,
}

program, *chosen = sys.argv[1:]
if unknown := set(chosen) - set(PARTS):
    sys.exit(f"bench: no part named {', '.join(unknown)}; there are {', '.join(PARTS)}")
sample = None
for name in chosen or PARTS:
    print(f"\n== {name}", flush=True)
    if name in ("reads", "plan", "fleet"):
        sample = sample or create.sample(program)
        with Service(program, cap_mib=CAP_MIB) as service:
            PARTS[name](service, sample)
    else:
        sample = PARTS[name](program) or sample
print(f"\n{len(missed)} targets missed" + "".join(f"\n  {name}" for name in missed))
