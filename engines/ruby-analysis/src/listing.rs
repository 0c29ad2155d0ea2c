//! Every expression of a file with its type, for programs to read.

use std::cmp::Reverse;

use rigor_ruby_index::Index;
use rigor_ruby_syntax::{Name, Position, SourceText, Span, name};
use rigor_ruby_types::{Data, Tier, Type};

use crate::view::FileView;

/// One of the expressions that [`FileView::coverage`] counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expression {
    /// Where it is in the file.
    pub bytes: std::ops::Range<u32>,
    /// The line of its first character, from 1.
    pub line: u32,
    /// The column of that character, from 1.
    pub column: u32,
    /// Prism's name for it.
    pub node: &'static str,
    /// Its type.
    pub type_text: String,
    /// Its value is an instance of one of these, where `singleton(A)` stands for the class `A`
    /// and those below it. `None` if the type is not precise, and empty if there is no value.
    pub classes: Option<Vec<String>>,
    /// Whether the type holds only for what the project's own callers pass.
    pub from_callers: bool,
}

impl FileView<'_> {
    /// By position, each expression before those inside it.
    pub fn expressions(self) -> Vec<Expression> {
        let mut found = Vec::new();
        for ((_, body), typed) in self.bodies().zip(self.typed()) {
            found.extend(body.exprs().filter_map(|(id, _)| {
                Some((body.span(id), body.node(id)?.name(), typed.exprs[id.index()]))
            }));
        }
        found.sort_by_key(|(span, ..)| (span.start, Reverse(span.end)));

        let (index, text) = (&self.model.index, &self.file.syntax.text);
        let mut previous = None;
        let describe = |(span, node, ty): (Span, _, Type)| {
            let start = position_after(previous, span.start, text);
            previous = Some((span.start, start));
            let is_precise = ty.tier() <= Tier::Nominal;
            Expression {
                bytes: span.start..span.end,
                line: start.line,
                column: start.column,
                node,
                type_text: ty.to_string(),
                classes: is_precise.then(|| classes(index, ty)),
                from_callers: is_precise && ty.contains(Type::UNSEEN),
            }
        };
        found.into_iter().map(describe).collect()
    }
}

/// Counts on from an earlier position, so that a very long line is read only once.
fn position_after(earlier: Option<(u32, Position)>, offset: u32, text: &SourceText) -> Position {
    match earlier.map(|(start, at)| (text.slice(Span { start, end: offset }), at)) {
        Some((between, at)) if !between.contains('\n') => {
            Position { column: at.column + between.chars().count() as u32, ..at }
        }
        _ => text.position(offset),
    }
}

fn classes(index: &Index, ty: Type) -> Vec<String> {
    let class = |member: Type| match *member.data() {
        Data::Singleton { class, .. } if index.is_module(class) && !is_named(class) => {
            Some("Module".into())
        }
        Data::Singleton { class, .. } => Some(format!("singleton({})", named(index, class))),
        _ => Some(named(index, member.class()?).to_string()),
    };
    let mut classes: Vec<String> = ty.members().filter_map(class).collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

/// Whether a Ruby constant holds the class.
pub(crate) fn is_named(class: Name) -> bool {
    !matches!(class.as_str(), "main" | "ENVClass") && !class.as_str().contains('<')
}

/// The class, or the nearest above it that has a name.
fn named(index: &Index, class: Name) -> Name {
    index.superclasses(class).find(|&class| is_named(class)).unwrap_or(name!("Object"))
}
