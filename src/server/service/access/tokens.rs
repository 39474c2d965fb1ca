//! Tokens, each for one project or, without one, for the whole service.

use super::{AuditedAction, Caller, caller::Identity};
use crate::service::{Error, Page, Result, Service, fields, fields::any};
use kubewright_core::api::access::{AccessRole, Token, TokenList, TokenRequest};
use kubewright_store::Session;
use std::time::Duration;
use uuid::Uuid;

const DAY_SECONDS: u32 = 24 * 3600;

impl Service {
    pub async fn create_token(&self, caller: &Caller, project: Option<&str>, text: &[u8]) -> Result<Token> {
        caller.needs_in(AccessRole::Admin, project)?;
        let TokenRequest { name, role, ttl_seconds } = read(text)?;
        let lifetime = Duration::from_secs(ttl_seconds.unwrap_or(90 * DAY_SECONDS).into());
        let secret = new_secret();
        let mut transaction = self.write_in(project).await?;
        caller.hold_token(&mut transaction).await?;
        let token = transaction
            .add_token(project, (&name, role, lifetime), caller.token_expiry(), &secret, &caller.name)
            .await?;
        let action = if project.is_some() { "create_token" } else { "create_service_token" };
        caller.commit(transaction, entry(action, &token)).await?;
        Ok(Token { token: Some(secret), ..token })
    }

    pub async fn tokens(&self, caller: &Caller, project: Option<&str>, page: &Page) -> Result<TokenList> {
        caller.needs_in(AccessRole::Admin, project)?;
        let mut items =
            self.read_in(project).await?.tokens(project, page.before(Uuid::max())?, page.rows_to_fetch()?).await?;
        Ok(TokenList { next_cursor: page.cut(&mut items, |token| token.id.to_string()), items })
    }

    /// The kubeconfigs that it was given go with it.
    pub async fn revoke_token(&self, caller: &Caller, project: Option<&str>, id: &str) -> Result<Token> {
        caller.needs_in(AccessRole::Admin, project)?;
        let missing = || Error::not_found("token", id);
        let mut transaction = self.write_in(project).await?;
        let token = transaction.revoke_token(project, id.parse().map_err(|_| missing())?).await?.ok_or_else(missing)?;
        transaction.revoke_kubeconfigs(None, &Identity::Token(token.id).key()).await?;
        let action = if project.is_some() { "revoke_token" } else { "revoke_service_token" };
        caller.commit(transaction, entry(action, &token)).await?;
        Ok(token)
    }
}

impl Caller {
    /// For a transaction that hands out access, which a revocation under way would otherwise miss.
    pub(in crate::service) async fn hold_token(&self, transaction: &mut Session) -> Result<()> {
        match self.identity.token() {
            Some(id) if !transaction.token_stands(id).await? => Err(Error::Unauthenticated),
            _ => Ok(()),
        }
    }
}

pub(super) fn new_secret() -> String {
    format!("kw_{}", hex::encode(rand::random::<[u8; 32]>()))
}

fn read(text: &[u8]) -> Result<TokenRequest> {
    fields::read(text, &["name", "role", "ttlSeconds"], |fields| {
        let (name, role) = (fields.name("name"), fields.required("role", "expected viewer, operator or admin", any));
        let ttl_seconds = fields.number("ttlSeconds", 1..=3650 * DAY_SECONDS);
        Some(TokenRequest { name: name?, role: role?, ttl_seconds })
    })
}

fn entry<'a>(action: &'static str, token: &'a Token) -> AuditedAction<'a> {
    let entry = AuditedAction::new(action, token.project.as_deref(), format!("tokens/{}", token.id));
    entry.noting(format!("{}, as {}", token.name, token.role.as_str()))
}
