//! Asks the channel and fetches the add-ons, when that has to be done.

use crate::{
    engine::{Effects, Subject},
    model::{
        encryption::Encryption,
        failure::Failure,
        job::JobError,
        minors,
        record::{Record, ResolvedVersion},
        spec::{Distribution, Spec},
        version::Version,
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

/// The minor's channel to ask, if `answer` is held back. k0s has none. One that skips a minor is refused anyway.
pub fn channel_instead(spec: &Spec, channel: &str, answer: &Version, running: Option<&Version>) -> Option<String> {
    let skips = running.is_some_and(|running| answer.minor > running.minor + 1);
    (minors::is_held_back(channel, answer, running) && !skips && spec.distribution != Distribution::K0s)
        .then(|| format!("v1.{}", minors::ceiling(running)))
}

/// Puts a new cluster's version in `record`, or a live one's offer if that is older than `since`. A pin never asks.
pub async fn resolve(
    effects: &dyn Effects,
    spec: &Spec,
    record: &mut Record,
    since: Option<DateTime<Utc>>,
) -> Result<(), Failure> {
    let running = record.version.clone().filter(|_| record.may_be_initialised()).map(|it| it.version);
    let ask = async |channel: &str| {
        let answer = effects.resolve_channel(spec.distribution, channel).await?;
        let (version, held_back) = match channel_instead(spec, channel, &answer, running.as_ref()) {
            Some(minor) => (effects.resolve_channel(spec.distribution, &minor).await?, Some(answer)),
            None if running.is_none() && minors::is_held_back(channel, &answer, None) => {
                return Err(Failure::terminal(format!("{}; set spec.version", minors::held_back(&answer))));
            }
            None => (answer, None),
        };
        Ok(ResolvedVersion { version, channel: Some(channel.into()), resolved_at: Utc::now(), held_back })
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
        (Some(version), _) => record.version = Some(ResolvedVersion::pinned(version, Utc::now())),
        (None, _) => {
            record.version = Some(ask(channel).await?);
            record.offer.clone_from(&record.version);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_channel_that_is_ahead_takes_no_live_cluster_to_another_minor() {
        let spec = serde_json::from_value(json!({"distribution": "kubeadm", "pools": []})).unwrap();
        let instead = |answer: &str, running: &str| {
            channel_instead(&spec, "stable", &answer.parse().unwrap(), running.parse().ok().as_ref())
        };
        assert_eq!([instead("v1.38.1", ""), instead("v1.38.1", "v1.37.0")], [(); 2].map(|()| Some("v1.37".into())));
        assert_eq!(instead("v1.39.0", "v1.38.0"), Some("v1.38".into()));
        assert_eq!([instead("v1.38.1", "v1.36.9"), instead("v1.38.1", "v1.38.0")], [None, None]);
    }
}
