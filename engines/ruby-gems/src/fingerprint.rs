//! A short hash of a word, which the build script and the library share.

/// The high half of FNV-1a. Unlike the standard hashers, it is the same on every platform, so
/// the crate can be cross-compiled.
pub(crate) fn fingerprint(word: &str) -> [u8; 2] {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let [first, second, ..] = word.bytes().fold(0x811c_9dc5, step).to_be_bytes();
    [first, second]
}
