//! What a file defines, nested as it is written.

use std::cmp::Reverse;

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{Definition, MethodSource, ModuleKind, Origins, Outline, Target};
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{Body, Expr, ExprId, SourceFile, Span, as_saved, parse};

use crate::queries::place::{Kind, Range, range};
use crate::queries::syntax::{name_span, spelling_in};

/// Clients read the nesting by recursion, so anything deeper is listed beside its parent.
const MAX_NESTING: usize = 32;

/// A class, module, method, attribute or constant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// As written, such as `Shop::Cart` or `self.build`.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// All of its definition.
    pub range: Range,
    /// Its name, which lies within `range`.
    pub name_range: Range,
    /// What is defined inside it, in order.
    pub children: Vec<Symbol>,
}

/// The symbols at the top level of some Ruby, in order. They take no analysis.
pub fn symbols(text: &str) -> Vec<Symbol> {
    let file = parse(as_saved(text).into(), RubyVersion::default().numbers());
    let (outline, origins) = (Outline::of(&file, DIALECT), Origins::of(&file, DIALECT));
    let mut found = Vec::new();
    let mut add = |name: String, kind, whole: Span, named: Span| {
        let whole = Span { start: whole.start.min(named.start), end: whole.end.max(named.end) };
        let (range, name_range) = (range(&file.text, whole), range(&file.text, named));
        if named.start < named.end && !name.trim().is_empty() {
            found.push(Symbol { name, kind, range, name_range, children: Vec::new() });
        }
    };
    // `Point = Struct.new(:x)` is a class. It is added first, so that it wins over the constant.
    for (target, origin) in outline.targets.iter().zip(&origins.targets) {
        if let Target::Declared { kind, .. } = target
            && let Some((name, _, named)) = written(&file, origin.body, origin.expr)
        {
            let kind = if *kind == ModuleKind::Module { Kind::Module } else { Kind::Class };
            add(name, kind, origin.span(), named);
        }
    }
    for body in &file.bodies {
        for (id, _) in body.exprs() {
            if let Some((name, kind, named)) = written(&file, body, id) {
                add(name, kind, body.span(id), named);
            }
        }
    }
    for ((_, definition), origin) in outline.definitions.iter().zip(&origins.definitions) {
        let (name, kind) = match definition {
            Definition::Method { name, source, .. } => match source {
                MethodSource::Body(_) | MethodSource::Undefined => continue,
                MethodSource::Reader(_) | MethodSource::Writer(_) => (name, Kind::Attribute),
                _ => (name, Kind::Method),
            },
            Definition::Alias { new, .. } => (new, Kind::Method),
            _ => continue,
        };
        if let Some(named) = spelling_in(*origin, &file, *name) {
            add(name.to_string(), kind, named, named);
        }
    }
    found.sort_by_key(|symbol| (symbol.range.start, Reverse(symbol.range.end)));
    found.dedup_by(|later, earlier| later.name_range == earlier.name_range);
    nest(found)
}

/// What a keyword or an assignment defines, and where its name is.
fn written(file: &SourceFile, body: &Body, id: ExprId) -> Option<(String, Kind, Span)> {
    let text = |id| file.text.slice(body.span(id));
    let constant = |path, kind| (text(path).into_owned(), kind, body.span(path));
    Some(match body[id] {
        Expr::Class { path, .. } => constant(path, Kind::Class),
        Expr::Module { path, .. } => constant(path, Kind::Module),
        Expr::SingletonClass { target, .. } => {
            (format!("<< {}", text(target)), Kind::Class, body.span(target))
        }
        Expr::Assign { target, .. } | Expr::OpAssign { target, .. }
            if matches!(body[target], Expr::Constant { .. }) =>
        {
            constant(target, Kind::Constant)
        }
        Expr::Def { receiver, name, .. } => {
            let name =
                receiver.map_or_else(|| name.to_string(), |it| format!("{}.{name}", text(it)));
            (name, Kind::Method, name_span(file, body, id)?)
        }
        _ => return None,
    })
}

/// `sorted` has each symbol before those inside it.
fn nest(sorted: Vec<Symbol>) -> Vec<Symbol> {
    let (mut top, mut open) = (Vec::new(), Vec::<Symbol>::new());
    for next in sorted.into_iter().map(Some).chain([None]) {
        let holds_next =
            |last: &Symbol| next.as_ref().is_some_and(|it| it.range.end <= last.range.end);
        while let Some(last) = open.last()
            && (open.len() >= MAX_NESTING || !holds_next(last))
        {
            let closed = open.pop();
            open.last_mut().map_or(&mut top, |parent| &mut parent.children).extend(closed);
        }
        open.extend(next);
    }
    top
}
