//! What may be written at a position.
//!
//! A placeholder takes the place of the word being typed. That makes `list.` a call that the parser
//! can read, and keeps it from taking the next line's `end` for the method's name.

use std::collections::BTreeMap;

use rigor_ruby_index::{Callable, Constant, Definition, Lookup, Method, Owner};
use rigor_ruby_infer::Typed;
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{
    Body, BodyId, ConstantScope, Expr, ExprId, Name, Position, Span, Variable, name,
};
use rigor_ruby_types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::hover::{method_label, param_type};
use super::methods::{reached, receivers};
use crate::queries::place::{Kind, Range, range};
use crate::queries::signature::{Signatures, spelled};
use crate::queries::syntax::{
    closes_erb_tag, is_in_erb_tag, is_word, local_of, module_of, name_span, params,
};

/// The names that may stand in one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// What is typed of the name so far, which a completion replaces.
    pub range: Range,
    /// The nearest first. They are not filtered by what is typed, since editors match loosely.
    pub items: Vec<Completion>,
}

/// One name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What to insert.
    pub name: String,
    /// What it stands for.
    pub kind: Kind,
    /// Its type or, for a method, its owner and first overload.
    pub detail: Option<String>,
}

impl Document<'_> {
    /// `None` where no name can be used: in a comment, a string or the name of a definition.
    pub fn completions(&self, position: Position) -> Option<Completions> {
        let (bytes, cursor) = (self.text().bytes(), self.text().offset(position)? as usize);
        let line = self.text().offset(Position { column: 1, ..position })? as usize;
        let before = &bytes[line..cursor];
        let stem = match before {
            [stem @ .., b'?' | b'!'] if stem.last().is_some_and(|&byte| is_word(byte)) => stem,
            _ => before,
        };
        let lead = &stem[..stem.len() - word_length(stem.iter().rev())];
        let (start, end) = (line + lead.len(), cursor + word_length(bytes[cursor..].iter()));
        let first = before.get(lead.len());
        if first.is_some_and(u8::is_ascii_digit) || first.is_none() && lead.ends_with(b"..") {
            return None;
        }
        let placeholder = if lead.ends_with(b"::") { "Placeholder" } else { "placeholder" };
        let is_unclosed = self.file().syntax.is_template
            && is_in_erb_tag(&bytes[..start])
            && !closes_erb_tag(&bytes[end..]);
        let patch = [placeholder, if is_unclosed { " %>" } else { "" }].concat();
        let patched = self.with(Span { start: start as u32, end: end as u32 }, &patch);
        let start = (start - usize::from(lead.ends_with(b"@"))) as u32;
        let items = Completer::at(&patched, start)?.items(first)?;
        Some(Completions { range: range(self.text(), Span { start, end: cursor as u32 }), items })
    }
}

/// The placeholder, and the types around it.
struct Completer<'d, 'a> {
    document: &'d Document<'a>,
    signatures: Signatures<'a>,
    at: BodyId,
    body: &'d Body,
    expr: ExprId,
    typed: Typed,
}

impl<'d, 'a> Completer<'d, 'a> {
    fn at(document: &'d Document<'a>, start: u32) -> Option<Self> {
        let file = &document.file().syntax;
        let (at, body, expr) = (0..).map(BodyId).zip(&file.bodies).find_map(|(at, body)| {
            let is_placeholder = |(id, expr): &(ExprId, &Expr)| {
                matches!(expr, Expr::Call(_) | Expr::Constant { .. } | Expr::Variable(_))
                    && name_span(file, body, *id).is_some_and(|span| span.start == start)
            };
            Some((at, body, body.exprs().find(is_placeholder)?.0))
        })?;
        let signatures = Signatures::new(document.view.model);
        let typed = document.typed(&signatures.context, at);
        Some(Self { document, signatures, at, body, expr, typed })
    }

