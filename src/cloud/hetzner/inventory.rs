//! Lists what carries a cluster's mark.

use super::{
    Project, boot,
    layout::{DEFAULT_ROUTE, VOLUME_MARK},
};
use crate::{
    cloud::{Error, items, text},
    model::{
        cloud::{Found, Inventory, Kind, Leftover, Power, Resource, ServerFacts, Stage},
        spec::{API_PORT, Cni},
    },
};
use ipnet::IpNet;
use serde_json::{Value, json};

impl Project<'_> {
    pub(super) async fn marked(&self, collection: &str) -> Result<Vec<Value>, Error> {
        self.client.list(collection, &[("label_selector", &self.layout.selector())]).await
    }

    pub(super) async fn take_inventory(&self) -> Result<Inventory, Error> {
        // Alone, so that a token that is refused or out of calls is tried once.
        let networks = self.marked("networks").await?;
        let (keys, firewalls, groups, balancers, servers) = tokio::try_join!(
            self.client.list("ssh_keys", &[]),
            self.marked("firewalls"),
            self.marked("placement_groups"),
            self.marked("load_balancers"),
            self.marked("servers"),
        )?;
        let network = networks.first().map_or(&Value::Null, |network| &network["id"]);
        let mut inventory = Inventory::default();
        let resources = &mut inventory.resources;
        resources.extend(networks.iter().map(|it| found(Kind::Network, it, self.network_settings(it))));
        resources.extend(keys.iter().filter_map(|key| self.key(key)));
        resources.extend(firewalls.iter().map(|it| found(Kind::Firewall, it, self.firewall_settings(it))));
        resources.extend(groups.iter().map(|it| found(Kind::PlacementGroup, it, json!({"type": it["type"]}))));
        resources.extend(balancers.iter().map(|it| found(Kind::LoadBalancer, it, self.balancer_settings(it, network))));
        resources.extend(networks.first().into_iter().flat_map(|network| self.routes(network)));
        inventory.api_address = balancers.first().and_then(|it| text(&it["public_net"]["ipv4"]["ip"]).parse().ok());
        inventory.servers =
            servers.iter().map(|it| (text(&it["name"]).into(), self.server_facts(it, network))).collect();
        if !networks.is_empty() {
            self.find_unlisted(&mut inventory, network).await?;
        }
        if self.tenant.is_vacant() {
            inventory.leftovers = self.leftovers(network).await?;
        }
        Ok(inventory)
    }

    /// A server may have been renamed, have lost its mark, or have slipped between two pages. None of that is its end.
    async fn find_unlisted(&self, inventory: &mut Inventory, network: &Value) -> Result<(), Error> {
        for server in &self.tenant.record.servers {
            let is_listed = inventory.servers.get(&server.name).is_some_and(|facts| facts.id == server.id);
            let Some(id) = server.id.as_ref().filter(|_| !is_listed) else { continue };
            let renamed = inventory.servers.values().find(|it| it.id == server.id).map(|it| it.name.clone());
            let facts = match renamed {
                Some(name) => inventory.servers.remove(&name),
                None if server.stage == Stage::Retired => None,
                None => self.client.find("servers", id).await?.map(|it| self.server_facts(&it, network)),
            };
            inventory
                .servers
                .extend(facts.map(|it| (server.name.clone(), ServerFacts { name: server.name.clone(), ..it })));
        }
        Ok(())
    }

    fn server_facts(&self, server: &Value, network: &Value) -> ServerFacts {
        let attachment = items(&server["private_net"]).iter().find(|it| it["network"] == *network);
        let group = server["placement_group"]["id"].as_u64().map(|id| (Kind::PlacementGroup, id.to_string()));
        ServerFacts {
            name: text(&server["name"]).into(),
            id: Some(server["id"].to_string()),
            provider_id: format!("hcloud://{}", server["id"]),
            power: match text(&server["status"]) {
                "running" | "migrating" => Power::Running,
                "off" if server["locked"] != true => Power::Off,
                _ => Power::Changing,
            },
            machine_type: text(&server["server_type"]["name"]).into(),
            location: text(&server["location"]["name"]).into(),
            public_address: text(&server["public_net"]["ipv4"]["ip"]).parse().ok(),
            private_address: attachment.and_then(|it| text(&it["ip"]).parse().ok()),
            first_key: boot::key_in_label(text(&server["labels"][boot::KEY_LABEL])),
            uses: group.into_iter().collect(),
            unmarked: !self.layout.is_marked(server),
            ..ServerFacts::default()
        }
    }

    /// A project holds each key only once, so one that is there already has to do.
    pub(super) fn key(&self, key: &Value) -> Option<Found> {
        let is_ours = self.layout.is_marked(key);
        if text(&key["public_key"]).split_whitespace().take(2).eq(self.tenant.public_key.split_whitespace()) {
            let resource = Resource { settings: Value::Null, ..self.layout.key(self.tenant.public_key) };
            return Some(Found { resource, id: key["id"].to_string(), borrowed: !is_ours });
        }
        is_ours.then(|| found(Kind::SshKey, key, json!({"public_key": key["public_key"]})))
    }

    fn network_settings(&self, network: &Value) -> Value {
        let nodes = json!(self.layout.cloud.network.nodes());
        let subnet = items(&network["subnets"]).iter().find(|it| it["ip_range"] == nodes).unwrap_or(&Value::Null);
        json!({"ip_range": network["ip_range"], "subnet": subnet["ip_range"], "network_zone": subnet["network_zone"]})
    }

    fn firewall_settings(&self, firewall: &Value) -> Value {
        let mut selectors = items(&firewall["applied_to"]).iter().map(|it| &it["label_selector"]["selector"]);
        json!({"rules": firewall["rules"], "selector": selectors.find(|it| **it == self.layout.selector())})
    }

    fn balancer_settings(&self, balancer: &Value, network: &Value) -> Value {
        let is_ours = |target: &&Value| target["label_selector"]["selector"] == self.layout.controllers();
        let target = items(&balancer["targets"]).iter().find(is_ours).map(|it| {
            json!({"type": it["type"], "label_selector": it["label_selector"], "use_private_ip": it["use_private_ip"]})
        });
        json!({
            "type": balancer["load_balancer_type"]["name"],
            "location": balancer["location"]["name"],
            "attached": is_attached(balancer, network),
            "service": items(&balancer["services"]).iter().find(|service| service["listen_port"] == API_PORT),
            "target": target,
        })
    }

    /// Routes carry no mark. Ours are those for what we route; in a cluster without servers they go with the network.
    fn routes(&self, network: &Value) -> Vec<Found> {
        let (spec, record) = (self.layout.owner.spec, self.tenant.record);
        let is_ours = |route: &&Value| match text(&route["destination"]) {
            _ if self.tenant.is_vacant() => false,
            DEFAULT_ROUTE => record.has_had_bastion(),
            range => spec.cni() == Cni::Routed && range.parse::<IpNet>().is_ok_and(|it| spec.pod_cidr().contains(&it)),
        };
        let route = |it: &Value| Found {
            resource: Resource::new(Kind::Route, text(&it["destination"]), json!({"gateway": it["gateway"]})),
            id: format!("{}-{}", network["id"], text(&it["destination"])),
            borrowed: false,
        };
        items(&network["routes"]).iter().filter(is_ours).map(route).collect()
    }

    async fn leftovers(&self, network: &Value) -> Result<Vec<Leftover>, Error> {
        let mark = format!("{VOLUME_MARK}={}", self.layout.owner.uid);
        let volumes = self.client.list("volumes", &[("label_selector", &mark)]).await?;
        let balancers = self.client.list("load_balancers", &[("label_selector", "hcloud-ccm/service-uid")]).await?;
        let leftover = |kind: &str, collection: &str, it: &Value| Leftover {
            kind: kind.into(),
            name: text(&it["name"]).into(),
            path: format!("{collection}/{}", it["id"]),
            // Deleting the network would detach it, and change what was to be retained.
            holds_network: kind == "loadBalancer",
        };
        let balancers = balancers.iter().filter(|it| is_attached(it, network));
        let balancers = balancers.map(|it| leftover("loadBalancer", "load_balancers", it));
        Ok(balancers.chain(volumes.iter().map(|it| leftover("volume", "volumes", it))).collect())
    }
}

fn is_attached(balancer: &Value, network: &Value) -> bool {
    items(&balancer["private_net"]).iter().any(|it| it["network"] == *network)
}

fn found(kind: Kind, resource: &Value, mut settings: Value) -> Found {
    settings["labels"] = resource["labels"].clone();
    Found {
        resource: Resource::new(kind, text(&resource["name"]), settings),
        id: resource["id"].to_string(),
        borrowed: false,
    }
}
