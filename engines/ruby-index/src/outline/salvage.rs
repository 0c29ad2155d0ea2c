//! What a file with syntax errors may define, beyond what the parser recovered.
//!
//! One stray quote swallows the definitions after it, and a missing `end` puts them in the wrong
//! class. So the text is read line by line as well, lest other files be blamed for calling them.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Expr, Name, SourceFile};
use rustc_hash::FxHashSet;

use super::{
    ConstantPath, Definition, MethodSource, NestingId, Outline, PathStart, Target, TargetId,
};

pub(super) fn add_doubts(file: &SourceFile, outline: &mut Outline) {
    let recovered: FxHashSet<Name> = recovered_names(outline).collect();
    let mut damaged = damaged_methods(file, outline);
    outline.definitions.extend(damaged.iter().map(|&(class, name)| (class, opaque(name))));
    damaged.dedup_by_key(|(class, _)| *class);

    let innermost = NestingId(outline.nestings.len() as u32 - 1);
    for line in (1..=file.text.line_count()).map(|number| file.text.line(number)) {
        let words: Vec<_> = words(&line).collect();
        let Some((&first, rest)) = words.split_first() else { continue };
        let is_lost = |name: &Name| !recovered.contains(name);
        if matches!(first, "include" | "extend" | "prepend") {
            let segments: Vec<_> = rest.iter().copied().map(Name::new).collect();
            if segments.last().is_some_and(is_lost) {
                let path = ConstantPath { start: PathStart::Lexical(innermost), segments };
                let module = outline.add_target(Target::Named(path));
                outline.add_unplaced(Definition::Mixin { module, prepend: false });
            }
        }
        for name in method_names(first, rest) {
            outline.add_unplaced(opaque(name));
            let hosts = damaged.iter().filter(|_| is_lost(&name));
            outline.definitions.extend(hosts.map(|&(class, _)| (class, opaque(name))));
        }
        let is_assignment = rest.first() == Some(&"=") || first.ends_with('=');
        let named = if matches!(first, "class" | "module") { rest } else { &[] };
        let assigned = is_assignment.then_some(first.trim_end_matches('='));
        for word in named.iter().copied().take_while(|word| is_constant(word)).chain(assigned) {
            match Name::new(word) {
                name if is_constant(word) => outline.add_unplaced(Definition::Autoload(name)),
                name if word.starts_with('@') && is_lost(&name) => {
                    outline.add_unplaced(Definition::WritesVariable(name));
                }
                _ => {}
            }
        }
    }
}

impl Outline {
    fn add_unplaced(&mut self, definition: Definition) {
        self.definitions.push((TargetId::UNKNOWN, definition));
    }
}

/// Beside a method's real definition, this makes any call of it right and its result unknown.
fn opaque(name: Name) -> Definition {
    let (source, visibility) = (MethodSource::Opaque, Visibility::Public);
    Definition::Method { name, source, visibility, tentative: true }
}

fn recovered_names(outline: &Outline) -> impl Iterator<Item = Name> {
    outline.definitions.iter().filter_map(|(_, definition)| match *definition {
        Definition::Method { name, .. }
        | Definition::Alias { new: name, .. }
        | Definition::WritesVariable(name) => Some(name),
        Definition::Mixin { module, .. } => match &outline.targets[module.0 as usize] {
            Target::Named(path) => path.segments.last().copied(),
            _ => None,
        },
        _ => None,
    })
}

/// The class and name of each method that has an error in it.
fn damaged_methods(file: &SourceFile, outline: &Outline) -> Vec<(TargetId, Name)> {
    let exprs = file.bodies.iter().flat_map(|body| body.exprs().map(move |expr| (body, expr)));
    let damaged = exprs.filter_map(|(outer, (id, expr))| {
        let (Expr::Def { name, body, .. }, span) = (expr, outer.span(id)) else { return None };
        let has_error =
            file.errors.iter().any(|error| (span.start..=span.end).contains(&error.span.start));
        has_error.then(|| (outline.bodies[body.index()].this, *name))
    });
    damaged.collect()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_alphanumeric() || "_@?!=<#".contains(c);
    let words = line.split(move |c| !is_part(c)).filter(|word| !word.is_empty());
    words.take_while(|word| !word.starts_with('#'))
}

fn is_constant(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// What a line that starts with the word `first` may define.
fn method_names(first: &str, rest: &[&str]) -> Vec<Name> {
    match (first, rest) {
        ("def", ["self", name, ..] | [name, ..]) => vec![Name::new(name)],
        (_, ["def", tail @ ..]) => method_names("def", tail),
        _ if ["attr", "alias", "def_", "define_"].iter().any(|it| first.starts_with(it)) => {
            rest.iter().flat_map(|name| [Name::new(name), Name::new(&format!("{name}="))]).collect()
        }
        _ => Vec::new(),
    }
}
