//! The type of what is at a position, and the signature of a method.

use rigor_ruby_index::Owner;
use rigor_ruby_infer::Typed;
use rigor_ruby_syntax::{Body, BodyId, Expr, ExprId, LocalId, Name, Position, name};
use rigor_ruby_types::Type;

use super::document::Document;
use crate::listing::is_named;
use crate::queries::place::{Range, range};
use crate::queries::signature::{Signatures, inferred};
use crate::queries::syntax::{SubjectKind, mentions};

/// A call that may reach more methods than this shows only the first of them.
pub(super) const MAX_METHODS: usize = 5;

/// What is known of a name or a literal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// Where it is written.
    pub range: Range,
    /// Its type, as `type-of` gives it. A `def` has none.
    pub type_text: Option<String>,
    /// For a call or a `def`, each method's name, such as `String#size`, and its overloads in RBS.
    pub methods: Vec<(String, Vec<String>)>,
}

impl Document<'_> {
    /// `None` for blanks, comments and keywords.
    pub fn hover(&self, position: Position) -> Option<Hover> {
        let subject = self.subject(position)?;
        let (body, range) = (&self.file().syntax[subject.body], range(self.text(), subject.span));
        let signatures = Signatures::new(self.view.model);
        if let SubjectKind::Expr(id) = subject.kind
            && let Expr::Def { name, body, .. } = body[id]
        {
            let methods = vec![self.defined(&signatures, name, body)];
            return Some(Hover { range, type_text: None, methods });
        }
        let typed = self.typed(&signatures.context, subject.body);
        let (ty, methods) = match subject.kind {
            SubjectKind::Param(local) => (param_type(body, &typed, local), Vec::new()),
            SubjectKind::Expr(id) => {
                (typed.exprs[id.index()], self.called(&signatures, subject.body, &typed, id))
            }
        };
        Some(Hover { range, type_text: Some(ty.to_string()), methods })
    }

    fn called(
        &self,
        signatures: &Signatures<'_>,
        body: BodyId,
        typed: &Typed,
        id: ExprId,
    ) -> Vec<(String, Vec<String>)> {
        let methods = self.callees(body, typed, id).into_iter().flat_map(|it| it.methods);
        (methods.take(MAX_METHODS))
            .map(|method| (method_label(Some(method.owner), method.name), signatures.of(&method)))
            .collect()
    }

    fn defined(
        &self,
        signatures: &Signatures<'_>,
        name: Name,
        id: BodyId,
    ) -> (String, Vec<String>) {
        let owner = self.owner(self.file().outline.bodies[id.index()].this);
        let owner =
            owner.map(|it| if it == Owner::main() { Owner::instance(name!("Object")) } else { it });
        let overloads = owner.and_then(|owner| signatures.in_rbs_file(owner, name));
        let overloads = overloads.unwrap_or_else(|| {
            let annotation = self.index().declared.annotation(self.stand_in(id));
            let typed = self.typed(&signatures.context, id);
            vec![inferred(name, &self.file().syntax[id], &typed, annotation)]
        });
        (method_label(owner, name), overloads)
    }
}

pub(super) fn method_label(owner: Option<Owner>, method: Name) -> String {
    let owner = owner.filter(|owner| is_named(owner.class));
    owner.map_or_else(|| method.to_string(), |owner| owner.label(method))
}

/// A block's parameters are not recorded, so one has the type of its first use.
pub(super) fn param_type(body: &Body, typed: &Typed, local: LocalId) -> Type {
    if let Some(position) = body.params.list.iter().position(|param| param.local == local) {
        return typed.params[position];
    }
    let first = mentions(body, local).next().filter(|_| body.locals[local.index()].writes == 1);
    first.map_or(Type::DYNAMIC, |id| typed.exprs[id.index()])
}
