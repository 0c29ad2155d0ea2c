//! `gems.txt` as the build script packs it. A gem's section is inflated when it is first read.

use std::ops::Range;
use std::sync::OnceLock;

use miniz_oxide::inflate::decompress_to_vec;

use crate::fingerprint::fingerprint;

/// Sorted by name.
const ROWS: &[Row] = &include!(concat!(env!("OUT_DIR"), "/rows.rs"));

static NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/names"));
static SECTIONS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sections"));
static FINGERPRINTS: &[[u8; 2]] =
    include_bytes!(concat!(env!("OUT_DIR"), "/fingerprints")).as_chunks().0;
static INFLATED: [OnceLock<String>; ROWS.len()] = [const { OnceLock::new() }; ROWS.len()];

/// A gem of `gems.txt`, as its row's number.
#[derive(Clone, Copy)]
pub(crate) struct PackedGem(usize);

/// Where a gem's parts are.
struct Row {
    name: Range<usize>,
    section: Range<usize>,
    /// Those of the section's words, sorted.
    fingerprints: Range<usize>,
}

impl PackedGem {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len()).map(Self)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        ROWS.binary_search_by_key(&name, |row| &NAMES[row.name.clone()]).ok().map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        &NAMES[ROWS[self.0].name.clone()]
    }

    /// What follows its heading.
    pub(crate) fn section(self) -> &'static str {
        INFLATED[self.0].get_or_init(|| {
            let bytes = decompress_to_vec(&SECTIONS[ROWS[self.0].section.clone()]).ok();
            bytes.and_then(|it| String::from_utf8(it).ok()).expect("the build script deflated text")
        })
    }

    /// Rules out nearly every word that the section lacks, without inflating it.
    pub(crate) fn may_have(self, word: &str) -> bool {
        FINGERPRINTS[ROWS[self.0].fingerprints.clone()].binary_search(&fingerprint(word)).is_ok()
    }
}
