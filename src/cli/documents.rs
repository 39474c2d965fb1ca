//! The clusters, templates and rollouts in any number of files and folders.

use super::{failure::Failure, input::is_standard_input, k0sctl, spec_file::SpecFile, terminal::Terminal};
use kubewright_core::api::problem::FieldError;
use kubewright_providers::{
    distributions::k0s::k0sctl::{Source, recognises},
    document::{Document, decode},
    spec::{KIND, ROLLOUT_KIND, TEMPLATE_KIND},
};
use std::{collections::HashMap, path::PathBuf};

/// As for k0sctl's files.
const SPECS_IN_A_FILE: usize = 4;

pub enum Given {
    /// One cluster, which the command line may name.
    Cluster(Box<SpecFile>),
    Several(Documents),
}

/// Each with its name, in order of name.
#[derive(Default)]
pub struct Documents {
    pub templates: Vec<(String, SpecFile)>,
    pub clusters: Vec<(String, SpecFile)>,
    pub rollouts: Vec<(String, SpecFile)>,
}

impl Given {
    pub fn read(paths: &[PathBuf], name: Option<&str>, terminal: &Terminal) -> Result<Self, Failure> {
        let sources = k0sctl::sources(paths)?;
        if sources.iter().any(|source| recognises(&source.bytes)) {
            return Ok(Self::Cluster(SpecFile::convert(&sources, name, terminal)?.into()));
        }
        let mut files: Vec<_> = Failure::gather(sources.iter().map(split))?.into_iter().flatten().collect();
        match (files.len(), name) {
            (0, _) => Err(Failure::new("unreadable", format!("{} holds no document", label(paths)))),
            (1, _) if files[0].document.kind().is_none_or(|kind| kind == KIND) => {
                Ok(Self::Cluster(files.remove(0).into()))
            }
            (_, Some(_)) => Err(Failure::new(
                "usage",
                "a name on the command line is for one cluster's spec; these documents name themselves",
            )),
            _ => Documents::sort(files).map(Self::Several),
        }
    }
}

fn label(paths: &[PathBuf]) -> String {
    let each =
        paths.iter().map(|path| if is_standard_input(path) { "<stdin>".into() } else { path.display().to_string() });
    each.collect::<Vec<_>>().join(", ")
}

/// Each document of a file. The lines before it stay as empty ones, so that the service's line numbers are the file's.
fn split(Source { label, bytes, .. }: &Source) -> Result<Vec<SpecFile>, Failure> {
    let invalid = |errors| Failure::invalid(errors).in_file(label);
    let refusal = match SpecFile::parse(label, bytes.clone()) {
        Ok(only) => return Ok(vec![only]),
        Err(refusal) => refusal,
    };
    let Ok(text) = decode(bytes) else { return Err(refusal) };
    // YAML takes each of these for one line break.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let starts: Vec<_> = match Document::parse_all(&text, SPECS_IN_A_FILE) {
        Ok(all) if all.len() != 1 => all.iter().map(Document::line).collect(),
        Err(errors) if text.lines().any(is_marker) => return Err(invalid(errors)),
        _ => return Err(refusal),
    };
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let document = |start: usize| {
        let start = start.min(lines.len());
        let first = lines[..start].iter().rposition(|line| is_marker(line)).unwrap_or(0);
        let length = lines[start..].iter().take_while(|line| !is_marker(line)).count();
        SpecFile::parse(label, ("\n".repeat(first) + &lines[first..start + length].concat()).into_bytes())
    };
    starts.into_iter().map(document).collect()
}

/// YAML allows these at the start of a line only between documents.
fn is_marker(line: &str) -> bool {
    let rest = line.strip_prefix("---").or(line.strip_prefix("..."));
    rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

impl Documents {
    fn sort(files: Vec<SpecFile>) -> Result<Self, Failure> {
        let (mut sorted, mut places) = (Self::default(), HashMap::new());
        let place = |file: SpecFile| {
            let fault = |path: &str, message: String| {
                let error = FieldError {
                    line: Some(file.document.line() as u32),
                    column: Some(1),
                    ..FieldError::new(path, message)
                };
                Failure::invalid(vec![error]).in_file(&file.label)
            };
            let kind = file.document.kind().unwrap_or(KIND);
            let list = match kind {
                KIND => &mut sorted.clusters,
                TEMPLATE_KIND => &mut sorted.templates,
                ROLLOUT_KIND => &mut sorted.rollouts,
                _ => return Err(fault("/kind", format!("expected `{KIND}`, `{TEMPLATE_KIND}` or `{ROLLOUT_KIND}`"))),
            };
            let name = file.document.name().ok_or_else(|| {
                fault("/metadata/name", "expected a name of lower-case letters, digits and `-`".into())
            })?;
            if let Some(first) =
                places.insert((kind.to_owned(), name.to_owned()), format!("{}:{}", file.label, file.document.line()))
            {
                return Err(fault("/metadata/name", format!("the {kind} {name} is also at {first}")));
            }
            list.push((name.to_owned(), file));
            Ok(())
        };
        Failure::gather(files.into_iter().map(place))?;
        for list in [&mut sorted.templates, &mut sorted.clusters, &mut sorted.rollouts] {
            list.sort_by(|(one, _), (other, _)| one.cmp(other));
        }
        Ok(sorted)
    }

    /// The one that the cluster or the rollout names, if it is among these.
    pub fn template_of(&self, file: &SpecFile) -> Option<&SpecFile> {
        let text = |keys: &[&str]| file.document.text_at(keys);
        let wanted =
            text(&["spec", "clusterTemplate", "name"]).or(text(&["spec", "patch", "clusterTemplate", "name"]))?;
        self.templates.iter().find(|(name, _)| name == wanted).map(|(_, template)| template)
    }

    /// The document for a preview, followed by its template, which is not stored yet.
    pub fn with_template(&self, file: &SpecFile) -> Vec<u8> {
        let text = |file: &SpecFile| decode(&file.bytes).unwrap_or_default().into_owned();
        match self.template_of(file) {
            Some(template) => format!("{}\n...\n{}", text(file), text(template)).into_bytes(),
            None => file.bytes.clone(),
        }
    }
}
