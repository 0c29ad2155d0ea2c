//! Where a method, a constant or a variable is defined.

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{
    BodyRef, Callable, Constant, Definition, MethodSource, Origin, Origins, Owner, RubyFile,
    Target, TargetId,
};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{
    Body, BodyId, Expr, ExprId, LocalId, Name, Position, Span, Variable, name,
};

use super::document::{Document, Range, range};
use super::methods::{Callees, receivers};
use super::rbs::{Listing, RbsItem};
use super::subject::{SubjectKind, mentions, name_span, params, spelling_in};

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

impl<'a> Document<'a> {
    /// The definitions in Ruby or, if there are none, the declarations in the project's RBS.
    pub fn definitions(&self, position: Position) -> Vec<DefinitionSite> {
        let Some(subject) = self.subject(position) else { return Vec::new() };
        let (at, body) = (subject.body, &self.file().syntax[subject.body]);
        let here = |span| vec![DefinitionSite { path: None, range: range(self.text(), span) }];
        let SubjectKind::Expr(id) = subject.kind else { return here(subject.span) };
        let typed = || self.typed(&self.view.model.context(), at);
        let found = match body[id] {
            Expr::Variable(Variable::Local(local)) => binding(body, local).map(here),
            Expr::Def { .. } | Expr::Pattern(_) => Some(here(subject.span)),
            Expr::Variable(variable) => Some(self.of_variable(at, variable)),
            Expr::Constant { scope, name } => {
                self.constant(at, &typed(), scope, name).map(|it| self.of_constant(it, name))
            }
            _ => self.callees(at, &typed(), id).map(|callees| self.of_call(&callees)),
        };
        let mut distinct = Vec::new();
        for definition in found.into_iter().flatten() {
            if !distinct.contains(&definition) {
                distinct.push(definition);
            }
        }
        distinct
    }

    fn of_call(&self, Callees { name, receiver, methods }: &Callees) -> Vec<DefinitionSite> {
        let mut found = Vec::new();
        for method in methods {
            found.extend(match method.callable {
                Callable::Body(body) => self.of_body(body).into_iter().collect(),
                _ => self.of_method(method.name, |owner| owner == Some(method.owner)),
            });
        }
        let owners = receivers(*receiver);
        let ancestors: Vec<_> = owners.iter().flat_map(|it| self.index().chain(it.0)).collect();
        if found.is_empty() && methods.iter().any(|method| method.name != *name) {
            // An alias of one of Ruby's own methods.
            found = self.of_method(*name, |owner| owner.is_some_and(|it| ancestors.contains(&&it)));
        }
        if found.is_empty() {
            found = self.in_rbs(methods.iter().map(|it| RbsItem::Member(it.owner, it.name)));
        }
        if owners.is_empty() || methods.is_empty() && receiver.is_dynamic() {
            found = self.of_method(*name, |_| true);
            found.truncate(if found.len() > MAX_GUESSES { 0 } else { MAX_GUESSES });
        }
        found
    }

    fn of_body(&self, at: BodyRef) -> Option<DefinitionSite> {
        let file = self.view.model.files.get(at.file);
        let defines = |expr: &Expr| matches!(*expr, Expr::Def { body, .. } if body == file.position(at.number));
        let span = file.syntax.bodies.iter().find_map(|outer| {
            name_span(&file.syntax, outer, outer.exprs().find(|(_, expr)| defines(expr))?.0)
        })?;
        Some(DefinitionSite::new(file, span))
    }

    fn of_method(
        &self,
        name: Name,
        is_owner: impl Fn(Option<Owner>) -> bool,
    ) -> Vec<DefinitionSite> {
        let mut found = self.in_outlines(name, |owner, definition| {
            !matches!(definition, Definition::Method { source: MethodSource::Undefined, .. })
                && definition.method() == Some(name)
                && is_owner(owner)
        });
        for (_, at, ordinal) in self.index().generators_of(name).filter(|it| is_owner(Some(it.0))) {
            let file = self.view.model.files.get(at);
            let origins = Origins::of(&file.syntax, DIALECT).definitions;
            let definitions = file.outline.definitions.iter().zip(origins);
            let mut macros = definitions.filter(|(it, _)| matches!(it.1, Definition::Macro(_)));
            found.extend(
                macros.nth(ordinal).map(|(_, origin)| DefinitionSite::spelling(file, origin, name)),
            );
        }
        found
    }

    fn of_constant(&self, constant: Constant, name: Name) -> Vec<DefinitionSite> {
        let (found, full) = match constant {
            Constant::Builtin(_) => return Vec::new(),
            Constant::Module(module) => (self.of_module(module), module),
            Constant::Value { owner, .. } => {
                let found = self.in_outlines(name, |scope, definition| {
                    matches!(definition, Definition::Constant { name: it, .. } if *it == name)
                        && scope.is_some_and(|scope| scope.class == owner)
                });
                let is_top = owner == name!("Object");
                (found, if is_top { name } else { Name::new(&format!("{owner}::{name}")) })
            }
        };
        if found.is_empty() { self.in_rbs([RbsItem::Constant(full)]) } else { found }
    }

