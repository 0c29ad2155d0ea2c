//! The rows that the build script writes and the library reads.
//!
//! A row is little-endian numbers. It holds offsets and no pointers, so the loader has nothing to
//! relocate. Each table with names is sorted by name, within its owner if it has one.

/// In place of an index: there is none.
pub(crate) const NONE: u32 = u16::MAX as u32;

/// The bit of each version of Ruby in a mask is its position here.
pub(crate) const VERSIONS: [&str; 5] = ["3.1", "3.2", "3.3", "3.4", "4.0"];

/// The bits of these follow Ruby's. A library of Rails has these bits, and any other has Ruby's.
pub(crate) const RAILS_VERSIONS: [&str; 6] = ["6.1", "7.0", "7.1", "7.2", "8.0", "8.1"];

/// Masks of versions.
pub(crate) mod mask {
    use super::{RAILS_VERSIONS, VERSIONS};

    pub(crate) const RUBY: u32 = (1 << VERSIONS.len()) - 1;
    /// The union of Rails's versions, which has a bit of its own because it has its own arities.
    pub(crate) const ANY_RAILS: u32 = 1 << (VERSIONS.len() + RAILS_VERSIONS.len());
    pub(crate) const RAILS: u32 = (2 * ANY_RAILS - 1) & !RUBY;
}

/// The libraries that need no `require`. Their names sort before every feature.
pub(crate) const ALWAYS: [&str; 2] = ["(boot)", "(core)"];

/// In place of the most arguments that a method takes: there is no limit.
pub(crate) const UNLIMITED: u8 = u8::MAX;

/// Something stored as a fixed number of bytes. Reading is always inlined, so that only the fields
/// that a caller uses are read.
#[allow(dead_code, reason = "the build script only writes, and the library only reads")]
pub(crate) trait Row: Sized {
    const BYTES: usize;
    fn read(bytes: &[u8]) -> Self;
    fn write(&self, bytes: &mut Vec<u8>);
}

/// A run of rows in another table, or of bytes in the text.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// Three bytes of its start, and two of its length.
impl Row for Span {
    const BYTES: usize = 5;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        let start = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
        Self { start, end: start + u32::from(u16::from_le_bytes([bytes[3], bytes[4]])) }
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let ([a, b, c, 0], [d, e, 0, 0]) =
            (self.start.to_le_bytes(), (self.end - self.start).to_le_bytes())
        else {
            panic!("a table has outgrown the bytes of a span");
        };
        bytes.extend([a, b, c, d, e]);
    }
}

/// A name in the text, stored as a span whose length has one byte.
#[derive(Clone, Copy)]
pub(crate) struct Word(pub(crate) Span);

impl Row for Word {
    const BYTES: usize = Span::BYTES - 1;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(Span::read(&[bytes[0], bytes[1], bytes[2], bytes[3], 0]))
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        assert_eq!(bytes.pop(), Some(0), "a name is longer than 255 bytes");
    }
}

/// An index or a mask, in two bytes.
impl Row for u32 {
    const BYTES: usize = 2;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        u16::from_le_bytes([bytes[0], bytes[1]]).into()
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(u16::try_from(*self).expect("an index fits two bytes").to_le_bytes());
    }
}

impl Row for u8 {
    const BYTES: usize = 1;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        bytes[0]
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(*self);
    }
}

/// Reads a field, and moves on past it.
#[inline(always)]
fn take<R: Row>(bytes: &mut &[u8]) -> R {
    let field = R::read(bytes);
    *bytes = &bytes[R::BYTES..];
    field
}

macro_rules! rows {
    ($($(#[$doc:meta])* struct $row:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $row { $($(#[$field_doc])* pub(crate) $field: $ty,)* }

        impl Row for $row {
            const BYTES: usize = 0 $(+ <$ty>::BYTES)*;

            #[inline(always)]
            fn read(mut bytes: &[u8]) -> Self {
                Self { $($field: take(&mut bytes),)* }
            }

            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)*
            }
        }
    )*};
}

rows! {
    /// A library in some versions. A fact holds when one of its `sources` is loaded.
    struct SourceRow {
        library: u32,
        versions: u32,
    }

    /// The index of a span of sources. Most rows have one of a few.
    struct SourceSet {
        index: u32,
    }

    struct LibraryRow {
        name: Word,
        versions: u32,
        /// The sources that it requires.
        loads: SourceSet,
    }

    struct ClassRow {
        name: Word,
        sources: SourceSet,
        is_module: u8,
        superclass: u32,
        instance_methods: Span,
        singleton_methods: Span,
        constants: Span,
        includes: Span,
        prepends: Span,
        extends: Span,
        /// This and the next three are sources too: when the gap is there.
        incomplete_instance: SourceSet,
        incomplete_singleton: SourceSet,
        hidden_constants: SourceSet,
        overrides_per_instance: SourceSet,
        generics: u32,
    }

    struct MixinRow {
        module: u32,
        sources: SourceSet,
    }

    /// One name has a row for each access, and in Rails each arity, that it ever has, the one to
    /// prefer first.
    struct MethodRow {
        name: Word,
        sources: SourceSet,
        access: u8,
        required: u8,
        most: u8,
        mutates: u8,
        overloads: u32,
    }

    /// One name has a row for each value that it ever has, the one to prefer first.
    struct ConstantRow {
        name: Word,
        sources: SourceSet,
        module: u32,
        value_class: u32,
        ty: u32,
    }

    /// A method's name, with the sources of all methods that have it.
    struct MethodNameRow {
        name: Word,
        sources: SourceSet,
    }

    /// A type alias, interface or global variable.
    struct DeclarationRow {
        name: Word,
        value: u32,
    }
}

/// The values of [`MethodRow::access`].
pub(crate) mod access {
    #[allow(dead_code, reason = "the library reads it as the remaining case")]
    pub(crate) const PUBLIC: u8 = 0;
    pub(crate) const PROTECTED: u8 = 1;
    pub(crate) const PRIVATE: u8 = 2;
    pub(crate) const UNDEFINED: u8 = 3;
}
