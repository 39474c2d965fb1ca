//! The files of one release, with their checksums.

use crate::model::{failure::Failure, version::Version};

const UPSTREAM: &str = "https://dl.k8s.io/release";
const PROGRAMS: [&str; 3] = ["kubeadm", "kubelet", "kubectl"];

#[derive(Clone, Debug, PartialEq)]
pub struct Artifact {
    /// A program's name, or `images/NAME.tar`.
    pub name: String,
    pub url: String,
    pub sha256: String,
}

#[derive(Debug, PartialEq)]
pub struct Release {
    pub programs: Vec<Artifact>,
    /// Empty where hosts pull them from a registry.
    pub images: Vec<Artifact>,
}

/// Where one version's files for one architecture are.
pub struct Source {
    directory: String,
    is_mirror: bool,
}

impl Source {
    pub fn new(mirror: Option<&str>, version: &Version, arch: &str) -> Self {
        let version = version.to_string().replace('+', "%2B");
        let directory = match mirror {
            Some(mirror) => format!("{}/kubeadm/{version}/{arch}", mirror.trim_end_matches('/')),
            None => format!("{UPSTREAM}/{version}/bin/linux/{arch}"),
        };
        Self { directory, is_mirror: mirror.is_some() }
    }

    pub fn checksum_urls(&self) -> Vec<String> {
        if self.is_mirror {
            return vec![format!("{}/SHA256SUMS", self.directory)];
        }
        PROGRAMS.iter().map(|name| format!("{}/{name}.sha256", self.directory)).collect()
    }

    /// `answers` are the texts at `checksum_urls`.
    pub fn release(&self, answers: &[String]) -> Result<Release, Failure> {
        let listed: Vec<Artifact> = if self.is_mirror {
            answers.iter().flat_map(|text| text.lines()).filter_map(|line| self.listed(line)).collect()
        } else {
            let sums = answers.iter().map(|text| text.split_whitespace().next().unwrap_or_default());
            PROGRAMS.iter().zip(sums).filter_map(|(name, sum)| self.artifact(name, sum)).collect()
        };
        let program = |name: &&str| {
            let found = listed.iter().find(|artifact| artifact.name == *name).cloned();
            found.ok_or_else(|| Failure::terminal(format!("{} gives no checksum for {name}", self.directory)))
        };
        let is_image = |artifact: &&Artifact| artifact.name.starts_with("images/") && artifact.name.ends_with(".tar");
        Ok(Release {
            programs: PROGRAMS.iter().map(program).collect::<Result<_, _>>()?,
            images: listed.iter().filter(is_image).cloned().collect(),
        })
    }

    /// A line as `sha256sum` writes it: in text or binary mode, or with `--tag`.
    fn listed(&self, line: &str) -> Option<Artifact> {
        let line = line.trim();
        let tagged = line.strip_prefix("SHA256 (").and_then(|rest| rest.rsplit_once(") = "));
        let (name, sum) = tagged.or_else(|| line.split_once(char::is_whitespace).map(|(sum, name)| (name, sum)))?;
        self.artifact(name.trim_start().trim_start_matches('*').trim_start_matches("./"), sum)
    }

    fn artifact(&self, name: &str, sum: &str) -> Option<Artifact> {
        let is_sum = sum.len() == 64 && sum.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_sum || name.split('/').any(|segment| segment == "..") {
            return None;
        }
        let encode = |segment: &str| url::form_urlencoded::byte_serialize(segment.as_bytes()).collect::<String>();
        let path: Vec<_> = name.split('/').map(|segment| encode(segment).replace('+', "%20")).collect();
        let url = format!("{}/{}", self.directory, path.join("/"));
        Some(Artifact { name: name.to_owned(), url, sha256: sum.to_ascii_lowercase() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mirror(version: &str) -> Source {
        Source::new(Some("http://mirror.example/"), &version.parse().unwrap(), "amd64")
    }

    #[test]
    fn a_plus_in_a_version_is_encoded_once() {
        assert_eq!(
            mirror("v1.29.6+k3s2").checksum_urls(),
            ["http://mirror.example/kubeadm/v1.29.6%2Bk3s2/amd64/SHA256SUMS"]
        );
    }

    #[test]
    fn checksum_lists_mean_the_same_however_they_were_saved() {
        let (sum, upper) = ("ab".repeat(32), "AB".repeat(32));
        let clean = format!("{sum}  kubeadm\n{sum}  kubelet\n{sum}  kubectl\n{sum}  images/a b.tar\n");
        let saved = format!(
            "# ours\r\n{upper} *kubeadm\r\n\r\nSHA256 (kubelet) = {sum}\r\n{sum}\t./kubectl \r\n\
             {sum}  images/../x.tar\r\n{sum}  images/a b.tar"
        );
        let release = mirror("v1.32.3").release(&[clean]).unwrap();
        assert_eq!(release.images[0].url, "http://mirror.example/kubeadm/v1.32.3/amd64/images/a%20b.tar");
        assert_eq!(mirror("v1.32.3").release(&[saved]).unwrap(), release);
    }

    #[test]
    fn a_program_without_a_checksum_is_named() {
        let list = format!("{}  kubeadm\nnonsense  kubelet\n", "ab".repeat(32));
        assert!(mirror("v1.32.3").release(&[list]).unwrap_err().message.ends_with("no checksum for kubelet"));
    }

    #[test]
    fn upstream_has_one_checksum_file_for_each_program() {
        let source = Source::new(None, &"v1.33.4".parse().unwrap(), "arm64");
        assert_eq!(source.checksum_urls()[1], "https://dl.k8s.io/release/v1.33.4/bin/linux/arm64/kubelet.sha256");
        let release = source.release(&["a".repeat(64), "b".repeat(64) + "\n", "c".repeat(64)]).unwrap();
        assert_eq!((release.programs[1].sha256.clone(), release.images), ("b".repeat(64), vec![]));
    }
}
