//! Where types are stored, and what a handle says without a look there.

use std::borrow::Borrow;
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use rigor_ruby_syntax::{Interner, Name, name};

use super::{Bound, Data, widen};

/// What an expression may evaluate to. Equal types have equal handles.
///
/// The low bits are a position in the table. The high bits answer the commonest questions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(u32);

const POSITION_BITS: u32 = 24;

pub(super) const UNION: u32 = 1 << POSITION_BITS;
/// A mutation somewhere inside could make the type wrong.
pub(super) const PERISHABLE: u32 = UNION << 1;
pub(super) const VARIABLES: u32 = UNION << 2;
/// It means something only inside one method.
pub(super) const RELATIVE: u32 = UNION << 3;
/// Some member is `Dynamic`, `Yielded` or `Top`.
pub(super) const UNKNOWN: u32 = UNION << 4;
pub(super) const UNSEEN: u32 = UNION << 5;
pub(super) const NIL: u32 = UNION << 6;
pub(super) const QUIET_NIL: u32 = UNION << 7;

/// The flags that a container takes over from what it holds.
const INHERITED: u32 = PERISHABLE | VARIABLES | RELATIVE;

pub(super) struct Entry {
    pub(super) data: Data,
    pub(super) class: Option<Name>,
    /// How deep containers nest in it.
    pub(super) depth: u8,
    flags: u32,
}

macro_rules! atoms {
    ($($constant:ident = $data:expr, $flags:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "mirrors the constants")]
        enum Atom { $($constant),* }

        impl Type {
            $(pub(crate) const $constant: Self = Self(Atom::$constant as u32 | $flags);)*
        }

        static TYPES: LazyLock<Interner<Entry>> = LazyLock::new(|| {
            let types = Interner::default();
            $(types.intern(Entry { class: class_of(&$data), depth: 0, flags: $flags, data: $data });)*
            types
        });

        #[test]
        fn atoms_have_the_flags_of_their_data() {
            $(assert_eq!(Entry::from($data).flags, $flags, "{:?}", $data);)*
        }
    };
}

atoms! {
    BOT = Data::Bot, 0;
    DYNAMIC = Data::Dynamic, UNKNOWN;
    UNSEEN = Data::Unseen, UNSEEN;
    YIELDED = Data::Yielded, UNKNOWN | RELATIVE;
    TOP = Data::Top, UNKNOWN;
    NIL = Data::Nil, NIL;
    QUIET_NIL = Data::QuietNil, QUIET_NIL;
    TRUE = Data::True, 0;
    FALSE = Data::False, 0;
    BOOL = Data::Union(Box::new([Type::TRUE, Type::FALSE])), UNION;
    NON_EMPTY_STRING = Data::NonEmptyString, PERISHABLE;
    INTEGER = plain(name!("Integer")), 0;
    FLOAT = plain(name!("Float")), 0;
    STRING = plain(name!("String")), 0;
    SYMBOL = plain(name!("Symbol")), 0;
    REGEXP = plain(name!("Regexp")), 0;
    OF_SELF = Data::Variable(name!("self")), VARIABLES;
    OF_INSTANCE = Data::Variable(name!("instance")), VARIABLES;
    OF_BLOCK = Data::Variable(name!("<block>")), VARIABLES;
}

/// A function whose results are worth remembering.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// From 1, so that an empty slot matches nothing.
    Join = 1,
    Truthy,
    Falsy,
    Without,
    Quiet,
    Widen,
    Unshaped,
    Loosen,
    LoosenParts,
    Absolute,
    Argument,
    Array,
    Instance,
    Singleton,
    Symbol,
    String,
    Integer,
    WithFrozen,
}

const CACHE_BITS: u32 = 13;

thread_local! {
    /// Recent operations, operands and results, direct-mapped.
    static CACHE: [Cell<[u32; 4]>; 1 << CACHE_BITS] = const { [const { Cell::new([0; 4]) }; 1 << CACHE_BITS] };
}

impl Type {
    pub(crate) fn new(data: Data) -> Self {
        if let Some((position, entry)) = TYPES.find(&data) {
            return Self(position | entry.flags);
        }
        let position = TYPES.intern(Entry::from(data));
        assert!(position < UNION, "a process has fewer than 16 million types");
        Self(position | TYPES.get(position).flags)
    }

