//! Calls that define things, each rewritten into plain definitions.
//!
//! A rewriter is a function from a [`Site`] to whether it knows the call. One that does has
//! walked whichever of the call's receiver, arguments and block may hold more definitions. To add
//! a DSL, write its file and list it in [`REWRITERS`]. A call in a class body that no rewriter
//! knows, and that is not the project's own or the core's, leaves that class open.
//!
//! A macro that only adds methods to its class is simpler to write as an expander: see [`rails`].

mod aliases;
mod attributes;
mod classes;
mod constants;
mod evals;
mod forwardable;
mod methods;
mod mixins;
pub(super) mod rails;
mod requires;
mod variables;
mod visibility;

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, Name};

pub(super) use aliases::{alias, undefine};
pub(super) use variables::yaml_objects;

use super::names::Spelling;
use super::walk::{Place, Walker};
use super::{ConstantPath, Definition, MethodSource, TargetId};

const REWRITERS: &[fn(&mut Site<'_, '_>) -> bool] = &[
    attributes::rewrite,
    visibility::rewrite,
    mixins::rewrite,
    requires::rewrite,
    aliases::rewrite,
    methods::rewrite,
    classes::rewrite,
    constants::rewrite,
    variables::rewrite,
    evals::rewrite,
    forwardable::rewrite,
    rails::concern::rewrite,
    rails::schema::rewrite,
];

pub(super) fn rewrite(site: &mut Site<'_, '_>) -> bool {
    REWRITERS.iter().any(|rewriter| rewriter(site))
}

/// A call, and the means to say what it defines.
pub(super) struct Site<'w, 'a> {
    pub(super) walker: &'w mut Walker<'a>,
    pub(super) place: &'w mut Place<'a>,
    pub(super) call: &'a Call,
    /// The method and its arguments, with any `send` seen through.
    pub(super) name: Name,
    pub(super) args: &'a [ExprId],
    /// The constant that the call's value is assigned to.
    pub(super) named: Option<ConstantPath>,
    /// For the rewriter to set: the class or module that the call makes.
    pub(super) made: Option<TargetId>,
}

impl<'a> Site<'_, 'a> {
    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.place.body[id]
    }

    /// Whether the call goes to `self`.
    fn is_on_self(&self) -> bool {
        self.call.receiver.is_none_or(|receiver| *self.expr(receiver) == Expr::SelfRef)
    }

    /// The last segment of the receiver, if that is a constant.
    fn receiver_constant(&self) -> Option<&'static str> {
        match self.expr(self.call.receiver?) {
            Expr::Constant { name, .. } => Some(name.as_str()),
            _ => None,
        }
    }

    /// The class or module that the call is sent to. Ask once: this walks the receiver.
    fn module(&mut self) -> TargetId {
        match self.call.receiver {
            Some(receiver) => self.walker.module(receiver, self.place),
            None => self.walker.self_module(*self.place),
        }
    }

    /// The receiver's singleton class. Ask once: this walks the receiver.
    fn singleton(&mut self) -> TargetId {
        match self.call.receiver {
            Some(receiver) => self.walker.singleton_of_expr(receiver, self.place),
            None => self.place.this,
        }
    }

    /// The texts that some arguments spell.
    fn texts(&self, args: &[ExprId]) -> Vec<String> {
        args.iter().flat_map(|&arg| self.walker.texts(arg, *self.place)).collect()
    }

    fn spellings(&self, args: &[ExprId]) -> Vec<Spelling> {
        self.texts(args).iter().map(|text| Spelling::of(text)).collect()
    }

    /// The arguments before any keywords.
    fn positionals(&self) -> &'a [ExprId] {
        match self.args.split_last() {
            Some((&last, rest)) if matches!(self.expr(last), Expr::Hash { .. }) => rest,
            _ => self.args,
        }
    }

    /// The keyword arguments. A key is `None` unless it is literal.
    fn options(&self) -> impl Iterator<Item = (Option<Name>, ExprId)> + use<'a> {
        options(self.place.body, self.args)
    }

    fn option(&self, key: &str) -> Option<ExprId> {
        option(self.place.body, self.args, key)
    }

    fn literal_name(&self, id: ExprId) -> Option<Name> {
        literal_name(self.place.body, id)
    }

    fn define(&mut self, target: TargetId, definition: Definition) {
        self.walker.define(target, definition, *self.place);
    }

    /// Defines a method whose name may have holes.
    fn define_method(&mut self, target: TargetId, name: &str, source: MethodSource) {
        self.walker.define_spelt(target, Spelling::of(name), source, *self.place);
    }

    fn walk_args(&mut self) {
        for &arg in self.args {
            self.walker.walk(arg, self.place);
        }
    }

    /// Walks the block as the body of `module`, which is also its first parameter.
    fn walk_block_within(&mut self, module: TargetId) {
        let Some(block) = self.call.block else { return };
        if let Expr::Block { params, .. } = self.expr(block)
            && let Some(first) = params.list.first()
        {
            self.walker.bind_module(first.local, module);
        }
        let singleton = self.walker.singleton(module);
        self.walker.walk(block, &mut self.place.within(module, singleton));
    }
}

fn options<'a>(
    body: &'a Body,
    args: &[ExprId],
) -> impl Iterator<Item = (Option<Name>, ExprId)> + use<'a> {
    let entries = match args.last().map(|&last| &body[last]) {
        Some(Expr::Hash { entries, .. }) => &entries[..],
        _ => &[],
    };
    entries.iter().map(|entry| (entry.key.and_then(|key| literal_name(body, key)), entry.value))
}

fn option(body: &Body, args: &[ExprId], key: &str) -> Option<ExprId> {
    options(body, args).find(|option| option.0.is_some_and(|it| it.as_str() == key)).map(|it| it.1)
}

/// The text of a literal symbol or string.
fn literal_name(body: &Body, id: ExprId) -> Option<Name> {
    match &body[id] {
        Expr::Symbol(name) => Some(*name),
        Expr::String(text) => Some(Name::new(text)),
        _ => None,
    }
}
