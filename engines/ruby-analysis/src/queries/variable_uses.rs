//! The uses of a local or an instance variable.

use rigor_ruby_index::{BodyRef, Owner};
use rigor_ruby_syntax::{Expr, LocalId, Name, Variable};

use super::navigator::Navigator;
use super::place::{Spot, Use, UseRole};
use super::syntax::{mentions, word_of};

impl<'a> Navigator<'a> {
    pub(super) fn local_uses(&self, at: BodyRef, local: LocalId, name: Name) -> Vec<Use<'a>> {
        let (file, body) = (self.model.files.get(at.file), self.model.files.body(at));
        let to_use = |expr| Use {
            spot: Spot::new(file, body.span(expr)).narrowed(name.as_str()),
            is_certain: true,
            role: UseRole::Named,
            code: Some((at, expr)),
        };
        mentions(body, local).map(to_use).collect()
    }

    /// The owners whose code sets the variable for some object that shares it with `owner`'s.
    pub(super) fn variable_family(&self, owner: Owner, name: Name) -> Vec<Owner> {
        let (mut family, mut next) = (vec![owner], 0);
        while let Some(&member) = family.get(next) {
            next += 1;
            for writer in &self.index.variable(member, name).writers {
                if !family.contains(writer) {
                    family.push(*writer);
                }
            }
        }
        family
    }

    /// The uses of an instance variable, with its assignments among them.
    pub(super) fn variable_uses(&self, family: &[Owner], name: Name) -> Vec<Use<'a>> {
        let mut found = Vec::new();
        for (id, file) in self.files_with(name.as_str()) {
            for (at, body) in self.model.files.bodies(id) {
                for (expr, written) in body.exprs() {
                    let is_certain = match written {
                        Expr::Variable(Variable::Instance(it)) if *it == name => {
                            self.shares_variable(at, family, name)
                        }
                        other => (word_of(other) == Some(name.as_str())).then_some(false),
                    };
                    let spot = Spot::new(file, body.span(expr)).narrowed(name.as_str());
                    let (role, code) = (UseRole::Named, Some((at, expr)));
                    found.extend(is_certain.map(|is_certain| Use { spot, is_certain, role, code }));
                }
            }
        }
        found.extend(self.unread_spots(name.as_str(), |_| false).into_iter().map(Use::possible));
        found
    }

    /// Whether a body's variable is certain to be the family's; `None` if it is another.
    fn shares_variable(&self, at: BodyRef, family: &[Owner], name: Name) -> Option<bool> {
        let Some(this) = self.index.this(at) else { return Some(false) };
        let is_member = |it: &Owner| family.contains(it);
        let writers = &self.index.variable(this, name).writers;
        if is_member(&this) || writers.iter().any(is_member) {
            return Some(writers.iter().all(is_member));
        }
        // A block in a class body may be run on an instance.
        let is_class_body = self.index.context(at).method.is_none();
        let instances = &self.index.variable(Owner::instance(this.class), name).writers;
        (is_class_body && instances.iter().any(is_member)).then_some(false)
    }
}
