//! What an analysis says of one file, as plain data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use rigor_ruby_syntax::{Body, BodyId, Expr, ExprId, Position, SourceText, Span};

use crate::analysis::on_workers;
use crate::file::RubyFile;
use crate::index::{BodyRef, FileId};
use crate::infer::{MAX_LOCALS, Typed};
use crate::rules::{self, Report, contracts, lints, suppression};
use crate::types::{Tier, Type};
use crate::{Analysis, Rule};

/// One file of an [`Analysis`].
#[derive(Clone, Copy)]
pub struct FileView<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) id: FileId,
    pub(crate) file: &'a RubyFile,
}

/// A problem at a place. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the four that make up the range")]
pub struct Diagnostic {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// `None` for a syntax error, which is always an error.
    pub rule: Option<Rule>,
    /// What is wrong, without the suggestion.
    pub message: String,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    /// For a call, the class of its receiver.
    pub receiver: Option<String>,
    /// For a call, its method.
    pub method: Option<String>,
}

/// The expression at a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeAt {
    /// Prism's name for it.
    pub node: &'static str,
    /// Its type.
    pub type_text: String,
    /// The same as valid RBS, which may be wider.
    pub erased: String,
}

/// Why a position has no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field is the count that was exceeded")]
pub enum NoExpression {
    PastEndOfFile { lines: u32 },
    PastEndOfLine { columns: u32 },
    Blank,
}

/// How many expressions have each kind of type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiers {
    /// One known value.
    pub constant: u64,
    /// A known class.
    pub nominal: u64,
    /// A tuple or a hash with known keys.
    pub shaped: u64,
    /// A range of integers, or a non-empty string.
    pub refined: u64,
    /// It never yields a value.
    pub bot: u64,
    /// Partly unknown.
    pub dynamic_specific: u64,
    /// Wholly unknown.
    pub dynamic_top: u64,
    /// Declared to be anything.
    pub top: u64,
}

impl<'a> FileView<'a> {
    pub(crate) fn new(analysis: &'a Analysis, id: FileId) -> Self {
        Self { analysis, id, file: analysis.ruby(id) }
    }

