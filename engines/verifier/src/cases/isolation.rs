//! Whether the nominated reset can be trusted, by what the read-backs show around it.

use super::check::Reading;
use crate::{Call, Isolation};

/// What each nominated read-back showed, in their order.
pub(super) type State = Vec<Reading>;

#[derive(Default)]
pub(super) struct Resets {
    /// After the first reset.
    baseline: Option<State>,
    /// Whether the server has been seen to differ from that since the last one.
    is_dirty: bool,
    /// Two resets with nothing between them agree even if the tool does nothing.
    has_restored: bool,
    failure: Option<String>,
}

impl Resets {
    pub(super) fn note_reset(&mut self, state: &[Reading], read_back: &[Call]) {
        let baseline = self.baseline.get_or_insert_with(|| state.to_vec());
        match baseline.iter().zip(state).position(|(first, now)| first != now) {
            Some(position) => self.note_failure(format!(
                "`{}` showed something else after a later reset than after the first",
                read_back[position].tool
            )),
            None => self.has_restored |= self.is_dirty,
        }
        self.is_dirty = false;
    }

    pub(super) fn note_work(&mut self, state: &[Reading]) {
        self.is_dirty = self.baseline.as_ref().is_some_and(|baseline| baseline != state);
    }

    pub(super) fn note_failure(&mut self, why: String) {
        self.failure.get_or_insert(why);
    }

    pub(super) fn conclude(self, reset: Option<&Call>) -> (Isolation, String) {
        let Some(Call { tool, .. }) = reset else {
            return (
                Isolation::None,
                "there is no `reset`, so a case starts where the last ended".into(),
            );
        };
        match self.failure {
            Some(why) => (Isolation::None, why),
            None if self.has_restored => {
                (Isolation::Reset, format!("`{tool}` restored what the read-backs show"))
            }
            None => (Isolation::Declared, format!("`{tool}` was not seen to undo a change")),
        }
    }
}
