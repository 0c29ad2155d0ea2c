//! Explain entries as text.

use std::fmt::Display;

use super::Explanations;
use super::entry::{Argument, Command, Explanation};
use crate::explain::{ErrorCode, Rule};
use crate::terminal::HEADING;
use crate::{Report, Text};

impl Report for Explanations {
    fn render(&self, out: &mut Text) {
        let ids = self.entries.iter().map(|entry| entry.id().chars().count());
        let width = ids.max().unwrap_or_default();
        for (index, entry) in self.entries.iter().enumerate() {
            if self.is_list {
                out.styled(HEADING, format_args!("{:width$}", entry.id()));
                writeln!(out, "  {}", entry.summary());
                continue;
            }
            if index > 0 {
                writeln!(out);
            }
            out.styled(HEADING, entry.id());
            writeln!(out, "\n{}", entry.summary());
            match entry {
                Explanation::Rule(it) => rule(it, out),
                Explanation::Command(it) => command(it, out),
                Explanation::Error(it) => error(it, out),
            }
        }
    }
}

fn rule(rule: &Rule, out: &mut Text) {
    paragraph(rule.details, out);
    writeln!(out, "\nSeverity: {}. Since {}.", rule.severity, rule.since);
    let cases = [
        ("Fires when", rule.fires_when, true),
        ("Does not fire when", rule.does_not_fire_when, false),
    ];
    for (title, conditions, fires) in cases {
        section(title, conditions.iter().map(|it| format!("- {it}")), out);
        for example in rule.examples.iter().filter(|it| it.fires == fires) {
            writeln!(out);
            (example.source.lines()).for_each(|line| writeln!(out, "      {line}"));
        }
    }
    section("Suppression", rule.suppression().lines(), out);
    section("Also known as", rule.aliases, out);
}

fn command(command: &Command, out: &mut Text) {
    paragraph(&command.details, out);
    writeln!(out, "\nCommand: {}", command.command);
    if let Some(tool) = &command.tool {
        writeln!(out, "Tool: {tool}");
    }
    match command.terminal_only {
        Some(reason) => writeln!(out, "Effect: {} ({reason})", command.effect),
        None => writeln!(out, "Effect: {}", command.effect),
    }
    section("Arguments", command.arguments.iter().map(argument), out);
    section("Examples", command.examples, out);
    section("Errors", &command.errors, out);
}

fn argument(argument: &Argument) -> String {
    let key = argument.key.iter().map(|key| format!("{key:?}"));
    let names: Vec<_> = argument.flag.iter().cloned().chain(key).collect();
    let required = if argument.required { " (required)" } else { "" };
    let description = argument.description.lines().map(|it| format!("\n      {it}"));
    format!("{}{required}{}", names.join(", "), description.collect::<String>())
}

fn error(error: &ErrorCode, out: &mut Text) {
    paragraph(error.details, out);
    writeln!(out, "\nExit status: {}", error.exit.code());
    section("What to do", error.hint, out);
    section("Also known as", error.aliases, out);
}

fn paragraph(text: &str, out: &mut Text) {
    if !text.is_empty() {
        writeln!(out, "\n{text}");
    }
}

/// Writes nothing if there are no lines.
fn section(title: &str, lines: impl IntoIterator<Item = impl Display>, out: &mut Text) {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            writeln!(out);
            out.styled(HEADING, format_args!("{title}:"));
            writeln!(out);
        }
        writeln!(out, "  {line}");
    }
}