    /// Sorted by position, without those that a comment silences.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        self.verdict().to_vec()
    }

    /// The file as it was read.
    pub fn bytes(self) -> &'a [u8] {
        self.file.syntax.text.bytes()
    }

    /// The first error of the parser, if there is one.
    pub fn syntax_error(self) -> Option<Diagnostic> {
        let syntax = &self.file.syntax;
        let error = syntax.errors.iter().min_by_key(|error| error.span.start)?;
        Some(Diagnostic::new(Report::new(None, error.span, error.message.clone()), &syntax.text))
    }

    pub(crate) fn is_judged(self) -> bool {
        self.analysis.verdicts[self.id.0 as usize].get().is_some()
    }

    pub(crate) fn verdict(self) -> &'a [Diagnostic] {
        let verdict = &self.analysis.verdicts[self.id.0 as usize];
        verdict.get().unwrap_or_else(|| {
            // Not inside `get_or_init`, where a worker that waits for another job could meet itself.
            let found = on_workers(|| self.judge());
            verdict.get_or_init(|| found)
        })
    }

    /// Whether it is ERB under the name of the Ruby that a generator makes of it, and so is not
    /// checked. Such a file lies in a folder named `templates`, and fails to parse at a tag.
    pub fn is_generator_template(self) -> bool {
        let has_tag = |line: &str| line.split_once("<%").is_some_and(|it| it.1.contains("%>"));
        self.file.path.split('/').rev().skip(1).any(|folder| folder == "templates")
            && self.syntax_error().is_some_and(|error| has_tag(&self.line(error.line)))
    }

    fn judge(self) -> Vec<Diagnostic> {
        if self.is_generator_template() {
            return Vec::new();
        }
        let syntax = &self.file.syntax;
        let errors = syntax.errors.iter().chain(&self.file.signatures.errors);
        let mut reports: Vec<Report> =
            errors.map(|error| Report::new(None, error.span, error.message.clone())).collect();
        reports.extend(syntax.bodies.iter().filter_map(too_large));
        // What the parser recovers is good enough for the index, but not to find fault with.
        if syntax.errors.is_empty() {
            let findings = self.analysis.solution.findings_in(self.id);
            reports.extend(rules::judge(findings, self.analysis));
            reports.extend(lints::check(self.analysis, self.id));
            reports.extend(contracts::check(self.analysis, self.id));
            suppression::apply(syntax, &mut reports);
        }
        let mut diagnostics: Vec<_> =
            reports.into_iter().map(|report| Diagnostic::new(report, &syntax.text)).collect();
        diagnostics.sort_unstable();
        diagnostics.dedup_by(|a, b| {
            (a.line, a.column, a.rule) == (b.line, b.column, b.rule)
                && (a.method.is_some() || a.message == b.message)
        });
        diagnostics
    }

    /// A line's text, without its ending.
    pub fn line(self, number: u32) -> Cow<'a, str> {
        self.file.syntax.text.line(number)
    }

    /// How many lines the file has.
    pub fn line_count(self) -> u32 {
        self.file.syntax.text.line_count()
    }

    /// The innermost expression or parameter at a position.
    pub fn type_at(self, line: u32, column: u32) -> Result<TypeAt, NoExpression> {
        let syntax = &self.file.syntax;
        if line == 0 || line > self.line_count() {
            return Err(NoExpression::PastEndOfFile { lines: self.line_count() });
        }
        let past_line =
            || NoExpression::PastEndOfLine { columns: self.line(line).chars().count() as u32 };
        let offset = syntax.text.offset(Position { line, column }).ok_or_else(past_line)?;
        let spots = self.bodies().flat_map(|(id, body)| spots(body).map(move |spot| (id, spot)));
        let (body, spot) = spots
            .filter(|(_, spot)| spot.span.contains(offset))
            .min_by_key(|(_, spot)| spot.span.end - spot.span.start)
            .ok_or(NoExpression::Blank)?;
        let typed = on_workers(|| self.analysis.context().typed(BodyRef { file: self.id, body }));
        let ty = match spot.place {
            Place::Expr(id) => typed.exprs[id.index()],
            Place::Param(position) => typed.params[position],
        };
        Ok(TypeAt { node: spot.node, type_text: ty.to_string(), erased: ty.erased() })
    }

    /// For each line that a comment can follow, the type of its last expression. A line that
    /// starts a method has what the method returns.
    pub fn line_types(self) -> Vec<(u32, String)> {
        let (text, typed) = (&self.file.syntax.text, self.typed());
        let line_of = |offset| text.position(offset).line;
        // The expression that ends last wins, and of those the outermost.
        let mut best: BTreeMap<u32, ((u32, u32), Type)> = BTreeMap::new();
        let mut inside_text = Vec::new();
        for (body_id, body) in self.bodies() {
            for (id, expr) in body.exprs().filter(|&(id, _)| body.node(id).is_some()) {
                let (span, ty) = (body.span(id), typed[body_id.index()].exprs[id.index()]);
                let (first, last) =
                    (line_of(span.start), line_of(span.end.saturating_sub(1).max(span.start)));
                let (line, rank, ty) = match expr {
                    Expr::Def { body, .. } => (first, (u32::MAX, 0), typed[body.index()].returns),
                    Expr::Class { .. }
                    | Expr::Module { .. }
                    | Expr::SingletonClass { .. }
                    | Expr::Block { .. } => continue,
                    _ => (last, (span.end, u32::MAX - span.start), ty),
                };
                if is_text(body, id) {
                    inside_text.extend(covered_lines(text, span, first, last, body, id));
                }
                best.entry(line)
                    .and_modify(|best| {
                        if rank >= best.0 {
                            *best = (rank, ty)
                        }
                    })
                    .or_insert((rank, ty));
            }
        }
        inside_text.sort_unstable();
        let is_free = |line: &u32| {
            inside_text.binary_search(line).is_err() && !text.line(*line).ends_with('\\')
        };
        best.into_iter()
            .filter(|(line, _)| is_free(line))
            .map(|(line, (_, ty))| (line, ty.to_string()))
            .collect()
    }

    /// How precisely the file's expressions are typed.
    pub fn coverage(self) -> Tiers {
        let mut tiers = Tiers::default();
        for ((_, body), typed) in self.bodies().zip(self.typed()) {
            for (id, _) in body.exprs().filter(|&(id, _)| body.node(id).is_some()) {
                *tiers.count_of(typed.exprs[id.index()].tier()) += 1;
            }
        }
        tiers
    }

    pub(crate) fn bodies(self) -> impl Iterator<Item = (BodyId, &'a Body)> {
        (0..).map(BodyId).zip(&self.file.syntax.bodies)
    }

    /// The types in each body.
    pub(crate) fn typed(self) -> Vec<Typed> {
        on_workers(|| {
            let context = self.analysis.context();
            self.bodies().map(|(body, _)| context.typed(BodyRef { file: self.id, body })).collect()
        })
    }
}

