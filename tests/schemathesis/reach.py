"""Says how far a run got, and fails one that met little but refusals. Usage: reach.py REPLIES"""

import sys
from collections import Counter
from pathlib import Path

REQUIRED = {"put_credential", "put_cluster", "put_pool", "patch_cluster", "plan_cluster", "get_cluster", "get_job"}
REQUIRED |= {"put_template", "put_rollout", "plan_rollout", "list_fleet"}

replies = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
tried = {operation for operation, _ in replies}
refused = tried - {operation for operation, status in replies if status.startswith("2")}
statuses = Counter(status for _, status in replies)

print("Replies:", ", ".join(f"{count} of {status}" for status, count in sorted(statuses.items())))
print(f"{len(tried) - len(refused)} of {len(tried)} operations succeeded at least once. Not:", *sorted(refused))
if missed := REQUIRED & refused:
    sys.exit(f"These must succeed at least once: {' '.join(sorted(missed))}")
