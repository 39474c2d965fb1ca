//! Plans the pools. Each of the spec's has one that is up to date, and any other goes once all of those serve.

use super::{Draft, adoption::misdescribed, nodes_of};
use kubewright_core::{
    code::Code,
    desired::{DesiredCluster, DesiredPool},
    managed::{
        ClusterFacts, ManagedAction, ManagedFacts, ManagedRecord, PoolChange, PoolFacts, PoolRecord, Size, State,
    },
    observation::Readiness,
    spec::Template,
    template,
};

/// The position on record of the one that can stand for `pool`. One that exists comes before one that does not, and
/// one that works before one that has failed.
pub fn up_to_date_pool(
    pool: &DesiredPool,
    record: &ManagedRecord,
    facts: &ManagedFacts,
    is_spent: impl Fn(&PoolRecord, &PoolFacts) -> bool,
) -> Option<usize> {
    let suits = |known: &PoolRecord, it: &PoolFacts| {
        it.state != State::Deleting && pool.fixed_differences(it).is_empty() && !is_spent(known, it)
    };
    let own = record.pools.iter().enumerate().filter(|(_, known)| known.pool == pool.name);
    let fitting = own.filter(|(_, known)| facts.pools.get(&known.name).is_none_or(|it| suits(known, it)));
    let rank = |known: &PoolRecord| {
        facts.pools.get(&known.name).map_or(2, |it| u8::from(matches!(it.state, State::Failed(_))))
    };
    fitting.min_by_key(|(_, known)| rank(known)).map(|(position, _)| position)
}

/// It has failed, a job has said so, and no change is due that could mend it.
pub fn is_beyond_repair(spec: &DesiredCluster, pool: &DesiredPool, known: &PoolRecord, facts: &PoolFacts) -> bool {
    let may_mend = || known.has_served && change(spec, pool, known, facts).is_some();
    matches!(facts.state, State::Failed(_)) && known.failed_in.is_some() && !may_mend()
}

/// The service's name for the next one that is to stand for `pool`.
pub fn next_name(spec: &DesiredCluster, pool: &DesiredPool, record: &ManagedRecord, facts: &ManagedFacts) -> String {
    let is_known = |name: &str| record.pools.iter().any(|it| it.name == name);
    let is_free = |name: &String| !is_known(name) && !facts.pools.contains_key(name) && spec.pool(name).is_none();
    let mut numbered = (2..).map(|number| format!("{}-{number}", pool.name));
    is_known(&pool.name).then(|| numbered.find(is_free)).flatten().unwrap_or_else(|| pool.name.clone())
}

/// Absent if its sizes and its template are as they should be.
pub fn change(spec: &DesiredCluster, pool: &DesiredPool, known: &PoolRecord, facts: &PoolFacts) -> Option<PoolChange> {
    let [owned, asked] = [&known.owned, &pool.template].map(spec.service.as_ref()?.capabilities.carried);
    let (size, template) =
        (facts.size.towards(pool.scaling()?), template::applied_over(&owned, &asked, &facts.template));
    let differs = size != facts.size || !template::between(&template, &facts.template).is_empty();
    differs.then(|| PoolChange { name: known.name.clone(), before: facts.clone(), size, template })
}

/// Whether an up-to-date pool serves.
enum Service {
    Now,
    After(usize),
    Not,
}

