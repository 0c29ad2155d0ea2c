//! The macros of Rails.
//!
//! An expander is a function that looks at a [`MacroCall`], says through it which methods the call
//! makes, and returns whether it knows the macro. To add a macro, write its file and list it in
//! [`EXPANDERS`]. An expander need not ask whether the project uses Rails: the index applies what
//! it says only where the class does get a macro of that name from Rails.

mod accessors;
mod associations;
mod attachments;
mod attributes;
pub(super) mod concern;
mod controllers;
mod delegate;
mod enums;
pub(super) mod schema;
mod scopes;
mod secrets;
mod tables;
mod validations;

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Expr, ExprId, Name, Variable};

use super::Site;
use crate::outline::expansion::{ANY_ARGUMENTS, NO_ARGUMENTS, ONE_ARGUMENT, attribute_methods};
use crate::outline::names::{HOLE, Spelling};
use crate::outline::{Arity, Definition, Effect, Expansion};
use crate::types::Type;

const EXPANDERS: &[fn(&mut MacroCall<'_, '_, '_>) -> bool] = &[
    accessors::expand,
    associations::expand,
    attachments::expand,
    attributes::expand,
    controllers::expand,
    delegate::expand,
    enums::expand,
    scopes::expand,
    secrets::expand,
    tables::expand,
    validations::expand,
];

/// Records what the call does if it is one of Rails's macros, and says whether it may be.
pub(in crate::outline) fn expand(site: &mut Site<'_, '_>) -> bool {
    let may_be_class = site.call.receiver.is_none_or(|receiver| {
        matches!(
            site.expr(receiver),
            Expr::SelfRef | Expr::Constant { .. } | Expr::Variable(Variable::Local(_))
        )
    });
    let mut call = MacroCall { name: site.name.as_str(), site, effects: Vec::new() };
    if !may_be_class || !EXPANDERS.iter().any(|expander| expander(&mut call)) {
        return false;
    }
    let MacroCall { mut effects, .. } = call;
    for effect in &mut effects {
        if let Effect::Define(_, Definition::Method { tentative, .. }) = effect {
            *tentative = site.place.tentative;
        }
    }
    if effects.is_empty() {
        return true;
    }
    let (class, expansion) = (site.module(), Expansion { name: site.name, effects });
    site.define(class, Definition::Expansion(Box::new(expansion)));
    true
}

/// A call that may be a macro, and the means to say what it makes.
///
/// Names are texts, in which a [`HOLE`] stands for what cannot be read. A method with a hole in its
/// name leaves the class open to all names that could fill it.
struct MacroCall<'s, 'w, 'a> {
    name: &'static str,
    site: &'s Site<'w, 'a>,
    effects: Vec<Effect>,
}

impl<'a> MacroCall<'_, '_, 'a> {
    /// What the positional arguments spell.
    fn names(&self) -> Vec<String> {
        self.site.texts(self.site.positionals())
    }

    /// What the first positional argument spells: one name, or inside a loop several.
    fn subjects(&self) -> Vec<String> {
        self.site.texts(self.site.positionals().get(..1).unwrap_or_default())
    }

    /// Whether a `**splat` or a `with_options` may bring options that are not written here.
    fn has_hidden_options(&self) -> bool {
        let is_hidden = |&last: &ExprId| match self.site.expr(last) {
            Expr::Hash { entries, .. } => entries.iter().any(|entry| entry.key.is_none()),
            Expr::Call(call) => call.block.is_none(),
            Expr::Variable(_) | Expr::Constant { .. } | Expr::Splat(_) => true,
            _ => false,
        };
        self.site.place.unsure || self.site.args.iter().skip(1).next_back().is_some_and(is_hidden)
    }

    /// An option that is a literal symbol or string.
    fn option_name(&self, key: &str) -> Option<Name> {
        self.site.literal_name(self.site.option(key)?)
    }

    /// What an option such as `prefix:` adds to a name. `true` stands for `default`.
    fn affix(&self, key: &str, default: &str) -> Option<String> {
        let value = self.site.option(key)?;
        match self.site.expr(value) {
            Expr::Bool(false) | Expr::Nil => None,
            Expr::Bool(true) => Some(default.to_owned()),
            _ => Some(self.site.literal_name(value).map_or(HOLE.into(), |it| it.to_string())),
        }
    }

    fn method(&mut self, side: Side, name: &str, arity: Arity, returns: Type) {
        let definition = match Spelling::of(name) {
            Spelling::Exact(name) => Definition::generated(name, arity, returns),
            Spelling::Partial(pattern) => Definition::OpenMethods(pattern),
        };
        self.effects.push(Effect::Define(side, definition));
    }

    /// Methods of which nothing is known but their names, which are `forms` with `name` for `*`.
    fn untyped(&mut self, side: Side, name: &str, forms: &[&str]) {
        for form in forms {
            self.method(side, &form.replace('*', name), ANY_ARGUMENTS, Type::DYNAMIC);
        }
    }

    /// A `with_options` or a `**splat` may bring a prefix and a suffix, and so any name at all.
    fn allow_hidden_affixes(&mut self) {
        if self.site.place.unsure || self.site.options().any(|(key, _)| key.is_none()) {
            for side in [Side::Instance, Side::Singleton] {
                self.untyped(side, &HOLE.to_string(), &["*"]);
            }
        }
    }

    fn accessor(&mut self, side: Side, name: &str) {
        self.method(side, name, NO_ARGUMENTS, Type::DYNAMIC);
        self.method(side, &format!("{name}="), ONE_ARGUMENT, Type::DYNAMIC);
    }

    /// An attribute of a model, with all the methods that come with one.
    fn attribute(&mut self, name: &str, ty: Type) {
        for (method, arity, returns) in attribute_methods(name, ty) {
            self.method(Side::Instance, &method, arity, returns);
        }
    }

    fn scope(&mut self, name: &str, arity: Arity) {
        self.method(Side::Singleton, name, arity, Type::relation(Type::OF_INSTANCE));
    }
}
