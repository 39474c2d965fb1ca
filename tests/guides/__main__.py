"""Runs one guide. See `run`."""

import importlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reader import ROOT, Failure, Reader


def is_in_lab() -> bool:
    network = Path(f"/run/netns/kubewright-{os.environ.get('LAB_NAME', '')}")
    return network.exists() and network.samefile("/proc/self/ns/net")


def main() -> int:
    guides = sorted(page.stem for page in (ROOT / "docs/guides").glob("*.md"))
    if len(sys.argv) != 3 or sys.argv[2] not in guides or not is_in_lab():
        print(f"usage: tests/lab/lab run tests/guides/run KUBEWRIGHT {'|'.join(guides)}", file=sys.stderr)
        return 2
    program, guide, began = Path(sys.argv[1]), sys.argv[2], time.monotonic()
    scenario = importlib.import_module(guide.replace("-", "_"))
    os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="kubewright-guide-") as work:
        reader = Reader(program, Path(work))
        try:
            scenario.run(reader)
            reader.finish()
        except (Failure, subprocess.SubprocessError) as failure:
            if (log := Path(work, "service.log")).exists():
                print("\nThe end of the service's log:", *log.read_text().splitlines()[-30:], sep="\n")
            print(f"\n{guide} failed: {failure}", file=sys.stderr)
            return 1
        finally:
            reader.stop_service()
    print(f"\n{guide} passed in {time.monotonic() - began:.0f} s")
    return 0


sys.exit(main())
