//! Asks the channel, when it has to be asked.

use crate::{
    engine::Effects,
    model::{
        failure::Failure,
        record::{Record, ResolvedVersion},
        spec::Spec,
    },
};
use chrono::{DateTime, Utc};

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
    if record.may_be_initialised() && record.version.is_some() {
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
    let channel = spec.channel.as_deref().unwrap_or("stable");
    match (spec.pinned_version(), &record.version) {
        (Some(pinned), Some(known)) if known.version == pinned => {}
        (None, Some(known)) if known.channel.as_deref() == Some(channel) => {}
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
