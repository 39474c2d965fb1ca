//! What changes between two specs.

use super::{Host, Pool, Route, Spec, canonical_address};
use kubewright_core::{api::problem::FieldError, managed::may_reach, record::Record};
use serde_json::json;
use std::collections::{BTreeSet, HashMap};

#[cfg(test)]
mod tests;

impl Spec {
    /// Whether the two ask for the same cluster, whatever their order, spelling and spelt-out defaults.
    pub fn means_the_same_as(&self, other: &Spec) -> bool {
        self.canonical() == other.canonical()
    }

    /// Keeps what a new spec does not lose by leaving it out.
    pub fn inherit_from(&mut self, previous: &Spec) {
        self.defaults.get_or_insert(previous.defaults_revision());
        self.deletion_protection = self.deletion_protection.or(previous.deletion_protection.filter(|is_on| *is_on));
    }

    /// Whether it pins the version that an unfinished upgrade set out from.
    pub fn withdraws_upgrade(&self, record: &Record) -> bool {
        record
            .previous_version
            .as_ref()
            .is_some_and(|previous| self.pinned_version().as_ref() == Some(&previous.version))
    }

    /// The hosts of `previous` that this spec drops or would have to rebuild.
    pub fn removals_from(&self, previous: &Spec) -> Vec<String> {
        let hosts: Vec<_> = self.hosts().collect();
        let successors = pair(&previous.routes(), &self.routes());
        let removed = previous
            .hosts()
            .zip(successors)
            .filter(|(before, successor)| successor.is_none_or(|index| needs_rebuild(*before, hosts[index])));
        removed.map(|((pool, host), _)| previous.login(pool, host).name()).collect()
    }

    /// The changes from `previous` that a cluster with this record cannot make.
    pub fn refused_changes_from(&self, previous: &Spec, record: &Record) -> Vec<FieldError> {
        const NEVER: &str = "can never change; create another cluster instead";
        const TOO_LATE: &str = "cannot change once the cluster is, or is being, initialised";
        const DATASTORE: &str = "the cluster cannot move between etcd and SQLite, which `--single` and kine use";
        const POD_NETWORK: &str =
            "a running cluster cannot change its network plugin, or gain or lose an address family";
        const ENCRYPTION: &str = "`secrets-encryption` cannot change in a running cluster, where servers would be unable to read its Secrets";
        let address = |spec: &Spec| spec.api_endpoint();
        let pod_network = |spec: &Spec| (spec.network_plugins(), spec.dual_stack_ranges());
        let encrypts = |spec: &Spec| spec.encrypts().unwrap_or(record.encryption.is_some());
        let (now, before) = (self.canonical(), previous.canonical());
        let is_founded = record.may_be_initialised();
        let changes = [
            ("/spec/distribution", now.distribution != before.distribution, NEVER),
            ("/spec/network/podCidr", now.network.pod_cidr != before.network.pod_cidr, NEVER),
            ("/spec/network/serviceCidr", now.network.service_cidr != before.network.service_cidr, NEVER),
            ("/spec/endpoint", is_founded && address(&now) != address(&before), TOO_LATE),
            ("/spec/network/cni", is_founded && now.cni() != before.cni(), TOO_LATE),
            ("/spec/config", is_founded && pod_network(self) != pod_network(previous), POD_NETWORK),
            ("/spec/config", is_founded && encrypts(self) != encrypts(previous), ENCRYPTION),
            ("/spec/config", is_founded && now.has_lone_datastore() != before.has_lone_datastore(), DATASTORE),
        ];
        let refused = changes.into_iter().filter(|(_, is_refused, _)| *is_refused);
        let mut errors: Vec<_> = refused.map(|(path, _, reason)| FieldError::new(path, reason)).collect();
        errors.extend(refused_upgrade(&now, &before, record));
        errors.extend(self.refused_identities(previous, record));
        errors.extend(self.refused_in_cloud(previous, record));
        errors.extend(refused_in_service(&now, &before, record));
        if is_founded {
            errors.extend(self.refused_moves(previous));
        }
        errors
    }

