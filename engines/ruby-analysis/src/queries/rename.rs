//! The edits that give something another name.

use std::collections::BTreeMap;

use rigor_ruby_frameworks::ArgumentRole;
use rigor_ruby_index::{Callable, Constant, Owner};
use rigor_ruby_syntax::{Body, Call, Expr, Name, SourceText, Span, name};

use super::entity::{Entity, EntityKind};
use super::error::NameError;
use super::navigator::Navigator;
use super::place::{Location, Spot, Use, UseRole};
use super::references::distinct;
use super::refusals::{fixed, new_word};
use super::renamed_file::RenamedFile;
use super::syntax::{argument_of, is_key, is_shorthand, stem};

/// What a rename changes, and what it leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renaming {
    /// The full names of what was asked for, and of all that is renamed with it.
    pub names: Vec<String>,
    /// The files that change, sorted by path.
    pub files: Vec<RenamedFile>,
    /// The uses that may mean it, and are not changed.
    pub possible: Vec<Location>,
}

/// All that is renamed together: overrides, and an attribute's reader, writer and variable.
struct Group<'n, 'a> {
    navigator: &'n Navigator<'a>,
    /// The new name, without a sigil or a writer's `=`.
    word: &'n str,
    members: Vec<Entity>,
    pending: Vec<Entity>,
    definitions: Vec<Spot<'a>>,
    uses: Vec<Use<'a>>,
}

impl Navigator<'_> {
    /// Changes the definitions and the certain uses. It reads and writes no file.
    pub fn rename(&self, entity: Entity, new_name: &str) -> Result<Renaming, NameError> {
        let (old, word) = (bare(entity.name), new_word(entity, new_name)?);
        if word == old {
            let hint = "It has that name already.";
            return Err(NameError::Invalid { name: new_name.to_owned(), hint });
        }
        let mut group = Group {
            navigator: self,
            word,
            members: Vec::new(),
            pending: vec![entity],
            definitions: Vec::new(),
            uses: Vec::new(),
        };
        while let Some(next) = group.pending.pop() {
            if !group.members.contains(&next) {
                group.add(next)?;
            }
        }
        group.finish(entity, old)
    }
}

