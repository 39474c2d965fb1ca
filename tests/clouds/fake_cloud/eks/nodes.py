"""Keeps a group's Node objects in step with its description."""

import secrets

from ..kubernetes import ApiError, NodePool
from .identity import REGION
from .rules import taint_id

EFFECTS = {"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule"}


class Nodes:
    def __init__(self):
        self.pool = NodePool()
        self.labels, self.taints, self.release = {}, [], None  # as the nodes were last told

    def sync(self, server, view):
        """False while finalizers keep a node that is to go."""
        labels, taints = dict(view.get("labels", {})), [node_taint(taint) for taint in view.get("taints", [])]
        # A new release comes on new machines, so what a client wrote on the old Nodes is lost.
        kept = view["scalingConfig"]["desiredSize"] if view["releaseVersion"] == self.release else 0
        for name in list(self.pool.nodes)[kept:]:
            self.pool.remove(name)
        if (labels, taints) != (self.labels, self.taints):
            for name in self.pool.nodes:
                while not self.send_delta(server.admin, f"/api/v1/nodes/{name}", labels, taints):
                    pass
        self.labels, self.taints, self.release = labels, taints, view["releaseVersion"]
        while len(self.pool.nodes) < view["scalingConfig"]["desiredSize"]:
            self.launch(view)
        return self.pool.sync(server)

    def drain(self, server):
        for name in list(self.pool.nodes):
            self.pool.remove(name)
        return self.pool.sync(server)

    def launch(self, view):
        instance, zone = f"i-{secrets.token_hex(9)[1:]}", REGION + "ab"[len(self.pool.nodes) % 2]
        own = {
            "eks.amazonaws.com/nodegroup": view["nodegroupName"],
            "eks.amazonaws.com/capacityType": view["capacityType"],
            "node.kubernetes.io/instance-type": view["instanceTypes"][0],
            "topology.kubernetes.io/region": REGION,
            "topology.kubernetes.io/zone": zone,
        }
        self.pool.add(
            f"{instance}.{REGION}.compute.internal",
            f"v{self.release.partition('-')[0]}-eks-5e0fdde",
            labels=self.labels | own,
            taints=self.taints,
            providerID=f"aws:///{zone}/{instance}",
        )

    def send_delta(self, client, path, labels, taints):
        """Only what changed in the group is touched, so edits by hand stay. False if another writer came between."""
        node = client.get(path)
        if not node:
            return True
        label_delta = dict.fromkeys(self.labels.keys() - labels.keys()) | dict(labels.items() - self.labels.items())
        added = [taint for taint in taints if taint not in self.taints]
        touched = {taint_id(taint) for taint in added + [old for old in self.taints if old not in taints]}
        others = [taint for taint in node["spec"].get("taints", []) if taint_id(taint) not in touched]
        metadata = {"labels": label_delta, "resourceVersion": node["metadata"]["resourceVersion"]}
        try:
            client.patch(path, {"metadata": metadata, "spec": {"taints": others + added}})
        except ApiError as error:
            if error.status not in (404, 409):
                raise
            return False
        return True


def node_taint(taint):
    return taint | {"effect": EFFECTS[taint["effect"]]}