    #[inline]
    pub(super) fn entry(self) -> &'static Entry {
        TYPES.get(self.0 % UNION)
    }

    /// Whether any of the flags is set.
    #[inline]
    pub(super) fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    /// The handle, as an operand for [`cached`](Self::cached).
    pub(super) fn bits(self) -> u32 {
        self.0
    }

    /// The result of `compute`, which depends on nothing but the operands.
    #[inline]
    pub(super) fn cached(
        operation: Operation,
        [a, b]: [u32; 2],
        compute: impl FnOnce() -> Self,
    ) -> Self {
        let operation = operation as u32;
        let mixed = (a.wrapping_mul(0x85EB_CA6B) ^ b ^ (operation << 16)).wrapping_mul(0x9E37_79B1);
        let slot = (mixed >> (u32::BITS - CACHE_BITS)) as usize;
        match CACHE.with(|cache| cache[slot].get()) {
            [known @ .., result] if known == [operation, a, b] => Self(result),
            _ => Self::remember(slot, [operation, a, b], compute),
        }
    }

    /// Out of line, so that the many places that only hit the cache stay small.
    #[inline(never)]
    fn remember(slot: usize, [operation, a, b]: [u32; 3], compute: impl FnOnce() -> Self) -> Self {
        let result = compute();
        CACHE.with(|cache| cache[slot].set([operation, a, b, result.0]));
        result
    }
}

impl From<Data> for Entry {
    fn from(data: Data) -> Self {
        let (mut flags, mut depth) = (own_flags(&data), 0);
        let mut hold = |part: Type| {
            flags |= part.0 & INHERITED;
            depth = depth.max(part.entry().depth + 1);
        };
        match &data {
            Data::Tuple { items: parts, .. } | Data::Instance { args: parts, .. } => {
                parts.iter().copied().for_each(hold)
            }
            Data::Shape { entries, .. } => entries.iter().for_each(|entry| hold(entry.1)),
            Data::Proc { returns, .. } => hold(*returns),
            Data::Union(members) => {
                flags = members
                    .iter()
                    .fold(UNION, |flags, member| flags | (member.0 - member.0 % UNION));
                depth = members.iter().map(|member| member.entry().depth).max().unwrap_or(0);
            }
            _ => {}
        }
        Self { class: class_of(&data), data, depth, flags }
    }
}

fn own_flags(data: &Data) -> u32 {
    let when = |condition: bool, flag| if condition { flag } else { 0 };
    match data {
        Data::String { frozen, .. } | Data::Tuple { frozen, .. } | Data::Shape { frozen, .. } => {
            when(!frozen, PERISHABLE)
        }
        Data::NonEmptyString => PERISHABLE,
        Data::Instance { class, args, bound } => {
            let says_what_it_holds =
                widen::is_container(*class) && args.iter().any(|&arg| arg != Type::DYNAMIC);
            when(says_what_it_holds, PERISHABLE) | when(*bound >= Bound::Receiver, RELATIVE)
        }
        Data::Singleton { bound, .. } => when(*bound >= Bound::Receiver, RELATIVE),
        Data::Variable(_) => VARIABLES,
        Data::Dynamic | Data::Top => UNKNOWN,
        Data::Yielded => UNKNOWN | RELATIVE,
        Data::Unseen => UNSEEN,
        Data::Nil => NIL,
        Data::QuietNil => QUIET_NIL,
        _ => 0,
    }
}

fn class_of(data: &Data) -> Option<Name> {
    Some(match data {
        Data::Instance { class, .. } => *class,
        Data::Integer(_) | Data::IntegerRange { .. } => name!("Integer"),
        Data::Float(_) => name!("Float"),
        Data::String { .. } | Data::NonEmptyString => name!("String"),
        Data::Symbol(_) => name!("Symbol"),
        Data::Tuple { .. } => name!("Array"),
        Data::Shape { .. } => name!("Hash"),
        Data::Proc { .. } => name!("Proc"),
        Data::True => name!("TrueClass"),
        Data::False => name!("FalseClass"),
        Data::Nil | Data::QuietNil => name!("NilClass"),
        _ => return None,
    })
}

fn plain(class: Name) -> Data {
    Data::Instance { class, args: Box::new([]), bound: Bound::Exact }
}

// An entry is found by its data; the rest follows from that.

impl Borrow<Data> for Entry {
    fn borrow(&self) -> &Data {
        &self.data
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl Eq for Entry {}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.data.hash(state);
    }
}
