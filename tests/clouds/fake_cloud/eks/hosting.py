"""Lends the API server to a cluster, and shows that cluster's groups in it."""

import base64

from .nodes import Nodes


class Hosting:
    def __init__(self, frame):
        self.frame, self.backend = frame, frame.backend
        self.running = []  # clusters, in the order in which they became ACTIVE
        self.nodes = {}  # by group, for the cluster that has the API server
        self.backend.loan.reset()

    def sync(self, account):
        loan, existing = self.backend.loan, account.clusters.values()
        self.running = [cluster for cluster in self.running if cluster in existing]
        self.running += [cluster for cluster in existing if cluster.status == "ACTIVE" and cluster not in self.running]
        holder = loan.holder
        loan.settle(self.running)
        if loan.holder is not holder:
            self.nodes = {}
        authority = {"data": base64.b64encode(loan.server.ca.encode()).decode()}
        for cluster in self.running:
            cluster.view |= {"endpoint": self.backend.endpoint(cluster), "certificateAuthority": authority}
        if loan.holder and not self.sync_nodes(loan.server, loan.holder):
            self.frame.later(0.2, lambda: None)  # every timer is followed by a sync

    def sync_nodes(self, server, cluster):
        """False while finalizers keep some node."""
        groups, settled = [group for group in cluster.groups.values() if group.launched], True
        for group in [group for group in self.nodes if group not in groups]:
            if self.nodes[group].drain(server):
                del self.nodes[group]
            else:
                settled = False
        for group in groups:
            settled &= self.nodes.setdefault(group, Nodes()).sync(server, group.view)
        return settled
