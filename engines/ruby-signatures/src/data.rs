//! The static tables, and the means to search them.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::layout::{
    ClassRow, ConstantRow, DeclarationRow, LibraryRow, MethodNameRow, MethodRow, MixinRow, NONE,
    Row, SourceRow, SourceSet, Span, Word,
};
use crate::rbs::{Type, TypeParam};

macro_rules! built {
    ($include:ident, $file:expr) => {
        $include!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

macro_rules! tables {
    ($($name:ident: $row:ty = $file:literal;)*) => {
        $(pub(crate) static $name: Table<$row> = Table::new(built!(include_bytes, $file));)*
    };
}

macro_rules! lazy_values {
    ($($name:ident: $value:ty = $file:literal;)*) => {$(
        pub(crate) static $name: Values<$value> = {
            const SPANS: Table<Span> = Table::new(built!(include_bytes, $file));
            static CELLS: [OnceLock<$value>; SPANS.len()] = [const { OnceLock::new() }; SPANS.len()];
            Values { spans: SPANS, cells: &CELLS }
        };
    )*};
}

static TEXT: &str = built!(include_str, "text");
static ENCODED: &[u8] = built!(include_bytes, "encoded");

tables! {
    SOURCES: SourceRow = "sources";
    SOURCE_SETS: Span = "source_sets";
    LIBRARIES: LibraryRow = "libraries";
    CLASSES: ClassRow = "classes";
    MIXINS: MixinRow = "mixins";
    METHODS: MethodRow = "methods";
    MAIN_METHODS: Span = "main_methods";
    OVERLOADS: Span = "overloads";
    CONSTANTS: ConstantRow = "constants";
    METHOD_NAMES: MethodNameRow = "method_names";
    ALIAS_NAMES: DeclarationRow = "alias_names";
    INTERFACE_NAMES: DeclarationRow = "interface_names";
    GLOBAL_NAMES: DeclarationRow = "global_names";
}

lazy_values! {
    TYPES: Type = "types";
    GENERICS: Generics = "generics";
    ALIASES: (Vec<TypeParam>, Type) = "aliases";
    INTERFACES: Vec<&'static str> = "interfaces";
}

/// A class's type parameters, and the arguments that it gives each direct ancestor.
type Generics = (Vec<TypeParam>, Vec<(&'static str, Vec<Type>)>);

/// Rows that are read in place.
pub(crate) struct Table<R> {
    bytes: &'static [u8],
    row: PhantomData<R>,
}

impl<R: Row> Table<R> {
    const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, row: PhantomData }
    }

    pub(crate) const fn len(&self) -> usize {
        self.bytes.len() / R::BYTES
    }

    pub(crate) fn all(&self) -> Span {
        Span { start: 0, end: self.len() as u32 }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> R {
        R::read(&self.bytes[index as usize * R::BYTES..][..R::BYTES])
    }

    pub(crate) fn rows(&'static self, span: Span) -> impl Iterator<Item = R> {
        span.indices().map(|index| self.get(index))
    }

    /// The indices of the rows with this name, in a sorted span of rows that begin with a name.
    pub(crate) fn named(&self, span: Span, name: &str) -> Range<u32> {
        let name_at = |index: u32| {
            let Word(name) = Word::read(&self.bytes[index as usize * R::BYTES..]);
            &TEXT.as_bytes()[name.bytes()]
        };
        let (mut start, mut high) = (span.start, span.end);
        while start < high {
            let middle = start.midpoint(high);
            if name_at(middle) < name.as_bytes() {
                start = middle + 1;
            } else {
                high = middle;
            }
        }
        let end = (start..span.end).find(|&index| name_at(index) != name.as_bytes());
        start..end.unwrap_or(span.end)
    }

    /// The index of the first row with this name.
    pub(crate) fn position(&self, name: &str) -> Option<u32> {
        self.named(self.all(), name).next()
    }

    pub(crate) fn find(&self, name: &str) -> Option<R> {
        self.position(name).map(|index| self.get(index))
    }
}

/// Values that are each decoded on first use.
pub(crate) struct Values<T: 'static> {
    spans: Table<Span>,
    cells: &'static [OnceLock<T>],
}

impl<T: Deserialize<'static>> Values<T> {
    pub(crate) fn get(&self, index: u32) -> Option<&'static T> {
        (index != NONE)
            .then(|| self.cells[index as usize].get_or_init(|| self.spans.get(index).decoded()))
    }
}

impl SourceSet {
    pub(crate) fn rows(self) -> impl Iterator<Item = SourceRow> {
        SOURCES.rows(SOURCE_SETS.get(self.index))
    }
}

impl Word {
    pub(crate) fn text(self) -> &'static str {
        &TEXT[self.0.bytes()]
    }
}

impl Span {
    pub(crate) fn indices(self) -> Range<u32> {
        self.start..self.end
    }

    pub(crate) fn decoded<T: Deserialize<'static>>(self) -> T {
        postcard::from_bytes(&ENCODED[self.bytes()]).expect("the build script encoded this type")
    }

    fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_signature_describes_something_in_the_table() {
        let problems = built!(include_str, "problems");
        assert!(problems.is_empty(), "{problems}");
    }
}
