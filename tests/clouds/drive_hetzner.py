"""Drives the Hetzner test server with the vendor's own client, and leaves it as it was.

Usage: drive_hetzner.py URL TOKEN, with the Python of `tests/tools cloud-clients`
"""

import ipaddress
import os
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hcloud import APIException, Client
from hcloud.firewalls import FirewallResource, FirewallResourceLabelSelector, FirewallRule
from hcloud.images import Image
from hcloud.load_balancer_types import LoadBalancerType
from hcloud.load_balancers import (
    LoadBalancerAlgorithm,
    LoadBalancerHealthCheck,
    LoadBalancerService,
    LoadBalancerTarget,
    LoadBalancerTargetLabelSelector,
)
from hcloud.locations import Location
from hcloud.networks import NetworkRoute, NetworkSubnet
from hcloud.server_types import ServerType
from hcloud.servers import ServerCreatePublicNetwork
from hcloud.ssh_keys import SSHKey

LABELS = {"example.com/owner": "drive"}
SELECTOR = "example.com/owner=drive"


@contextmanager
def refused(code):
    try:
        yield
    except APIException as error:
        assert error.code == code and error.correlation_id, error
    else:
        raise AssertionError(f"expected {code}")


def finish(*actions):
    for action in actions:
        action.wait_until_finished()


def fresh(resource):
    resource.reload()
    return resource


def public_key():
    return Ed25519PrivateKey.generate().public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()


def read_catalogue(client):
    assert client.locations.get_by_name("ash").network_zone == "us-east"
    assert "ash" not in [offer.location.name for offer in client.server_types.get_by_name("cx23").locations]
    assert client.server_types.get_by_name("cx11").locations[0].deprecation
    assert client.images.get_by_name_and_architecture("debian-13", "arm").architecture == "arm"
    assert [image.name for image in client.images.get_all(type=["snapshot"])] == [None]
    assert [each.name for each in client.load_balancer_types.get_all()] == ["lb11", "lb21"]


def page_through_keys(client):
    # More than the largest page holds.
    keys = [client.ssh_keys.create(f"paged-{number}", public_key(), {"paged": str(number)}) for number in range(53)]
    assert [key.id for key in client.ssh_keys.get_all(label_selector="paged")] == [key.id for key in keys]
    first = client.ssh_keys.get_list(label_selector="paged")
    assert (len(first.ssh_keys), first.meta.pagination.next_page) == (25, 2)
    assert len(client.ssh_keys.get_all(label_selector="paged in (1,2,3),paged!=2,!other")) == 2
    assert client.ssh_keys.get_by_fingerprint(keys[7].fingerprint).id == keys[7].id
    with refused("uniqueness_error"):
        client.ssh_keys.create("another-name", keys[0].public_key)
    for key in keys:
        key.delete()


def make_network(client):
    subnet = NetworkSubnet("10.0.1.0/24", "cloud", "eu-central")
    network = client.networks.create("drive", "10.0.0.0/16", [subnet], labels=LABELS)
    route = NetworkRoute("10.244.0.0/24", "10.0.1.2")
    finish(network.add_route(route))
    finish(network.add_route(NetworkRoute("0.0.0.0/0", "10.0.1.2")))
    for destination in ("10.244.0.0/16", "10.0.1.128/25", "192.0.2.0/24"):
        with refused("invalid_input"):
            network.add_route(NetworkRoute(destination, "10.0.1.2"))
    finish(network.delete_route(route))
    spare = NetworkSubnet("10.0.2.0/24", "cloud", "eu-central")
    finish(network.add_subnet(spare))
    finish(network.delete_subnet(spare))
    finish(network.change_ip_range("10.0.0.0/15"))
    assert [route.destination for route in fresh(network).routes] == ["0.0.0.0/0"]
    assert (network.ip_range, len(network.subnets)) == ("10.0.0.0/15", 1)
    return network


def make_firewall(client):
    ssh = FirewallRule("in", "tcp", ["0.0.0.0/0", "::/0"], "22")
    created = client.firewalls.create("drive", [ssh], LABELS)
    finish(*created.actions)
    finish(*created.firewall.set_rules([ssh, FirewallRule("in", "icmp", ["10.0.0.0/8"])]))
    assert [rule.port for rule in fresh(created.firewall).rules] == ["22", None]
    return created.firewall


def make_server(client, name, **options):
    key = client.ssh_keys.get_by_name("drive")
    options |= {"ssh_keys": [SSHKey(id=key.id)], "location": Location(name="nbg1"), "labels": LABELS}
    created = client.servers.create(name, ServerType(name="cx23"), Image(name="debian-13"), **options)
    assert (created.server.status, created.server.private_net, created.root_password) == ("initializing", [], None)
    finish(created.action, *created.next_actions)
    assert fresh(created.server).status == "running" and created.server.private_net
    return created.server


