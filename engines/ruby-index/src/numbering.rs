//! Which body of an edited file is which body of its earlier text.

use rigor_ruby_syntax::{BodyId, Name};
use rustc_hash::FxHashMap;

use crate::ids::BodyNumber;
use crate::outline::Outline;

/// The stable number of each body of a file, and the reverse.
#[derive(Debug, PartialEq)]
pub struct Numbering {
    /// By [`BodyId`].
    numbers: Box<[BodyNumber]>,
    /// By [`BodyNumber`]. A number whose body is gone is not used again.
    positions: Box<[Option<BodyId>]>,
}

impl Numbering {
    pub(crate) fn in_order(outline: &Outline) -> Self {
        let bodies = 0..outline.bodies.len() as u32;
        Self {
            numbers: bodies.clone().map(BodyNumber).collect(),
            positions: bodies.map(|body| Some(BodyId(body))).collect(),
        }
    }

    /// For the outline that follows `earlier`. The nth method of a name stays the nth of that name.
    pub(crate) fn continued(&self, earlier: &Outline, later: &Outline) -> Self {
        let mut unclaimed: FxHashMap<Option<Name>, Vec<BodyNumber>> = FxHashMap::default();
        for (body, &number) in earlier.bodies.iter().zip(&self.numbers).rev() {
            unclaimed.entry(body.method).or_default().push(number);
        }
        let (mut numbers, mut positions) = (Vec::new(), vec![None; self.positions.len()]);
        for (position, body) in (0..).map(BodyId).zip(&later.bodies) {
            let number = unclaimed.get_mut(&body.method).and_then(Vec::pop).unwrap_or_else(|| {
                positions.push(None);
                BodyNumber(positions.len() as u32 - 1)
            });
            positions[number.index()] = Some(position);
            numbers.push(number);
        }
        Self { numbers: numbers.into(), positions: positions.into() }
    }

    pub fn number(&self, position: BodyId) -> BodyNumber {
        self.numbers[position.index()]
    }

    /// `None` if the file has no such body.
    #[inline]
    pub fn position(&self, number: BodyNumber) -> Option<BodyId> {
        *self.positions.get(number.index())?
    }

    /// In the order written.
    pub fn numbers(&self) -> &[BodyNumber] {
        &self.numbers
    }
}
