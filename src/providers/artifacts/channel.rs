//! Turns a channel into an exact version.

use crate::{client::ChannelServers, spec::Distribution};
use kubewright_core::{failure::Failure, version::Version};
use kubewright_transport::net;

/// `channel` has a name, or is a minor such as `v1.33`. A failure never yields a version.
pub async fn resolve(
    client: &net::Client,
    servers: &ChannelServers,
    distribution: Distribution,
    channel: &str,
) -> Result<Version, Failure> {
    let publisher = distribution.publisher().ok_or_else(|| Failure::terminal("a service has no channels"))?;
    let source = publisher.channel(servers, channel);
    let url = format!("{}/{}", source.server.as_str().trim_end_matches('/'), source.path);
    let failed = |cause: String| Failure::retryable(format!("cannot resolve the channel {channel}: {cause}"));
    let answer = match source.redirects {
        true => client.location(&url).await.map(|location| release_at(&location)),
        false => client.text(&url).await,
    };
    let version =
        accept(distribution, channel, source.has_previews, &answer.map_err(|error| failed(error.to_string()))?);
    version.ok_or_else(|| failed(format!("{url} did not answer with one of its releases")))
}

fn release_at(location: &str) -> String {
    location.rsplit('/').next().unwrap_or_default().replace("%2B", "+").replace("%2b", "+")
}

fn accept(distribution: Distribution, channel: &str, has_previews: bool, answer: &str) -> Option<Version> {
    let version: Version = answer.trim().parse().ok()?;
    let belongs = !channel.starts_with('v') || channel == format!("v{}.{}", version.major, version.minor);
    let is_final = version.suffix.is_empty() || (version.suffix.starts_with('+') && distribution.is_bundled());
    (belongs && distribution.could_release(&version) && (is_final || has_previews)).then_some(version)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Distribution::{K0s, K3s, Kubeadm};
    use clap::{Args, Command, FromArgMatches};

    fn accept(distribution: Distribution, channel: &str, answer: &str) -> Option<Version> {
        let defaults = ChannelServers::augment_args(Command::new("serve")).get_matches_from(["serve"]);
        let servers = ChannelServers::from_arg_matches(&defaults).unwrap();
        let has_previews = distribution.publisher().unwrap().channel(&servers, channel).has_previews;
        super::accept(distribution, channel, has_previews, answer)
    }

    #[test]
    fn only_a_release_of_the_channel_is_accepted() {
        assert_eq!(accept(Kubeadm, "v1.33", "v1.33.4\r\n"), "v1.33.4".parse().ok());
        assert_eq!(accept(Kubeadm, "stable", "v1.32.3"), "v1.32.3".parse().ok());
        for answer in ["", "v1.33", "stable", "<html>v1.33.4</html>", "v1.32.3", "v1.33.0-rc.1"] {
            assert_eq!(accept(Kubeadm, "v1.33", answer), None, "{answer}");
        }
        assert!(accept(K0s, "latest", "v1.34.0-rc.0+k0s.0\n").is_some());
        assert_eq!(accept(K0s, "stable", "v1.34.0-rc.0+k0s.0\n"), None);
    }

    #[test]
    fn a_redirect_must_name_a_whole_version_of_the_distribution() {
        let at = |last: &str| accept(K3s, "v1.29", &release_at(&format!("https://git.example/releases/tag/{last}")));
        assert_eq!([at("v1.29.6+k3s2"), at("v1.29.6%2Bk3s2")], [(); 2].map(|()| "v1.29.6+k3s2".parse().ok()));
        for last in ["", "v1.29", "login", "v1.29.6", "v1.29.6+rke2r1", "v1.30.1+k3s1", "v1.29.6%252Bk3s2"] {
            assert_eq!(at(last), None, "{last}");
        }
    }
}
