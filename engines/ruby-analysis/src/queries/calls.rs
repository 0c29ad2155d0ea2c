//! Who calls a method, and what it calls, by the code that the calls stand in.

use rigor_ruby_index::{BodyRef, Callable};
use rigor_ruby_infer::CallTarget;
use rigor_ruby_syntax::{Expr, Span};

use super::entity::{Entity, EntityKind};
use super::navigator::Navigator;
use super::place::{Kind, Location, Range, Spot, UseRole, range};
use super::references::distinct;
use super::syntax::{name_span, stem};

/// A method, a class body or a file, as one end of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// The full name, or the path of a file.
    pub name: String,
    /// `None` for a file.
    pub kind: Option<Kind>,
    /// Where its name is, or the start of a file.
    pub location: Location,
}

/// The calls between two routines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Calls {
    /// The other end.
    pub routine: Routine,
    /// Where they stand, in the caller's file.
    pub ranges: Vec<Range>,
}

impl Navigator<'_> {
    /// The first definition of a method. Other things make no calls and take none.
    pub fn routine(&self, entity: Entity) -> Option<Routine> {
        let EntityKind::Method(_) = entity.kind else { return None };
        let location = self.definitions(entity).first()?.location();
        Some(Routine { name: entity.to_string(), kind: Some(self.kind(entity)), location })
    }

    /// The code that is certain to call a method.
    pub fn callers(&self, entity: Entity) -> Vec<Calls> {
        let EntityKind::Method(_) = entity.kind else { return Vec::new() };
        let mut found = Vec::new();
        for used in distinct(self.uses(entity), &self.definitions(entity)) {
            if used.is_certain && used.role != UseRole::Mention {
                let caller = used.code.and_then(|(at, _)| self.routine_of(at));
                let file = || Routine {
                    name: used.spot.path.to_owned(),
                    kind: None,
                    location: Spot { span: Span::default(), ..used.spot }.location(),
                };
                add(&mut found, caller.unwrap_or_else(file), range(used.spot.text, used.spot.span));
            }
        }
        found
    }

    /// The methods with a definition in sight that a method's body calls.
    pub fn callees(&self, entity: Entity) -> Vec<Calls> {
        let EntityKind::Method(owner) = entity.kind else { return Vec::new() };
        let methods = self.own_methods(owner, entity.name);
        let Some(&Callable::Body(at)) = methods.first().map(|it| &it.callable) else {
            return Vec::new();
        };
        let (file, body, mut found) =
            (self.model.files.get(at.file), self.model.files.body(at), Vec::new());
        for edge in self.model.solution.calls_in(at) {
            if let CallTarget::Method(owner) = edge.target()
                && self.index.defines(owner, edge.name)
                && let Some(callee) = self.routine(Entity::method(owner, edge.name))
            {
                let span = name_span(&file.syntax, body, edge.expr).unwrap_or(body.span(edge.expr));
                let spot = Spot::new(file, span).narrowed(stem(edge.name));
                add(&mut found, callee, range(spot.text, spot.span));
            }
        }
        found
    }

    /// `None` for the top level of a file.
    fn routine_of(&self, at: BodyRef) -> Option<Routine> {
        let file = self.model.files.get(at.file);
        let position = file.position(at.number);
        let span = file.syntax.bodies.iter().find_map(|outer| {
            let named = outer.exprs().find_map(|(id, expr)| match *expr {
                Expr::Def { body, .. } if body == position => Some(id),
                Expr::Class { path, body, .. } | Expr::Module { path, body }
                    if body == position =>
                {
                    Some(path)
                }
                _ => None,
            });
            name_span(&file.syntax, outer, named?)
        })?;
        let (entity, _) = self.find_at(&file.path, file.syntax.text.position(span.start)).ok()?;
        let location = Spot::new(file, span).narrowed(stem(entity.name)).location();
        Some(Routine { name: entity.to_string(), kind: Some(self.kind(entity)), location })
    }
}

fn add(all: &mut Vec<Calls>, routine: Routine, range: Range) {
    match all.iter_mut().find(|it| it.routine == routine) {
        Some(calls) if calls.ranges.contains(&range) => {}
        Some(calls) => calls.ranges.push(range),
        None => all.push(Calls { routine, ranges: vec![range] }),
    }
}
