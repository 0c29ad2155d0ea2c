//! The rules. Each is declared once, beside its check, and the examples in its doc comment are tests.
//!
//! Inference leaves [`Finding`]s. Whether one is worth reporting may depend on the whole project,
//! so the checks here decide that afterwards.

mod annotations;
mod arguments;
mod constants;
pub(crate) mod contracts;
mod failures;
mod libraries;
pub(crate) mod lints;
mod missing_method;
mod nil_receiver;
mod rule;
pub(crate) mod suppression;
mod visibility;

use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Body, Expr, Name, Span, name};

use rustc_hash::FxHashSet;

pub(crate) use missing_method::MissingMethod;
pub(crate) use nil_receiver::NilReceiver;
pub use rule::{Profile, Rule, Severity};

use crate::Analysis;
use crate::active_support::is_redefined_by_active_support;
use crate::index::{BodyRef, Owner};
use crate::infer::Raised;
use crate::types::Type;

/// The rules that judge findings.
const RULES: &[Rule] = &[
    missing_method::UNDEFINED_METHOD,
    missing_method::SELF_UNDEFINED_METHOD,
    missing_method::UNRESOLVED_TOPLEVEL,
    missing_method::LIKELY_TYPO,
    arguments::WRONG_ARITY,
    arguments::WRONG_KEYWORD,
    arguments::ARGUMENT_TYPE_MISMATCH,
    nil_receiver::POSSIBLE_NIL_RECEIVER,
    failures::RAISE_NON_EXCEPTION,
    constants::UNDEFINED,
    failures::ALWAYS_RAISES,
    visibility::METHOD_VISIBILITY_MISMATCH,
    annotations::TYPE_MISMATCH,
    annotations::DUMP_TYPE,
    suppression::UNKNOWN_RULE,
];

/// Something that inference has seen, and that may be a bug.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) body: BodyRef,
    pub(crate) span: Span,
    /// Every run of the body gets there.
    pub(crate) certain: bool,
    /// It rests on what the project's own callers pass, and others may pass something else.
    pub(crate) unseen: bool,
    /// It is a lone statement under a catch-all `rescue`, or under a version test.
    pub(crate) sheltered: bool,
    /// The call, in another method, for whose arguments it was found. That line is the one that
    /// fails whenever it is reached, so the report goes there.
    pub(crate) caller: Option<Caller>,
    pub(crate) problem: Problem,
}

#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub(crate) body: BodyRef,
    pub(crate) span: Span,
    pub(crate) name: Name,
}

#[derive(Clone)]
pub(crate) enum Problem {
    MissingMethod(MissingMethod),
    NilReceiver(NilReceiver),
    /// `within` is the class before the `::`. Unless `closed`, something unread may define it.
    MissingConstant {
        name: Name,
        within: Option<Name>,
        closed: bool,
    },
    /// Every method that the call may reach refuses it. `owner` has the first of them.
    Refused {
        objection: Objection,
        owner: Owner,
        name: Name,
        receiver: Type,
    },
    /// `super` in the method `name` of `owner`.
    NoSuperMethod {
        owner: Owner,
        name: Name,
    },
    /// `dump_type`, or with an expectation `assert_type`.
    Annotation {
        expected: Option<Box<str>>,
        actual: Type,
    },
}

/// Why a method would raise instead of running.
#[derive(Clone)]
pub(crate) enum Objection {
    Arity { given: usize, wanted: (usize, Option<usize>) },
    UnknownKeyword { name: Name, known: Vec<Name> },
    MissingKeywords(Vec<Name>),
    Type { given: Type, wanted: Type },
    Hidden(Visibility),
    NotAnException(Type),
    Frozen,
    ZeroDivision,
    AbsentKey { key: Type, known: Vec<Name> },
}

/// A finding that a rule has accepted.
pub(crate) struct Report {
    pub(crate) rule: Option<Rule>,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) suggestion: Option<String>,
    pub(crate) receiver: Option<Name>,
    pub(crate) method: Option<Name>,
}

impl Report {
    pub(crate) fn new(rule: impl Into<Option<Rule>>, span: Span, message: String) -> Self {
        Self { rule: rule.into(), span, message, suggestion: None, receiver: None, method: None }
    }

    fn suggesting(self, name: Option<&str>) -> Self {
        Self { suggestion: name.map(str::to_owned), ..self }
    }

    fn about(self, receiver: Type, method: Name) -> Self {
        let receiver =
            receiver.without_nil().members().find_map(Owner::of).map(|owner| owner.class);
        Self { receiver, method: Some(method), ..self }
    }
}

/// How many calls on unknown receivers are checked for spelling in one file.
const MAX_GUESSES: usize = 2_000;

/// The reports that a file's findings amount to.
pub(crate) fn judge<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    analysis: &Analysis,
) -> Vec<Report> {
    let mut guesses = 0;
    let mut reports: Vec<Report> = findings
        .filter(|finding| {
            !finding.is_guess() || {
                guesses += 1;
                guesses <= MAX_GUESSES
            }
        })
        .filter_map(|finding| finding.report(analysis))
        .collect();
    // A call that is known to fail needs no word that it may.
    let rule_at = |report: &Report, rule| (report.rule == Some(rule)).then_some(report.span);
    let failing: FxHashSet<Span> = reports
        .iter()
        .filter_map(|report| rule_at(report, missing_method::UNDEFINED_METHOD))
        .collect();
    reports.retain(|report| {
        rule_at(report, nil_receiver::POSSIBLE_NIL_RECEIVER)
            .is_none_or(|span| !failing.contains(&span))
    });
    reports
}

impl Finding {
    /// One that holds wherever it stands.
    pub(crate) fn plain(body: BodyRef, span: Span, problem: Problem) -> Self {
        Self { body, span, certain: true, unseen: false, sheltered: false, caller: None, problem }
    }

