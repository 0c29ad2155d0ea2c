//! Giving the bodies of an edited text a place in an analysis that has not read them.

use rigor_ruby_index::{BodyRef, NestingId, Outline, Owner, Target, TargetId};
use rigor_ruby_infer::{Context, Typed};
use rigor_ruby_syntax::BodyId;
use rigor_ruby_types::{Bound, Type};

use super::document::Document;

impl Document<'_> {
    pub(super) fn typed(&self, context: &Context<'_>, body: BodyId) -> Typed {
        let Some(draft) = &self.draft else {
            return context.typed(self.analysed(body));
        };
        context.typed_in_place_of(self.stand_in(body), &draft.syntax[body], self.this(body))
    }

    /// The type of a body's `self`.
    pub(super) fn this(&self, body: BodyId) -> Type {
        let surroundings = &self.file().outline.bodies[body.index()];
        self.owner(surroundings.this).map_or(Type::DYNAMIC, |owner| {
            let may_be_heir = surroundings.method.is_some() && owner != Owner::main();
            owner.ty(if may_be_heir { Bound::Receiver } else { Bound::Exact })
        })
    }

    /// The analysed body that is most like this one: the same method if there is one, else the
    /// innermost class body around it.
    pub(super) fn stand_in(&self, body: BodyId) -> BodyRef {
        if self.owners.is_none() {
            return self.analysed(body);
        }
        let (index, wanted) = (self.index(), &self.file().outline.bodies[body.index()]);
        let (this, scopes) = (self.owner(wanted.this), self.scopes(wanted.nesting));
        let within = |depth: usize| {
            let scopes = &scopes[depth..];
            let analysed = self.view.bodies().map(|(id, _)| self.analysed(id));
            analysed.filter(move |&other| index.lexical_scopes(other).eq(scopes.iter().copied()))
        };
        let is_same_method = |&other: &BodyRef| {
            let surroundings = index.context(other);
            surroundings.method == wanted.method
                && surroundings.interface.params == wanted.interface.params
                && index.this(other) == this
        };
        let is_class_body = |&other: &BodyRef| index.context(other).method.is_none();
        (within(0).find(is_same_method))
            .or_else(|| (0..scopes.len()).flat_map(within).find(is_class_body))
            .unwrap_or(self.analysed(BodyId(0)))
    }

    /// The class that a target of the text's own outline is.
    pub(super) fn owner(&self, target: TargetId) -> Option<Owner> {
        // Only a framework can say what a template's `self` is.
        let is_view =
            |outline: &Outline| outline.targets.get(target.0 as usize) == Some(&Target::View);
        match &self.owners {
            Some(_) if is_view(&self.file().outline) && is_view(&self.view.file.outline) => {
                self.index().target(self.view.id, target)
            }
            Some(owners) => *owners.get(target.0 as usize)?,
            None => self.index().target(self.view.id, target),
        }
    }

    fn analysed(&self, body: BodyId) -> BodyRef {
        self.view.body_ref(body)
    }

    /// The classes whose keywords stand around a place, innermost first, without the top level.
    fn scopes(&self, nesting: NestingId) -> Vec<Option<Owner>> {
        self.file().outline.scopes(nesting).map(|target| self.owner(target)).collect()
    }
}
