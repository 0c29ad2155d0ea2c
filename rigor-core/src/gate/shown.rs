//! Remembers the last plan that each tool call was shown, which is what a plain `confirm` means.

use std::collections::{HashSet, VecDeque};
use std::sync::{Mutex, PoisonError};

use crate::catalog::Fingerprint;

const MAX_PLANS: usize = 4096;

#[derive(Default)]
pub(crate) struct Shown(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    /// Each call with its plan's digest, the oldest first.
    plans: VecDeque<(Fingerprint, String)>,
    /// The first two bytes of each call that made room for a newer one. Such a call, or one that
    /// starts alike, is shown its plan again.
    forgotten: HashSet<[u8; 2]>,
}

impl Shown {
    pub(super) fn remember(&self, call: Fingerprint, digest: String) {
        let mut memory = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        memory.plans.retain(|(known, _)| *known != call);
        if memory.plans.len() == MAX_PLANS
            && let Some(([first, second, ..], _)) = memory.plans.pop_front()
        {
            memory.forgotten.insert([first, second]);
        }
        memory.plans.push_back((call, digest));
    }

    /// Whether the call was last shown this plan, or was shown none.
    pub(super) fn allows(&self, call: Fingerprint, digest: &str) -> bool {
        let memory = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match memory.plans.iter().find(|(known, _)| *known == call) {
            Some((_, shown)) => shown == digest,
            None => !memory.forgotten.contains(&call[..2]),
        }
    }

    /// Once its plan is applied, the same call starts afresh.
    pub(crate) fn spend(&self, call: Fingerprint) {
        let mut memory = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        memory.plans.retain(|(known, _)| *known != call);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_made_room_is_shown_its_plan_again() {
        let call = |number: usize| {
            let mut call = Fingerprint::default();
            call[..2].copy_from_slice(&number.to_le_bytes()[..2]);
            call
        };
        let shown = Shown::default();
        (0..=MAX_PLANS).for_each(|number| shown.remember(call(number), "old".to_owned()));
        assert_eq!(shown.0.lock().unwrap().plans.len(), MAX_PLANS);
        assert!(!shown.allows(call(0), "new"));
        assert!(shown.allows(call(1), "old") && shown.allows(call(MAX_PLANS + 1), "new"));
        shown.remember(call(0), "new".to_owned());
        assert!(shown.allows(call(0), "new"));
    }
}
