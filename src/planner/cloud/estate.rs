//! Describes a cloud's part of a cluster, for another tool to take over.

use super::{Sighting, Stock, resources};
use crate::{
    model::{
        cloud::{CloudChange, Estate, Server, Stage},
        desired::Desired,
        observation::Observation,
    },
    planner::survey::Survey,
};

/// Servers that are gone, or are not ordered yet, are there as ones to be created.
pub fn estate(desired: &Desired, observation: &Observation) -> Result<Estate, String> {
    let survey = Survey::new(desired, Some(observation));
    let stock = Stock::take(&survey).ok_or("the cluster has no cloud")?.map_err(|unknown| unknown.reason.clone())?;
    stock.doubt().map_or(Ok(()), |doubt| Err(doubt.message))?;
    let (inventory, public_key, mut record) = (&stock.facts.inventory, &stock.facts.public_key, stock.record.clone());
    // Left out, it would run on unmanaged, or a group would shrink by a machine of its own choice.
    if let Some(it) =
        record.servers.iter().find(|it| it.stage == Stage::Retired && inventory.servers.contains_key(&it.name))
    {
        return Err(format!("{} is on its way out; let a reconcile finish first", it.name));
    }
    for demand in desired.spec.demands() {
        let lacking = demand.count.saturating_sub(record.active(demand.name()).count());
        let ordered = record.order(desired.name, &demand, lacking, |name| inventory.servers.contains_key(name));
        record.apply(&CloudChange::Order(ordered));
    }
    let pods = match resources::pod_routes(&stock, &record) {
        None if desired.record.established => return Err("the pods' routes are not known without the API".into()),
        pods => pods.unwrap_or_default(),
    };
    let resources = stock.blueprint.resources(&record, public_key, &pods).into_iter();
    let resources = resources.map(|it| (it.clone(), inventory.find(it.key()).cloned())).collect();
    let as_it_is = |server: &Server| match stock.sight(server) {
        Sighting::There(facts) if facts.id.is_some() => {
            let mut server = server.with_facts(facts);
            server.shape.machine_type.clone_from(&facts.machine_type);
            server
        }
        _ => Server { id: None, ..server.clone() },
    };
    let servers = record.servers.iter().filter(|server| server.stage != Stage::Retired).map(as_it_is);
    let servers = servers.map(|it| (it.clone(), stock.blueprint.server(&it, public_key))).collect();
    Ok(Estate { resources, servers })
}
