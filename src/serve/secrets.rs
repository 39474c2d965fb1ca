//! The two secrets that live outside the database: the encryption key and the admin token.

use super::{
    data_dir::{read_if_present, read_or_create},
    options::Storage,
};
use crate::store::{EncryptionKey, Store};
use anyhow::{Context, Result, bail, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

const KEY_VARIABLE: &str = "KUBEWRIGHT_ENCRYPTION_KEY";
const TOKEN_VARIABLE: &str = "KUBEWRIGHT_ADMIN_TOKEN";

pub enum KeySource {
    Variable(String),
    File(PathBuf),
}

impl KeySource {
    pub fn new(storage: &Storage, data_dir: &Path) -> Result<Self> {
        Ok(match (variable(KEY_VARIABLE)?, &storage.encryption_key_file) {
            (Some(_), Some(_)) => bail!("set either {KEY_VARIABLE} or --encryption-key-file, not both"),
            (Some(text), None) => Self::Variable(text),
            (None, Some(file)) => Self::File(std::path::absolute(file)?),
            (None, None) => Self::File(data_dir.join("encryption-key")),
        })
    }

    /// The database's key. One is generated only for a database that has never had any.
    pub async fn establish(&self, store: &Store) -> Result<EncryptionKey> {
        let known = store.session().await?.key_id().await?;
        if let Some(id) = known {
            return self.expect(&id, "database");
        }
        let key = self.parse(&match self {
            Self::Variable(text) => text.clone(),
            Self::File(path) => read_or_create(path, EncryptionKey::generate)?,
        })?;
        // Another replica may have been quicker.
        let id = store.register_key(&key).await?;
        self.expect(&id, "database")
    }

    pub fn expect(&self, id: &str, owner: &str) -> Result<EncryptionKey> {
        let remedy = format!("supply the original with --encryption-key-file or {KEY_VARIABLE}");
        let text = match self {
            Self::Variable(text) => Some(text.clone()),
            Self::File(path) => read_if_present(path)?,
        };
        let Some(text) = text else {
            bail!("the {owner}'s secrets need the encryption key {id}, but {} does not exist: {remedy}", self.name())
        };
        let key = self.parse(&text)?;
        let (found, place) = (key.id(), self.name());
        ensure!(found == id, "the {owner}'s secrets need the encryption key {id}, but {place} holds {found}: {remedy}");
        Ok(key)
    }

    fn parse(&self, text: &str) -> Result<EncryptionKey> {
        let key = EncryptionKey::parse(text);
        key.with_context(|| format!("{} is no encryption key: expected 32 bytes in base64 or hexadecimal", self.name()))
    }

    fn name(&self) -> String {
        match self {
            Self::Variable(_) => KEY_VARIABLE.into(),
            Self::File(path) => path.display().to_string(),
        }
    }
}

/// Makes the token in the environment valid, or else the one in the data directory. Either replaces its forerunner.
pub async fn establish_admin_token(store: &Store, data_dir: &Path) -> Result<()> {
    let (token_file, id_file) = (data_dir.join("admin-token"), data_dir.join("id"));
    if let Some(token) = variable(TOKEN_VARIABLE)? {
        store.session().await?.set_admin_token("environment", sendable(&token, TOKEN_VARIABLE)?).await?;
        if let Some(id) = read_if_present(&id_file)? {
            store.session().await?.revoke_admin_token(id.trim()).await?;
            // Left in place, it would come back to life at a start without the variable.
            if read_if_present(&token_file)?.is_some_and(|generated| generated.trim() != token.trim()) {
                fs::remove_file(&token_file).with_context(|| format!("cannot remove {}", token_file.display()))?;
            }
        }
        return Ok(());
    }
    let id = read_or_create(&id_file, || uuid::Uuid::new_v4().to_string())?;
    let token = read_or_create(&token_file, || format!("kw_{}", hex::encode(rand::random::<[u8; 32]>())))?;
    store.session().await?.set_admin_token(id.trim(), sendable(&token, &token_file.display().to_string())?).await?;
    tracing::info!(file = %token_file.display(), "the admin token is in a file");
    Ok(())
}

fn sendable<'a>(token: &'a str, source: &str) -> Result<&'a str> {
    let token = token.trim_start_matches('\u{feff}').trim();
    let is_sendable = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_sendable, "{source} must hold one word of printable ASCII");
    if token.len() < 20 {
        tracing::warn!(source, "the admin token is short enough to guess");
    }
    Ok(token)
}

fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Err(env::VarError::NotUnicode(_)) => bail!("{name} is not valid text"),
        value => Ok(value.ok().filter(|value| !value.is_empty())),
    }
}