fn too_large(body: &Body) -> Option<Report> {
    (body.locals.len() > MAX_LOCALS).then(|| {
        let start = body.span(body.root).start;
        let message = format!(
            "this code has more than {MAX_LOCALS} local variables, so it is not checked; \
             split it, or exclude the file"
        );
        Report::new(None, Span { start, end: start }, message)
    })
}

/// Something that has a type.
struct Spot {
    span: Span,
    node: &'static str,
    place: Place,
}

enum Place {
    Expr(ExprId),
    Param(usize),
}

fn spots(body: &Body) -> impl Iterator<Item = Spot> {
    let exprs = body.exprs().filter_map(|(id, _)| {
        Some(Spot { span: body.span(id), node: body.node(id)?.name(), place: Place::Expr(id) })
    });
    let params = body.params.list.iter().enumerate().map(|(position, param)| {
        use rigor_ruby_syntax::ParamKind::{
            Block, KeywordRest, Optional, OptionalKeyword, Required, RequiredKeyword, Rest,
        };
        let node = match param.kind {
            Required => "RequiredParameterNode",
            Optional => "OptionalParameterNode",
            Rest => "RestParameterNode",
            RequiredKeyword => "RequiredKeywordParameterNode",
            OptionalKeyword => "OptionalKeywordParameterNode",
            KeywordRest => "KeywordRestParameterNode",
            Block => "BlockParameterNode",
        };
        Spot { span: param.span, node, place: Place::Param(position) }
    });
    exprs.chain(params)
}

fn is_text(body: &Body, id: ExprId) -> bool {
    matches!(
        body[id],
        Expr::String(_)
            | Expr::Symbol(_)
            | Expr::Regexp(_)
            | Expr::Interpolated { .. }
            | Expr::Array(_)
    )
}

/// The lines that end inside a literal, where a comment would become part of it.
fn covered_lines(
    text: &SourceText,
    span: Span,
    first: u32,
    last: u32,
    body: &Body,
    id: ExprId,
) -> std::ops::Range<u32> {
    let source = &text.bytes()[span.start as usize..span.end as usize];
    match body[id] {
        Expr::Array(_) if !source.starts_with(b"%") => 0..0,
        // A piece of a heredoc takes its line's ending with it.
        _ if source.ends_with(b"\n") => first..last + 1,
        _ => first..last,
    }
}

impl Diagnostic {
    fn new(report: Report, text: &SourceText) -> Self {
        let (start, end) = (text.position(report.span.start), text.position(report.span.end));
        Self {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            rule: report.rule,
            message: report.message,
            suggestion: report.suggestion,
            receiver: report.receiver.map(|name| name.to_string()),
            method: report.method.map(|name| name.to_string()),
        }
    }
}

impl Tiers {
    /// All expressions.
    pub fn total(self) -> u64 {
        self.precise() + self.dynamic_specific + self.dynamic_top + self.top
    }

    /// Those with no unknown part.
    pub fn precise(self) -> u64 {
        self.constant + self.nominal + self.shaped + self.refined + self.bot
    }

    fn count_of(&mut self, tier: Tier) -> &mut u64 {
        match tier {
            Tier::Constant => &mut self.constant,
            Tier::Nominal => &mut self.nominal,
            Tier::Shaped => &mut self.shaped,
            Tier::Refined => &mut self.refined,
            Tier::Bot => &mut self.bot,
            Tier::DynamicSpecific => &mut self.dynamic_specific,
            Tier::DynamicTop => &mut self.dynamic_top,
            Tier::Top => &mut self.top,
        }
    }
}

impl AddAssign for Tiers {
    fn add_assign(&mut self, mut other: Self) {
        use Tier::{Bot, Constant, DynamicSpecific, DynamicTop, Nominal, Refined, Shaped, Top};
        for tier in [Constant, Nominal, Shaped, Refined, Bot, DynamicSpecific, DynamicTop, Top] {
            *self.count_of(tier) += *other.count_of(tier);
        }
    }
}
