//! How a call's block is going to be run.

use rigor_ruby_index::keeps_self;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Data, Type};
use smallvec::SmallVec;

/// How the methods that a call may reach run its block.
#[derive(Default)]
pub(super) struct BlockPlan {
    /// The call has no block, so there is no need to plan for one.
    pub(super) is_absent: bool,
    /// Each list of arguments that it may get; `None` for a list that we do not know.
    pub(super) yields: SmallVec<[Option<SmallVec<[Type; 2]>>; 1]>,
    /// What `self` may be in it, if not only the caller's.
    pub(super) this: Option<This>,
    /// It may run after the call has returned.
    pub(super) deferred: bool,
    /// Only the method's name says how it is run.
    pub(super) guessed: bool,
    /// A framework has said that it runs with the caller's `self`.
    pub(super) keeps_self: bool,
    /// It runs until it breaks.
    pub(super) endless: bool,
    /// The receiver may come from outside the project, and yield other things.
    pub(super) unseen: bool,
    /// What looks like one array may be yielded as several values, as after `each_with_index`.
    pub(super) unpacked: bool,
    pub(super) value_is_used: bool,
    /// It becomes a method, which its `return` leaves.
    pub(super) is_method: bool,
    /// It has been read already.
    pub(super) done: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum This {
    Rebound(Type),
    Unknown,
}

impl BlockPlan {
    pub(super) fn add(&mut self, arguments: impl IntoIterator<Item = Type>) {
        self.yields.push(Some(arguments.into_iter().collect()));
    }

    pub(super) fn add_any_arguments(&mut self) {
        if !matches!(self.yields.last(), Some(None)) {
            self.yields.push(None);
        }
    }

    /// For a method that we cannot read, of which only the name is known.
    pub(super) fn add_unknown(&mut self, method: Name) {
        if self.is_absent {
            return;
        }
        self.add_any_arguments();
        self.guessed = !self.keeps_self;
        if !keeps_self(method.as_str()) {
            self.deferred = true;
            self.this = if self.keeps_self { self.this } else { Some(This::Unknown) };
        }
    }

    pub(super) fn rebind(&mut self, this: Type) {
        self.this = Some(match self.this {
            None => This::Rebound(this.absolute()),
            Some(This::Rebound(other)) => This::Rebound(other.join(this.absolute())),
            Some(This::Unknown) => This::Unknown,
        });
    }

    /// A framework keeps it, and runs it on `this`.
    pub(super) fn run_as_method(&mut self, this: Type) {
        self.add_any_arguments();
        (self.this, self.deferred, self.guessed) = (Some(This::Rebound(this)), true, false);
    }

    /// What the parameter at `position` gets. With `spreads`, a lone array is taken apart.
    pub(super) fn argument(&self, position: usize, spreads: bool) -> Type {
        let each = self.yields.iter().map(|arguments| match arguments.as_deref() {
            None => Type::DYNAMIC,
            Some(&[only]) if spreads => only.spread_at(position),
            Some(&[only])
                if self.unpacked
                    && only.members().any(|member| matches!(member.data(), Data::Tuple { .. })) =>
            {
                Type::DYNAMIC
            }
            Some(arguments) => arguments.get(position).copied().unwrap_or(Type::EXCUSED_NIL),
        });
        match Type::union(each).excuse_nil() {
            Type::BOT | Type::EXCUSED_NIL => Type::DYNAMIC,
            ty if self.unseen => ty.join(Type::UNSEEN),
            ty => ty,
        }
    }
}
