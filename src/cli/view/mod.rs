//! Replies as lines of text.

pub mod cluster;
pub mod drift;
pub mod job;
pub mod plan;
pub mod progress;
pub mod rollout;

use super::terminal::{Line, Tone, escape};
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use console::measure_text_width;

/// Empty cells show `-`, so that every row has as many words for `awk` as its neighbours.
pub fn table<const N: usize>(titles: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<Line> {
    let filled = rows.into_iter().map(|row| row.map(|cell| if cell.is_empty() { "-".into() } else { cell }));
    let lines = align([titles.map(str::to_owned)].into_iter().chain(filled));
    let tones = [Tone::Heading].into_iter().chain(std::iter::repeat(Tone::Plain));
    tones.zip(lines).map(|(tone, text)| Line(tone, text)).collect()
}

/// Names and values, leaving out those that have no value.
fn facts<const N: usize>(facts: [(&str, Option<String>); N]) -> Vec<Line> {
    let rows = facts.into_iter().filter_map(|(name, value)| Some([format!("{name}:"), value?]));
    align(rows).into_iter().map(Line::plain).collect()
}

/// By the width that a terminal shows, escapes included. The cells themselves stay as they are.
fn align<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let shown = |cell: &str| measure_text_width(&escape(cell));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| shown(&row[column])).max().unwrap_or(0));
    let pad = |(cell, width): (&String, usize)| format!("{cell}{}", " ".repeat(width - shown(cell) + 2));
    let line = |row: &[String; N]| {
        let last = row.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0);
        row[..last].iter().zip(widths).map(pad).collect::<String>() + &row[last]
    };
    rows.iter().map(line).collect()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn warnings(warnings: &[String]) -> impl Iterator<Item = Line> {
    warnings.iter().map(|warning| Line(Tone::Warning, format!("Warning: {warning}.")))
}

pub fn time(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn duration(length: TimeDelta) -> String {
    let milliseconds = length.num_milliseconds().max(0);
    match milliseconds / 1000 {
        seconds @ ..60 => format!("{seconds}.{}s", milliseconds % 1000 / 100),
        seconds @ ..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_the_width_that_is_shown() {
        let rows = [["日本", ""], ["a\n", "b"]].map(|row| row.map(str::to_owned));
        let lines: Vec<_> = table(["A", "B"], rows).into_iter().map(|line| escape(&line.1)).collect();
        assert_eq!(lines, ["A     B", "日本  -", r"a\n   b"]);
    }

    #[test]
    fn durations_keep_two_units() {
        let shown = [-5, 1250, 59_999, 61_000, 7_500_000].map(|length| duration(TimeDelta::milliseconds(length)));
        assert_eq!(shown, ["0.0s", "1.2s", "59.9s", "1m01s", "2h05m"]);
    }
}