    /// What a cloud's resources and machines were made with, and cannot do without.
    fn refused_in_cloud(&self, previous: &Spec, record: &Record) -> Vec<FieldError> {
        const FIXED: &str = "cannot change once the cluster has machines; create another cluster instead";
        let field = self.cloud().or(previous.cloud()).map_or("", |cloud| cloud.profile().field);
        if self.cloud().map(|cloud| cloud.profile().field) != previous.cloud().map(|cloud| cloud.profile().field) {
            return vec![FieldError::new(format!("/spec/{field}"), "a cluster cannot move to or from a cloud")];
        }
        if !record.cloud.has_begun() {
            return Vec::new();
        }
        let fixed = |spec: &Spec| {
            let own = spec.cloud().into_iter().flat_map(|cloud| cloud.fixed());
            let range = spec.cloud_network().map(|it| ("network/nodeCidr", json!(it.nodes())));
            let own = own.chain(range).map(|(name, value)| (format!("/spec/{field}/{name}"), value));
            Vec::from_iter(own.chain([("/spec/ssh/user".into(), json!(spec.cloud_user()))]))
        };
        let changed = fixed(self).into_iter().zip(fixed(previous)).filter(|(now, before)| now != before);
        let mut errors: Vec<_> = changed.map(|((path, _), _)| FieldError::new(path, FIXED)).collect();
        let of_csi = self.csi_fault().filter(|_| previous.csi_fault().is_none());
        errors.extend(of_csi.map(|fault| FieldError::new("/spec/addons/csi", fault)));
        for (index, pool) in self.pools.iter().enumerate() {
            // With a lower count, a misspelt name would cost another machine its life.
            let earlier = previous.pool(&pool.name).map_or(&[][..], Pool::removals);
            for (position, name) in pool.removals().iter().enumerate().filter(|(_, name)| !earlier.contains(name)) {
                if record.cloud.server(&name.to_ascii_lowercase()).is_none_or(|server| server.pool != pool.name) {
                    let path = format!("/spec/pools/{index}/{field}/remove/{position}");
                    errors.push(FieldError::new(path, "the pool has no machine of this name"));
                }
            }
            let mut servers = record.cloud.servers.iter().filter(|server| server.pool == pool.name);
            let nature = |spec: &Spec, pool: &Pool| {
                (spec.distribution.has_node(pool.role), spec.data_dir(pool), pool.flags().take("kubelet-root-dir"))
            };
            let moves = previous.pool(&pool.name).is_some_and(|old| nature(previous, old) != nature(self, pool));
            if servers.any(|server| moves || server.controller != pool.role.is_controller()) {
                let message = "its machines cannot change their role or their data directory: give it a new name";
                errors.push(FieldError::new(format!("/spec/pools/{index}"), message));
            }
        }
        if self.has_lone_datastore() && record.established {
            let goes = |name: &String| record.cloud.server(name).is_some_and(|server| server.controller);
            let message = "the controller keeps the state in SQLite, so no other can take over from it";
            let refused = record.cloud.removals(&previous.machine_pools(), &self.machine_pools()).iter().any(goes);
            errors.extend(refused.then(|| FieldError::new("/spec/pools", message)));
        }
        errors
    }

    /// What a host that stays cannot do without.
    fn refused_moves(&self, previous: &Spec) -> Vec<FieldError> {
        let earlier: Vec<_> = previous.hosts().collect();
        let reason = |pool: &Pool, host, before: Option<(&Pool, &Host)>| match before {
            Some((old, _))
                if old.role.is_controller() && !self.distribution.has_node(pool.role) && old.role != pool.role =>
            {
                Some("a controller cannot give up its Node: remove the host and add it again")
            }
            Some(old) if !needs_rebuild(old, (pool, host)) => {
                let places = |spec: &Spec, pool: &Pool| (spec.data_dir(pool), pool.flags().take("kubelet-root-dir"));
                (places(self, pool) != places(previous, old.0))
                    .then_some("a node's data cannot move to another directory: remove the host and add it again")
            }
            _ => None,
        };
        let hosts = self.hosts_by_path().zip(pair(&self.routes(), &previous.routes()));
        let reasons =
            hosts.map(|((path, pool, host), before)| (path, reason(pool, host, before.map(|it| earlier[it]))));
        reasons.filter_map(|(path, reason)| Some(FieldError::new(path, reason?))).collect()
    }

    fn routes(&self) -> Vec<Route> {
        self.hosts().map(|(pool, host)| self.route(pool, host)).collect()
    }

