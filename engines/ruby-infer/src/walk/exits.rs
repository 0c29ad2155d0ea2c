//! The paths that leave a loop, a block or a branch.

use rigor_ruby_types::Type;

use super::env::Env;

/// Where `break`, `next` and `return` go.
pub(super) struct Frame {
    /// A `return` leaves only the lambda.
    pub(super) lambda: bool,
    pub(super) breaks: Exit,
    pub(super) nexts: Exit,
}

/// The paths that arrive somewhere, with their values.
pub(super) struct Exit {
    pub(super) value: Type,
    pub(super) env: Env,
}

impl Exit {
    pub(super) fn none() -> Self {
        Self { value: Type::BOT, env: Env::default() }
    }

    pub(super) fn is_reached(&self) -> bool {
        self.env.live
    }

    /// After a loop: a nil that the loop might have replaced is not worth a warning.
    pub(super) fn excuse_replaced_nils(&mut self, before: &Env) {
        self.env.update_locals(|local, ty| {
            if before.local(local) == Type::NIL && ty != Type::NIL { ty.excuse_nil() } else { ty }
        });
    }

    /// The paths, if there are any, arrive in this state whatever they did on the way.
    pub(super) fn start_from(&mut self, env: &Env) {
        if self.env.live {
            self.env = env.clone();
        }
    }

    pub(super) fn add(&mut self, value: Type, env: Env) {
        if env.live {
            self.value = self.value.join(value);
        }
        // Even a dead path is kept, since dead code after it needs locals to look at.
        if self.env.live { self.env.merge(env) } else { self.env = env }
    }
}
