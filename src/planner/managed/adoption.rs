//! Takes over a cluster that a service runs already.

use crate::model::{
    action::RecordChange,
    managed::{ManagedFacts, ManagedRecord, PoolRecord, State},
    observation::Difference,
    problem::FieldError,
    record::Record,
    spec::Spec,
};

/// The spec has to describe it so well that the job which follows replaces, shrinks and upgrades nothing.
pub fn adopt(spec: &Spec, facts: &ManagedFacts) -> Result<Record, Vec<FieldError>> {
    let service = spec.distribution.as_str();
    let refuse = |message: &str| vec![FieldError::new(format!("/spec/{service}"), message)];
    let cluster = facts.cluster.as_ref().ok_or_else(|| refuse("the service shows no such cluster"))?;
    if cluster.state != State::Ready {
        return Err(refuse(&format!("the cluster is not ready: {}", cluster.state.words())));
    }
    let differs = |owner: &str, it: Difference| {
        let owner = if it.path == "/nodeRoleArn" { "/spec" } else { owner };
        FieldError::new(
            format!("{owner}/{service}{}", it.path),
            format!("the service has {}", it.actual.unwrap_or_default()),
        )
    };
    let mut errors: Vec<_> =
        cluster.differences(&spec.fixed_in_cluster()).into_iter().map(|it| differs("/spec", it)).collect();
    if spec.pinned_minor().is_some_and(|minor| minor != cluster.minor) {
        errors.push(FieldError::new("/spec/version", format!("the cluster runs v1.{}", cluster.minor)));
    }
    let mut managed =
        ManagedRecord { id: Some(cluster.id.clone()), minor: Some(cluster.minor), ..ManagedRecord::default() };
    for (index, pool) in spec.pools.iter().enumerate() {
        let (Some(found), path) = (facts.pools.get(&pool.name), format!("/spec/pools/{index}")) else { continue };
        errors.extend(found.differences(&spec.fixed_in_pool(pool)).into_iter().map(|it| differs(&path, it)));
        if pool.scaling().is_some_and(|asked| found.size.towards(asked).desired < found.size.desired) {
            errors.push(FieldError::new(
                format!("{path}/{service}/desired"),
                format!("the pool has {} nodes", found.size.desired),
            ));
        }
        managed.pools.push(PoolRecord {
            name: pool.name.clone(),
            pool: pool.name.clone(),
            has_served: true,
            ..PoolRecord::default()
        });
    }
    let mut record = Record::default();
    record.apply(&RecordChange::Managed(managed));
    if errors.is_empty() { Ok(record) } else { Err(errors) }
}
