"""Follows what the server declares, in a thread of its own."""

import itertools
import threading
import traceback
from dataclasses import replace

from ..fabric import Fabric
from . import balancers
from .hosts import Host
from .lab import Lab, LabError, log
from .topology import PUBLIC, ROUTER_ADDRESSES, Topology
from .wiring import Wiring

RETRY_SECONDS = 3


class LabFabric(Fabric):
    FIRST_ADDRESS, LAST_ADDRESS = PUBLIC[0], PUBLIC[-2]

    def __init__(self):
        super().__init__()
        self._lab = Lab()
        self._lab.machine("clear")  # whatever a server that was killed left
        self._wiring = Wiring(self._lab)
        self._hosts, self._proxies, self._balancer_numbers, self._routers = {}, {}, {}, {}
        self._host_numbers, self._next_balancer, self._next_boot = (itertools.count(1) for _ in range(3))
        # Each boot has a number, so that a machine restarts even if it is off for too short a time to be seen so.
        self._networks, self._balancers, self._boots = {}, {}, {}
        self._changed, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._follow, name="lab fabric", daemon=True)
        self._thread.start()

    def sync(self, networks, machines, balancers):
        declared = tuple({each.id: each for each in kind} for kind in (networks, machines, balancers))
        with self._lock:
            if declared == (self._networks, self._machines, self._balancers):
                return
            self._networks, self._machines, self._balancers = declared
            powered = [id for id, machine in self._machines.items() if machine.powered_on]
            self._boots = {id: self._boots.get(id) or next(self._next_boot) for id in powered}
        self._changed.set()

    def booted(self, machine_id):
        host, boot = self._hosts.get(machine_id), self._boots.get(machine_id)
        return bool(host and boot and host.has_booted(boot))

    def host_keys(self, machine_id):
        host = self._hosts.get(machine_id)
        try:
            return host.disk.host_keys() if host and self.booted(machine_id) else {}
        except FileNotFoundError:  # it is being removed
            return {}

    def close(self):
        if self._closed:
            return
        self._closed = True
        self._changed.set()
        self._thread.join()
        self._hosts = {}
        for proxy in self._proxies.values():
            proxy.stop()
        self._lab.machine("clear")
        self._lab.release()

    def _follow(self):
        patience = None
        while True:
            self._changed.wait(patience)
            self._changed.clear()
            if self._closed:
                return
            with self._lock:
                declared = self._networks, self._machines, self._balancers, self._boots
            try:
                self._converge(*declared)
                patience = None
            except Exception:
                log(traceback.format_exc())
                patience = RETRY_SECONDS

    def _converge(self, networks, machines, declared_balancers, boots):
        self._converge_disks(machines, boots)
        running = {self._hosts[id].name: _attached(machines[id]) for id in boots}
        plans = self._plan_balancers(declared_balancers, networks, machines)
        for name in self._proxies.keys() - plans.keys():
            self._proxies.pop(name).stop()
        used = {member.network for member in (running | plans).values()}
        routers = self._place_routers({id: each for id, each in networks.items() if id in used and each.ranges})
        self._wiring.apply(Topology(routers, running, plans))
        for id, boot in boots.items():
            if self._hosts[id].boot is None:
                self._hosts[id].start(boot)
        for name, plan in plans.items():
            if name not in self._proxies:
                self._proxies[name] = balancers.Proxy(self._lab, name)
            self._proxies[name].configure(plan.settings)

    def _converge_disks(self, machines, boots):
        for id, host in list(self._hosts.items()):
            if host.boot not in (None, boots.get(id)):
                # The next boot gets a new namespace, so routes and firewall rules are lost as on a real reboot.
                self._wiring.remove(host.name)
                host.stop()
            if id not in machines:
                host.remove()
                del self._hosts[id]
        for id, machine in machines.items():
            if id not in self._hosts:
                self._hosts[id] = Host(self._lab, f"m{next(self._host_numbers)}", machine)
            self._hosts[id].update(machine)

    def _plan_balancers(self, declared, networks, machines):
        numbers = {id: self._balancer_numbers.get(id) or next(self._next_balancer) for id in declared}
        self._balancer_numbers = numbers
        return {
            f"b{number}": balancers.plan(declared[id], number, networks.values(), machines.values())
            for id, number in numbers.items()
        }

    def _place_routers(self, networks):
        if len(networks) > len(ROUTER_ADDRESSES):
            raise LabError(f"at most {len(ROUTER_ADDRESSES)} networks can be in use")
        kept = {id: address for id, address in self._routers.items() if id in networks}
        free = (address for address in ROUTER_ADDRESSES if address not in kept.values())
        self._routers = {id: kept.get(id) or next(free) for id in networks}
        return {address: networks[id] for id, address in self._routers.items()}


def _attached(machine):
    """A machine is on its network only once it has an address there."""
    return machine if machine.private_address else replace(machine, network=None)