def edit_server(server, network, group):
    with refused("server_not_stopped"):
        server.change_type(ServerType(name="cx33"), upgrade_disk=False)
    finish(server.shutdown())
    finish(server.change_type(ServerType(name="cx33"), upgrade_disk=False))
    finish(server.remove_from_placement_group())
    assert fresh(group).servers == []
    finish(server.add_to_placement_group(group))
    finish(server.power_on())
    finish(server.reboot())
    finish(server.rebuild(Image(name="ubuntu-24.04")).action)
    finish(server.detach_from_network(network))
    finish(server.attach_to_network(network, ip="10.0.1.77"))
    with refused("server_already_attached"):
        server.attach_to_network(network)
    finish(server.change_protection(delete=True, rebuild=True))
    with refused("protected"):
        server.delete()
    finish(server.change_protection(delete=False, rebuild=False))
    assert (fresh(server).server_type.name, server.primary_disk_size, server.status) == ("cx33", 40, "running")
    assert (server.private_net[0].ip, server.image.name) == ("10.0.1.77", "ubuntu-24.04")
    assert server.placement_group.id == group.id
    assert server.get_actions(sort=["id:asc"])[0].command == "create_server"


def select_by_label(firewall, public, private):
    with refused("private_net_only_server"):
        firewall.apply_to_resources([FirewallResource("server", server=private)])
    selector = FirewallResource("label_selector", label_selector=FirewallResourceLabelSelector(SELECTOR))
    finish(*firewall.apply_to_resources([selector]))
    assert [each.server.id for each in fresh(firewall).applied_to[1].applied_to_resources] == [public.id]
    finish(*firewall.remove_from_resources([selector]))
    with refused("resource_in_use"):
        firewall.delete()


def make_balancer(client, network, servers):
    service = LoadBalancerService("tcp", 6443, 6443, False, LoadBalancerHealthCheck("tcp", 6443, 5, 3, 2))
    selector = LoadBalancerTargetLabelSelector(SELECTOR)
    target = LoadBalancerTarget("label_selector", label_selector=selector, use_private_ip=True)
    options = {"services": [service], "targets": [target], "location": Location(name="nbg1"), "labels": LABELS}
    created = client.load_balancers.create("drive", LoadBalancerType(name="lb11"), network=network, **options)
    finish(created.action)
    balancer = fresh(created.load_balancer)
    assert balancer.private_net[0].ip.startswith("10.0.1.") and balancer.public_net.ipv4.ip
    assert [each.server.id for each in balancer.targets[0].targets] == [server.id for server in servers]
    with refused("target_already_defined"):
        balancer.add_target(target)
    finish(balancer.remove_target(target))
    return balancer


def edit_balancer(balancer, server):
    finish(balancer.add_target(LoadBalancerTarget("server", server=server, use_private_ip=True)))
    check = LoadBalancerHealthCheck("http", 80, 5, 3, 2)
    finish(balancer.add_service(LoadBalancerService("http", 80, 80, False, check)))
    finish(balancer.update_service(LoadBalancerService(listen_port=6443, destination_port=7443)))
    assert [service.destination_port for service in fresh(balancer).services] == [7443, 80]
    finish(balancer.delete_service(LoadBalancerService(listen_port=80)))
    finish(balancer.change_type(LoadBalancerType(name="lb21")))
    finish(balancer.change_algorithm(LoadBalancerAlgorithm("least_connections")))
    finish(balancer.disable_public_interface())
    assert (fresh(balancer).load_balancer_type.name, balancer.public_net.enabled) == ("lb21", False)
    assert [target.server.id for target in balancer.targets] == [server.id]


def delete(client, kind, resource):
    if kind is client.load_balancers:
        # This client's `delete` needs an action in the reply, where the schema, which is older, says 204.
        if reply := client.request("DELETE", f"/load_balancers/{resource.id}"):
            finish(client.actions.get_by_id(reply["action"]["id"]))
    elif kind is client.servers:
        finish(resource.delete())
    else:
        resource.delete()


def main(url, token):
    if not ipaddress.ip_address(urlsplit(url).hostname).is_loopback:
        sys.exit("the URL must be on loopback: this creates and deletes resources")
    os.environ["no_proxy"] = "*"
    client = Client(token, api_endpoint=url, api_endpoint_hetzner=url, poll_interval=0.05, timeout=30)
    read_catalogue(client)
    page_through_keys(client)
    key = client.ssh_keys.create("drive", public_key(), LABELS)
    network, firewall = make_network(client), make_firewall(client)
    group = client.placement_groups.create("drive", "spread", LABELS).placement_group
    public = make_server(client, "public", networks=[network], firewalls=[firewall], placement_group=group)
    hidden = ServerCreatePublicNetwork(enable_ipv4=False, enable_ipv6=False)
    private = make_server(client, "private", networks=[network], public_net=hidden, user_data="#cloud-config\n")
    assert public.public_net.ipv4.ip and not private.public_net.ipv4
    with refused("uniqueness_error"):
        make_server(client, "public")
    edit_server(public, network, group)
    select_by_label(firewall, public, private)
    balancer = make_balancer(client, network, [public, private])
    edit_balancer(balancer, private)
    assert client.volumes.get_all(label_selector=SELECTOR) == []

    finish(private.delete())
    assert fresh(balancer).targets == []
    for kind, resource in [
        (client.load_balancers, balancer),
        (client.servers, public),
        (client.placement_groups, group),
        (client.firewalls, firewall),
        (client.networks, network),
        (client.ssh_keys, key),
    ]:
        resource.update(name="renamed", labels=LABELS | {"edited": ""})
        assert [each.name for each in kind.get_all(label_selector=f"{SELECTOR},edited")] == ["renamed"]
        delete(client, kind, resource)
        assert kind.get_all(label_selector=SELECTOR) == []
        with refused("not_found"):
            kind.get_by_id(resource.id)


if __name__ == "__main__":
    main(*sys.argv[1:])
