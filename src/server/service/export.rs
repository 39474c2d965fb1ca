//! Clusters in other tools' formats.

use super::{Caller, Error, Name, Result, Service};
use crate::StoredCluster;
use kubewright_core::api::{access::AccessRole, upkeep::ExportedFolder};
use kubewright_providers::{
    export,
    spec::{API_VERSION, KIND, Manifest, ManifestMetadata, Spec},
};

const DEFAULT_KEY_DIR: &str = "~/.ssh";
const LONGEST_KEY_DIR: usize = 1024;

impl Service {
    /// `key_dir` is only written into the file. No credential is opened.
    pub async fn export_installer_file(
        &self,
        caller: &Caller,
        name: Name<'_>,
        key_dir: Option<String>,
    ) -> Result<String> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let key_dir = key_dir.filter(|path| !path.is_empty()).unwrap_or_else(|| DEFAULT_KEY_DIR.into());
        if key_dir.len() > LONGEST_KEY_DIR || key_dir.contains(char::is_control) {
            return Err(Error::BadParameter(format!(
                "keyDir: expected a path on one line, of {LONGEST_KEY_DIR} bytes at most"
            )));
        }
        let StoredCluster { project, name, labels, spec, record, .. } = self.stored(name).await?;
        let spec = Spec { cluster_template: None, ..spec.as_listed(&record.cloud) };
        let metadata = ManifestMetadata { name: Some(name), labels };
        let manifest = Manifest { api_version: Some(API_VERSION.into()), kind: Some(KIND.into()), metadata, spec };
        let export = self.compute(&project, move || Ok(export::installer_file(&manifest, &record, &key_dir))).await?;
        export.map_err(|cause| Error::invalid("", cause))
    }

    /// It asks the cloud, so that the imports name what is there now.
    pub async fn export_terraform(&self, caller: &Caller, name: Name<'_>) -> Result<ExportedFolder> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let cluster = self.stored(name).await?;
        if cluster.spec.cloud().is_none() {
            return Err(Error::invalid("", export::NO_MODULE));
        }
        let scope = self.scopes.load(&self.reads, cluster).await?;
        let snapshot = self.clients.snapshot(&scope).await.map_err(Error::Upstream)?;
        let write = move || {
            export::terraform(&scope.given, &snapshot)
                .ok_or_else(|| Error::invalid("", export::NO_MODULE))?
                .map_err(|error| Error::Internal(error.to_string()))
        };
        Ok(ExportedFolder { files: self.compute(name.project, write).await? })
    }
}
