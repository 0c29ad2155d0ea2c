//! What git's index has staged, without the file metadata that `git status` refreshes in it.

/// The mode, object, flags and path of each entry. `None` but for SHA-1, in versions 2 to 4.
pub(super) fn staged(index: &[u8]) -> Option<Vec<&[u8]>> {
    const FIXED: usize = 62;
    const EXTENDED: u8 = 0x40;
    let number = |at: usize| Some(u32::from_be_bytes(*index.get(at..)?.first_chunk()?));
    let (version, count) = (number(4)?, number(8)?);
    if !index.starts_with(b"DIRC") || !(2..=4).contains(&version) {
        return None;
    }
    let (mut rest, mut parts) = (&index[12..], Vec::new());
    for _ in 0..count {
        let mut name = FIXED + if rest.get(FIXED - 2)? & EXTENDED == 0 { 0 } else { 2 };
        if version == 4 {
            // The path follows the length, as a varint, to drop from the previous one.
            name += 1 + rest.get(name..)?.iter().position(|byte| *byte < 0x80)?;
        }
        let end = name + rest.get(name..)?.iter().position(|byte| *byte == 0)?;
        parts.extend([&rest[24..28], &rest[40..end]]);
        rest = rest.get(if version == 4 { end + 1 } else { (end + 8) & !7 }..)?;
    }
    Some(parts)
}
