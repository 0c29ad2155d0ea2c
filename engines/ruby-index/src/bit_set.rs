//! A set of small numbers.

/// For a test that is made millions of times, and nearly always fails.
#[derive(Default)]
pub struct BitSet(Vec<u64>);

const BITS: usize = u64::BITS as usize;

impl BitSet {
    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.0.get(number / BITS).is_some_and(|word| word >> (number % BITS) & 1 == 1)
    }

    /// Says whether the number is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        if self.0.len() <= number / BITS {
            self.0.resize(number / BITS + 1, 0);
        }
        let is_new = !self.contains(number);
        self.0[number / BITS] |= 1 << (number % BITS);
        is_new
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut set = Self::default();
        numbers.into_iter().for_each(|number| _ = set.insert(number));
        set
    }
}
