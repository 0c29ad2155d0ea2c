//! Wording that reports share.

use anstyle::Style;

pub(crate) const HEADING: Style = Style::new().bold();

/// `1 file`, `2 files`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// `part / whole` to four places. Nothing out of nothing is all of it.
pub(crate) fn ratio(part: u64, whole: u64) -> f64 {
    match whole {
        0 => 1.0,
        _ => (part as f64 / whole as f64 * 1e4).round() / 1e4,
    }
}
