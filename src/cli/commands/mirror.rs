//! Fills a mirror, without the service.

use crate::cli::{
    arguments::Mirror,
    documents::Given,
    failure::Failure,
    terminal::{Line, Terminal},
};
use kubewright_core::redaction;
use kubewright_providers::{artifacts::mirror::Filling, spec::Defaults};
use kubewright_transport::net;
use serde_json::json;
use std::path::Path;

pub fn fill(Mirror { file, out, release, arch, from, no_images }: Mirror, terminal: &Terminal) -> Result<(), Failure> {
    let file = match Given::read(&file, None, terminal)? {
        Given::Cluster(file) if !file.document.names_template() || file.document.is_merged() => file,
        _ => {
            return Err(Failure::new(
                "usage",
                "expected one cluster's whole spec, such as `kubewright get NAME -o json` prints",
            ));
        }
    };
    let mut spec = file.document.manifest().map_err(|errors| Failure::invalid(errors).in_file(&file.label))?.spec;
    spec.defaults.get_or_insert(Defaults::latest());
    if !spec.distribution.has_hosts() {
        return Err(Failure::new("usage", format!("{} has no hosts to serve a mirror to", spec.distribution.as_str())));
    }
    let version = release.or(spec.pinned_version()).filter(|version| spec.distribution.could_release(version));
    let usage =
        || Failure::new("usage", format!("give --release, with an exact version of {}", spec.distribution.as_str()));
    let version = version.ok_or_else(usage)?;
    let progress = |path: &Path| terminal.progress([Line::plain(format!("Fetching {}", path.display()))]);
    let filling = async {
        let (http, mut lists) = (net::Client::new(net::Policy::Infrastructure)?, Vec::new());
        let (from, with_images) = (from.as_deref(), !no_images);
        let filling =
            Filling { http, spec: &spec, version: &version, from, with_images, root: &out, progress: &progress };
        for arch in &arch {
            lists.extend(filling.fill(arch).await?.iter().map(|path| path.display().to_string()));
        }
        anyhow::Ok(lists)
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(anyhow::Error::from);
    let lists = runtime.and_then(|runtime| runtime.block_on(filling));
    let lists = lists.map_err(|error| Failure::new("mirrorNotFilled", redaction::by_form(&format!("{error:#}"))))?;
    terminal.result(&json!({"lists": lists}), lists.iter().map(Line::plain));
    Ok(())
}
