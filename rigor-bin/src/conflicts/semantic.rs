//! The errors that merged Ruby has, and that none of its parts has alone.
//!
//! Only the team's first worktree is loaded from disk. Every other side, and every merge, is that
//! project with some files replaced, so each costs an edit and not a cold check.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rigor_coordination::{Combination, Favour, Team};
use rigor_core::{Context, Result};
use rigor_ruby_analysis::{FileView, Severity};
use rigor_ruby_project::{Changes, Finding, Workspace};

use super::{Concerning, Conflict, Kind, Merge, agents};
use crate::diagnostic::Diagnostic;
use crate::projects::{Projects, bears_on_ruby};
use crate::ruby;

/// One Ruby project, as each side has it.
struct Trial<'a> {
    team: &'a Team,
    home: Workspace,
    /// By the side's position, once it has been needed.
    alone: Vec<Option<Workspace>>,
    cx: &'a Context,
}

/// An error of a merge.
struct Breakage {
    diagnostic: Diagnostic,
    /// Unlike its number, the text of its line is the same in any merge.
    source: String,
}

/// Adds what each of `pairs` breaks to `found`, and then what it takes more sides to break.
pub(super) fn find(
    team: &Team,
    pairs: &[Merge],
    concerning: Concerning,
    found: &mut Vec<Conflict>,
    cx: &Context,
) -> Result<()> {
    let joint: Vec<_> = pairs.iter().filter(|pair| joins_ruby(&pair.files)).collect();
    if joint.is_empty() {
        return Ok(());
    }
    let first = &team.sides()[0];
    let paths: BTreeSet<_> = joint.iter().flat_map(|pair| pair.files.paths()).collect();
    let paths = paths.into_iter().map(|path| first.top.join(path));
    let changed: Vec<_> = paths.filter(|path| bears_on_ruby(path)).collect();
    let projects = Projects::around(&first.folder, Some(&first.top), cx)?;
    for root in projects.touched_by(&changed)? {
        let home = ruby::load_quietly(projects.open(&root, &[])?, cx)?;
        let alone = team.sides().iter().map(|_| None).collect();
        let mut trial = Trial { team, home, alone, cx };
        let mut known = Vec::new();
        for Merge { members, files } in &joint {
            let broken = trial.breakages(members, files)?;
            found.extend(broken.iter().map(|it| it.conflict(team, members)));
            known.extend(broken);
        }
        let all = BTreeSet::from_iter(joint.iter().flat_map(|pair| pair.members.clone()));
        if all.len() > 2 {
            found.extend(trial.beyond_pairs(&Vec::from_iter(all), &known, concerning)?);
        }
    }
    Ok(())
}

/// With Ruby changed on one side only, the merged Ruby is that side's.
fn joins_ruby(files: &Combination) -> bool {
    let has_ruby = |changed: &&Vec<PathBuf>| changed.iter().any(|path| bears_on_ruby(path));
    files.changes().iter().filter(has_ruby).count() > 1
}

