//! Calls that define things, each rewritten into plain definitions.
//!
//! A rewriter is a function from a [`DefiningCall`] to whether it knows the call. One that does has
//! walked whichever of the call's receiver, arguments and block may hold more definitions. To add
//! a DSL, write its file and list it in [`REWRITERS`]. A call in a class body that no rewriter
//! knows, and that is not the project's own or the core's, leaves that class open.
//!
//! Only what Ruby itself has is rewritten here. A framework's macro is outlined as written.

mod aliases;
mod attributes;
mod classes;
mod constants;
mod dialect;
mod evals;
mod forwardable;
mod methods;
mod mixins;
mod requires;
mod variables;
mod visibility;

pub(super) use aliases::{alias, undefine};
use rigor_ruby_syntax::{Call, Expr, ExprId, Name, Variable};
pub(super) use variables::yaml_objects;

use super::names::Spelling;
use super::place::Place;
use super::walk::Walker;
use super::written_call::WrittenCall;
use super::{ClassBlock, ConstantPath, Definition, Macro, MethodSource, TargetId};

const REWRITERS: &[fn(&mut DefiningCall<'_, '_>) -> bool] = &[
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
    dialect::rewrite,
];

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    REWRITERS.iter().any(|rewriter| rewriter(site))
}

/// A call, and the means to say what it defines.
pub(super) struct DefiningCall<'w, 'a> {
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

impl<'a> DefiningCall<'_, 'a> {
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

    fn define(&mut self, target: TargetId, definition: Definition) {
        self.walker.define(target, definition, *self.place);
    }

    /// Defines a method whose name may have holes.
    fn define_method(&mut self, target: TargetId, name: &str, source: MethodSource) {
        self.walker.define_spelt(target, Spelling::of(name), source, *self.place);
    }

    /// Outlines the call as written, for the index to find out what it does to `class`.
    pub(super) fn add_macro(&mut self, class: TargetId, is_in_class_body: bool) {
        let Place { body, nesting, tentative, in_unknown_block, within_macro, method, .. } =
            *self.place;
        let call = WrittenCall::read(body, self.call, self.args, &|it| self.walker.known_value(it));
        let written = Macro {
            call: WrittenCall { name: self.name, ..call },
            nesting,
            within: within_macro,
            method,
            is_in_class_body,
            tentative,
            in_unknown_block,
        };
        self.walker.outline.definitions.push((class, Definition::Macro(Box::new(written))));
    }

    /// The class that a macro outside a class body is called on, if the call may be one.
    pub(super) fn macro_receiver(&mut self) -> Option<TargetId> {
        let may_be_class = self.call.receiver.is_none_or(|it| {
            matches!(
                self.expr(it),
                Expr::SelfRef | Expr::Constant { .. } | Expr::Variable(Variable::Local(_))
            )
        });
        if !may_be_class || !(self.walker.dialect.is_macro)(self.name) {
            return None;
        }
        let class = match self.module() {
            // A top-level block is some DSL's, and what it defines belongs to that.
            TargetId::OBJECT if self.place.in_unknown_block => TargetId::UNKNOWN,
            class => class,
        };
        let is_name =
            |&first: &ExprId| matches!(self.expr(first), Expr::Symbol(_) | Expr::String(_));
        (class != TargetId::UNKNOWN || self.args.first().is_some_and(is_name)).then_some(class)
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
        let class_block = ClassBlock { body: self.place.body_id, block, this: singleton };
        self.walker.class_blocks.push(class_block);
        self.walker.walk(block, &mut self.place.within(module, singleton));
    }
}
