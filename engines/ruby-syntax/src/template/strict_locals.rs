//! The magic comment `# locals: (note:, size: 1)`, which gives a template its parameters.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

#[derive(Clone)]
pub(super) struct StrictLocals {
    /// From the `#` to the closing parenthesis.
    pub(super) comment: Range<usize>,
    /// What the parentheses hold.
    pub(super) params: Range<usize>,
}

impl StrictLocals {
    /// Rails takes the first, wherever it stands and whatever the template's language.
    pub(super) fn find(source: &[u8]) -> Option<Self> {
        const KEY: &[u8] = b"locals:";
        let (hash, start) = memmem::find_iter(source, KEY).find_map(|key| {
            let (before, after) = (source[..key].trim_ascii_end(), &source[key + KEY.len()..]);
            let list = after.trim_ascii_start();
            let is_spaced = before.len() < key && list.len() < after.len();
            (is_spaced && before.ends_with(b"#") && list.starts_with(b"("))
                .then(|| (before.len() - 1, source.len() - list.len() + 1))
        })?;
        let mut closings = memchr_iter(b')', &source[start..]).map(|at| start + at);
        let end = closings.find(|at| ends_comment(&source[at + 1..]))?;
        Some(Self { comment: hash..end + 1, params: start..end })
    }
}

fn ends_comment(rest: &[u8]) -> bool {
    let blanks = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
    matches!(rest[blanks..], [] | [b'\n', ..] | [b'%', b'>', ..] | [b'-', b'%', b'>', ..])
}
