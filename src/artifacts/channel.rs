//! Turns a channel into an exact version.

use crate::{
    model::{failure::Failure, version::Version},
    net,
};
use url::Url;

/// `channel` is `stable` or a minor such as `v1.33`. A failure never yields a version.
pub async fn resolve(client: &net::Client, server: &Url, channel: &str) -> Result<Version, Failure> {
    let file = channel.strip_prefix('v').map_or_else(|| "stable".into(), |minor| format!("stable-{minor}"));
    let url = format!("{}/{file}.txt", server.as_str().trim_end_matches('/'));
    let failed = |cause: String| Failure::retryable(format!("cannot resolve the channel {channel}: {cause}"));
    let answer = client.text(&url).await.map_err(|error| failed(error.to_string()))?;
    accept(channel, &answer).ok_or_else(|| failed(format!("{url} did not answer with one of its releases")))
}

fn accept(channel: &str, answer: &str) -> Option<Version> {
    let version: Version = answer.trim().parse().ok()?;
    let belongs = channel == "stable" || channel == format!("v{}.{}", version.major, version.minor);
    (belongs && version.suffix.is_empty()).then_some(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_release_of_the_channel_is_accepted() {
        assert_eq!(accept("v1.33", "v1.33.4\r\n"), "v1.33.4".parse().ok());
        assert_eq!(accept("stable", "v1.32.3"), "v1.32.3".parse().ok());
        for answer in ["", "v1.33", "stable", "<html>v1.33.4</html>", "v1.32.3", "v1.33.0-rc.1"] {
            assert_eq!(accept("v1.33", answer), None, "{answer}");
        }
    }
}
