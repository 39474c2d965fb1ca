//! Fills a folder with what `artifacts.mirror` has to serve for one spec.

use super::{Artifact, RuntimeFile, Source, checksums, images, publisher::ImageLister};
use crate::spec::{Artifacts, Spec};
use anyhow::{Context, ensure};
use kubewright_core::version::Version;
use kubewright_transport::net;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    env, fs,
    fs::{File, Permissions},
    io,
    io::{BufRead, BufReader, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

pub struct Filling<'a> {
    pub http: net::Client,
    pub spec: &'a Spec,
    pub version: &'a Version,
    /// Another mirror, in place of the makers' servers.
    pub from: Option<&'a str>,
    pub with_images: bool,
    pub root: &'a Path,
    /// Is told of each file as it is begun.
    pub progress: &'a dyn Fn(&Path),
}

impl Filling<'_> {
    /// Gives the lists that it has written. Each comes after its files, so a mirror can be filled while it is served.
    pub async fn fill(&self, arch: &str) -> anyhow::Result<Vec<PathBuf>> {
        let mut lists = Vec::new();
        let (programs, archives) = self.release(arch).await?;
        for file in self.spec.runtime_at(self.version).iter().flat_map(|it| RuntimeFile::all(it, self.from, arch)) {
            let artifact = file.artifact(&self.http.text(&file.checksum_url).await?)?;
            let folder = self.root.join(file.part).join(format!("v{}", file.version)).join(arch);
            lists.push(write_list(&folder, self.download(&folder, &[artifact]).await?)?);
        }
        let folder = self.root.join(self.spec.distribution.as_str()).join(self.version.to_string()).join(arch);
        let mut sums = self.download(&folder, &programs).await?;
        if self.with_images {
            sums.extend(self.download(&folder, &archives).await?);
            let lister = self.spec.distribution.publisher().and_then(|it| it.image_lister());
            if let Some(lister) = lister.filter(|_| archives.is_empty()) {
                sums.extend(self.pull_images(&self.image_names(lister).await?, &folder, arch).await?);
            }
        }
        lists.push(write_list(&folder, sums)?);
        Ok(lists)
    }

    /// Its programs, and its archives of images.
    async fn release(&self, arch: &str) -> anyhow::Result<(Vec<Artifact>, Vec<Artifact>)> {
        let artifacts = Artifacts { mirror: self.from.map(Into::into), upload: true };
        let (source, mut answers) = (Source::new(self.spec, &artifacts, self.version, arch), Vec::new());
        for url in source.checksum_urls() {
            answers.push(self.http.text(&url).await?);
        }
        let release = source.release(&answers)?;
        Ok((release.programs, release.images))
    }

    /// Gives their checksums by name. One that is there already is kept.
    async fn download(&self, folder: &Path, artifacts: &[Artifact]) -> anyhow::Result<BTreeMap<String, String>> {
        for Artifact { name, url, sha256 } in artifacts {
            let path = folder.join(name);
            if sum_of(&path).is_ok_and(|sum| sum == *sha256) {
                continue;
            }
            (self.progress)(&path);
            let (mut response, mut file) = (self.http.get(url).await?, draft(&path)?);
            while let Some(chunk) = response.chunk().await.with_context(|| format!("cannot download {url}"))? {
                file.write_all(&chunk)?;
            }
            ensure!(sum_of(file.path())? == *sha256, "{url} does not have the checksum {sha256}");
            file.persist(path)?;
        }
        Ok(artifacts.iter().map(|it| (it.name.clone(), it.sha256.clone())).collect())
    }

    async fn pull_images(&self, images: &str, folder: &Path, arch: &str) -> anyhow::Result<BTreeMap<String, String>> {
        let mut sums = BTreeMap::new();
        for image in images.lines() {
            let short = image.rsplit('/').next().and_then(|it| it.split([':', '@']).next()).unwrap_or(image);
            // Another spec may name another tag or repository for the same release.
            let name = format!("images/{short}-{}.tar", &hex::encode(Sha256::digest(image))[..12]);
            let path = folder.join(&name);
            if !path.exists() {
                (self.progress)(&path);
                let mut file = draft(&path)?;
                images::save(image, arch, file.as_file_mut()).await.with_context(|| format!("cannot pull {image}"))?;
                file.persist(&path)?;
            }
            sums.insert(name, sum_of(&path)?);
        }
        Ok(sums)
    }

    /// Only the release's own program knows them.
    async fn image_names(&self, lister: ImageLister) -> anyhow::Result<String> {
        let name = self.spec.distribution.as_str();
        ensure!(cfg!(target_os = "linux"), "{name} names its images, and runs only on Linux: give --no-images here");
        let (programs, _) = self.release(if env::consts::ARCH == "aarch64" { "arm64" } else { "amd64" }).await?;
        let scratch = tempfile::tempdir_in(self.root)?;
        Filling { progress: &|_| {}, http: self.http.clone(), ..*self }
            .download(scratch.path(), &programs[..1])
            .await?;
        let program = scratch.path().join(&programs[0].name);
        fs::set_permissions(&program, Permissions::from_mode(0o700))?;
        lister(&program, self.spec, self.version)
    }
}

/// A file beside `path` that a web server could read, and that is deleted unless it is persisted.
fn draft(path: &Path) -> anyhow::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let file = fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
    let file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
    file.as_file().set_permissions(Permissions::from_mode(0o644))?;
    Ok(file)
}

fn sum_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 20, File::open(path)?), Sha256::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        hash.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hex::encode(hash.finalize()))
}

/// What the folder lists already stays listed, such as its owner's own images.
fn write_list(folder: &Path, sums: BTreeMap<String, String>) -> anyhow::Result<PathBuf> {
    let path = folder.join(checksums::MIRROR_LIST);
    let earlier = if path.exists() { String::from_utf8_lossy(&fs::read(&path)?).into_owned() } else { String::new() };
    let earlier = checksums::listed("", earlier.trim_start_matches('\u{feff}')).map(|it| (it.name, it.sha256));
    let mut file = draft(&path)?;
    for (name, sum) in earlier.chain(sums).collect::<BTreeMap<_, _>>() {
        writeln!(file, "{sum}  {name}")?;
    }
    file.persist(&path)?;
    Ok(path)
}
