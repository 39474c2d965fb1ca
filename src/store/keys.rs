//! Encrypts secrets under a key that the database never sees.

use super::{Error, Result};
use base64::{Engine, engine::general_purpose::STANDARD};
use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, KeyInit, Payload},
};
use kubewright_core::secrets::key_bytes;
use secrecy::SecretSlice;
use sha2::{Digest, Sha256};
use sqlx::FromRow;
use uuid::Uuid;

const NONCE_BYTES: usize = 24;

pub struct EncryptionKey {
    id: String,
    cipher: XChaCha20Poly1305,
    pepper: [u8; 32],
}

#[derive(Clone, PartialEq, FromRow)]
pub struct Sealed {
    pub(super) key_id: String,
    /// Starts with the nonce.
    pub(super) ciphertext: Vec<u8>,
}

/// The row that a secret belongs to. Copied to any other, it does not decrypt.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Credential { project: &'a str, name: &'a str },
    Pki { cluster: Uuid },
    Webhook(Uuid),
    Trigger(Uuid),
    Reply(Uuid),
}

impl Place<'_> {
    pub(super) fn label(self) -> String {
        match self {
            Self::Credential { project, name } => format!("credential/{project}/{name}"),
            Self::Pki { cluster } => format!("pki/{cluster}"),
            Self::Webhook(id) => format!("webhook/{id}"),
            Self::Trigger(id) => format!("trigger/{id}"),
            Self::Reply(id) => format!("reply/{id}"),
        }
    }
}

impl EncryptionKey {
    /// The text of a new key.
    pub fn generate() -> String {
        STANDARD.encode(rand::random::<[u8; 32]>())
    }

    /// Takes 32 bytes in base64 or hexadecimal.
    pub fn parse(text: &str) -> Option<Self> {
        let bytes = key_bytes(text)?;
        let cipher = XChaCha20Poly1305::new_from_slice(&bytes).ok()?;
        let digest = Sha256::new().chain_update("kubewright key id").chain_update(&bytes).finalize();
        let pepper = Sha256::new().chain_update("kubewright fingerprints").chain_update(&bytes).finalize().into();
        Some(Self { id: hex::encode(&digest[..8]), cipher, pepper })
    }

    /// Tells secrets apart. Without this key, it is of no use for guessing them.
    pub fn fingerprint(&self, secret: &[u8]) -> String {
        hex::encode(&Sha256::new().chain_update(self.pepper).chain_update(secret).finalize()[..16])
    }

    /// Tells keys apart without giving anything away.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn seal(&self, place: Place<'_>, secret: &[u8]) -> Result<Sealed> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let label = place.label();
        let encrypted = self
            .cipher
            .encrypt(&XNonce::from(nonce), Payload { msg: secret, aad: label.as_bytes() })
            .map_err(|_| Error::Internal(format!("{label} cannot be encrypted")))?;
        Ok(Sealed { key_id: self.id.clone(), ciphertext: [&nonce[..], &encrypted].concat() })
    }

    pub fn open(&self, place: Place<'_>, sealed: &Sealed) -> Result<SecretSlice<u8>> {
        let label = place.label();
        let secret = sealed.ciphertext.split_first_chunk::<NONCE_BYTES>().and_then(|(nonce, encrypted)| {
            self.cipher.decrypt(&XNonce::from(*nonce), Payload { msg: encrypted, aad: label.as_bytes() }).ok()
        });
        secret.map(SecretSlice::from).ok_or_else(|| Error::Internal(format!("{label} has been damaged")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use secrecy::ExposeSecret;

    fn key() -> EncryptionKey {
        EncryptionKey::parse(&EncryptionKey::generate()).unwrap()
    }

    #[test]
    fn a_secret_opens_only_with_its_key_in_its_own_row() {
        let (key, other_key) = (key(), key());
        let place = Place::Credential { project: "default", name: "lab" };
        let mut sealed = key.seal(place, b"secret").unwrap();
        assert_eq!(key.open(place, &sealed).unwrap().expose_secret(), b"secret");
        assert!(key.open(Place::Credential { project: "default", name: "other" }, &sealed).is_err());
        assert!(other_key.open(place, &sealed).is_err());
        sealed.ciphertext.truncate(5);
        assert!(key.open(place, &sealed).is_err());
    }

    #[test]
    fn a_key_is_the_same_however_it_was_saved() {
        let id = |text: &str| EncryptionKey::parse(text).map(|key| key.id);
        let plain = id(&STANDARD.encode([7; 32]));
        assert!(plain.is_some());
        assert_eq!(id(&format!("\u{feff}{}\r\n", hex::encode([7; 32]))), plain);
        assert_eq!(id(&STANDARD.encode([7; 31])), None);
    }
}