impl Trial<'_> {
    /// What `all` break together and is not yet `known`, laid to the sides without which it is gone.
    fn beyond_pairs(
        &mut self,
        all: &[usize],
        known: &[Breakage],
        concerning: Concerning,
    ) -> Result<Vec<Conflict>> {
        let broken = self.breakages_of(all)?.into_iter().filter(|it| !it.is_among(known));
        let mut broken: Vec<_> = broken.map(|it| (it, Vec::new())).collect();
        for &side in all {
            if broken.is_empty() {
                break;
            }
            let rest: Vec<_> = all.iter().copied().filter(|other| *other != side).collect();
            let remaining = self.breakages_of(&rest)?;
            for (breakage, causes) in &mut broken {
                causes.extend((!breakage.is_among(&remaining)).then_some(side));
            }
            if concerning == Concerning::FirstSide {
                broken.retain(|(_, causes)| causes.contains(&0));
            }
        }
        // If two sides make the same change, neither is a cause by itself.
        let conflict = |(breakage, causes): &(Breakage, Vec<_>)| {
            breakage.conflict(self.team, if causes.len() > 2 { causes } else { all })
        };
        Ok(broken.iter().map(conflict).collect())
    }

    fn breakages_of(&mut self, members: &[usize]) -> Result<Vec<Breakage>> {
        self.breakages(members, &self.team.combine(members, Favour::Earlier)?)
    }

    /// Where edits overlap, an error counts only if it comes whichever edit wins.
    fn breakages(&mut self, members: &[usize], files: &Combination) -> Result<Vec<Breakage>> {
        let mut broken = self.gained(members, files)?;
        if !broken.is_empty() && !files.overlaps().is_empty() {
            let otherwise = self.gained(members, &self.team.combine(members, Favour::Later)?)?;
            broken.retain(|it| it.is_among(&otherwise));
        }
        Ok(broken)
    }

    /// The errors of `files` that are no member's own.
    fn gained(&mut self, members: &[usize], files: &Combination) -> Result<Vec<Breakage>> {
        for &side in members {
            if self.alone[side].is_none() {
                self.alone[side] = Some(self.with(&self.team.combine(&[side], Favour::Earlier)?)?);
            }
        }
        let sides: Vec<_> = members.iter().flat_map(|&side| &self.alone[side]).collect();
        let merged = self.with(files)?;
        let plain = places(&errors(merged.findings()));
        let gains = sides.iter().map(|side| errors(Changes::between(side, &merged).introduced));
        let gains: Vec<_> = gains.collect();
        let gained_by: Vec<_> = gains.iter().map(|errors| places(errors)).collect();

        let (mut seen, mut broken) = (HashSet::new(), Vec::new());
        for error in gains.into_iter().flatten().filter(|it| seen.insert(place(it))) {
            let view = merged.view(error.file);
            let source =
                view.map(|it| it.line(error.start.0).trim().to_owned()).unwrap_or_default();
            let at = place(&error);
            // The use of a removed name may be an error only beside a side in which it resolved.
            // Then a side that does not have the line at all is not to blame either.
            let is_new_to = |(side, gained): (&&Workspace, &HashSet<_>)| {
                gained.contains(&at)
                    || !plain.contains(&at) && !has_line(side.analysis().file(at.0), &source)
            };
            if sides.iter().zip(&gained_by).all(is_new_to) {
                let path = self.path_in_repository(&merged.path_of(at.0));
                let mut diagnostic = Diagnostic::new(error, &merged);
                diagnostic.path = path;
                broken.push(Breakage { diagnostic, source });
            }
        }
        Ok(broken)
    }

    fn with(&self, files: &Combination) -> Result<Workspace> {
        let paths = files.paths().map(|path| self.team.sides()[0].top.join(path));
        let read = |path: &Path| files.read(&self.path_in_repository(path));
        ruby::observed(self.cx, |observer| self.home.with_files(paths, read, observer))
    }

    fn path_in_repository(&self, absolute: &Path) -> String {
        let relative = absolute.strip_prefix(&self.team.sides()[0].top).unwrap_or(absolute);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

impl Breakage {
    fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.identity() == other.identity())
    }

    fn identity(&self) -> (&str, &str, u32, Option<&str>) {
        (&self.diagnostic.path, &self.source, self.diagnostic.column, self.diagnostic.rule)
    }

    fn conflict(&self, team: &Team, members: &[usize]) -> Conflict {
        Conflict {
            agents: agents(team, members),
            kind: Kind::Semantic,
            path: self.diagnostic.path.clone(),
            line: self.diagnostic.line,
            message: self.diagnostic.full_message(),
            rule: self.diagnostic.rule,
        }
    }
}

/// A file's key, and a line and column in it.
type Place<'a> = (&'a str, (u32, u32));

fn place<'a>(finding: &Finding<'a>) -> Place<'a> {
    (&finding.file.key, finding.start)
}

fn places<'a>(findings: &[Finding<'a>]) -> HashSet<Place<'a>> {
    findings.iter().map(place).collect()
}

fn errors(mut findings: Vec<Finding<'_>>) -> Vec<Finding<'_>> {
    findings.retain(|finding| finding.severity == Severity::Error);
    findings
}

fn has_line(file: Option<FileView<'_>>, text: &str) -> bool {
    file.is_some_and(|file| (1..=file.line_count()).any(|number| file.line(number).trim() == text))
}