impl Draft<'_> {
    pub(super) fn plan_pools(&mut self, cluster: &ClusterFacts) {
        let (mut up_to_date, mut awaited, mut all_will_serve) = (Vec::new(), Vec::new(), true);
        for pool in &self.spec.pools {
            let Some(position) = self.choose(pool) else {
                all_will_serve = false;
                continue;
            };
            let mut known = self.record.pools[position].clone();
            match self.tend(pool, &mut known, cluster) {
                Service::Now => {}
                Service::After(task) => awaited.push(task),
                Service::Not => all_will_serve = false,
            }
            up_to_date.push(known.name.clone());
            self.record.pools[position] = known;
        }
        if self.goal.correcting {
            return;
        }
        self.forget_absent(&up_to_date);
        for PoolRecord { name, has_served, .. } in
            self.record.pools.clone().into_iter().filter(|it| !up_to_date.contains(&it.name))
        {
            let Some(facts) = self.facts.pools.get(&name) else { continue };
            let nodes = nodes_of(self.input, &name);
            let may_work =
                nodes.as_ref().is_none_or(|it| it.iter().any(|(_, node)| node.readiness == Readiness::Ready));
            // One that never worked may hold the quota that its successor needs.
            let is_needed = (has_served || may_work) && facts.state != State::Deleting;
            if is_needed && !all_will_serve {
                continue;
            }
            let mut after = if is_needed { awaited.clone() } else { Vec::new() };
            // One that is being rolled may have no node now, and have some when its turn comes.
            let gets_nodes = is_needed && facts.size.desired > 0;
            if facts.state != State::Deleting && (gets_nodes || nodes.is_none_or(|nodes| !nodes.is_empty())) {
                after = vec![self.add(ManagedAction::DrainPool(name.clone()), after)];
            }
            let deleted = self.add(ManagedAction::DeletePool { name, id: facts.id.clone() }, after);
            if is_needed {
                awaited = vec![deleted];
            }
        }
    }

    /// One that has never served stays on record for as long as its order could take effect, or nobody would own it.
    fn forget_absent(&mut self, up_to_date: &[String]) {
        let mut pools = std::mem::take(&mut self.record.pools);
        pools.retain_mut(|known| {
            if up_to_date.contains(&known.name) || self.facts.pools.contains_key(&known.name) {
                known.withdrawn_at = None;
                return true;
            }
            known.awaited.is_some() && self.may_lag(*known.withdrawn_at.get_or_insert(self.now))
        });
        self.record.pools = pools;
    }

    /// Puts a new one on record if need be.
    fn choose(&mut self, pool: &DesiredPool) -> Option<usize> {
        let is_spent = |known: &PoolRecord, it: &PoolFacts| {
            self.goal.is_thorough()
                && known.failed_in != Some(self.goal.job)
                && is_beyond_repair(self.spec, pool, known, it)
        };
        let found = up_to_date_pool(pool, &self.record, self.facts, is_spent);
        if found.is_some() || self.goal.correcting {
            return found;
        }
        let is_known = |name: &str| self.record.pools.iter().any(|it| it.name == name);
        let namesake = self.facts.pools.get(&pool.name).filter(|_| !is_known(&pool.name));
        if namesake.is_some() && !self.goal.adopt {
            let remedy = "take it over with adopt, or use another name";
            self.refuse(Code::NameTaken, format!("someone else has made a pool {}: {remedy}", pool.name));
            return None;
        }
        if let Some(difference) = namesake.and_then(|it| misdescribed(pool, it).pop()) {
            let (name, field) = (&pool.name, &difference.path[1..]);
            let remedy = "describe it as it is, or use another name";
            self.refuse(
                Code::NameTaken,
                format!("someone else has made a pool {name} with another `{field}`: {remedy}"),
            );
            return None;
        }
        let name = next_name(self.spec, pool, &self.record, self.facts);
        self.record.pools.push(PoolRecord {
            name,
            pool: pool.name.clone(),
            has_served: namesake.is_some(),
            ..PoolRecord::default()
        });
        Some(self.record.pools.len() - 1)
    }

    fn tend(&mut self, pool: &DesiredPool, known: &mut PoolRecord, cluster: &ClusterFacts) -> Service {
        let (name, facts) = (known.name.clone(), self.facts.pools.get(&known.name));
        known.owned = template::united(&known.owned, &pool.template);
        known.has_served &= facts.is_some();
        if !known.has_served && !self.goal.correcting && known.awaited.is_none_or(|(job, _)| job != self.goal.job) {
            known.awaited = Some((self.goal.job, self.now));
        }
        let until = known.awaited.zip(pool.managed.as_ref()).map(|((_, since), it)| since + it.creation_limit);
        let wait = ManagedAction::AwaitPool { name: name.clone(), until };
        let Some(facts) = facts else {
            known.failed_in = None;
            let Some(size) = self.first_size(pool).filter(|_| self.goal.is_thorough()) else { return Service::Not };
            let created = self.add(ManagedAction::CreatePool { name, pool: pool.name.clone(), size }, []);
            return Service::After(self.add(wait, [created]));
        };
        let (nodes, change) = (nodes_of(self.input, &name), change(self.spec, pool, known, facts));
        let (mut off, mut evicts) = (Vec::new(), false);
        let mut is_left_off = false;
        for (name, node) in nodes.iter().flatten() {
            let differences = template::between(&template::applied_over(&known.owned, &pool.template, node), node);
            // A correction would withhold the whole step, and with it the other Nodes' repair.
            if self.goal.correcting && template::evicts(&differences) {
                is_left_off = true;
            } else if !differences.is_empty() {
                evicts |= template::evicts(&differences);
                off.push(String::clone(name));
            }
        }
        if !off.is_empty() {
            let [owned, template] = [&known.owned, &pool.template].map(|it| Box::new(Template::clone(it)));
            self.add(ManagedAction::ApplyTemplate { name: name.clone(), nodes: off, owned, template, evicts }, []);
        } else if change.is_none() && nodes.is_some() && !is_left_off {
            known.owned = Template::clone(&pool.template);
        }
        let change = change
            .filter(|_| facts.state == State::Ready || (known.has_served && matches!(facts.state, State::Failed(_))));
        if let (State::Failed(words), None) = (&facts.state, &change) {
            known.failed_in = known.failed_in.or(Some(self.goal.job).filter(|_| self.goal.is_thorough()));
            self.refuse(
                Code::PoolFailed,
                format!("the pool {name} has failed: {words}; the next apply mends or replaces it"),
            );
            return Service::Not;
        }
        known.failed_in = None;
        let mut last = change.map(|change| self.add(ManagedAction::UpdatePool(Box::new(change)), []));
        if self.goal.correcting {
            return Service::Not;
        }
        // One pool at a time, since each loses nodes meanwhile.
        let is_rolling = self.facts.pools.values().any(|it| matches!(it.state, State::Busy(_)));
        let release = self.service.release_at(pool, cluster.minor);
        let is_behind = facts.is_behind(cluster.minor, release);
        if is_behind && self.tasks.is_empty() && !is_rolling {
            let (name, release) = (name.clone(), release.map(String::from));
            last = Some(self.add(ManagedAction::UpgradePool { name, minor: cluster.minor, release }, []));
        }
        let unseen = || Some(format!("{}, and its nodes cannot be seen", facts.state.words()));
        match nodes.map_or_else(unseen, |nodes| facts.shortfall(&nodes, cluster.minor)) {
            None if last.is_none() && !is_behind => {
                (known.has_served, known.awaited) = (true, None);
                Service::Now
            }
            Some(words) if until.is_some_and(|until| until <= self.now) => {
                self.refuse(
                    Code::PoolTimedOut,
                    format!("the pool {name} has outlasted its timeouts.create: {words}; the next apply adopts it"),
                );
                Service::Not
            }
            // Only the others' upgrades are waited for, or they would keep this one from its turn.
            _ if last.is_none() && facts.state == State::Ready && is_behind => {
                self.wait(Code::PoolsBusy, format!("the pool {name} is upgraded once no other is changing"));
                Service::Not
            }
            _ if self.input.api.is_err() => Service::Not,
            _ => Service::After(self.add(wait, last)),
        }
    }

    /// An autoscaled replacement starts as large as the pool that it replaces.
    fn first_size(&self, pool: &DesiredPool) -> Option<Size> {
        let asked = pool.scaling()?;
        let earlier = self.record.pools.iter().filter(|it| it.pool == pool.name && it.has_served);
        let desired =
            earlier.filter_map(|it| Some(self.facts.pools.get(&it.name)?.size.desired)).fold(asked.desired, u32::max);
        Some(Size { desired, ..Size::NONE }.towards(asked))
    }
}
