//! The encryption keys that a process holds. There is more than one only during a rotation.

use super::{EncryptionKey, Error, Place, Result, Sealed};
use secrecy::{ExposeSecret, SecretSlice};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::{Arc, PoisonError, RwLock};

/// The first key is the one that encrypts.
pub struct Keyring(RwLock<Vec<Arc<EncryptionKey>>>);

impl Keyring {
    pub fn new(key: EncryptionKey) -> Self {
        Self(RwLock::new(vec![Arc::new(key)]))
    }

    /// No key is ever dropped: a job under way may hold a secret that only it opens.
    pub fn add(&self, keys: Vec<EncryptionKey>) {
        let mut held = self.0.write().unwrap_or_else(PoisonError::into_inner);
        for key in keys {
            if held.iter().all(|it| it.id() != key.id()) {
                held.push(Arc::new(key));
            }
        }
    }

    /// False if that key is not held.
    pub fn encrypt_with(&self, id: &str) -> bool {
        let mut held = self.0.write().unwrap_or_else(PoisonError::into_inner);
        held.iter().position(|key| key.id() == id).map(|index| held.swap(0, index)).is_some()
    }

    pub fn current(&self) -> Arc<EncryptionKey> {
        self.held().swap_remove(0)
    }

    pub fn ids(&self) -> Vec<String> {
        self.held().iter().map(|key| key.id().to_owned()).collect()
    }

    pub fn seal(&self, place: Place<'_>, secret: &[u8]) -> Result<Sealed> {
        self.current().seal(place, secret)
    }

    pub fn open(&self, place: Place<'_>, sealed: &Sealed) -> Result<SecretSlice<u8>> {
        let missing = || Error::Internal(format!("{} needs the encryption key {}", place.label(), sealed.key_id));
        self.held().iter().find(|key| key.id() == sealed.key_id).ok_or_else(missing)?.open(place, sealed)
    }

    pub fn seal_document(&self, place: Place<'_>, document: &impl Serialize) -> Result<Sealed> {
        self.seal(place, &serde_json::to_vec(document)?)
    }

    pub fn open_document<T: DeserializeOwned>(&self, place: Place<'_>, sealed: &Sealed) -> Result<T> {
        // The parser's own message could quote the secret.
        let document = serde_json::from_slice(self.open(place, sealed)?.expose_secret()).ok();
        document.ok_or_else(|| Error::Internal(format!("{} cannot be read", place.label())))
    }

    fn held(&self) -> Vec<Arc<EncryptionKey>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
