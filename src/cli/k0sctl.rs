//! Gives the conversion of k0sctl's files what it needs from this machine.

use super::{
    failure::Failure,
    input::{is_standard_input, read, source},
    terminal::{Line, Terminal, Tone},
};
use glob::{Pattern, glob};
use kubewright_providers::{
    distributions::k0s::{
        k0sctl,
        k0sctl::{Conversion, Key, LocalFile, Source, Surroundings},
    },
    document::MAX_BYTES,
};
use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// In k0sctl's order.
const USUAL_KEYS: [&str; 4] = ["~/.ssh/id_rsa", "~/.ssh/identity", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"];

/// As for k0sctl, a directory stands for the YAML files below it.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Source>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if is_standard_input(path) || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut found = matches(path, "**/*").map_err(|cause| Failure::new("unreadable", cause))?;
        // Such as a repository's `.github`.
        let depth = |path: &Path| path.iter().filter(|part| *part != ".").count();
        let is_hidden = |file: &Path| {
            file.iter().rev().take(depth(file) - depth(path)).any(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        found.retain(|file| {
            file.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
                && !is_hidden(file)
        });
        if found.is_empty() {
            return Err(Failure::new("unreadable", format!("{} holds no YAML file", path.display())));
        }
        files.extend(found);
    }
    files.iter().map(|path| source(path)).collect()
}

pub fn convert(sources: &[Source], terminal: &Terminal) -> Result<Conversion, Failure> {
    let conversion = k0sctl::convert(sources, &ThisMachine).map_err(Failure::unconvertible)?;
    let warnings = conversion.warnings.iter().map(|it| super::failure::describe(Some(&it.file), &it.about));
    terminal.warn(warnings.map(|text| Line(Tone::Warning, format!("warning: {text}"))));
    Ok(conversion)
}

/// Where k0sctl would look for a key, or else beside the configuration.
pub fn key_file(key: &Key, sources: &[Source]) -> Option<PathBuf> {
    let written = key.path.as_deref().map_or(USUAL_KEYS.to_vec(), |path| vec![path]);
    let paths = written.into_iter().filter_map(|path| match path.strip_prefix("~/") {
        Some(rest) => env::home_dir().map(|home| home.join(rest)),
        None => Some(Path::new(".").join(path)),
    });
    let starts = || std::iter::once(Path::new("")).chain(sources.iter().map(|source| source.directory.as_path()));
    paths.flat_map(|path| starts().map(move |start| start.join(&path))).find(|path| path.is_file())
}

pub fn storing_command(key: &Key) -> String {
    let path = key.path.as_deref().unwrap_or("KEY_FILE");
    let (home, rest) = path.strip_prefix("~/").map_or(("", path), |rest| ("~/", rest));
    format!(
        "kubewright credential set {} --ssh-key {home}{}",
        key.credential,
        shlex::try_quote(rest).unwrap_or_default()
    )
}

struct ThisMachine;

impl Surroundings for ThisMachine {
    fn variable(&self, name: &str) -> Option<String> {
        env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }

    fn files(&self, directory: &Path, source: &str) -> Result<Vec<LocalFile>, String> {
        let (base, paths) = match source.find(['*', '?', '[', '{']).filter(|_| !directory.join(source).exists()) {
            Some(wildcard) => {
                let (fixed, pattern) = source.split_at(source[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
                (directory.join(fixed), matches(&directory.join(fixed), pattern)?)
            }
            None => match directory.join(source) {
                path if path.is_dir() => (path.clone(), matches(&path, "**/*")?),
                path => (path.parent().unwrap_or(directory).to_owned(), vec![path]),
            },
        };
        if paths.is_empty() {
            return Err(format!("no file matches {}", directory.join(source).display()));
        }
        let mut room = MAX_BYTES;
        let depth = |path: &Path| path.iter().filter(|part| *part != ".").count();
        let load = |path: &PathBuf| {
            let fault = |cause: &dyn std::fmt::Display| format!("cannot take {}: {cause}", path.display());
            let metadata = fs::metadata(path).map_err(|error| fault(&error))?;
            if !metadata.is_file() {
                return Err(fault(&"it is not a regular file"));
            }
            let bytes = read(&Path::new(".").join(path)).map_err(|error| fault(&error))?;
            room = room
                .checked_sub(bytes.len())
                .ok_or_else(|| fault(&"a spec holds 4 MiB at most; give a URL instead"))?;
            let content = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
            let content = content.ok_or_else(|| fault(&"a spec holds only UTF-8 text; give a URL instead"))?;
            let name: PathBuf = path.iter().filter(|part| *part != ".").skip(depth(&base)).collect();
            Ok(LocalFile { name: name.display().to_string(), content, mode: metadata.permissions().mode() & 0o7777 })
        };
        paths.iter().map(load).collect()
    }
}

/// The files below `base` that match, in order. The library knows no `{a,b}`, so those are tried one by one.
fn matches(base: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    if let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(a, rest)| Some((a, rest.split_once('}')?)))
    {
        let each = choices.split(',').map(|choice| matches(base, &format!("{before}{choice}{after}")));
        return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
    }
    // For k0sctl, a final `**` matches files too.
    let pattern = if pattern.ends_with("**") { format!("{pattern}/*") } else { pattern.to_owned() };
    let whole = Path::new(&Pattern::escape(&base.to_string_lossy())).join(pattern);
    let found = glob(&whole.to_string_lossy()).map_err(|error| format!("not a valid pattern: {}", error.msg))?;
    let found: Vec<_> = found.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok(found.into_iter().filter(|path| !path.is_dir()).collect())
}
