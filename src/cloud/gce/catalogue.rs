//! Checks a spec against what GCE offers.

use super::Project;
use crate::{cloud::Error, model::spec::GcePool};
use serde_json::Value;

fn is_withdrawn(entry: &Value) -> bool {
    matches!(entry["deprecated"]["state"].as_str(), Some("OBSOLETE" | "DELETED"))
}

impl Project<'_> {
    pub(super) async fn check_catalogue(&self, pools: &[String]) -> Result<(), Error> {
        let (zones, mut faults) = (self.zones().await?, Vec::new());
        for name in pools {
            let Some(pool) = self.layout.owner.spec.pool(name).and_then(|pool| pool.gce.as_ref()) else { continue };
            faults.extend(self.fault(pool, &zones).await?.map(|fault| format!("pool {name}: {fault}")));
        }
        if faults.is_empty() { Ok(()) } else { Err(Error::refused(faults.join("; "))) }
    }

    async fn fault(&self, pool: &GcePool, zones: &[String]) -> Result<Option<String>, Error> {
        let defaults = self.layout.owner.spec.defaults();
        let (GcePool { machine_type, zone, .. }, path) = (pool, pool.source_image(defaults));
        if !zones.contains(zone) {
            return Ok(Some(format!("there is no zone {zone}, only {}", zones.join(", "))));
        }
        let found = self.client.find(&self.layout.zonal(zone, &format!("machineTypes/{machine_type}"))).await?;
        let Some(machine) = found.filter(|it| !is_withdrawn(it)) else {
            return Ok(Some(format!("there is no machine type {machine_type} in {zone}")));
        };
        let Some(image) = self.client.find(&path).await?.filter(|it| !is_withdrawn(it)) else {
            return Ok(Some(format!("there is no image {path}")));
        };
        let size = image["diskSizeGb"].as_str().and_then(|size| size.parse::<u32>().ok()).unwrap_or_default();
        Ok(match machine["architecture"].as_str().zip(image["architecture"].as_str()) {
            Some((needed, own)) if needed != own => Some(format!("{machine_type} is {needed}, and its image {own}")),
            _ if pool.disk_size(defaults) < size => Some(format!("its image needs {size} GB")),
            _ => None,
        })
    }
}
