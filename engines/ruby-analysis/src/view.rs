//! What an analysis says of one file, as plain data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::OnceLock;

use rayon::prelude::*;
use rigor_ruby_index::{BodyRef, FileId, RubyFile};
use rigor_ruby_infer::{CallCount, Typed};
use rigor_ruby_syntax::{Body, BodyId, Expr, ExprId, Position, SourceText, Span, on_workers};
use rigor_ruby_types::{Tier, Type};

use crate::analysis::Analysis;
use crate::blind_spots::why_parameter;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::rules;
use crate::rules::Report;

/// One file of an [`Analysis`].
#[derive(Clone, Copy)]
pub struct FileView<'a> {
    pub(crate) model: &'a Model,
    verdict: &'a OnceLock<Vec<Diagnostic>>,
    pub(crate) id: FileId,
    pub(crate) file: &'a RubyFile,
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
    /// Why the type is unknown, in whole or in part.
    pub why_unknown: Option<String>,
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

impl Analysis {
    /// The file at a [`Source::path`](crate::Source::path).
    pub fn file(&self, path: &str) -> Option<FileView<'_>> {
        let (model, id) = (&self.model, self.model.files.find(path)?);
        Some(FileView { model, verdict: &self.verdicts[id.index()], id, file: model.files.get(id) })
    }

    /// Works out the diagnostics of these files on every core, for when they are asked for.
    pub fn judge<'a>(&self, paths: impl IntoIterator<Item = &'a str>) {
        let _span = tracing::info_span!("judge").entered();
        let files = paths.into_iter().filter_map(|path| self.file(path));
        let due: Vec<_> = files.filter(|file| file.verdict.get().is_none()).collect();
        if due.len() > 1 {
            on_workers(|| due.par_iter().with_max_len(1).for_each(|file| _ = file.verdict()));
        }
    }
}

impl<'a> FileView<'a> {
    /// Sorted by position, without those that a comment silences.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        self.verdict().to_vec()
    }

    /// The uses of methods and constants that the project had `before`, and has lost. One may
    /// stand at the place of one of the [`diagnostics`](Self::diagnostics).
    pub fn left_behind(self, before: &Analysis) -> Vec<Diagnostic> {
        let reports = rules::left_behind(self.model, &before.model, self.id).into_iter();
        let mut found: Vec<_> =
            reports.map(|it| Diagnostic::new(it, &self.file.syntax.text)).collect();
        // An error sorts before a warning of the same call.
        found.sort_unstable();
        found.dedup_by_key(|it| (it.line, it.column));
        found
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

    fn verdict(self) -> &'a [Diagnostic] {
        self.verdict.get().unwrap_or_else(|| {
            // Not inside `get_or_init`, where a worker that waits for another job could meet itself.
            let found = on_workers(|| self.judge());
            self.verdict.get_or_init(|| found)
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
        let reports = rules::check(self.model, self.id);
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
        let typed = on_workers(|| self.model.context().typed(self.body_ref(body)));
        let ty = match spot.place {
            SpotKind::Expr(id) => typed.exprs[id.index()],
            SpotKind::Param(position) => typed.params[position],
        };
        let at = self.body_ref(body);
        let why_unknown = match spot.place {
            _ if !ty.is_dynamic() => None,
            SpotKind::Expr(id) => self.model.why_unknown(at, id),
            SpotKind::Param(position) => {
                let Body { params, locals, .. } = &syntax[body];
                Some(why_parameter(locals[params.list[position].local.index()].name))
            }
        };
        Ok(TypeAt { node: spot.node, type_text: ty.to_string(), erased: ty.erased(), why_unknown })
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

    /// How many of its calls could be judged.
    pub fn call_count(self) -> CallCount {
        let bodies = self
            .model
            .files
            .bodies(self.id)
            .map(|(at, body)| CallCount::of(self.model.solution.calls_in(at), body));
        bodies.sum()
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

    pub(crate) fn body_ref(self, position: BodyId) -> BodyRef {
        self.model.files.body_ref(self.id, position)
    }

    /// The types in each body.
    pub(crate) fn typed(self) -> Vec<Typed> {
        on_workers(|| {
            let context = self.model.context();
            self.bodies().map(|(body, _)| context.typed(self.body_ref(body))).collect()
        })
    }
}

/// Something that has a type.
struct TypedSpot {
    span: Span,
    node: &'static str,
    place: SpotKind,
}

enum SpotKind {
    Expr(ExprId),
    Param(usize),
}

fn spots(body: &Body) -> impl Iterator<Item = TypedSpot> {
    let exprs = body.exprs().filter_map(|(id, _)| {
        Some(TypedSpot {
            span: body.span(id),
            node: body.node(id)?.name(),
            place: SpotKind::Expr(id),
        })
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
        TypedSpot { span: param.span, node, place: SpotKind::Param(position) }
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
