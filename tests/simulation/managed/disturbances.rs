//! What a managed cluster's owner asks for, and what befalls it.

use super::{
    FOREIGN_POOL,
    account::{Pool, busy},
};
use crate::simulation::history::History;
use kubewright_core::{managed::State, observation::Readiness};
use serde_json::json;

impl History {
    pub fn disturb_service(&mut self) {
        if self.world().account.is_some() {
            if self.roll(2) == 0 { self.change_managed_spec() } else { self.tamper_with_service() }
        }
    }

    fn change_managed_spec(&mut self) {
        let (choice, value, vendor) = (self.roll(8), self.roll(3), self.world().account().vendor);
        let mut spec = json!(self.world().database.spec);
        let position = self.roll(spec["pools"].as_array().unwrap().len());
        let pool = &mut spec["pools"][position];
        match choice {
            0 if pool[vendor.field]["autoscale"] != true => pool[vendor.field]["desired"] = value.into(),
            1 => json_patch::merge(&mut pool[vendor.field], &(vendor.machine_type)(value)),
            2 => pool["template"]["labels"] = json!({format!("key{}", value % 2): value.to_string()}),
            3 => json_patch::merge(&mut pool[vendor.field], &json!({"autoscale": value > 0, "min": 0, "max": 3})),
            4 => {
                let pools = spec["pools"].as_array_mut().unwrap();
                pools.truncate(1);
                pools.extend(["batch", "web"].get(value).map(|name| vendor.pool(name, 1)));
            }
            5 => {
                let mut world = self.world();
                let minor = world.database.record.managed.minor.map_or(33, |running| running + 1);
                spec["version"] = format!("v1.{minor}").into();
                world.account().highest_minor = world.account().highest_minor.max(minor);
            }
            6 if vendor.first_update_policy.is_some() => {
                spec[vendor.field]["updatePolicy"] =
                    json!([None, Some("NEVER_UPDATE"), Some("MINIMAL_DOWNTIME")][value]);
            }
            _ => self.world().budget_blocks ^= true,
        }
        let what = format!("{} {}", spec["version"], spec["pools"]);
        self.store(serde_json::from_value(spec).unwrap(), what);
    }

    fn tamper_with_service(&self) {
        let (choice, value, position) = (self.roll(10), self.roll(4), self.roll(3));
        let mut world = self.world();
        world.mishaps += 1;
        let (is_deleting, account) = (world.database.deleting, world.account());
        let leaves_load_balancers = account.vendor.leaves_load_balancers;
        match choice {
            0 => account.is_down = value == 0,
            1 => account.api_is_down = value == 0,
            _ => {
                let Some(cluster) = account.own().filter(|it| !it.pools.is_empty() && !is_deleting) else { return };
                let name = cluster.pools.keys().nth(position % cluster.pools.len()).unwrap().clone();
                let pool = cluster.pools.get_mut(&name).unwrap();
                match choice {
                    _ if pool.facts.state != State::Ready || name == FOREIGN_POOL => return,
                    2 => pool.nodes.values_mut().for_each(|node| node.labels.retain(|key, _| key.contains("node"))),
                    3 => pool.nodes.values_mut().take(1).for_each(|node| node.readiness = Readiness::Silent),
                    4 => {
                        let size = &mut pool.facts.size;
                        (size.desired, pool.facts.state) = ((value as u32).clamp(size.min, size.max), busy());
                    }
                    5 => pool.facts.state = State::Deleting,
                    6 => pool.facts.state = State::Failed("DEGRADED".into()),
                    7 => {
                        let theirs = Pool { nodes: Default::default(), ..pool.clone() };
                        cluster.pools.entry(FOREIGN_POOL.into()).or_insert(theirs);
                    }
                    8 => drop(cluster.addons.pop_first()),
                    _ => cluster.has_load_balancer = leaves_load_balancers,
                }
            }
        }
        world.story.push(format!("the service is tampered with, in way {choice}, with {value} and {position}"));
    }
}
