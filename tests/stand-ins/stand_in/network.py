"""A cluster's address ranges, and the pod network that stands in for flannel, Canal and kube-router."""

import ipaddress
import json
from dataclasses import dataclass

from .host import Failure, succeeds, write


def ranges(setting, text):
    try:
        return [ipaddress.ip_network(item, strict=False) for item in text.split(",")]
    except (ValueError, AttributeError) as error:
        raise Failure(f"invalid {setting}: {text}") from error


@dataclass
class Network:
    pods: str
    services: str
    domain: str
    built_in: bool
    kube_proxy: bool
    dns: str = ""

    def __post_init__(self):
        ranges("pod CIDR", self.pods)
        services = ranges("service CIDR", self.services)[0]
        self.dns = self.dns or str(services[10])

    def api_names(self):
        service_addresses = [str(services[1]) for services in ranges("service CIDR", self.services)]
        names = ["kubernetes", "kubernetes.default", "kubernetes.default.svc", f"kubernetes.default.svc.{self.domain}"]
        return [*names, "localhost", "127.0.0.1", "::1", *service_addresses]


class PodRoutes:
    """Bridges this node's pods, and routes to those of the others."""

    def __init__(self, node_name, cni_file):
        self.node_name, self.cni_file = node_name, cni_file
        self.own, self.routes = None, {}

    def update(self, nodes):
        routes = {}
        for name, node in nodes.items():
            pod_ranges = node["spec"].get("podCIDRs", [])
            if name == self.node_name:
                self.bridge(pod_ranges)
                continue
            for address in node["status"].get("addresses", []):
                if address["type"] == "InternalIP":
                    via = address["address"]
                    routes |= {pods: via for pods in pod_ranges if (":" in pods) == (":" in via)}
        for pods in self.routes.keys() - routes.keys():
            succeeds("ip", "route", "del", pods)
        for pods, via in routes.items() - self.routes.items():
            succeeds("ip", "route", "replace", pods, "via", via)
        self.routes = routes

    def bridge(self, pod_ranges):
        if not pod_ranges or pod_ranges == self.own:
            return
        addresses = {"type": "host-local", "ranges": [[{"subnet": pods}] for pods in pod_ranges]}
        bridge = {"type": "bridge", "bridge": "cni0", "isDefaultGateway": True, "hairpinMode": True, "ipam": addresses}
        # A node that registers again may get another range, which the bridge must take over.
        plugins = [bridge | {"forceAddress": True}, {"type": "portmap", "capabilities": {"portMappings": True}}]
        write(self.cni_file, json.dumps({"cniVersion": "1.0.0", "name": "pods", "plugins": plugins}), 0o644)
        self.own = pod_ranges