    /// Whether, found in a method that was inferred for one call's arguments, it dooms that call.
    pub(crate) fn fails_every_call(&self) -> bool {
        self.certain
            && match &self.problem {
                Problem::MissingMethod(missing) => missing.closed,
                Problem::NilReceiver(_) | Problem::Refused { .. } => true,
                _ => false,
            }
    }

    /// Whether only the project's own callers bear it out, and they may never get there.
    fn is_circumstantial(&self) -> bool {
        self.unseen && !self.certain
    }

    /// The body that a report of it would point into.
    pub(crate) fn shown_in(&self) -> BodyRef {
        self.caller.map_or(self.body, |caller| caller.body)
    }

    fn is_guess(&self) -> bool {
        matches!(&self.problem, Problem::MissingMethod(missing) if !missing.closed)
    }

    fn report(&self, analysis: &Analysis) -> Option<Report> {
        let report = self.judge(analysis)?;
        let Some(caller) = self.caller else { return Some(report) };
        let mut in_callee = analysis.solution.findings_in(self.body.file);
        if in_callee.any(|other| {
            other.caller.is_none() && other.span == self.span && other.judge(analysis).is_some()
        }) {
            return None;
        }
        let file = analysis.ruby(self.body.file);
        let line = file.syntax.text.position(self.span.start).line;
        let message = format!(
            "`{}` fails for these arguments, at {}:{line}: {}",
            caller.name, file.path, report.message
        );
        Some(Report { span: caller.span, message, suggestion: None, ..report })
    }

    fn judge(&self, analysis: &Analysis) -> Option<Report> {
        match &self.problem {
            Problem::MissingMethod(missing) => missing.judge(self, analysis),
            Problem::NilReceiver(nil) => nil.judge(self, analysis),
            Problem::MissingConstant { name, within, closed } => {
                constants::judge(self, *name, *within, *closed, analysis)
            }
            Problem::Annotation { expected, actual } => {
                annotations::judge(self.span, expected.as_deref(), *actual)
            }
            _ if self.sheltered || self.is_circumstantial() => None,
            Problem::NoSuperMethod { name, .. } if analysis.index.is_stray(*name) => None,
            Problem::NoSuperMethod { owner, name } => {
                Some(missing_method::no_super_method(self.span, *owner, *name))
            }
            Problem::Refused { name, .. } if self.precedes_definition(*name, analysis) => None,
            Problem::Refused { name, .. } if analysis.index.is_stray(*name) => None,
            Problem::Refused { owner, name, .. }
                if analysis.index.world.active_support
                    && !analysis.index.is_own(owner.class)
                    && is_redefined_by_active_support(owner.class.as_str(), name.as_str()) =>
            {
                None
            }
            Problem::Refused { owner, name, receiver, .. }
                if libraries::may_differ(*receiver, *owner, *name, analysis) =>
            {
                None
            }
            Problem::Refused { objection, owner, name, receiver } => {
                let is_job = owner.side == Side::Instance
                    && matches!(name.as_str(), "perform_later" | "perform_now")
                    && receiver.class().is_none();
                let name = &if is_job { name!("perform") } else { *name };
                let callee = if name.as_str() == "new" {
                    Owner::of(*receiver).unwrap_or(*owner)
                } else {
                    *owner
                }
                .label(*name);
                let report = match objection {
                    Objection::Hidden(hidden) => {
                        visibility::hidden(self, *hidden, &callee, *name, analysis)?
                    }
                    Objection::NotAnException(raised) => {
                        failures::not_an_exception(self.span, *raised)
                    }
                    Objection::Frozen | Objection::ZeroDivision | Objection::AbsentKey { .. } => {
                        failures::always_raises(self.span, objection, *name, *receiver)?
                    }
                    _ => {
                        let is_declared = analysis
                            .index
                            .declared
                            .method(
                                *owner,
                                if name.as_str() == "new" { name!("initialize") } else { *name },
                            )
                            .is_some();
                        let report = arguments::refused(self.span, objection, &callee)?;
                        let note = if is_declared { ", by its declared signature" } else { "" };
                        Report { message: report.message + note, ..report }
                    }
                };
                Some(report.about(*receiver, *name))
            }
        }
    }

    /// Whether the same body goes on to define the method, so that the call reaches an earlier one.
    fn precedes_definition(&self, method: Name, analysis: &Analysis) -> bool {
        self.body(analysis).exprs().any(|(_, expr)| matches!(*expr, Expr::Def { name, name_start, .. } if name == method && name_start > self.span.start))
    }

    fn body<'a>(&self, analysis: &'a Analysis) -> &'a Body {
        &analysis.ruby(self.body.file).syntax[self.body.body]
    }
}

impl Objection {
    pub(crate) fn raises(&self) -> Raised {
        match self {
            Self::Arity { .. } | Self::UnknownKeyword { .. } | Self::MissingKeywords(_) => {
                Raised::ARGUMENT
            }
            Self::Type { .. } => Raised::TYPE | Raised::ARGUMENT,
            Self::Hidden(_) => Raised::NO_METHOD,
            Self::NotAnException(_) => Raised::TYPE,
            Self::Frozen => Raised::FROZEN,
            Self::ZeroDivision => Raised::ZERO_DIVISION,
            Self::AbsentKey { .. } => Raised::LOOKUP,
        }
    }

    /// Whether other values in the same places might be accepted.
    pub(crate) fn depends_on_types(&self) -> bool {
        matches!(
            self,
            Self::Type { .. }
                | Self::NotAnException(_)
                | Self::ZeroDivision
                | Self::AbsentKey { .. }
        )
    }
}
