//! The calls that could not be judged, and what is behind them.

use std::cmp::Reverse;

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{BodyRef, Cause, Definition, Doubt, FileId, Origins, Owner, Target};
use rigor_ruby_infer::unjudged_calls;
use rigor_ruby_syntax::{ExprId, Name, name};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::model::Model;
use crate::provenance::Provenance;

/// One reason why calls could not be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlindSpot {
    /// How many calls it hides.
    pub calls: usize,
    /// What is not known.
    pub reason: String,
    /// The path and the line that bring it about, if one line does.
    pub place: Option<(String, u32)>,
    /// What would help.
    pub advice: &'static str,
}

/// What several calls may have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Blame {
    Constant(Name),
    Doubt(Owner, Cause),
    Method(Owner, Name),
}

const DECLARE: &str = "Declare it in `sig/`.";
const INSTALL: &str = "Run `bundle install`, so that Rigor can read it, or declare it in `sig/`.";

impl Analysis {
    /// The `most` reasons that hide the most calls outside tests.
    pub fn blind_spots(&self, most: usize) -> Vec<BlindSpot> {
        let model = &self.model;
        let mut counts: FxHashMap<Blame, usize> = FxHashMap::default();
        let files = model.files.ids().iter().filter(|&&file| !model.index.is_test(file));
        for (at, body) in files.flat_map(|&file| model.files.bodies(file)) {
            let unjudged = unjudged_calls(model.solution.calls_in(at), body);
            for blame in
                unjudged.into_iter().filter_map(|call| model.blame(model.provenance(at, call)))
            {
                *counts.entry(blame).or_default() += 1;
            }
        }
        let mut ranking: Vec<_> = counts.into_iter().collect();
        ranking.sort_unstable_by_key(|&(blame, calls)| (Reverse(calls), blame));
        ranking
            .into_iter()
            .take(most)
            .map(|(blame, calls)| model.blind_spot(blame, calls))
            .collect()
    }
}

impl Model {
    /// Why an expression has no known type.
    pub(crate) fn why_unknown(&self, at: BodyRef, expr: ExprId) -> Option<String> {
        let provenance = self.provenance(at, expr);
        if let Some(BlindSpot { reason, place, .. }) =
            self.blame(provenance).map(|it| self.blind_spot(it, 0))
        {
            return Some(
                place.map_or(reason.clone(), |(path, line)| format!("{reason} ({path}:{line})")),
            );
        }
        match provenance {
            Provenance::Parameter(name) => Some(why_parameter(name)),
            Provenance::Variable(name) => {
                Some(format!("not all that is assigned to `{name}` is known"))
            }
            Provenance::Settings => Some("settings may have any value".to_owned()),
            Provenance::SelfObject => Some("`self` is not known here".to_owned()),
            Provenance::Doubt(owner, name) => {
                Some(format!("no method `{}` was found", owner.label(name)))
            }
            _ => None,
        }
    }

    fn blame(&self, provenance: Provenance) -> Option<Blame> {
        match provenance {
            Provenance::Constant(root) => Some(Blame::Constant(root)),
            Provenance::Method(owner, name) => Some(Blame::Method(owner, name)),
            Provenance::Doubt(owner, name) => {
                let doubts = self.index.doubts(owner, false).iter();
                let (owner, doubt) = doubts
                    .rev()
                    .filter(|(_, it)| {
                        it.singles_out(name)
                            || it.covers_all()
                            || self.index.is_defined_by_library(name)
                    })
                    .max_by_key(|(_, it)| (it.singles_out(name), it.covers_all()))?;
                // A macro or an ancestor casts the same doubt on both sides of a class.
                let instance = Owner::instance(owner.class);
                let is_of_both =
                    self.index.doubts(instance, true).contains(&(instance, doubt.clone()));
                Some(Blame::Doubt(if is_of_both { instance } else { *owner }, doubt.cause))
            }
            _ => None,
        }
    }