    /// Writing down the name or address that a machine already has changes nothing. Any other would rebuild it, which
    /// `removals_from` cannot see, so nobody would have been asked.
    fn refused_identities(&self, previous: &Spec, record: &Record) -> Vec<FieldError> {
        let routes = self.routes();
        let recorded: Vec<_> = record.machines.iter().map(|machine| Route::from(&machine.login)).collect();
        let earlier: Vec<_> = previous.hosts().collect();
        let counterparts = pair(&routes, &previous.routes()).into_iter().zip(pair(&routes, &recorded));

        let mut errors = Vec::new();
        for ((path, pool, host), counterpart) in self.hosts_by_path().zip(counterparts) {
            let (Some(before), Some(machine)) = counterpart else { continue };
            let (before, machine) = (earlier[before], &record.machines[machine]);
            if needs_rebuild(before, (pool, host)) {
                continue;
            }
            let identities = [
                ("nodeName", &before.1.node_name, &host.node_name, machine.node_name.clone()),
                ("nodeAddress", &before.1.node_address, &host.node_address, machine.node_address.to_string()),
            ];
            for (field, was, wanted, actual) in identities {
                if was.is_none() && differ(wanted.as_deref(), Some(&actual)) {
                    let message =
                        format!("the node already has `{actual}`; remove the host and add it again to change that");
                    errors.push(FieldError::new(format!("{path}/{field}"), message));
                }
            }
        }
        errors
    }
}

/// What a managed service has been given for good, and the upgrades that it cannot make.
fn refused_in_service(now: &Spec, before: &Spec, record: &Record) -> Vec<FieldError> {
    const FIXED: &str = "cannot change once the cluster has been ordered; create another cluster instead";
    let Some(service) = now.service().filter(|_| now.distribution == before.distribution) else { return Vec::new() };
    let field = service.capabilities().field;
    let [new, old] = [now, before].map(|spec| json!(spec)[field].take());
    let keys: BTreeSet<_> = [&new, &old].into_iter().filter_map(|it| it.as_object()).flat_map(|it| it.keys()).collect();
    let is_refused = |key: &&String| {
        // An order that was refused has left nothing, so its settings can be corrected.
        record.managed.id.is_some() && new[key] != old[key] && !service.editable().contains(&key.as_str())
    };
    let mut errors: Vec<_> =
        keys.into_iter().filter(is_refused).map(|key| FieldError::new(format!("/spec/{field}/{key}"), FIXED)).collect();
    if let Some((running, target)) =
        record.managed.minor.zip(now.pinned_minor()).filter(|_| now.version != before.version)
    {
        errors.extend(may_reach(running, target).err().map(|reason| FieldError::new("/spec/version", reason)));
    }
    errors
}

fn refused_upgrade(now: &Spec, before: &Spec, record: &Record) -> Option<FieldError> {
    let running = &record.version.as_ref().filter(|_| record.may_be_initialised())?.version;
    let (path, target) = match (now.pinned_version(), now.followed_channel()) {
        // A restore that did not begin may have left an older pin, which must not stand in the way of other edits.
        (Some(_), _) if now.version == before.version => return None,
        // Only a look at the controllers tells whether it is too late for that.
        (Some(_), _) if now.withdraws_upgrade(record) => return None,
        (Some(pinned), _) => ("/spec/version", pinned),
        (None, Some(minor)) if now.followed_channel() != before.followed_channel() => {
            ("/spec/channel", format!("{minor}.{}{}", running.patch, running.suffix).parse().ok()?)
        }
        (None, _) => return None,
    };
    Some(FieldError::new(path, running.may_become(&target).err()?))
}

fn needs_rebuild((old_pool, old): (&Pool, &Host), (new_pool, new): (&Pool, &Host)) -> bool {
    old_pool.role.is_controller() != new_pool.role.is_controller()
        || differ(old.node_name.as_deref(), new.node_name.as_deref())
        || differ(old.node_address.as_deref(), new.node_address.as_deref())
}

/// A name or address that is left out stays what it is, so it differs from nothing.
fn differ(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_some_and(|(a, b)| canonical_address(a) != canonical_address(b))
}

/// For each of `from`, the index of the same host in `to`: by its route, or by an address that each side has once.
fn pair(from: &[Route], to: &[Route]) -> Vec<Option<usize>> {
    let exact: HashMap<_, _> = to.iter().zip(0..).collect();
    let (sole_in_from, sole_in_to) = (sole_addresses(from), sole_addresses(to));
    let by_address = |address: &str| sole_in_from[address].and(*sole_in_to.get(address)?);
    from.iter().map(|route| exact.get(route).copied().or_else(|| by_address(&route.address))).collect()
}

/// The index of each address, or none where several routes share it.
fn sole_addresses(routes: &[Route]) -> HashMap<&str, Option<usize>> {
    let mut indices = HashMap::new();
    for (index, route) in routes.iter().enumerate() {
        indices.entry(route.address.as_str()).and_modify(|sole| *sole = None).or_insert(Some(index));
    }
    indices
}
