//! Making types, and asking what they are.

use std::cmp::Ordering;

use rigor_ruby_syntax::{Name, name};

use crate::table;
use crate::table::{Bound, Data, Operation, Type};

/// Containers nested deeper than this hold `Dynamic`, so that recursive code has finite types.
const MAX_DEPTH: u8 = 5;
/// Longer literals lose their positions and keys.
pub const MAX_ITEMS: usize = 32;
const MAX_LITERAL_BYTES: usize = 200;

impl Type {
    #[inline]
    pub fn data(self) -> &'static Data {
        &self.entry().data
    }

    pub fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub fn integer(value: i64) -> Self {
        Self::cached(Operation::Integer, [value as u32, (value >> 32) as u32], || {
            Self::new(Data::Integer(value))
        })
    }

    pub fn integer_range(min: Option<i64>, max: Option<i64>) -> Self {
        match (min, max) {
            (None, None) => Self::INTEGER,
            (Some(min), Some(max)) if min == max => Self::integer(min),
            (Some(min), Some(max)) if min > max => Self::BOT,
            _ => Self::new(Data::IntegerRange { min, max }),
        }
    }

    pub fn float(value: f64) -> Self {
        Self::new(Data::Float(value.to_bits()))
    }

    pub fn string(text: &str, frozen: bool) -> Self {
        if text.len() > MAX_LITERAL_BYTES || text.contains(char::REPLACEMENT_CHARACTER) {
            return Self::NON_EMPTY_STRING;
        }
        let text = Name::new(text);
        Self::cached(Operation::String, [text.id(), frozen.into()], || {
            Self::new(Data::String { text, frozen })
        })
    }

    pub fn symbol(name: Name) -> Self {
        Self::cached(Operation::Symbol, [name.id(), 0], || Self::new(Data::Symbol(name)))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Box<[Self]> = items.into_iter().map(Self::nested).collect();
        if items.len() > MAX_ITEMS {
            return Self::array(Self::union(items.iter().map(|item| item.widen())));
        }
        Self::new(Data::Tuple { items, frozen: false })
    }

    /// A hash with literal keys, of which the last occurrence counts.
    pub fn shape(pairs: &[(Self, Self)]) -> Self {
        if pairs.len() > MAX_ITEMS || pairs.iter().any(|(key, _)| !key.is_literal()) {
            let keys = Self::union(pairs.iter().map(|(key, _)| key.widen()));
            return Self::hash(keys, Self::union(pairs.iter().map(|(_, value)| value.widen())));
        }
        let mut entries: Vec<(Self, Self)> = Vec::with_capacity(pairs.len());
        for &(key, value) in pairs {
            let entry = (key.with_frozen(false), value.nested());
            match entries.iter_mut().find(|(earlier, _)| *earlier == entry.0) {
                Some(earlier) => *earlier = entry,
                None => entries.push(entry),
            }
        }
        Self::new(Data::Shape { entries: entries.into(), frozen: false })
    }

    pub fn array(element: Self) -> Self {
        Self::cached(Operation::Array, [element.bits(), 0], || {
            Self::generic(name!("Array"), [element], Bound::Exact)
        })
    }

    pub fn hash(key: Self, value: Self) -> Self {
        Self::generic(name!("Hash"), [key, value], Bound::Exact)
    }

    pub fn instance(class: Name, bound: Bound) -> Self {
        Self::cached(Operation::Instance, [class.id(), bound as u32], || {
            Self::generic(class, [], bound)
        })
    }

    pub fn generic(class: Name, args: impl IntoIterator<Item = Self>, bound: Bound) -> Self {
        let mut args: Vec<Self> = args.into_iter().map(Self::nested).collect();
        let mut bound = bound;
        match class.as_str() {
            "NilClass" => return Self::NIL,
            "TrueClass" => return Self::TRUE,
            "FalseClass" => return Self::FALSE,
            "Integer" | "Float" | "Symbol" => bound = Bound::Exact,
            "Array" | "Set" | "Range" => args.resize(1, Self::DYNAMIC),
            "Hash" => args.resize(2, Self::DYNAMIC),
            _ => {}
        }
        Self::new(Data::Instance { class, args: args.into(), bound })
    }

    pub fn singleton(class: Name, bound: Bound) -> Self {
        Self::cached(Operation::Singleton, [class.id(), bound as u32], || {
            Self::new(Data::Singleton { class, bound })
        })
    }

    /// The type as part of a container.
    fn nested(self) -> Self {
        if self.entry().depth >= MAX_DEPTH { Self::DYNAMIC } else { self.absolute() }
    }

    /// The members of a union; any other type is its own only member, and `bot` has none.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        let many: &[Self] = match self.has(table::UNION).then(|| self.data()) {
            Some(Data::Union(members)) => members,
            _ => &[],
        };
        MemberIter { alone: (many.is_empty() && self != Self::BOT).then_some(self), many }
    }

    /// Whether it has exactly one member.
    #[inline]
    pub fn is_single(self) -> bool {
        self != Self::BOT && !self.has(table::UNION)
    }

    #[inline]
    pub fn contains(self, member: Self) -> bool {
        match member {
            Self::NIL => self.has(table::NIL),
            Self::EXCUSED_NIL => self.has(table::EXCUSED_NIL),
            Self::UNSEEN => self.has(table::UNSEEN),
            _ => {
                self == member
                    || self.has(table::UNION) && self.members().any(|other| other == member)
            }
        }
    }

    /// Whether this member says nothing about its value.
    #[inline]
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::DYNAMIC | Self::UNSEEN | Self::YIELDED | Self::TOP)
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        matches!(self, Self::NIL | Self::EXCUSED_NIL)
    }

    pub fn is_literal(self) -> bool {
        use Data::{False, Float, Integer, Nil, String, Symbol, True};
        matches!(
            self.data(),
            Integer(_) | Float(_) | String { .. } | Symbol(_) | True | False | Nil
        )
    }

    /// Whether some value that the project itself produces may be of any class.
    #[inline]
    pub fn is_dynamic(self) -> bool {
        self == Self::UNSEEN || self.has(table::UNKNOWN)
    }

    #[inline]
    pub fn is_frozen(self) -> bool {
        use Data::{Shape, String, Tuple};
        matches!(
            self.data(),
            String { frozen: true, .. } | Tuple { frozen: true, .. } | Shape { frozen: true, .. }
        )
    }

    #[inline]
    pub fn has_variables(self) -> bool {
        self.has(table::VARIABLES)
    }

    /// Whether changing the value, or something that it holds, could make this type wrong.
    #[inline]
    pub fn is_perishable(self) -> bool {
        self.has(table::PERISHABLE)
    }

    /// Whether the value may be a string or container that can be changed, though its type may
    /// say so little that no change makes it wrong.
    pub fn is_mutable(self) -> bool {
        self.is_perishable() || self.entry().is_mutable
    }

    /// The class of this member's values; `None` for classes themselves and for the unknown.
    #[inline]
    pub fn class(self) -> Option<Name> {
        self.entry().class
    }

    #[inline]
    pub fn bound(self) -> Bound {
        match self.data() {
            Data::Instance { bound, .. } | Data::Singleton { bound, .. } => *bound,
            _ => Bound::Exact,
        }
    }

    /// The type argument at `position`, with tuples and shapes read as arrays and hashes.
    pub fn argument(self, position: usize) -> Self {
        Self::cached(Operation::Argument, [self.bits(), position as u32], || {
            match (self.data(), position) {
                (Data::Instance { args, .. }, _) => {
                    args.get(position).copied().unwrap_or(Self::DYNAMIC)
                }
                (Data::Tuple { items, .. }, 0) => Self::union(items.iter().copied()),
                (Data::Shape { entries, .. }, 0) => {
                    Self::union(entries.iter().map(|entry| entry.0))
                }
                (Data::Shape { entries, .. }, 1) => {
                    Self::union(entries.iter().map(|entry| entry.1))
                }
                _ => Self::DYNAMIC,
            }
        })
    }

    pub fn as_integer(self) -> Option<i64> {
        match self.data() {
            Data::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The text of a literal symbol or string.
    pub fn as_name(self) -> Option<Name> {
        match self.data() {
            Data::Symbol(name) | Data::String { text: name, .. } => Some(*name),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct MemberIter {
    alone: Option<Type>,
    many: &'static [Type],
}

impl Iterator for MemberIter {
    type Item = Type;

    #[inline]
    fn next(&mut self) -> Option<Type> {
        self.alone.take().or_else(|| self.many.split_off_first().copied())
    }
}

/// By structure, never by handle: handles depend on which thread came first.
impl Ord for Type {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.data().cmp(other.data()) }
    }
}

impl PartialOrd for Type {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.data().fmt(f)
    }
}
