//! Gives a stored cluster the secrets that reaching it takes.

use crate::{
    engine::Subject,
    model::credential::Credential,
    ssh::Identity,
    store::{EncryptionKey, Error, Place, Result, Sealed, Store, StoredCluster, StoredCredential},
};
use secrecy::ExposeSecret;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::sync::OnceCell;

const KEEP_UNUSED: Duration = Duration::from_secs(3600);

pub struct Subjects {
    key: Arc<EncryptionKey>,
    /// By project and name. Decoding a key with a passphrase is slow on purpose.
    decoded: Mutex<HashMap<(String, String), Decoded>>,
}

struct Decoded {
    from: Sealed,
    identity: Arc<OnceCell<Arc<Identity>>>,
    used_at: Instant,
}

impl Subjects {
    pub fn new(key: Arc<EncryptionKey>) -> Self {
        Self { key, decoded: Mutex::default() }
    }

    pub fn key(&self) -> &EncryptionKey {
        &self.key
    }

    pub async fn load(&self, store: &Store, cluster: StoredCluster) -> Result<Subject> {
        let credentials = store.session().await?.credentials(&cluster.project, &cluster.credentials()).await?;
        let mut identities = HashMap::new();
        for credential in credentials {
            let identity = self.identity(&cluster.project, &credential).await?;
            identities.insert(credential.name, identity);
        }
        let pki = cluster.pki.map(|pki| self.key.open(Place::Pki { cluster: cluster.uid }, &pki)).transpose()?;
        let StoredCluster { uid, name, spec, record, .. } = cluster;
        Ok(Subject { uid, name, spec, record, identities, pki: pki.map(Arc::new) })
    }

    pub fn forget(&self, project: &str, credential: &str) {
        self.decoded().remove(&(project.to_owned(), credential.to_owned()));
    }

    async fn identity(&self, project: &str, credential: &StoredCredential) -> Result<Arc<Identity>> {
        let name = &credential.name;
        let decode = || async {
            let text = self.key.open(Place::Credential { project, name }, &credential.sealed)?;
            let unusable = |why: &str| Error::Internal(format!("the credential {name} cannot be used: {why}"));
            let parsed = serde_json::from_slice::<Credential>(text.expose_secret()).ok();
            let ssh = parsed.and_then(|parsed| parsed.ssh).ok_or_else(|| unusable("it holds no SSH key"))?;
            let identity = tokio::task::spawn_blocking(move || Identity::decode(&ssh)).await?;
            identity.map(Arc::new).map_err(|error| unusable(&error.message))
        };
        self.cell(project, credential).get_or_try_init(decode).await.cloned()
    }

    fn cell(&self, project: &str, credential: &StoredCredential) -> Arc<OnceCell<Arc<Identity>>> {
        let key = (project.to_owned(), credential.name.clone());
        let mut decoded = self.decoded();
        if let Some(known) = decoded.get_mut(&key).filter(|known| known.from == credential.sealed) {
            known.used_at = Instant::now();
            return known.identity.clone();
        }
        decoded.retain(|_, known| known.used_at.elapsed() < KEEP_UNUSED);
        let identity = Arc::<OnceCell<_>>::default();
        let from = credential.sealed.clone();
        decoded.insert(key, Decoded { from, identity: identity.clone(), used_at: Instant::now() });
        identity
    }

    fn decoded(&self) -> MutexGuard<'_, HashMap<(String, String), Decoded>> {
        self.decoded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
