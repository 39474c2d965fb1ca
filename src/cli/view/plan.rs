//! Plans.

use super::{align, count, warnings};
use crate::cli::{
    reply::WHOLE_CLUSTER,
    terminal::{Line, Tone},
};
use kubewright_core::api::{
    plan::{Blocker, Plan, Step},
    problem::some_of,
};

pub fn steps(plan: &Plan) -> Vec<Line> {
    let heading = match (plan.steps.len(), plan.blockers.len()) {
        (0, 0) => "Plan: nothing to do on any host.".into(),
        (0, _) => "Plan: no step can be planned yet.".into(),
        (steps, _) => format!("Plan: {}.", count(steps, "step")),
    };
    let rows = plan.steps.iter().map(|step| {
        [step.host.as_deref().unwrap_or(WHOLE_CLUSTER).to_owned(), format!("{}{}", step.summary, risk(step).1)]
    });
    let mut lines = vec![Line(Tone::Heading, heading)];
    lines.extend(plan.steps.iter().zip(align(rows)).map(|(step, row)| Line(risk(step).0, format!("  {row}"))));
    lines.extend(blockers(&plan.blockers, 2));
    lines.extend(
        (!plan.changes.is_empty()).then(|| Line::plain(format!("Changes: {}", some_of(&plan.changes, 10, ", ")))),
    );
    lines.extend(warnings(&plan.warnings));
    lines
}

pub fn blockers(blockers: &[Blocker], indent: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for blocker in blockers {
        let (tone, label) = if blocker.terminal { (Tone::Bad, "blocked") } else { (Tone::Warning, "waiting") };
        lines.extend(Line::block(tone, indent, &format!("{label}: {}", blocker.message.replace('\n', "\n  "))));
    }
    lines
}

/// What a person should agree to first, such as `2 disruptive steps`.
pub fn risks(plan: &Plan) -> Option<String> {
    let destructive = plan.steps.iter().filter(|step| step.destructive).count();
    let disruptive = plan.steps.iter().filter(|step| step.disruptive && !step.destructive).count();
    let kinds = [(destructive, "destructive step"), (disruptive, "disruptive step")];
    let present = kinds.into_iter().filter(|(steps, _)| *steps > 0).map(|(steps, kind)| count(steps, kind));
    present.reduce(|first, second| format!("{first} and {second}"))
}

fn risk(step: &Step) -> (Tone, &'static str) {
    match step {
        Step { destructive: true, .. } => (Tone::Bad, " [destructive]"),
        Step { disruptive: true, .. } => (Tone::Warning, " [disruptive]"),
        _ => (Tone::Plain, ""),
    }
}
