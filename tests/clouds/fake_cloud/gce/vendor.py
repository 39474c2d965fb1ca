"""Finds Google's Python packages, which `tests/tools cloud-clients` installs."""

import json
import os
import sys
from pathlib import Path


def _packages():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    tools = Path(os.environ.get("KUBEWRIGHT_TOOLS") or cache / "kubewright/tools")
    for found in tools.glob("cloud-clients/lib/python*/site-packages/googleapiclient"):
        return found.parent
    sys.exit("the GCE test server needs Google's discovery documents: run `tests/tools cloud-clients`")


def shipped_document(name):
    return json.loads((_packages() / "googleapiclient/discovery_cache/documents" / name).read_text())
