//! What a name or an answer suggests. It steers the trials and raises doubts, and never accuses.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text::has_word;

const CREATING: &str = "add append create insert make new put register save store write";
const CHANGING: &str = "apply clean clear commit delete destroy drop edit erase fix install kill \
    modify move overwrite patch post prune publish purge push remove rename replace reset send set \
    truncate update upload wipe";

pub(super) fn sounds_like_creating(name: &str) -> bool {
    has_word(name, CREATING)
}

pub(super) fn sounds_like_writing(name: &str) -> bool {
    let is_reading = has_word(name, "describe find get list read search show");
    !is_reading && (has_word(name, CREATING) || has_word(name, CHANGING))
}

/// Some servers report a failure in words, and leave `isError` unset.
pub(super) fn sounds_like_failure(answer: &str) -> bool {
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\s*(\w+ )?error:[^\n]*\s*$").expect("the pattern is valid")
    });
    FAILURE.is_match(answer)
}
