"""Stands in for the kubelets of a pool, by keeping its Node objects."""

import copy
import ipaddress
import itertools
import time
from dataclasses import dataclass
from datetime import UTC, datetime

NODES = "/api/v1/nodes"
ADDRESSES = (str(ipaddress.ip_address("10.200.0.0") + number) for number in itertools.count(10))


@dataclass
class Node:
    name: str
    address: str
    version: str  # such as v1.32.3
    metadata: dict
    spec: dict
    registered: str | None = None  # the version that the API server has been told
    deadline: float | None = None  # set once it is leaving


class NodePool:
    """`add`, `remove` and changes to a node's `version` only take note. `sync` tells the API server.

    A Node is registered once, as by a kubelet, so what clients do to it afterwards stays.
    """

    def __init__(self, finalizer_seconds=2):
        self.finalizer_seconds = finalizer_seconds  # how long finalizers can keep a Node
        self.nodes = {}  # by name, oldest first
        self.leaving = []

    def add(self, name, version, *, labels=(), annotations=(), taints=(), finalizers=(), **spec):
        """Further arguments, such as `unschedulable` and `providerID`, go into the Node's spec."""
        own = {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
        metadata = {"labels": own | dict(labels), "annotations": dict(annotations), "finalizers": list(finalizers)}
        self.nodes[name] = Node(name, next(ADDRESSES), version, metadata, copy.deepcopy({"taints": [*taints]} | spec))
        return self.nodes[name]

    def remove(self, name):
        self.leaving.append(self.nodes.pop(name))

    def sync(self, server):
        """Takes None for a cluster without an ApiServer. While this returns False, finalizers wait: call it again."""
        self.leaving = [node for node in self.leaving if server and not self._evict(server.admin, node)]
        for node in self.nodes.values():
            if server and node.registered != node.version:
                register(server.admin, node)
        return not self.leaving

    def _evict(self, client, node):
        path = f"{NODES}/{node.name}"
        if node.deadline is None:
            node.deadline = time.monotonic() + self.finalizer_seconds
            client.delete(path)
        if time.monotonic() >= node.deadline:
            client.purge(path)
        return client.get(path) is None


def register(client, node):
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    ready = {"type": "Ready", "status": "True", "reason": "KubeletReady"}
    status = {
        "conditions": [ready | {"lastHeartbeatTime": now, "lastTransitionTime": now}],
        "addresses": [{"type": "InternalIP", "address": node.address}, {"type": "Hostname", "address": node.name}],
        "nodeInfo": {"kubeletVersion": node.version, "operatingSystem": "linux", "architecture": "amd64"},
    }
    if client.get(f"{NODES}/{node.name}"):
        client.patch(f"{NODES}/{node.name}/status", {"status": status})
    else:
        client.create(NODES, {"metadata": {"name": node.name} | node.metadata, "spec": node.spec, "status": status})
    node.registered = node.version
