//! What a distribution's makers publish, and where.

use crate::{client::ChannelServers, spec::Spec};
use kubewright_core::version::Version;
use std::path::Path;
use url::Url;

/// No method has a default, so a new distribution never downloads another's files.
pub trait Publisher: Sync {
    fn channel<'a>(&self, servers: &'a ChannelServers, name: &str) -> Channel<'a>;
    fn release_files(&self, version: &Version, arch: &str) -> ReleaseFiles;
    /// The bundles of images that this spec needs beside the standard one, each without its ending. Not every release has each.
    fn further_bundles(&self, spec: &Spec, arch: &str) -> Vec<String>;
    /// For releases without a bundle.
    fn image_lister(&self) -> Option<ImageLister>;
}

/// Runs a release's first program, which is at this path in a scratch folder. Gives an image on each line.
pub type ImageLister = fn(&Path, &Spec, &Version) -> anyhow::Result<String>;

pub struct Channel<'a> {
    pub server: &'a Url,
    pub path: String,
    /// It answers with a redirect to the release's page, and not with the version as text.
    pub redirects: bool,
    /// It may name a release candidate.
    pub has_previews: bool,
}

/// Those of one version, for one architecture.
pub struct ReleaseFiles {
    pub directory: String,
    /// The list of them all. Without one, each program has a `.sha256` beside it.
    pub checksums: Option<String>,
    /// Each by the makers' name, and by the plain one that a mirror may use instead.
    pub programs: Vec<(String, &'static str)>,
    /// The first of these that a release has is its bundle of images.
    pub bundles: Vec<String>,
    /// How the files in a mirror's `images/` end that a node can load.
    pub image_ending: &'static str,
}

/// For a URL's path.
pub fn tag(version: &Version) -> String {
    version.to_string().replace('+', "%2B")
}

pub fn archives(stem: &str) -> Vec<String> {
    ["tar.zst", "tar.gz", "tar"].map(|ending| format!("{stem}.{ending}")).into()
}
