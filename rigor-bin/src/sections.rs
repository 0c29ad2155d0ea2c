//! Titled lists below a table, in the reports on a server.

use rigor_core::{OneLine, Text};
use rigor_verifier::Suspicion;

use crate::words::HEADING;

/// How much of a list that may be long is shown. The JSON has the rest.
const FIRST_LINES: usize = 10;

/// Nothing is written for an empty list.
pub(crate) fn render(out: &mut Text, title: &str, lines: impl IntoIterator<Item: AsRef<str>>) {
    for (number, line) in lines.into_iter().enumerate() {
        if number == 0 {
            writeln!(out);
            out.styled(HEADING, title);
            writeln!(out);
        }
        writeln!(out, "  {}", OneLine(line.as_ref()));
    }
}

pub(crate) fn render_start(out: &mut Text, title: &str, lines: &[String]) {
    let more =
        (lines.len() > FIRST_LINES).then(|| format!("and {} more", lines.len() - FIRST_LINES));
    render(out, title, lines.iter().take(FIRST_LINES).chain(&more));
}

pub(crate) fn render_warnings(out: &mut Text, warnings: &[Suspicion]) {
    let line = |it: &Suspicion| format!("{} {}: {}", it.at, it.problem, it.text);
    render(out, "Warnings", warnings.iter().map(line));
}
