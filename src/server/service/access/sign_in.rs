//! Gives a browser its bearer token, for a ticket or for what an OIDC provider gave it.

use super::{AuditedAction, Caller, tokens::new_secret};
use crate::{
    oidc::{Authorization, Refused},
    service::{Error, Result, Service},
};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce, aead::Aead};
use kubewright_core::api::{
    access::AccessRole,
    sign_in::{SignIn, SignInMethods, SignInRequest, Ticket},
};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use std::time::Duration;

/// Of the token that a browser gets in place of the admin token, which never expires.
const ADMIN_SESSION: Duration = Duration::from_secs(12 * 3600);

impl Service {
    pub async fn sign_in_methods(&self) -> Result<SignInMethods> {
        let Some(oidc) = &self.oidc else { return Ok(SignInMethods { oidc: None }) };
        Ok(SignInMethods { oidc: Some(oidc.client().await?) })
    }

    pub async fn create_ticket(&self, caller: &Caller) -> Result<Ticket> {
        caller.needs_anywhere(AccessRole::Viewer)?;
        let (ticket, mut token) = (hex::encode(rand::random::<[u8; 32]>()), caller.bearer.expose_secret().to_owned());
        let mut transaction = self.write_in(None).await?;
        let mut entry = AuditedAction::new("create_ticket", caller.only_project(), "tickets".into());
        if caller.is_admin_token() {
            token = new_secret();
            let session = ("console", AccessRole::Admin, ADMIN_SESSION);
            let made = transaction.add_token(None, session, None, &token, &caller.name).await?;
            entry = entry.noting(format!("for tokens/{}", made.id));
        }
        let sealed = cipher(&ticket).encrypt(&Nonce::default(), token.as_bytes());
        let sealed = sealed.map_err(|error| Error::Internal(error.to_string()))?;
        let expires_at = transaction.add_ticket(&Sha256::digest(&ticket), &sealed).await?;
        caller.commit(transaction, entry).await?;
        Ok(Ticket { ticket, expires_at })
    }

    pub async fn sign_in(&self, text: &[u8]) -> Result<SignIn> {
        // The parser's own message could quote a secret.
        let malformed =
            || Error::BadParameter("send a ticket, a refreshToken, or a code with codeVerifier and redirectUri".into());
        let SignInRequest { ticket, refresh_token, code, code_verifier, redirect_uri } =
            serde_json::from_slice(text).map_err(|_| malformed())?;
        let grant = match (ticket, refresh_token, code.zip(code_verifier).zip(redirect_uri)) {
            (Some(ticket), None, None) => return self.redeem(&ticket).await,
            (None, Some(token), None) => Authorization::Refresh(token),
            (None, None, Some(((code, verifier), redirect_uri))) => {
                Authorization::Code { code, verifier, redirect_uri }
            }
            _ => return Err(malformed()),
        };
        let oidc = self.oidc.as_ref().ok_or_else(|| Error::Forbidden("this service has no OIDC provider".into()))?;
        Ok(oidc.exchange(grant).await?)
    }

    async fn redeem(&self, ticket: &str) -> Result<SignIn> {
        let sealed = self.anonymous.session().await?.take_ticket(&Sha256::digest(ticket)).await?;
        let token = sealed.and_then(|sealed| cipher(ticket).decrypt(&Nonce::default(), &sealed[..]).ok());
        let spent =
            || Error::Forbidden("this ticket has been used or has expired; run `kubewright console` again".into());
        Ok(SignIn { token: token.and_then(|it| String::from_utf8(it).ok()).ok_or_else(spent)?, refresh_token: None })
    }
}

/// Each key encrypts one message, so the nonce can be fixed.
fn cipher(ticket: &str) -> ChaCha20Poly1305 {
    ChaCha20Poly1305::new(&Sha256::digest(format!("key of {ticket}")))
}

impl From<Refused> for Error {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::Denied(message) => Self::Forbidden(message),
            Refused::Busy => Self::RateLimited("too many are signing in at once".into(), Duration::from_secs(1)),
            Refused::Unavailable => {
                Self::Upstream("the OIDC provider gave no usable answer; the log has the cause".into())
            }
        }
    }
}