    fn of_module(&self, module: Name) -> Vec<DefinitionSite> {
        let mut found = Vec::new();
        // Many gems reopen Ruby's own classes, but none of them defines one.
        let is_builtin = self.index().builtin(module).is_some();
        let outlines = self.index().written_outlines();
        for (at, outline) in outlines.filter(|(at, _)| !is_builtin || !self.index().is_gem(*at)) {
            let mut origins = None;
            for (id, target) in (0..).map(TargetId).zip(&outline.targets) {
                if let Target::Declared { path, .. } = target
                    && self.index().target(at, id) == Some(Owner::instance(module))
                {
                    let file = self.view.model.files.get(at);
                    let origins = origins.get_or_insert_with(|| Origins::of(&file.syntax, DIALECT));
                    let origin = origins.targets[id.0 as usize];
                    let name =
                        path.segments.last().and_then(|&it| spelling_in(origin, &file.syntax, it));
                    found.push(DefinitionSite::new(file, name.unwrap_or(origin.span())));
                }
            }
        }
        found
    }

    /// Each assignment, with those in an `initialize` first.
    fn of_variable(&self, at: BodyId, variable: Variable) -> Vec<DefinitionSite> {
        let (index, this) = (self.index(), Owner::of(self.this(at)));
        let (name, writers) = match (variable, this) {
            (Variable::Instance(name), Some(this)) => {
                (name, &index.variable(this, name).writers[..])
            }
            (Variable::Class(name) | Variable::Global(name), _) => (name, &[][..]),
            _ => return Vec::new(),
        };
        let shares = |other: Option<Owner>| match (variable, this, other) {
            (Variable::Global(_), ..) => true,
            (Variable::Class(_), Some(this), Some(other)) => {
                index.is_a(Owner { side: Side::Instance, ..this }, other.class) == Some(true)
            }
            (.., other) => other.is_some_and(|other| writers.contains(&other)),
        };
        let mut found = Vec::new();
        for (id, file) in self.view.model.files.iter() {
            for (at, body) in self.view.model.files.bodies(id) {
                if shares(index.this(at)) {
                    let is_later = index.context(at).method != Some(name!("initialize"));
                    let writes = targets(body).filter(|&it| body[it] == Expr::Variable(variable));
                    found.extend(
                        writes.map(|it| (is_later, DefinitionSite::new(file, body.span(it)))),
                    );
                }
            }
        }
        found.sort_by_key(|(is_later, _)| *is_later);
        let mut found: Vec<_> = found.into_iter().map(|(_, definition)| definition).collect();
        if found.is_empty() {
            let setter = Name::new(&format!("{}=", name.as_str().trim_start_matches('@')));
            found = self.of_method(setter, |owner| owner.is_some_and(|it| writers.contains(&it)));
        }
        if found.is_empty() {
            let ancestors = this.into_iter().flat_map(|this| index.chain(this));
            found = self.in_rbs(ancestors.map(|&owner| RbsItem::Member(owner, name)));
        }
        found
    }

    /// Where the definitions that `is_wanted` accepts spell `name`.
    fn in_outlines(
        &self,
        name: Name,
        is_wanted: impl Fn(Option<Owner>, &Definition) -> bool,
    ) -> Vec<DefinitionSite> {
        let mut found = Vec::new();
        for (at, outline) in self.index().written_outlines() {
            let mut origins = None;
            for (position, (target, definition)) in outline.definitions.iter().enumerate() {
                if is_wanted(self.index().target(at, *target), definition) {
                    let file = self.view.model.files.get(at);
                    let origins = origins.get_or_insert_with(|| Origins::of(&file.syntax, DIALECT));
                    // What is only guessed from the text of a broken file has no origin.
                    let Some(origin) = origins.definitions.get(position) else { break };
                    found.push(DefinitionSite::spelling(file, *origin, name));
                }
            }
        }
        found
    }

    fn in_rbs(&self, items: impl IntoIterator<Item = RbsItem>) -> Vec<DefinitionSite> {
        let listing = Listing::of(self.view.model);
        let declared = items.into_iter().flat_map(|item| listing.get(item));
        declared.map(|declared| DefinitionSite::new(declared.file, declared.span)).collect()
    }
}

impl DefinitionSite {
    fn new(file: &RubyFile, span: Span) -> Self {
        Self { path: Some(file.path.clone()), range: range(&file.syntax.text, span) }
    }

    fn spelling(file: &RubyFile, origin: Origin<'_>, name: Name) -> Self {
        Self::new(file, spelling_in(origin, &file.syntax, name).unwrap_or(origin.span()))
    }
}

/// Where a local variable is first written, which is where Ruby makes it.
fn binding(body: &Body, local: LocalId) -> Option<Span> {
    let param = params(body).find(|param| param.local == local).map(|param| param.span);
    param.or_else(|| mentions(body, local).map(|id| body.span(id)).min())
}

/// What a body assigns to.
fn targets(body: &Body) -> impl Iterator<Item = ExprId> {
    body.exprs().flat_map(|(id, expr)| match expr {
        Expr::Assign { target, .. } | Expr::OpAssign { target, .. } => vec![*target],
        Expr::Destructure { .. } => body.children(id).collect(),
        Expr::Begin(begin) => begin.rescues.iter().filter_map(|rescue| rescue.target).collect(),
        _ => Vec::new(),
    })
}
