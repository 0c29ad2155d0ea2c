//! Where the name at a position is defined.

use rigor_ruby_index::{BodyRef, Callable, Constant, Inquiry, Lookup, Method, Owner};
use rigor_ruby_infer::{CallHooks, Message, Review, Typed};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{BodyId, Expr, ExprId, Name, Position, Span, Variable};

use super::document::Document;
use super::methods::{Callees, receivers};
use crate::queries::place::{Range, Spot, range};
use crate::queries::rbs::RbsItem;
use crate::queries::resolve::{Code, Meaning};
use crate::queries::syntax::{SubjectKind, argument_of, binding, name_span, word_of};
use crate::queries::{Entity, EntityKind, Navigator};

/// With an unknown receiver, a name that has more definitions than this leads nowhere.
const MAX_GUESSES: usize = 32;

/// One place that defines a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DefinitionSite {
    /// The file, whose text as it was analysed the range refers to. `None` for the document as it
    /// is now. A gem's path is absolute.
    pub path: Option<String>,
    /// The name, or all of a definition that does not spell it.
    pub range: Range,
}

/// One body of a document, in which a name is looked up.
struct DefinitionSearch<'d, 'a> {
    document: &'d Document<'a>,
    navigator: Navigator<'a>,
    at: BodyId,
    typed: Typed,
}

impl Document<'_> {
    /// The definitions in Ruby or, if there are none, the declarations in the project's RBS.
    pub fn definitions(&self, position: Position) -> Vec<DefinitionSite> {
        let Some(subject) = self.subject(position) else { return Vec::new() };
        let (at, body) = (subject.body, &self.file().syntax[subject.body]);
        let here = |span| vec![DefinitionSite { path: None, range: range(self.text(), span) }];
        let SubjectKind::Expr(id) = subject.kind else { return here(subject.span) };
        match body[id] {
            Expr::Variable(Variable::Local(local)) => {
                return binding(body, local).map(here).unwrap_or_default();
            }
            Expr::Def { .. } | Expr::Pattern(_) => return here(subject.span),
            _ => {}
        }
        let navigator = self.navigator();
        let typed = self.typed(&navigator.signatures().context, at);
        let mut distinct = Vec::new();
        for spot in (DefinitionSearch { document: self, navigator, at, typed }).of(id) {
            let site = DefinitionSite {
                path: Some(spot.path.to_owned()),
                range: range(spot.text, spot.span),
            };
            if !distinct.contains(&site) {
                distinct.push(site);
            }
        }
        distinct
    }
}

