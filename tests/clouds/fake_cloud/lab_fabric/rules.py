"""The firewalls and NAT of the edge and the routers, for iptables-restore. A machine's link has its host's name."""

# /etc/protocols gives "ipip" to another protocol than the clouds do.
PROTOCOLS = {"ipip": "4"}


def for_edge(machines):
    forward = []
    for host, machine in machines.items():
        forward.append(f"-i {host} ! -s {machine.public_address} -j DROP")
    return _tables(forward + _firewalls(machines), nat=[])


def for_router(address, network, machines):
    forward, nat = [], []
    for host, machine in machines.items():
        private, public = machine.private_address, machine.public_address
        if not machine.can_forward:
            forward += [f"-i {host} ! -s {private} -j DROP", f"-o {host} ! -d {private} -j DROP"]
        if machine.style == "gce" and public:
            nat.append(f"PREROUTING -i uplink -d {public} -j DNAT --to-destination {private}")
        elif network.nat:
            public = address
        else:
            continue
        nat.append(f"POSTROUTING -o uplink -s {private} -j SNAT --to-source {public}")
        forward.append(f"-i {host} -o uplink -s {private} -j ACCEPT")
    forward += [
        # A cloud's resolver answers even those who cannot go out, so a look-up must not hang.
        "-o uplink -p udp --dport 53 -j REJECT",
        "-o uplink -j DROP",
        "-i uplink -m conntrack ! --ctstate DNAT,ESTABLISHED,RELATED -j DROP",
    ]
    filtered = {host: machine for host, machine in machines.items() if machine.style == "gce"}
    return _tables(forward + _firewalls(filtered), nat)


def _firewalls(machines):
    lines = ["-m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT"]
    for host, machine in machines.items():
        if machine.firewall is not None:
            lines += [f"-o {host} {match} -j ACCEPT" for rule in machine.firewall for match in _matches(rule)]
            lines.append(f"-o {host} -j DROP")
    return lines


def _matches(rule):
    protocol = PROTOCOLS.get(rule.protocol, rule.protocol)
    ports = [f" --dport {port.replace('-', ':')}" for port in rule.ports] or [""]
    return [f"-s {source} -p {protocol}{port}" for source in rule.sources if ":" not in source for port in ports]


def _tables(forward, nat):
    lines = ["*filter", *(f"-A FORWARD {line}" for line in forward), "COMMIT"]
    lines += ["*nat", *(f"-A {line}" for line in nat), "COMMIT"]
    return "\n".join(lines) + "\n"