impl<'a> Group<'_, 'a> {
    fn add(&mut self, entity: Entity) -> Result<(), NameError> {
        let (navigator, name) = (self.navigator, entity.name);
        let new = Name::new(&name.as_str().replacen(bare(name), self.word, 1));
        let (members, uses): (Vec<_>, _) = match entity.kind {
            EntityKind::Method(owner) => {
                let family = navigator.family(owner, name);
                for &member in &family {
                    navigator.check_method(member, name, new)?;
                    self.pending.extend(variable_behind(navigator, member, name));
                    self.pending.extend(other_halves(navigator, member, name));
                }
                let members = family.iter().map(|&it| Entity::method(it, name)).collect();
                (members, navigator.method_uses(name, &family, &family))
            }
            EntityKind::InstanceVariable(owner) => {
                let family = navigator.variable_family(owner, name);
                navigator.check_variable(&family, new)?;
                let links = family.iter().flat_map(|&it| navigator.relatives(it));
                let accessors = [bare(name).to_owned(), format!("{}=", bare(name))];
                let methods =
                    links.flat_map(|it| accessors.clone().map(|name| (it, Name::new(&name))));
                let attributes =
                    methods.filter(|&(it, name)| variable_behind(navigator, it, name).is_some());
                self.pending.extend(attributes.map(|(it, name)| Entity::method(it, name)));
                let member = |&it| Entity { name, kind: EntityKind::InstanceVariable(it) };
                (family.iter().map(member).collect(), navigator.variable_uses(&family, name))
            }
            EntityKind::Constant(constant) => {
                navigator.check_constant(entity, constant, new)?;
                (vec![entity], navigator.uses(entity))
            }
            EntityKind::Local(at, _) => {
                navigator.check_local(entity, navigator.model.files.body(at), new)?;
                (vec![entity], navigator.uses(entity))
            }
        };
        for used in uses.iter().filter(|it| it.is_certain) {
            navigator.check_use(entity, used, new)?;
        }
        self.definitions.extend(members.iter().flat_map(|&it| navigator.definitions(it)));
        self.members.extend(members);
        self.uses.extend(uses.into_iter().filter(|it| it.role != UseRole::Implied));
        Ok(())
    }

    fn finish(self, entity: Entity, old: &str) -> Result<Renaming, NameError> {
        let Self { navigator, word, .. } = self;
        let mut edits: BTreeMap<&str, (&SourceText, BTreeMap<Span, String>)> = BTreeMap::new();
        let mut edit = |spot: Spot<'a>, span, text: String| {
            edits.entry(spot.path).or_insert((spot.text, BTreeMap::new())).1.insert(span, text);
        };
        let mut possible = Vec::new();
        for used in distinct(self.uses.clone(), &[]) {
            let spot = used.spot.narrowed(old);
            if !used.is_certain || !spot.spells(old) || self.means_more(&used) {
                let is_definition = self.definitions.iter().any(|it| it.key() == used.spot.key());
                possible.extend((!is_definition).then(|| used.spot.location()));
            } else if self.is_shorthand(&used) {
                // The key keeps its name, and the value is written out.
                edit(spot, Span { end: spot.span.end + 1, ..spot.span }, format!("{old}: {word}"));
            } else {
                edit(spot, spot.span, word.to_owned());
            }
        }
        for spot in self.definitions.iter().map(|it| it.narrowed(old)) {
            if !spot.spells(old) {
                return Err(fixed(entity, &format!("its definition at {spot} does not spell it")));
            }
            if !self.is_pattern(spot) {
                edit(spot, spot.span, word.to_owned());
            }
        }
        let mut moves = match entity.kind {
            EntityKind::Constant(Constant::Module(class)) => navigator.moves(class, word)?,
            _ => Vec::new(),
        };
        moves.retain(|(from, to)| from != to);
        if let Some((_, to)) = moves.iter().find(|it| navigator.model.files.find(&it.1).is_some()) {
            return Err(NameError::Clash(format!("{to} exists")));
        }
        let mut files = Vec::new();
        for (path, (text, edits)) in edits {
            let moved_to = moves.iter().find(|it| it.0 == path).map(|it| it.1.clone());
            let file = RenamedFile::new(path, moved_to, text, edits);
            navigator.check_file(entity, &file)?;
            files.push(file);
        }
        let mut names: Vec<_> = self.members.iter().map(Entity::to_string).collect();
        names.dedup();
        Ok(Renaming { names, files, possible })
    }

    fn is_shorthand(&self, used: &Use<'_>) -> bool {
        used.code.is_some_and(|(at, expr)| {
            let files = &self.navigator.model.files;
            is_shorthand(&files.get(at.file).syntax, files.body(at), expr, used.spot.span)
        })
    }

    /// Whether a definition is the `name:` of a pattern, which has been edited as a use.
    fn is_pattern(&self, definition: Spot<'_>) -> bool {
        self.uses.iter().any(|it| it.spot.key() == definition.key() && self.is_shorthand(it))
    }

    /// Whether a symbol stands for something else too: a value that it implies as a key, a key of
    /// the JSON that a view writes, or a method that a macro names after it.
    fn means_more(&self, used: &Use<'_>) -> bool {
        let Some((at, expr)) = used.code else { return false };
        let body = self.navigator.model.files.body(at);
        let Expr::Symbol(_) = body[expr] else { return false };
        if is_key(body, expr) {
            let next = body.exprs().nth(expr.index() + 1);
            return next.is_some_and(|(value, _)| body.span(value).start == body.span(expr).start);
        }
        let Some((_, call, role)) = argument_of(body, expr) else { return false };
        let is_part_of_name = match (role, option(body, &call, name!("prefix"))) {
            (_, None | Some(Expr::Bool(false) | Expr::Nil)) => false,
            (ArgumentRole::Option("to"), Some(prefix)) => *prefix == Expr::Bool(true),
            (_, Some(_)) => true,
        };
        is_part_of_name || used.spot.path.ends_with(".jbuilder")
    }
}

/// The value of one of a call's keywords.
fn option<'b>(body: &'b Body, call: &Call, key: Name) -> Option<&'b Expr> {
    let Expr::Hash { entries, .. } = &body[*body[call.args].last()?] else { return None };
    let entry = entries.iter().find(|it| it.key.is_some_and(|it| body[it] == Expr::Symbol(key)))?;
    Some(&body[entry.value])
}

/// The instance variable that an attribute is named after.
fn variable_behind(navigator: &Navigator<'_>, owner: Owner, name: Name) -> Option<Entity> {
    navigator.own_methods(owner, name).into_iter().find_map(|method| match method.callable {
        Callable::Reader(variable) | Callable::Writer(variable)
            if variable.as_str().strip_prefix('@') == Some(stem(name)) =>
        {
            Some(Entity { name: variable, kind: EntityKind::InstanceVariable(owner) })
        }
        _ => None,
    })
}

/// A reader's writers, or a writer's readers. One word calls both, as in `cart.total += 1`.
fn other_halves(navigator: &Navigator<'_>, owner: Owner, name: Name) -> Vec<Entity> {
    let other = match name.as_str().strip_suffix('=') {
        Some(reader) => Name::new(reader),
        None => Name::new(&format!("{name}=")),
    };
    let definers = navigator.relatives(owner).into_iter();
    let definers = definers.filter(|&it| navigator.index.defines(it, other));
    definers.map(|it| Entity::method(it, other)).collect()
}

/// A name without a sigil or a writer's `=`.
fn bare(name: Name) -> &'static str {
    stem(name).trim_start_matches('@')
}