impl<'a> DefinitionSearch<'_, 'a> {
    fn of(&self, id: ExprId) -> Vec<Spot<'a>> {
        let (document, body) = (self.document, &self.document.file().syntax[self.at]);
        let found = match body[id] {
            Expr::Variable(variable) => Some(self.of_variable(variable)),
            Expr::Constant { scope, name } => document
                .constant(self.at, &self.typed, scope, name)
                .map(|it| self.of_constant(it, name)),
            Expr::Symbol(_) | Expr::String(_) => self.of_word(id),
            _ => {
                let templates = Some(self.rendered_by(id)).filter(|it| !it.is_empty());
                templates
                    .or_else(|| Some(self.of_call(&document.callees(self.at, &self.typed, id)?)))
            }
        };
        found.unwrap_or_default()
    }

    /// A symbol or a string may name a method, a class or a template.
    fn of_word(&self, id: ExprId) -> Option<Vec<Spot<'a>>> {
        let (document, navigator) = (self.document, &self.navigator);
        let code = Code {
            file: document.file(),
            position: self.at,
            edges: &self.typed.calls,
            owner_of: Box::new(|target| document.owner(target)),
            type_of: Box::new(|expr| self.typed.exprs[expr.index()]),
        };
        let word = word_of(&code.body()[id])?;
        if word.trim_start_matches(':').starts_with(char::is_uppercase) {
            let find = |first| navigator.index.constant_in(document.stand_in(self.at), first);
            let Lookup::Found(constant) = navigator.constant_by_path(word, find) else {
                return None;
            };
            return Some(self.of_constant(constant, Name::new(word.rsplit("::").next()?)));
        }
        // A key may stand for a writer.
        let edge = self.typed.calls.iter().find(|edge| edge.expr == id);
        let name = edge.map_or_else(|| Name::new(word), |edge| edge.name);
        match navigator.meaning(&code, id, name) {
            Meaning::Called(reached) | Meaning::Mentioned(reached) => {
                let methods = reached.owners.iter().flat_map(|&it| navigator.own_methods(it, name));
                Some(methods.flat_map(|method| self.of_method(&method)).collect())
            }
            _ => Some(self.rendered_by(argument_of(code.body(), id)?.0)),
        }
    }

    /// The start of each template that a call renders.
    fn rendered_by(&self, id: ExprId) -> Vec<Spot<'a>> {
        let (model, file) = (self.document.view.model, self.document.file());
        let (body, types) = (&file.syntax[self.at], &self.typed.exprs);
        let Expr::Call(call) = body[id] else { return Vec::new() };
        let (written, type_of) = (&body[call.args], |id: &ExprId| types[id.index()]);
        let keywords =
            written.last().filter(|&&it| matches!(body[it], Expr::Hash { braces: false, .. }));
        let positional: Vec<_> =
            written.iter().filter(|it| Some(*it) != keywords).map(type_of).collect();
        let message = Message {
            name: call.name,
            receiver: call.receiver.as_ref().map_or_else(|| self.document.this(self.at), type_of),
            is_on_self: call.receiver.is_none(),
            positional: &positional,
            has_splat: false,
            keywords: keywords.map(type_of),
            has_block: call.block.is_some(),
            body,
            written,
            types,
            expr: id,
            path: &file.path,
        };
        let mut review = Review::default();
        model.frameworks.review(&Inquiry::new(&model.index), &message, &mut review);
        let paths = review.locals.iter().filter_map(|(local, _)| local.template);
        let files = paths.filter_map(|path| model.files.find(path.as_str()));
        files.map(|file| Spot::new(model.files.get(file), Span::default())).collect()
    }

    fn of_call(&self, Callees { name, receiver, methods }: &Callees) -> Vec<Spot<'a>> {
        let (navigator, owners) = (&self.navigator, receivers(*receiver));
        let mut found: Vec<_> = methods.iter().flat_map(|it| self.in_ruby(it)).collect();
        let ancestors: Vec<_> = owners.iter().flat_map(|it| navigator.index.chain(it.0)).collect();
        if found.is_empty() && methods.iter().any(|method| method.name != *name) {
            // An alias of one of Ruby's own methods.
            found =
                navigator.method_spots(*name, |it| it.is_some_and(|it| ancestors.contains(&&it)));
        }
        if found.is_empty() {
            found = methods.iter().flat_map(|it| self.of_method(it)).collect();
        }
        if owners.is_empty() || methods.is_empty() && receiver.is_dynamic() {
            found = navigator.method_spots(*name, |_| true);
            found.truncate(if found.len() > MAX_GUESSES { 0 } else { MAX_GUESSES });
        }
        found
    }

    fn of_method(&self, method: &Method) -> Vec<Spot<'a>> {
        let declared = || self.navigator.rbs_spots(RbsItem::Member(method.owner, method.name));
        Some(self.in_ruby(method)).filter(|it| !it.is_empty()).unwrap_or_else(declared)
    }

    fn in_ruby(&self, &Method { owner, name, ref callable, .. }: &Method) -> Vec<Spot<'a>> {
        if let Callable::Body(body) = *callable {
            return self.of_body(body).into_iter().collect();
        }
        let written = self.navigator.method_spots(name, |it| it == Some(owner));
        if written.is_empty() { self.navigator.made_spots(owner, name) } else { written }
    }

    fn of_body(&self, at: BodyRef) -> Option<Spot<'a>> {
        let file = self.navigator.model.files.get(at.file);
        let defines = |expr: &Expr| matches!(*expr, Expr::Def { body, .. } if body == file.position(at.number));
        let span = file.syntax.bodies.iter().find_map(|outer| {
            name_span(&file.syntax, outer, outer.exprs().find(|(_, expr)| defines(expr))?.0)
        })?;
        Some(Spot::new(file, span))
    }

    fn of_constant(&self, constant: Constant, name: Name) -> Vec<Spot<'a>> {
        // Another name for a class leads to the class itself.
        let entity = match constant {
            Constant::Module(module) => Entity::module(module),
            _ => Entity { name, kind: EntityKind::Constant(constant) },
        };
        let found = self.navigator.constant_spots(constant, entity.name);
        let item = RbsItem::Constant(Name::new(&entity.to_string()));
        if found.is_empty() { self.navigator.rbs_spots(item) } else { found }
    }

    fn of_variable(&self, variable: Variable) -> Vec<Spot<'a>> {
        let (navigator, this) = (&self.navigator, Owner::of(self.document.this(self.at)));
        let index = navigator.index;
        let (name, writers) = match (variable, this) {
            (Variable::Instance(name), Some(this)) => {
                (name, &index.variable(this, name).writers[..])
            }
            (Variable::Class(name) | Variable::Global(name), _) => (name, &[][..]),
            _ => return Vec::new(),
        };
        let mut found = navigator.assignments(variable, |other| match (variable, this, other) {
            (Variable::Global(_), ..) => true,
            (Variable::Class(_), Some(this), Some(other)) => {
                index.is_a(Owner { side: Side::Instance, ..this }, other.class) == Some(true)
            }
            (.., other) => other.is_some_and(|other| writers.contains(&other)),
        });
        if found.is_empty() {
            let setter = Name::new(&format!("{}=", name.as_str().trim_start_matches('@')));
            found = navigator.method_spots(setter, |it| it.is_some_and(|it| writers.contains(&it)));
        }
        if found.is_empty() {
            let ancestors = this.into_iter().flat_map(|this| index.chain(this));
            found =
                ancestors.flat_map(|&it| navigator.rbs_spots(RbsItem::Member(it, name))).collect();
        }
        found
    }
}
