//! Rules for the pod network, and for the pod and service ranges, which can never change once a cluster exists.

use super::{Faults, syntax::require};
use crate::spec::{Cni, Encapsulation, Spec, canonical_address};
use ipnet::IpNet;
use std::{net::IpAddr, ops::RangeInclusive};

const PODS: &str = "/spec/network/podCidr";
const SERVICES: &str = "/spec/network/serviceCidr";
/// kubeadm wants at least ten service addresses, and at most 2^20.
const SERVICE_HOST_BITS: (u8, u8) = (4, 20);
/// The controller manager divides the pod range into at most 2^16 parts.
const MAX_NODE_BITS: u8 = 16;
/// From what IPv6 needs, to the largest jumbo frame.
const MTUS: RangeInclusive<u16> = 1280..=9216;

pub fn check(spec: &Spec, faults: &mut Faults) {
    if faults.can_trust(&["distribution", "cni"]) {
        check_routed(spec, faults);
    }
    if !faults.can_trust(&["spec", "network", "podCidr", "serviceCidr"]) {
        // A default would be judged in place of what was meant.
        return;
    }
    let mut range = |path, text: &Option<String>, default| {
        parse(text.as_deref().unwrap_or(default)).map_err(|message| faults.add(path, message)).ok()
    };
    let (default_pods, default_services) = spec.distribution.profile().default_ranges;
    let pods = range(PODS, &spec.network.pod_cidr, default_pods);
    let services = range(SERVICES, &spec.network.service_cidr, default_services);

    if let Some(pods) = pods {
        check_room(spec, pods, faults);
        faults.check(
            PODS,
            check_clear_of_nodes(spec, pods).and_then(|()| crate::clouds::rules::check_pod_range(spec, pods)),
        );
    }
    if let Some(services) = services {
        faults.check(SERVICES, check_service_size(services));
        faults.check(SERVICES, check_clear_of_nodes(spec, services));
    }
    if let (Some(pods), Some(services)) = (pods, services) {
        let path = if spec.network.service_cidr.is_some() { SERVICES } else { PODS };
        let both = format!("the pod range {pods} and the service range {services}");
        if pods.addr().is_ipv4() != services.addr().is_ipv4() {
            faults.add(path, format!("{both} must both be IPv4, or both IPv6"));
        } else if pods.contains(&services) || services.contains(&pods) {
            faults.add(path, format!("{both} overlap"));
        }
    }
}

fn check_routed(spec: &Spec, faults: &mut Faults) {
    let routed = || require(spec.cni() == Cni::Routed, "needs `spec.network.cni: routed`");
    if let Some(encapsulation) = spec.network.encapsulation {
        let fits = encapsulation == Encapsulation::None || spec.cloud_network().is_none();
        let in_cloud = "a cloud's network routes the pods' traffic itself: leave it out";
        faults.check("/spec/network/encapsulation", routed().and_then(|()| require(fits, in_cloud)));
    }
    if let Some(mtu) = spec.network.mtu {
        let expected = format!("expected {} to {}", MTUS.start(), MTUS.end());
        faults.check("/spec/network/mtu", routed().and_then(|()| require(MTUS.contains(&mtu), &expected)));
    }
}

pub fn parse(text: &str) -> Result<IpNet, String> {
    const EXPECTED: &str = "expected one range, such as 10.244.0.0/16 or fd00:10:244::/56";
    let range: IpNet = text.parse().map_err(|_| EXPECTED)?;
    // Unlike `IpNet`, Kubernetes and the standard library refuse leading zeros.
    let (address, length) = text.split_once('/').ok_or(EXPECTED)?;
    let address: IpAddr = address.parse().map_err(|_| EXPECTED)?;
    require(address == address.to_canonical() && length == range.prefix_len().to_string(), EXPECTED)?;
    require(range == range.trunc(), &format!("has host bits set; did you mean {}?", range.trunc()))?;
    let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
    require(!is_special, "must not be a loopback, multicast or unspecified range")?;
    Ok(range)
}

fn check_service_size(services: IpNet) -> Result<(), String> {
    let (fewest, most) = SERVICE_HOST_BITS;
    let (widest, narrowest) = (services.max_prefix_len() - most, services.max_prefix_len() - fewest);
    require(
        (widest..=narrowest).contains(&services.prefix_len()),
        &format!("Kubernetes takes a service range from /{widest} to /{narrowest}"),
    )
}

fn check_clear_of_nodes(spec: &Spec, range: IpNet) -> Result<(), String> {
    if let Some(nodes) = spec.cloud_network().map(|network| IpNet::V4(network.nodes())).filter(|it| it.prefix_len() > 0)
    {
        require(!nodes.contains(&range) && !range.contains(&nodes), &format!("overlaps the nodes' range {nodes}"))?;
    }
    if let Some(given) = spec.cloud().and_then(|cloud| cloud.subnet()).map(IpNet::V4) {
        require(!given.contains(&range) && !range.contains(&given), &format!("overlaps the nodes' subnet {given}"))?;
    }
    let stated = spec.hosts().filter(|(_, host)| host.node_address.is_some() || host.node_interface.is_none());
    let mut addresses = stated.filter_map(|(_, host)| {
        canonical_address(host.node_address.as_ref().unwrap_or(&host.address)).parse::<IpAddr>().ok()
    });
    match addresses.find(|address| range.contains(address)) {
        Some(address) => Err(format!("{range} holds the node address {address}; choose a range apart from the hosts")),
        None => Ok(()),
    }
}

fn check_room(spec: &Spec, pods: IpNet, faults: &mut Faults) {
    let mask = match node_mask(spec, pods) {
        Ok(mask) => mask,
        Err(message) => return faults.add(spec.distribution.profile().controller_manager_flags, message),
    };
    let hosts = spec.size();
    let room = match mask.checked_sub(pods.prefix_len()) {
        Some(bits) if bits > MAX_NODE_BITS => {
            let widest = mask - MAX_NODE_BITS;
            return faults
                .add(PODS, format!("with a /{mask} for each node, Kubernetes takes no range wider than /{widest}"));
        }
        Some(bits) => 1 << bits,
        None => 0,
    };
    if room < hosts {
        faults.add(PODS, format!("{pods} has room for {room} nodes with a /{mask} each, but there are {hosts} hosts"));
    }
}

/// The length of each node's share of the pod range.
fn node_mask(spec: &Spec, pods: IpNet) -> Result<u8, String> {
    let (own_flag, default) =
        if pods.addr().is_ipv4() { ("node-cidr-mask-size-ipv4", 24) } else { ("node-cidr-mask-size-ipv6", 64) };
    let flags = spec.component_flags(None).remove("kube-controller-manager").unwrap_or_default();
    let given = flags.iter().rfind(|(name, _)| name == own_flag || name == "node-cidr-mask-size");
    let Some((_, given)) = given else { return Ok(default) };
    let mask = given.parse().ok();
    let longest = pods.max_prefix_len() - 2;
    mask.filter(|mask| *mask <= longest)
        .ok_or_else(|| format!("node-cidr-mask-size takes a length up to {longest}, such as {default}"))
}
