//! The manual's examples are valid, and there is one for every distribution and cloud.

use super::*;
use std::{collections::BTreeSet, fs};

fn files(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .map(|path| fs::read_to_string(path).unwrap())
}

#[test]
fn the_docs_show_every_distribution_and_cloud() {
    let examples: Vec<_> = files("examples").map(|text| read_text(text).unwrap().spec).collect();
    let mut shown = BTreeSet::new();
    for page in files("docs") {
        let blocks = page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next());
        for block in
            blocks.filter(|block| block.contains("\n  distribution: ") && !block.contains("kind: ClusterTemplate"))
        {
            let spec = read_text(block).unwrap_or_else(|errors| panic!("{block}: {errors:#?}")).spec;
            // Those without listed hosts are the very ones that the integration tests apply.
            assert!(spec.hosts().count() > 0 || examples.contains(&spec), "{block} is not in examples/");
            shown.insert(spec.cloud().map_or(spec.distribution.as_str(), |cloud| cloud.profile().field));
        }
    }
    assert_eq!(shown, ["attached", "eks", "gce", "hetzner", "k0s", "k3s", "kubeadm", "ovh", "proxmox", "rke2"].into());
}
