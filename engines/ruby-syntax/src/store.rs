//! Lists that threads read while they grow.

use std::sync::OnceLock;

/// Where an [`Interner`](crate::Interner) keeps its values. It adds one at a time.
pub trait Store<T> {
    /// An empty one.
    const EMPTY: Self;

    /// Adds the value at `position`, which is the first that has none.
    fn add(&self, position: usize, value: T);

    /// The value at a position, if there is one yet.
    fn at(&self, position: usize) -> Option<&T>;
}

/// It takes no room until it is used.
impl<T> Store<T> for boxcar::Vec<T> {
    const EMPTY: Self = Self::new();

    fn add(&self, _: usize, value: T) {
        self.push(value);
    }

    #[inline]
    fn at(&self, position: usize) -> Option<&T> {
        self.get(position)
    }
}

const PAGE_LENGTH: usize = 1 << 14;
const PAGES: usize = 1 << 11;

type Page<T> = Box<[OnceLock<T>; PAGE_LENGTH]>;

/// A store of up to 33 million values, for a `static` that is read all the time. Its pages are of
/// one size, so a read takes a third of the instructions that those of a `boxcar::Vec` need.
pub struct Pages<T>([OnceLock<Page<T>>; PAGES]);

impl<T> Store<T> for Pages<T> {
    const EMPTY: Self = Self([const { OnceLock::new() }; PAGES]);

    fn add(&self, position: usize, value: T) {
        let page = self.0.get(position / PAGE_LENGTH).expect("there is room for 33 million values");
        let page = page.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE_LENGTH]));
        page[position % PAGE_LENGTH].get_or_init(|| value);
    }

    #[inline]
    fn at(&self, position: usize) -> Option<&T> {
        self.0[position / PAGE_LENGTH % PAGES].get()?[position % PAGE_LENGTH].get()
    }
}
