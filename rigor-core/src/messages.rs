//! What a verb says to a client beside its result: warnings, and lines for the log.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::mpsc;

/// How much of a result its warnings may take.
const MAX_WARNING_BYTES: usize = 4000;

/// Clones share their warnings.
#[derive(Clone, Default)]
pub(crate) struct Messages {
    warnings: Arc<Mutex<Warnings>>,
    log: Option<Log>,
}

/// The way to a client that has asked for log messages.
#[derive(Clone)]
pub(crate) struct Log {
    pub(crate) least: Level,
    pub(crate) lines: mpsc::Sender<(Level, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Info,
    Warning,
}

#[derive(Default)]
struct Warnings {
    kept: Vec<String>,
    bytes: usize,
    omitted: usize,
}

impl Messages {
    pub(crate) fn new(log: Option<Log>) -> Self {
        Self { warnings: Arc::default(), log }
    }

    /// A line is dropped if the client has fallen far behind.
    pub(crate) fn log(&self, level: Level, line: impl FnOnce() -> String) {
        if let Some(log) = self.log.as_ref().filter(|log| level >= log.least) {
            let _ = log.lines.try_send((level, line()));
        }
    }

    pub(crate) fn warn(&self, mut warning: String) {
        self.log(Level::Warning, || warning.clone());
        if warning.len() > MAX_WARNING_BYTES / 2 {
            warning.truncate(warning.floor_char_boundary(MAX_WARNING_BYTES / 2));
            warning.push('…');
        }
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if warnings.kept.contains(&warning) {
            return;
        }
        if warnings.bytes + warning.len() > MAX_WARNING_BYTES {
            warnings.omitted += 1;
            return;
        }
        warnings.bytes += warning.len();
        warnings.kept.push(warning);
    }

    /// Each distinct warning that fits, and then the number of those that did not.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let Warnings { kept, omitted, .. } =
            &*self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        let rest =
            (*omitted > 0).then(|| format!("{omitted} more are on the server's standard error"));
        kept.iter().cloned().chain(rest).collect()
    }
}

/// `text` without the escape sequences that set colours and styles. Other control characters stay,
/// since a program may mean them: `find -print0` does.
pub(crate) fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ';' | ':'));
        // `grep` follows each colour with the `K` that clears the line's end.
        match rest.strip_prefix(['m', 'K']) {
            Some(after) => plain.push_str(after),
            None => plain.extend(["\x1b[", part]),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colours_are_stripped() {
        assert_eq!(
            without_colours("\x1b[1;38:5:9m\x1b[Kred\x1b[0m\0\x1b[2A\x1b["),
            "red\0\x1b[2A\x1b["
        );
    }

    #[test]
    fn warnings_are_distinct_and_bounded() {
        let messages = Messages::default();
        [0, 0, 1, 2, 3, 4, 5].iter().for_each(|it| messages.warn(format!("{it:01000}")));
        let warnings = messages.warnings();
        assert_eq!(warnings.len(), 5);
        assert!(warnings[1].ends_with('1') && warnings[4].starts_with("2 more"));
    }
}