    fn blind_spot(&self, blame: Blame, calls: usize) -> BlindSpot {
        let (reason, place, advice) = match blame {
            Blame::Constant(root) => match self.index.world.listed.with_constant(root.as_str()) {
                [gem, ..] => (
                    format!(
                        "`{root}` is from the gem {}, of which only names are known",
                        gem.name()
                    ),
                    None,
                    INSTALL,
                ),
                [] => (format!("`{root}` was not read"), None, INSTALL),
            },
            Blame::Method(owner, name) => {
                let reason = format!("what `{}` gives is not known", owner.label(name));
                (reason, None, DECLARE)
            }
            Blame::Doubt(owner, cause) => {
                let doubt = self
                    .index
                    .doubts(owner, true)
                    .iter()
                    .find(|it| it.0 == owner && it.1.cause == cause);
                let (reason, advice) = describe(owner, cause);
                (reason, doubt.and_then(|(_, doubt)| self.place_of(owner, doubt)), advice)
            }
        };
        BlindSpot { calls, reason, place, advice }
    }

    fn place_of(&self, owner: Owner, doubt: &Doubt) -> Option<(String, u32)> {
        let id: FileId = doubt.file?;
        let file = self.files.get(id);
        if let Cause::Stated { offset, .. } = doubt.cause {
            return Some((file.path.clone(), file.syntax.text.position(offset).line));
        }
        let origins = Origins::of(&file.syntax, DIALECT);
        let is_cause = |(target, definition): &(_, Definition)| {
            self.index.target(id, *target).is_some_and(|it| it.class == owner.class)
                && match (doubt.cause, definition) {
                    (Cause::Macro(name), Definition::Macro(written)) => written.call.name == name,
                    (Cause::MethodMissing, _) => {
                        definition.method() == Some(name!("method_missing"))
                    }
                    (Cause::ComputedNames, _) => matches!(
                        definition,
                        Definition::OpenMethods(_) | Definition::NamedByCallers { .. }
                    ),
                    _ => false,
                }
        };
        let is_ancestor = |target: &Target| match (doubt.cause, target) {
            (Cause::Ancestor(Some(written)), Target::Named(path)) => {
                path.segments.iter().map(|it| it.as_str()).eq(written.as_str().split("::"))
            }
            _ => false,
        };
        let definition = file
            .outline
            .definitions
            .iter()
            .position(is_cause)
            .and_then(|at| origins.definitions.get(at));
        let origin = definition
            .or_else(|| origins.targets.get(file.outline.targets.iter().position(is_ancestor)?));
        Some((
            file.path.clone(),
            origin.map_or(1, |it| file.syntax.text.position(it.span().start).line),
        ))
    }
}

pub(crate) fn why_parameter(name: Name) -> String {
    format!("not all that is passed for `{name}` is known")
}

fn describe(owner: Owner, cause: Cause) -> (String, &'static str) {
    let class = owner.class.as_str().split("::<").next().unwrap_or_default();
    let class = if owner.is_anonymous() { "a class with no name" } else { class };
    match cause {
        Cause::Ancestor(Some(path)) => {
            (format!("{class} builds on `{path}`, which was not read"), INSTALL)
        }
        Cause::Ancestor(None) => {
            (format!("{class} has an ancestor that is computed"), "Name it by a constant.")
        }
        Cause::MadeElsewhere => {
            (format!("{class} is also made by code that was not read"), INSTALL)
        }
        Cause::Macro(name) => (
            format!("{class} calls the macro `{name}`, which was not read"),
            "List the methods that it makes under `macros` in .rigor.yml.",
        ),
        Cause::ComputedNames => (
            format!("{class} defines methods by computed names"),
            "Loop over a literal list of the names.",
        ),
        Cause::MethodMissing => {
            (format!("{class} has `method_missing`"), "Declare the methods in `sig/`.")
        }
        Cause::UnknownHosts => (
            format!("{class} is mixed into objects that are not known"),
            "Include it in a class by name.",
        ),
        Cause::Unlisted => {
            (format!("{class} may answer to any name"), "Nothing: that is its design.")
        }
        Cause::Stated { reason, .. } => (
            format!("{class}: {reason}"),
            "Write it out in a plainer form, or see the checks above.",
        ),
    }
}
