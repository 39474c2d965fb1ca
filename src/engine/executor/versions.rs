//! Asks the channel and fetches the add-ons, when that has to be done.

use crate::{
    engine::{Effects, Subject},
    model::{
        encryption::Encryption,
        failure::Failure,
        job::JobError,
        record::{Record, ResolvedVersion},
        spec::Spec,
    },
};
use chrono::{DateTime, Utc};

/// The record with both. `since` is when a reconcile was asked for; no other job takes up what is new.
pub async fn take_in(
    effects: &dyn Effects,
    subject: &Subject,
    since: Option<DateTime<Utc>>,
) -> Result<Record, JobError> {
    let failed = |code: &'static str| move |it: Failure| JobError { code: code.into(), message: it.message };
    let mut record = subject.record.clone();
    if !subject.spec.distribution.has_hosts() {
        return Ok(record);
    }
    // Once a cluster has keys, only a rotation changes how it stores its Secrets.
    if record.ca_digest.is_none() {
        record.encryption = Encryption::of_new(&subject.given);
    }
    resolve(effects, &subject.spec, &mut record, since).await.map_err(failed("channelUnavailable"))?;
    if since.is_some() {
        record.cloud.addons = effects.resolve_addons(subject).await.map_err(failed("addonUnavailable"))?;
    }
    Ok(record)
}

/// Puts a new cluster's version in `record`, or a live one's offer if that is older than `since`. A pin never asks.
pub async fn resolve(
    effects: &dyn Effects,
    spec: &Spec,
    record: &mut Record,
    since: Option<DateTime<Utc>>,
) -> Result<(), Failure> {
    let ask = async |channel: &str| {
        let version = effects.resolve_channel(spec.distribution, channel).await?;
        Ok::<_, Failure>(ResolvedVersion { version, channel: Some(channel.into()), resolved_at: Utc::now() })
    };
    let channel = spec.channel.as_deref().unwrap_or("stable");
    let is_from_channel = |known: &ResolvedVersion| spec.version.is_none() && known.channel.as_deref() == Some(channel);
    if record.version.as_ref().is_some_and(|known| record.may_be_initialised() || is_from_channel(known)) {
        let Some((channel, since)) = spec.followed_channel().zip(since) else { return Ok(()) };
        let known = record.offer_for(spec);
        if known.is_none_or(|offer| offer.resolved_at < since) {
            match ask(channel).await {
                Ok(offer) => record.offer = Some(offer),
                // Its last answer stands, so that its outage holds up no repair.
                Err(_) if known.is_some() => {}
                Err(failure) => return Err(failure),
            }
        }
        return Ok(());
    }
    match (spec.pinned_version(), &record.version) {
        (Some(pinned), Some(known)) if known.version == pinned => {}
        (Some(version), _) => {
            record.version = Some(ResolvedVersion { version, channel: None, resolved_at: Utc::now() })
        }
        (None, _) => {
            record.version = Some(ask(channel).await?);
            record.offer.clone_from(&record.version);
        }
    }
    Ok(())
}
