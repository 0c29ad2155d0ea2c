//! What an assignment adds to the outline.

use rigor_ruby_syntax::{Expr, ExprId, Name, Variable};

use super::names::Spelling;
use super::place::Place;
use super::walk::{Binding, Walker};
use super::{Definition, PathStart, Target, TargetId};
use crate::spelling::is_misspelt_initialize;

impl<'a> Walker<'a> {
    pub(super) fn assign(&mut self, target: ExprId, value: Option<ExprId>, place: &mut Place<'a>) {
        let body = place.body;
        match &body[target] {
            Expr::Constant { .. } => return self.assign_constant(target, value, place),
            Expr::Variable(Variable::Instance(name)) => self.assign_variable(*name, *place),
            Expr::Variable(Variable::Local(local)) if body.locals[local.index()].writes == 1 => {
                let Some(value) = value else { return };
                let made = self.walk(value, place);
                let binding = match made {
                    Some(module) => Binding::Module(module),
                    None if body[value] == Expr::SelfRef => {
                        Binding::Module(self.self_module(*place))
                    }
                    // Read only once, the text cannot have been added to before it is used.
                    None if body.locals[local.index()].reads == 1
                        && matches!(body[value], Expr::String(_) | Expr::Interpolated { .. }) =>
                    {
                        Binding::OneOf(self.texts(value, *place))
                    }
                    None => return,
                };
                return self.bindings.push((*local, binding));
            }
            Expr::Destructure { .. } => {
                body.children(target).for_each(|part| self.assign(part, None, place));
            }
            _ => self.walk_children(target, place),
        }
        if let Some(value) = value {
            self.walk(value, place);
        }
    }

    fn assign_variable(&mut self, name: Name, mut place: Place<'a>) {
        if place.method.is_some_and(is_misspelt_initialize) {
            return;
        }
        // Inside a class, a block's variables are nearly always that class's.
        let in_unknown_block = place.in_unknown_block && place.this == TargetId::MAIN;
        // A block that a class keeps is usually run on its instances.
        let instances = match *self.target(place.this) {
            Target::Singleton(class) if place.in_unknown_block || place.within_macro.is_some() => {
                Some(class)
            }
            _ => None,
        };
        for owner in instances.into_iter().chain([place.this]) {
            if self.written.insert((owner, name, in_unknown_block)) {
                self.define(
                    owner,
                    Definition::WritesVariable(name),
                    Place { in_unknown_block, ..place },
                );
            }
        }
        if let Some(receiver) = place.block_receiver.filter(|_| !in_unknown_block) {
            let (class, names) = (self.module(receiver, &mut place), Spelling::Exact(name));
            let definition = Definition::UnknownVariables(names.into_pattern());
            self.outline.definitions.push((class, definition));
        }
    }

    fn assign_constant(&mut self, target: ExprId, value: Option<ExprId>, place: &mut Place<'a>) {
        let Some(mut path) = self.path(target, place) else { return };
        let body = place.body;
        if let Some(Expr::Call(call)) = value.map(|value| &body[value]) {
            if self.call(call, Some(path.clone()), place).is_some() {
                return;
            }
        } else if let Some(value) = value {
            self.walk(value, place);
        }
        let Some(name) = path.segments.pop() else { return };
        if let Some(list) = value.and_then(|value| self.list(value, *place)) {
            self.lists.entry(name).and_modify(|known| *known = None).or_insert(Some(list));
        }
        let owner = match path.start {
            _ if !path.segments.is_empty() => self.outline.add_target(Target::Named(path)),
            PathStart::Lexical(nesting) => self.outline.nestings[nesting.0 as usize].target,
            PathStart::Within(owner) => owner,
        };
        let alias = value.filter(|&value| matches!(body[value], Expr::Constant { .. }));
        let alias = alias.map(|value| self.module(value, place));
        self.outline.definitions.push((owner, Definition::Constant { name, alias }));
    }
}
