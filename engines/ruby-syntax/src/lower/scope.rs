//! Local variables, and the definitions that start a new set of them.

use ruby_prism::{ConstantList, DefNode, Node};
use rustc_hash::FxHashMap;

use super::{Lowering, span_of, take_exact};
use crate::{BodyId, Expr, Local, LocalId, LocalRange, Name, ParamKind, Params, Span, Variable};

/// What a mention does to a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    Update,
}

/// The locals of one body.
///
/// A scope declares its variables when it opens, and only the innermost scope ever declares
/// more. That keeps the locals of each block contiguous.
#[derive(Default)]
pub(super) struct Scopes {
    locals: Vec<Local>,
    by_name: FxHashMap<(u32, Name), LocalId>,
    open: Vec<Scope>,
    opened: u32,
    /// How many times a bare `super` passes on the parameters.
    pub(super) bare_supers: u32,
}

struct Scope {
    serial: u32,
    first_local: u32,
}

impl Scopes {
    /// Closes the innermost scope.
    pub(super) fn close(&mut self) -> LocalRange {
        let scope = self.open.pop().expect("a scope is open");
        LocalRange { start: scope.first_local, end: self.next_local() }
    }

    pub(super) fn next_local(&self) -> u32 {
        self.locals.len() as u32
    }

    /// The innermost scope's variable that `key` finds, which is added if need be.
    pub(super) fn declare(&mut self, key: Name, name: Name) -> LocalId {
        let scope = self.open.last().expect("a scope is open").serial;
        *self.by_name.entry((scope, key)).or_insert_with(|| push_local(&mut self.locals, name))
    }

    /// A variable that no name finds.
    pub(super) fn declare_hidden(&mut self, name: Name) -> LocalId {
        push_local(&mut self.locals, name)
    }

    /// Counts a mention of the nearest variable `name` that is at least `depth` scopes out.
    pub(super) fn mention(&mut self, name: Name, depth: u32, access: Access) -> LocalId {
        let mut scopes = self.open.iter().rev().skip(depth as usize);
        let found = scopes.find_map(|scope| self.by_name.get(&(scope.serial, name)).copied());
        // Only code with syntax errors mentions a variable that no scope lists.
        let id = found.unwrap_or_else(|| self.declare(name, name));
        self.count(id, access);
        id
    }

    pub(super) fn count(&mut self, id: LocalId, access: Access) {
        let local = &mut self.locals[id.index()];
        local.reads += u32::from(access != Access::Write);
        local.writes += u32::from(access != Access::Read);
    }

    /// Hands over the locals and starts afresh.
    pub(super) fn finish(&mut self, params: &Params) -> Box<[Local]> {
        for param in params.list.iter().filter(|param| param.kind != ParamKind::Block) {
            self.locals[param.local.index()].reads += self.bare_supers;
        }
        self.bare_supers = 0;
        self.open.clear();
        self.by_name.clear();
        // Clearing takes time for the capacity, which one huge body must not cost all the rest.
        self.by_name.shrink_to(64);
        take_exact(&mut self.locals)
    }
}

fn push_local(locals: &mut Vec<Local>, name: Name) -> LocalId {
    locals.push(Local { name, reads: 0, writes: 0 });
    LocalId(locals.len() as u32 - 1)
}

impl Lowering<'_> {
    pub(super) fn open_scope(&mut self, locals: &ConstantList<'_>) {
        let scopes = &mut self.arena.scopes;
        scopes.open.push(Scope { serial: scopes.opened, first_local: scopes.next_local() });
        scopes.opened += 1;
        for local in locals {
            let name = self.name(local);
            self.arena.scopes.declare(name, name);
        }
    }

    pub(super) fn local(&mut self, name: Name, depth: u32, access: Access) -> Expr {
        Expr::Variable(Variable::Local(self.arena.scopes.mention(name, depth, access)))
    }

    pub(super) fn def(&mut self, node: &DefNode<'_>) -> Expr {
        let receiver = self.optional(node.receiver());
        let body = self.method_body(node);
        let name_start = node.name_loc().start();
        Expr::Def { receiver, name: self.name(node.name()), name_start, body }
    }

    pub(super) fn method_body(&mut self, node: &DefNode<'_>) -> BodyId {
        self.body(&node.locals(), |this| {
            let params = this.params(node.parameters());
            (params, this.or_nil(node.body(), span_of(node.location())))
        })
    }

    pub(super) fn class_body(
        &mut self,
        locals: &ConstantList<'_>,
        body: Option<Node<'_>>,
        span: Span,
    ) -> BodyId {
        self.body(locals, |this| (Params::default(), this.or_nil(body, span)))
    }
}
