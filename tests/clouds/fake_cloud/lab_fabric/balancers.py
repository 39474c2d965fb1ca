"""Where a balancer sits, and the process that serves it."""

import json
import subprocess
import sys
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from pathlib import Path

PROXY = Path(__file__).with_name("proxy.py")
# Google's health checks and proxies come from here, and firewall rules must let them in.
GOOGLE_FRONT_ENDS = ip_network("35.191.0.0/16")


@dataclass(frozen=True)
class Plan:
    public_address: str | None
    network: str | None
    inner_addresses: tuple[str, ...]  # on its link to the network's router
    settings: str  # for proxy.py


def plan(balancer, number, networks, machines):
    network = balancer.network or _find_network(balancer, networks, machines)
    on_gce = [machine for machine in machines if machine.style == "gce" and network and machine.network == network]
    source = str(GOOGLE_FRONT_ENDS[number]) if on_gce else None
    private = {machine.public_address: machine.private_address for machine in on_gce}
    inner = tuple(filter(None, (balancer.private_address, source)))
    addresses = filter(None, (balancer.public_address, balancer.private_address))
    settings = {
        "listeners": [(at, each.listen_port, each.destination_port) for at in addresses for each in balancer.services],
        "targets": [private.get(target, target) for target in balancer.targets],
        "source": source,
    }
    return Plan(balancer.public_address, network if inner else None, inner, json.dumps(settings))


def _find_network(balancer, networks, machines):
    for machine in machines:
        if machine.network and {machine.private_address, machine.public_address} & set(balancer.targets):
            return machine.network
    if balancer.private_address:
        for network in networks:
            if any(ip_address(balancer.private_address) in ip_network(cidr) for cidr in network.ranges):
                return network.id
    return None


class Proxy:
    def __init__(self, lab, namespace):
        command = [*lab.within(namespace), sys.executable, "-I", PROXY]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
        self._settings = None

    def configure(self, settings):
        if settings != self._settings:
            print(settings, file=self._process.stdin, flush=True)
            self._settings = settings

    def stop(self):
        self._process.kill()
        self._process.communicate()
