//! Lists of checksums, and the files that they name.

/// What a mirror calls its list.
pub const MIRROR_LIST: &str = "SHA256SUMS";

#[derive(Clone, Debug, PartialEq)]
pub struct Artifact {
    /// A program's name, or that of an archive of images.
    pub name: String,
    pub url: String,
    pub sha256: String,
}

/// From lines as `sha256sum` writes them: in text or binary mode, or with `--tag`.
pub fn listed<'a>(directory: &'a str, text: &'a str) -> impl Iterator<Item = Artifact> + 'a {
    text.lines().map(str::trim).filter_map(move |line| {
        let tagged = line.strip_prefix("SHA256 (").and_then(|rest| rest.rsplit_once(") = "));
        let (name, sum) = tagged.or_else(|| line.split_once(char::is_whitespace).map(|(sum, name)| (name, sum)))?;
        artifact(directory, name.trim_start().trim_start_matches('*').trim_start_matches("./"), sum)
    })
}

pub fn artifact(directory: &str, name: &str, sum: &str) -> Option<Artifact> {
    let is_sum = sum.len() == 64 && sum.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_sum || name.split('/').any(|segment| matches!(segment, "" | "..")) {
        return None;
    }
    let encode = |segment: &str| url::form_urlencoded::byte_serialize(segment.as_bytes()).collect::<String>();
    let path: Vec<_> = name.split('/').map(|segment| encode(segment).replace('+', "%20")).collect();
    let url = format!("{directory}/{}", path.join("/"));
    Some(Artifact { name: name.to_owned(), url, sha256: sum.to_ascii_lowercase() })
}