    /// `first` is the first byte of what is typed.
    fn items(&self, first: Option<&u8>) -> Option<Vec<Completion>> {
        let (this, type_of) =
            (self.document.this(self.at), |id: ExprId| self.typed.exprs[id.index()]);
        Some(match self.body[self.expr] {
            Expr::Call(call) if let Some(receiver) = call.receiver => {
                self.methods(type_of(receiver), self.body[receiver] == Expr::SelfRef)
            }
            Expr::Call(_) => {
                let wants_constants = !first.is_some_and(u8::is_ascii_lowercase);
                let constants = if wants_constants { self.visible_constants() } else { Vec::new() };
                [self.locals(), constants, self.methods(this, true)].concat()
            }
            Expr::Constant { scope: ConstantScope::Within(scope), .. } => {
                let constants = module_of(type_of(scope)).map(|module| self.members(module));
                [constants.unwrap_or_default(), self.methods(type_of(scope), false)].concat()
            }
            Expr::Constant { .. } => self.members(name!("Object")),
            Expr::Variable(Variable::Instance(_)) => self.instance_variables(Owner::of(this)?),
            _ => return None,
        })
    }

    /// Those that every member of a union has come first; then a class's own, its ancestors', its
    /// subclasses', and last those of every object.
    fn methods(&self, receiver: Type, is_self: bool) -> Vec<Completion> {
        let (index, owners) = (self.document.index(), receivers(receiver));
        let mut found: FxHashMap<&str, (usize, _, &Method)> = FxHashMap::default();
        for &(owner, exact) in &owners {
            let (chain, mut names) = (index.chain(owner), index.method_names(owner, exact));
            names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
            names.sort_unstable();
            names.dedup();
            for text in names {
                let name = Name::new(text);
                let mut methods = index.dispatch(owner, exact, name).methods.iter();
                let Some(method) = methods.find(|it| self.is_callable(it, name, is_self)) else {
                    continue;
                };
                let method = match reached(index, owner, exact, name) {
                    [initializer, ..] if initializer.name == name!("initialize") => initializer,
                    _ => method,
                };
                let depth = chain.iter().position(|&link| link == method.owner);
                let depth = if method.owner.class == owner.class { Some(0) } else { depth };
                let rank = (method.owner.is_universal(), depth.unwrap_or(usize::MAX));
                found.entry(text).or_insert((owners.len(), rank, method)).0 -= 1;
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_unstable_by_key(|&(name, (lacking, (is_universal, depth), _))| {
            (is_universal, lacking, depth, name.starts_with('_'), name)
        });
        found.into_iter().map(|(name, (.., method))| self.method(name, method)).collect()
    }

    fn is_callable(&self, method: &Method, name: Name, is_self: bool) -> bool {
        let index = self.document.index();
        let is_peer = |this: Owner| index.chain(this).contains(&method.owner);
        // The index keeps what a library adds to the core as opaque until something requires it.
        let is_loaded = method.callable != Callable::Opaque || index.project_defines(name);
        is_loaded
            && name != name!("initialize")
            && match method.visibility {
                Visibility::Public => true,
                Visibility::Protected => {
                    is_self || Owner::of(self.document.this(self.at)).is_some_and(is_peer)
                }
                Visibility::Private => is_self,
            }
    }

    fn method(&self, name: &str, method: &Method) -> Completion {
        let label = method_label(Some(method.owner), method.name);
        let is_attribute = matches!(method.callable, Callable::Reader(_) | Callable::Writer(_));
        Completion {
            name: name.to_owned(),
            kind: if is_attribute { Kind::Attribute } else { Kind::Method },
            detail: Some(match self.signatures.of(method).first() {
                Some(overload) => format!("{label}: {overload}"),
                None => label,
            }),
        }
    }

    /// The constants that may follow `module::`.
    fn members(&self, module: Name) -> Vec<Completion> {
        let index = self.document.index();
        let names =
            self.constant_names(module).filter(|&it| !index.is_private_constant(module, it));
        names.map(|name| self.constant(name, index.constant_of(module, name))).collect()
    }

    fn visible_constants(&self) -> Vec<Completion> {
        let (index, at) = (self.document.index(), self.document.stand_in(self.at));
        let scopes = index.lexical_scopes(at).flatten().map(|scope| scope.class);
        let mut seen = FxHashSet::default();
        (scopes.chain([name!("Object")]).flat_map(|scope| self.constant_names(scope)))
            .filter(|&name| seen.insert(name))
            .map(|name| (name, index.constant_in(at, name)))
            .filter(|(_, lookup)| *lookup != Lookup::Missing)
            .map(|(name, lookup)| self.constant(name, lookup))
            .collect()
    }

    fn constant_names(&self, module: Name) -> impl Iterator<Item = Name> {
        let mut names = self.document.index().constant_names(module);
        names.sort_unstable();
        names.dedup();
        // It is a constant of itself, and so of every class.
        names.retain(|&name| name != "BasicObject" || module == name!("Object"));
        names.into_iter().map(Name::new)
    }

    fn constant(&self, name: Name, lookup: Lookup) -> Completion {
        let (kind, detail) = match lookup {
            Lookup::Found(Constant::Module(module)) => {
                let is_module = self.document.index().is_module(module);
                (if is_module { Kind::Module } else { Kind::Class }, Some(module.to_string()))
            }
            Lookup::Found(Constant::Value { owner, .. }) => {
                let declared = self.document.index().declared.constant(owner, name);
                let ty = declared
                    .unwrap_or_else(|| self.document.view.model.facts().assigned(owner, name));
                (Kind::Constant, detail(ty))
            }
            Lookup::Found(Constant::Builtin(constant)) => {
                (Kind::Constant, constant.ty().map(ToString::to_string))
            }
            Lookup::Unknown | Lookup::Missing => (Kind::Constant, None),
        };
        Completion { name: name.to_string(), kind, detail }
    }

    /// Those that are written before the placeholder, outside the blocks that have ended.
    fn locals(&self) -> Vec<Completion> {
        let (body, cursor) = (self.body, self.body.span(self.expr).start);
        let mut types = vec![None; body.locals.len()];
        for param in params(body).filter(|param| param.span.start < cursor) {
            types[param.local.index()] = Some(param_type(body, &self.typed, param.local));
        }
        for (id, expr) in body.exprs().filter(|&(id, _)| body.span(id).start < cursor) {
            match (expr, local_of(expr)) {
                (_, Some(local)) => types[local.index()] = Some(self.typed.exprs[id.index()]),
                (Expr::Block { params, .. }, _) if !body.span(id).contains(cursor) => {
                    types[params.locals.indices()].fill(None);
                }
                _ => {}
            }
        }
        // By name, so that a block's variable hides the one that it shadows.
        let named: BTreeMap<_, _> = (body.locals.iter().zip(types))
            .filter(|(local, _)| local.name.as_str().bytes().next().is_some_and(is_word))
            .filter_map(|(local, ty)| Some((local.name, ty?)))
            .collect();
        named.into_iter().map(|(name, ty)| variable(name, Kind::LocalVariable, ty)).collect()
    }

    fn instance_variables(&self, this: Owner) -> Vec<Completion> {
        let (model, index) = (self.document.view.model, self.document.index());
        let mut names = Vec::new();
        for (id, file) in model.files.iter() {
            for (target, definition) in &file.outline.definitions {
                if let Definition::WritesVariable(name) = definition
                    && index.target(id, *target).is_some_and(|it| index.chain(this).contains(&it))
                {
                    names.push(*name);
                }
            }
        }
        names.sort_unstable();
        names.dedup();
        let type_of = |name| self.signatures.context.variable(this, name);
        names
            .into_iter()
            .map(|name| variable(name, Kind::InstanceVariable, type_of(name)))
            .collect()
    }
}

fn variable(name: Name, kind: Kind, ty: Type) -> Completion {
    Completion { name: name.to_string(), kind, detail: detail(ty) }
}

fn detail(ty: Type) -> Option<String> {
    Some(spelled(ty.or_dynamic())).filter(|text| text != "untyped")
}

fn word_length<'b>(bytes: impl Iterator<Item = &'b u8>) -> usize {
    bytes.take_while(|&&byte| is_word(byte)).count()
}
