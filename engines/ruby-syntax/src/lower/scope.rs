//! Local variables.

use rustc_hash::FxHashMap;

use crate::{Local, LocalId, LocalRange, Name, ParamKind, Params};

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
    pub(super) fn open(&mut self) {
        self.open.push(Scope { serial: self.opened, first_local: self.next_local() });
        self.opened += 1;
    }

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

    /// Starts afresh, once the caller has taken the locals out.
    pub(super) fn finish(&mut self, params: &Params) -> &mut Vec<Local> {
        for param in params.list.iter().filter(|param| param.kind != ParamKind::Block) {
            self.locals[param.local.index()].reads += self.bare_supers;
        }
        self.bare_supers = 0;
        self.open.clear();
        self.by_name.clear();
        // Clearing takes time for the capacity, which one huge body must not cost all the rest.
        self.by_name.shrink_to(64);
        &mut self.locals
    }
}

fn push_local(locals: &mut Vec<Local>, name: Name) -> LocalId {
    locals.push(Local { name, reads: 0, writes: 0 });
    LocalId(locals.len() as u32 - 1)
}
