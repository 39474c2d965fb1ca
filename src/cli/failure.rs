//! Why a command failed: the service's problem, or one of the client's own in the same form.

use super::{
    terminal,
    terminal::{Line, Terminal, Tone},
};
use kubewright_core::api::problem::FieldError;
use kubewright_providers::distributions::k0s::k0sctl::Remark;
use serde::Deserialize;
use serde_json::{Value, json};

const UNCONVERTIBLE: &str = "unconvertible";

#[derive(Debug)]
pub struct Failure {
    problem: Value,
    /// The file that the problem's lines and columns are in.
    file: Option<String>,
    /// Whether the same request may succeed later.
    pub is_passing: bool,
}

impl Failure {
    pub fn new(code: &str, detail: impl Into<String>) -> Self {
        Self::from_problem(json!({"code": code, "detail": detail.into()}))
    }

    pub fn from_problem(problem: Value) -> Self {
        Self { problem, file: None, is_passing: false }
    }

    pub fn invalid(errors: Vec<FieldError>) -> Self {
        Self::from_problem(json!({"code": "validationFailed", "detail": "the spec is not valid", "errors": errors}))
    }

    pub fn unconvertible(errors: Vec<Remark>) -> Self {
        let detail = "the k0sctl configuration cannot be converted";
        Self::from_problem(json!({"code": UNCONVERTIBLE, "detail": detail, "errors": errors}))
    }

    /// All the results, or the faults of all the files as one failure. Any other failure ends it at once.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            let (problem, file) = match result {
                Ok(value) => {
                    values.push(value);
                    continue;
                }
                Err(Self { problem, file: Some(file), is_passing: false })
                    if !matches!(problem["status"].as_u64(), Some(401 | 403)) =>
                {
                    (problem, file)
                }
                Err(other) => return Err(other),
            };
            let whole = || vec![json!({"path": "", "message": problem["detail"]})];
            for mut error in problem["errors"].as_array().cloned().unwrap_or_else(whole) {
                error["file"] = error.get("file").cloned().unwrap_or(file.as_str().into());
                errors.push(error);
            }
        }
        let problem = json!({"code": "validationFailed", "detail": "the spec is not valid", "errors": errors});
        if errors.is_empty() { Ok(values) } else { Err(Self::from_problem(problem).in_file("")) }
    }

    pub fn is_not_found(&self) -> bool {
        self.problem["code"] == "notFound"
    }

    pub fn is_forbidden(&self) -> bool {
        self.problem["code"] == "forbidden"
    }

    pub fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub fn passing(self, is_passing: bool) -> Self {
        Self { is_passing, ..self }
    }

    pub fn detail(&self) -> &str {
        self.problem["detail"].as_str().unwrap_or_default()
    }

    pub fn report(&self, terminal: &Terminal) {
        terminal.result(&self.problem, []);
        terminal.warn(self.lines());
    }

    fn lines(&self) -> Vec<Line> {
        let errors = Vec::<FieldError>::deserialize(&self.problem["errors"]).unwrap_or_default();
        let removals = Vec::<String>::deserialize(&self.problem["removals"]).unwrap_or_default();
        let (heading, particulars) = if !errors.is_empty() {
            let heading = match &self.file {
                _ if self.problem["code"] == UNCONVERTIBLE => self.detail(),
                Some(_) => "the spec is not valid",
                None => "the request is not valid",
            };
            let file = |index: usize| self.problem["errors"][index]["file"].as_str().or(self.file.as_deref());
            (heading.into(), errors.iter().enumerate().map(|(index, error)| describe(file(index), error)).collect())
        } else if !removals.is_empty() {
            ("this would remove or replace these; if that is meant, add --allow-removal".into(), removals)
        } else {
            let mut detail = terminal::lines(self.detail()).map(str::to_owned);
            (detail.next().unwrap_or_default(), detail.collect())
        };
        let mut lines = vec![Line(Tone::Bad, format!("error: {heading}"))];
        lines.extend(particulars.iter().map(|text| Line::plain(format!("  {text}"))));
        if self.problem["status"] == 401 {
            lines.push(Line::plain("  Set KUBEWRIGHT_TOKEN or --token-file to a token of this service."));
        }
        lines
    }
}

/// As compilers write it, so that editors can jump to the place.
pub fn describe(file: Option<&str>, error: &FieldError) -> String {
    let place = match (file, error.line.zip(error.column)) {
        (Some(file), Some((line, column))) => format!("{file}:{line}:{column}"),
        (file, _) => file.unwrap_or_default().to_owned(),
    };
    let parts = [place.as_str(), &error.path, &error.message];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}
