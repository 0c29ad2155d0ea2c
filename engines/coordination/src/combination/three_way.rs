//! Where two sides have changed the lines of a common base.

use std::ops::Range;

use rigor_core::diff::{self, Change};

/// Lines of the base that a side has changed, and the lines that each side has in their place.
pub(super) struct Region {
    pub(super) base: Range<usize>,
    pub(super) sides: [Range<usize>; 2],
}

/// The regions in order. As in git, changes that touch are one region.
pub(super) fn regions(base: &[&[u8]], sides: [&[&[u8]]; 2]) -> Vec<Region> {
    let changes_of = |side| diff::changes(base, sides[side]).into_iter().map(move |it| (side, it));
    let mut changes: Vec<(usize, _)> = (0..2).flat_map(changes_of).collect();
    changes.sort_by_key(|(_, change)| change.old.start);

    // How many lines each side has gained so far.
    let mut gains = [0_isize; 2];
    let mut regions: Vec<Region> = Vec::new();
    for (side, Change { old: base, new }) in changes {
        let mut region = regions.pop_if(|last| last.base.end >= base.start).unwrap_or_else(|| {
            let starts = gains.map(|gain| base.start.saturating_add_signed(gain));
            Region { base: base.clone(), sides: starts.map(|start| start..start) }
        });
        gains[side] += new.len().cast_signed() - base.len().cast_signed();
        region.base.end = region.base.end.max(base.end);
        for (lines, gain) in region.sides.iter_mut().zip(gains) {
            lines.end = region.base.end.saturating_add_signed(gain);
        }
        regions.push(region);
    }
    regions
}
