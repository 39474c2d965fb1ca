//! Where the vendors' APIs and channels are. The operator says that, and no caller does.

use url::Url;

#[derive(Clone, clap::Args)]
pub struct Endpoints {
    /// Hetzner Cloud's API
    #[arg(long, env = "KUBEWRIGHT_HETZNER_URL", default_value = "https://api.hetzner.cloud/v1")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub hetzner_url: Url,
    /// Google Compute Engine's API
    #[arg(long, env = "KUBEWRIGHT_GCE_URL", default_value = "https://compute.googleapis.com/compute/v1")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub gce_url: Url,
    /// Gives access tokens for it
    #[arg(long, env = "KUBEWRIGHT_GCE_TOKEN_URL", default_value = "https://oauth2.googleapis.com/token")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub gce_token_url: Url,
    /// Google's OS Login API
    #[arg(long, env = "KUBEWRIGHT_GCE_OS_LOGIN_URL", default_value = "https://oslogin.googleapis.com/v1")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub gce_os_login_url: Url,
    /// OVHcloud's API, which differs for Canada and the US
    #[arg(long, env = "KUBEWRIGHT_OVH_URL", default_value = "https://eu.api.ovh.com/1.0")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub ovh_url: Url,
    /// Gives access tokens for it
    #[arg(long, env = "KUBEWRIGHT_OVH_TOKEN_URL", default_value = "https://www.ovh.com/auth/oauth2/token")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub ovh_token_url: Url,
    /// Amazon EKS's API
    #[arg(long, env = "KUBEWRIGHT_EKS_URL", default_value = "https://eks.{region}.amazonaws.com")]
    #[arg(value_name = "URL", value_parser = regional_url)]
    pub eks_url: String,
    /// Amazon STS's API, for credentials that assume a role
    #[arg(long, env = "KUBEWRIGHT_STS_URL", default_value = "https://sts.{region}.amazonaws.com")]
    #[arg(value_name = "URL", value_parser = regional_url)]
    pub sts_url: String,
}

/// Where each distribution's channels are.
#[derive(Clone, clap::Args)]
pub struct ChannelServers {
    /// Serves `stable.txt` and `stable-1.33.txt`
    #[arg(long, env = "KUBEWRIGHT_KUBEADM_CHANNEL_URL", default_value = "https://dl.k8s.io/release")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub kubeadm_channel_url: Url,
    /// Serves `stable.txt` and `latest.txt`
    #[arg(long, env = "KUBEWRIGHT_K0S_CHANNEL_URL", default_value = "https://docs.k0sproject.io")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub k0s_channel_url: Url,
    /// Redirects each channel's name to its release
    #[arg(long, env = "KUBEWRIGHT_K3S_CHANNEL_URL", default_value = "https://update.k3s.io/v1-release/channels")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub k3s_channel_url: Url,
    /// Likewise for RKE2
    #[arg(long, env = "KUBEWRIGHT_RKE2_CHANNEL_URL", default_value = "https://update.rke2.io/v1-release/channels")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub rke2_channel_url: Url,
}

fn regional_url(text: &str) -> Result<String, String> {
    http_url(&text.replace("{region}", "region")).map(|_| text.to_owned())
}

pub fn http_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "expected an http or https URL".into())
}
