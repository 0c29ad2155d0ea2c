//! What would go wrong if the agents' worktrees were merged.

mod semantic;

use rigor_coordination::{Combination, Favour, Team};
use rigor_core::{Context, OneLine, Result, Text};
use schemars::JsonSchema;
use serde::Serialize;

/// Something that goes wrong only when the work of several agents is merged.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct Conflict {
    /// All agents in the worktrees whose work it takes.
    agents: Vec<String>,
    kind: Kind,
    /// From the top of the repository.
    path: String,
    /// For `text`, in the file of the agent that the message names first. For `semantic`, in the
    /// merged file.
    line: u32,
    message: String,
    /// The rule that the merged code breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// Edits overlap, so git would not merge them.
    Text,
    /// The merged Ruby has an error that no worktree has alone.
    Semantic,
}

/// Whose conflicts to look for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Concerning {
    Anyone,
    FirstSide,
}

pub(crate) struct Survey {
    pub(crate) conflicts: Vec<Conflict>,
    /// What could not be looked at, and why.
    pub(crate) gaps: Vec<String>,
}

/// Some sides of a team, by their positions, merged.
struct Merge {
    members: Vec<usize>,
    files: Combination,
}

pub(crate) fn survey(team: &Team, concerning: Concerning, cx: &Context) -> Result<Survey> {
    let mut survey = Survey { conflicts: Vec::new(), gaps: team.left_out().to_vec() };
    let count = team.sides().len();
    let firsts = if concerning == Concerning::Anyone { count } else { 1 };
    let mut pairs = Vec::new();
    for members in (0..firsts).flat_map(|one| (one + 1..count).map(move |other| vec![one, other])) {
        cx.check_cancelled()?;
        match team.combine(&members, Favour::Earlier) {
            Ok(files) => pairs.push(Merge { members, files }),
            Err(error) => survey.gaps.push(error.to_string()),
        }
    }
    for Merge { members, files } in &pairs {
        survey.conflicts.extend(files.overlaps().iter().map(|overlap| Conflict {
            agents: agents(team, members),
            kind: Kind::Text,
            path: overlap.path.clone(),
            line: overlap.line,
            message: overlap.message.clone(),
            rule: None,
        }));
    }
    // The overlaps are worth having even if, say, the config is broken.
    if let Err(error) = semantic::find(team, &pairs, concerning, &mut survey.conflicts, cx) {
        cx.check_cancelled()?;
        survey.gaps.push(format!("the merged Ruby was not checked in full: {}", error.message()));
    }
    survey.conflicts.sort();
    // A project may lie within another.
    survey.conflicts.dedup();
    Ok(survey)
}

fn agents(team: &Team, members: &[usize]) -> Vec<String> {
    let mut agents: Vec<_> =
        members.iter().flat_map(|&it| team.sides()[it].agents.clone()).collect();
    agents.sort();
    agents
}

impl Conflict {
    pub(crate) fn render(&self, out: &mut Text) {
        let Self { agents, path, line, message, .. } = self;
        let (path, message) = (OneLine(path), OneLine(message));
        match self.kind {
            Kind::Text => writeln!(out, "{path}:{line}: text conflict: {message}"),
            Kind::Semantic => {
                let agents = OneLine(agents.join(" and "));
                writeln!(out, "{path}:{line}: semantic conflict of {agents}: {message}");
            }
        }
    }
}
