//! The fields that requests share.

use crate::service::{Caller, ChangeOptions, ClusterQuery, Error, FleetQuery, Name, Page, Precondition, Result};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;

pub struct Call {
    pub caller: Caller,
    pub request: Value,
}

impl Call {
    pub fn text(&self, field: &str) -> &str {
        self.request[field].as_str().unwrap_or_default()
    }

    pub fn optional_text(&self, field: &str) -> Option<String> {
        self.request[field].as_str().map(str::to_owned)
    }

    pub fn flag(&self, field: &str) -> bool {
        self.request[field] == true
    }

    pub fn optional<T: DeserializeOwned>(&self, field: &str) -> Result<Option<T>> {
        let value = serde_json::from_value(self.request[field].clone());
        value.map_err(|error| Error::BadParameter(format!("{field}: {error}")))
    }

    pub fn project(&self) -> &str {
        self.text("project")
    }

    pub fn name(&self) -> Name<'_> {
        Name { project: self.project(), name: self.text("name") }
    }

    /// As REST would have sent it.
    pub fn body(&self) -> Bytes {
        self.request.get("body").map(Value::to_string).unwrap_or_default().into()
    }

    pub fn page(&self) -> Result<Page> {
        Ok(Page { limit: self.optional("limit")?, cursor: self.optional_text("cursor") })
    }

    pub fn cluster_query(&self) -> Result<ClusterQuery> {
        Ok(ClusterQuery {
            label_selector: self.optional_text("labelSelector"),
            phase: self.optional("phase")?,
            drift: self.optional("drift")?,
        })
    }

    pub fn fleet_query(&self) -> Result<FleetQuery> {
        Ok(FleetQuery {
            clusters: self.cluster_query()?,
            version: self.optional_text("version"),
            template: self.optional_text("template"),
            behind_template: self.optional("behindTemplate")?,
            end_of_life_within: self.optional_text("endOfLifeWithin"),
            certificates_expire_within: self.optional_text("certificatesExpireWithin"),
            no_backup_within: self.optional_text("noBackupWithin"),
            search: self.optional_text("search"),
            attention_first: self.flag("attentionFirst"),
        })
    }

    pub fn max_age(&self) -> Option<Duration> {
        self.request["maxAge"].as_u64().map(Duration::from_secs)
    }

    pub fn generation(&self) -> i64 {
        self.request["generation"].as_i64().unwrap_or_default()
    }

    pub fn options(&self) -> ChangeOptions {
        let tags = |field| self.optional_text(field).map(|tag| vec![tag]);
        ChangeOptions {
            allow_removal: self.flag("allowRemoval"),
            abandon_unreachable: self.flag("abandonUnreachable"),
            before_restore: self.flag("beforeRestore"),
            adopt: self.flag("adopt"),
            expect_plan: self.optional_text("expectPlan"),
            precondition: Precondition { one_of: tags("ifMatch"), none_of: tags("ifNoneMatch").unwrap_or_default() },
        }
    }
}
