//! What a type is, where types are stored, and what a handle says without a look there.

use std::borrow::Borrow;
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::Once;

use rigor_ruby_syntax::{Interner, Name, Pages, name};

/// What an expression may evaluate to. Equal types have equal handles.
///
/// The low bits are a position in the table. The high bits answer the commonest questions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// The structure of a type. Variants are declared in the order that unions are shown in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Data {
    Integer(i64),
    IntegerRange {
        min: Option<i64>,
        max: Option<i64>,
    },
    /// By its bits, since `f64` is not `Eq`.
    Float(u64),
    String {
        text: Name,
        frozen: bool,
    },
    NonEmptyString,
    Symbol(Name),
    Tuple {
        items: Box<[Type]>,
        frozen: bool,
    },
    /// A hash with exactly these literal keys.
    Shape {
        entries: Box<[(Type, Type)]>,
        frozen: bool,
    },
    Instance {
        class: Name,
        args: Box<[Type]>,
        bound: Bound,
    },
    /// A class or module itself.
    Singleton {
        class: Name,
        bound: Bound,
    },
    /// `arity` is the fewest and most arguments of a lambda.
    Proc {
        returns: Type,
        arity: Option<(u8, Option<u8>)>,
    },
    /// Only in signatures: a type parameter, `self`, `instance` or `class`.
    Variable(Name),
    /// Only in signatures: anything that has these methods.
    Interface(Box<[Name]>),
    True,
    False,
    /// A nil that the program makes.
    Nil,
    /// A nil that the types allow but that the author has probably ruled out, as after `first`.
    ExcusedNil,
    Top,
    /// Whatever the caller's block returns.
    Yielded,
    /// Whatever callers outside the project might pass.
    Unseen,
    Dynamic,
    Bot,
    /// Two or more members, sorted, none of them a union.
    Union(Box<[Type]>),
}

/// Which classes an instance or singleton type stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bound {
    /// The named class alone.
    Exact,
    /// The named class or any below it.
    Below,
    /// As `Below`, and known to be the receiver of the method that is being inferred.
    Receiver,
    /// As `Below`, and known to be an instance of that receiver.
    MadeByReceiver,
}

const POSITION_BITS: u32 = 24;

pub(crate) const UNION: u32 = 1 << POSITION_BITS;
/// A mutation somewhere inside could make the type wrong.
pub(crate) const PERISHABLE: u32 = UNION << 1;
pub(crate) const VARIABLES: u32 = UNION << 2;
/// It means something only inside one method.
pub(crate) const RELATIVE: u32 = UNION << 3;
/// Some member is `Dynamic`, `Yielded` or `Top`.
pub(crate) const UNKNOWN: u32 = UNION << 4;
pub(crate) const UNSEEN: u32 = UNION << 5;
pub(crate) const NIL: u32 = UNION << 6;
pub(crate) const EXCUSED_NIL: u32 = UNION << 7;

/// The flags that a container takes over from what it holds.
const INHERITED: u32 = PERISHABLE | VARIABLES | RELATIVE;

pub(crate) struct TypeEntry {
    pub(crate) data: Data,
    pub(crate) class: Option<Name>,
    pub(crate) is_mutable: bool,
    /// How deep containers nest in it.
    pub(crate) depth: u8,
    flags: u32,
}

static TYPES: Interner<TypeEntry, Pages<TypeEntry>> = Interner::new();

macro_rules! atoms {
    ($($constant:ident = $data:expr, $flags:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "mirrors the constants")]
        enum Atom { $($constant),* }

        impl Type {
            $(pub const $constant: Self = Self(Atom::$constant as u32 | $flags);)*
        }

        /// They must come first in the table, in this order.
        fn add_atoms() {
            static ADDED: Once = Once::new();
            ADDED.call_once(|| {
                $(TYPES.intern(TypeEntry::new($data, $flags, 0));)*
            });
        }

        #[test]
        fn atoms_have_the_flags_of_their_data() {
            $(assert_eq!(TypeEntry::from($data).flags, $flags, "{:?}", $data);)*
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
    EXCUSED_NIL = Data::ExcusedNil, EXCUSED_NIL;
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
pub(crate) enum Operation {
    /// From 1, so that an empty slot matches nothing.
    Join = 1,
    Truthy,
    Falsy,
    Without,
    ExcuseNil,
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
    pub fn new(data: Data) -> Self {
        if let Some((position, entry)) = TYPES.find(&data) {
            return Self(position | entry.flags);
        }
        add_atoms();
        let position = TYPES.intern(TypeEntry::from(data));
        assert!(position < UNION, "a process has fewer than 16 million types");
        Self(position | TYPES.get(position).flags)
    }

    #[inline]
    pub(crate) fn entry(self) -> &'static TypeEntry {
        TYPES.try_get(self.0 % UNION).unwrap_or_else(|| self.entry_of_atom())
    }

    /// An atom is a constant, and so may be asked about before the table has any entry.
    #[cold]
    #[inline(never)]
    fn entry_of_atom(self) -> &'static TypeEntry {
        add_atoms();
        TYPES.get(self.0 % UNION)
    }

    /// Whether any of the flags is set.
    #[inline]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    /// The handle, as an operand for [`cached`](Self::cached).
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// The result of `compute`, which depends on nothing but the operands.
    #[inline]
    pub(crate) fn cached(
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

impl TypeEntry {
    fn new(data: Data, flags: u32, depth: u8) -> Self {
        let class = class_of(&data);
        let is_mutable = match &data {
            Data::Union(members) => members.iter().any(|member| member.entry().is_mutable),
            Data::Instance { class, .. } => is_container(*class) || *class == name!("String"),
            _ => flags & PERISHABLE != 0,
        };
        Self { data, class, is_mutable, depth, flags }
    }
}

impl From<Data> for TypeEntry {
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
        Self::new(data, flags, depth)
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
                is_container(*class) && args.iter().any(|&arg| arg != Type::DYNAMIC);
            when(says_what_it_holds, PERISHABLE) | when(*bound >= Bound::Receiver, RELATIVE)
        }
        Data::Singleton { bound, .. } => when(*bound >= Bound::Receiver, RELATIVE),
        Data::Variable(_) => VARIABLES,
        Data::Dynamic | Data::Top => UNKNOWN,
        Data::Yielded => UNKNOWN | RELATIVE,
        Data::Unseen => UNSEEN,
        Data::Nil => NIL,
        Data::ExcusedNil => EXCUSED_NIL,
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
        Data::Nil | Data::ExcusedNil => name!("NilClass"),
        _ => return None,
    })
}

/// Whether instances can come to hold values of other types than they were made with.
pub(crate) fn is_container(class: Name) -> bool {
    matches!(class.as_str(), "Array" | "Hash" | "Set")
}

fn plain(class: Name) -> Data {
    Data::Instance { class, args: Box::new([]), bound: Bound::Exact }
}

// An entry is found by its data; the rest follows from that.

impl Borrow<Data> for TypeEntry {
    fn borrow(&self) -> &Data {
        &self.data
    }
}

impl PartialEq for TypeEntry {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl Eq for TypeEntry {}

impl Hash for TypeEntry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.data.hash(state);
    }
}
