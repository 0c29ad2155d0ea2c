//! The rows that the build script writes and the library reads.
//!
//! A row is little-endian `u32`s. It holds offsets and no pointers, so the loader has nothing to
//! relocate. Each table with names is sorted by name, within its owner if it has one.

/// In place of an index: there is none.
pub(crate) const NONE: u32 = u32::MAX;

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

/// Something stored as a fixed number of words.
#[allow(dead_code, reason = "the build script only writes, and the library only reads")]
pub(crate) trait Row: Sized {
    const WORDS: usize;
    fn read(words: &[[u8; 4]]) -> Self;
    fn write(&self, bytes: &mut Vec<u8>);
}

impl Row for u32 {
    const WORDS: usize = 1;

    fn read(words: &[[u8; 4]]) -> Self {
        Self::from_le_bytes(words[0])
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

macro_rules! rows {
    ($($(#[$doc:meta])* struct $row:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $row { $($(#[$field_doc])* pub(crate) $field: $ty,)* }

        impl Row for $row {
            const WORDS: usize = 0 $(+ <$ty>::WORDS)*;

            #[inline]
            fn read(mut words: &[[u8; 4]]) -> Self {
                let mut take = |count| words.split_off(..count).expect("a whole row");
                Self { $($field: Row::read(take(<$ty>::WORDS)),)* }
            }

            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)*
            }
        }
    )*};
}

rows! {
    /// A run of rows in another table, or of bytes in the text.
    struct Span {
        start: u32,
        end: u32,
    }

    /// A library in some versions. A fact holds when one of its `sources` is loaded.
    struct SourceRow {
        library: u32,
        versions: u32,
    }

    struct LibraryRow {
        name: Span,
        versions: u32,
        /// The sources that it requires.
        loads: Span,
    }

    struct ClassRow {
        name: Span,
        sources: Span,
        is_module: u32,
        superclass: u32,
        instance_methods: Span,
        singleton_methods: Span,
        constants: Span,
        includes: Span,
        prepends: Span,
        extends: Span,
        /// This and the next three are sources too: when the gap is there.
        incomplete_instance: Span,
        incomplete_singleton: Span,
        hidden_constants: Span,
        overrides_per_instance: Span,
        generics: u32,
    }

    struct MixinRow {
        module: u32,
        sources: Span,
    }

    /// One name has a row for each access, and in Rails each arity, that it ever has, the one to
    /// prefer first.
    struct MethodRow {
        name: Span,
        sources: Span,
        access: u32,
        required: u32,
        most: u32,
        mutates: u32,
        overloads: u32,
    }

    /// One name has a row for each value that it ever has, the one to prefer first.
    struct ConstantRow {
        name: Span,
        sources: Span,
        module: u32,
        value_class: u32,
        ty: u32,
    }

    /// A method's name, with the sources of all methods that have it.
    struct MethodNameRow {
        name: Span,
        sources: Span,
    }

    /// A type alias, interface or global variable.
    struct DeclarationRow {
        name: Span,
        value: u32,
    }
}

/// The values of [`MethodRow::access`].
pub(crate) mod access {
    #[allow(dead_code, reason = "the library reads it as the remaining case")]
    pub(crate) const PUBLIC: u32 = 0;
    pub(crate) const PROTECTED: u32 = 1;
    pub(crate) const PRIVATE: u32 = 2;
    pub(crate) const UNDEFINED: u32 = 3;
}
