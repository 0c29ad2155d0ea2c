//! The limits on following one block of routes. Past either, every name is in doubt.

/// How many expressions and routes the block may take.
const MAX_STEPS: u32 = 500_000;
/// How deep they may nest.
const MAX_DEPTH: u32 = 400;

#[derive(Default)]
pub(crate) struct Budget {
    steps: u32,
    depth: u32,
}

impl Budget {
    /// Starts a step, unless a limit is reached. From then on it starts none.
    pub(crate) fn enter(&mut self) -> bool {
        if self.steps >= MAX_STEPS || self.depth >= MAX_DEPTH {
            self.steps = MAX_STEPS;
            return false;
        }
        self.steps += 1;
        self.depth += 1;
        true
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }
}
