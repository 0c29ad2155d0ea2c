//! Joining types, and taking unions apart.

use rigor_ruby_syntax::{Name, name};
use smallvec::SmallVec;

use crate::table;
use crate::table::{Bound, Data, Operation, Type};

/// More literals of one class than this become the class.
const MAX_LITERALS: usize = 6;
/// More tuples or shapes than this are merged.
const MAX_CONTAINERS: usize = 3;
/// A union with more members than this tells us nothing.
const MAX_MEMBERS: usize = 16;

type MemberList = SmallVec<[Type; MAX_MEMBERS]>;

impl Type {
    /// A type that holds the values of both.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        if self == other || other == Self::BOT {
            return self;
        }
        if self == Self::BOT {
            return other;
        }
        self.join_distinct(other)
    }

    #[inline(never)]
    fn join_distinct(self, other: Self) -> Self {
        Self::cached(Operation::Join, [self.bits(), other.bits()], || self.with_members_of(other))
    }

    fn with_members_of(self, other: Self) -> Self {
        let is_kept = |member: &Self| match *member {
            Self::EXCUSED_NIL => !self.contains(Self::NIL) && !other.contains(Self::NIL),
            Self::UNSEEN => !self.contains(Self::DYNAMIC) && !other.contains(Self::DYNAMIC),
            _ => true,
        };
        let (mut members, mut added) = (MemberList::new(), MemberList::new());
        self.members().filter(is_kept).for_each(|member| members.push(member));
        let is_new = |member: &Self| is_kept(member) && !members.contains(member);
        other.members().filter(is_new).for_each(|member| added.push(member));
        while let Some(&first) = added.first() {
            let (kinship, mut kin) = (Kinship::of(first), MemberList::new());
            for list in [&mut members, &mut added] {
                list.retain(|&mut member| {
                    let is_kin = Kinship::of(member) == kinship;
                    if is_kin {
                        kin.push(member);
                    }
                    !is_kin
                });
            }
            for &member in merge(&kin).as_ref().map_or(&*kin, std::slice::from_ref) {
                members.insert(members.partition_point(|&it| it < member), member);
            }
        }
        match *members {
            [only] => only,
            _ if members.iter().copied().eq(self.members()) => self,
            _ if members.len() > MAX_MEMBERS => Self::DYNAMIC,
            _ => Self::new(Data::Union(members.as_slice().into())),
        }
    }

    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().fold(Self::BOT, Self::join)
    }

    /// Replaces each member.
    pub fn map(self, mut change: impl FnMut(Self) -> Self) -> Self {
        if !self.has(table::UNION) {
            return if self == Self::BOT { self } else { change(self) };
        }
        let changed: MemberList = self.members().map(change).collect();
        if changed.iter().copied().eq(self.members()) { self } else { Self::union(changed) }
    }

    pub fn filter(self, mut keep: impl FnMut(Self) -> bool) -> Self {
        self.map(|member| if keep(member) { member } else { Self::BOT })
    }

    /// What is left where the value has passed a test for truth.
    pub fn truthy(self) -> Self {
        self.derive(Operation::Truthy, || {
            self.filter(|member| !member.is_nil() && member != Self::FALSE)
        })
    }

    /// What is left where the value has failed one.
    pub fn falsy(self) -> Self {
        self.derive(Operation::Falsy, || {
            self.filter(|member| {
                member.is_nil()
                    || member == Self::FALSE
                    || member.is_unknown()
                    || member.may_be_anything()
            })
        })
    }

    /// Whether this member is an instance type that even nil belongs to.
    pub fn may_be_anything(self) -> bool {
        matches!(self.data(), Data::Instance { class, bound, .. }
            if *bound != Bound::Exact && matches!(class.as_str(), "Object" | "BasicObject" | "Kernel"))
    }

    pub fn without_nil(self) -> Self {
        self.without(table::NIL | table::EXCUSED_NIL)
    }

    /// The members that have none of the flags.
    #[inline]
    fn without(self, flags: u32) -> Self {
        if !self.has(flags) {
            return self;
        }
        if !self.has(table::UNION) {
            return Self::BOT;
        }
        Self::cached(Operation::Without, [self.bits(), flags], || {
            self.filter(|member| !member.has(flags))
        })
    }

    /// The result of `compute`, which depends on nothing but this type.
    #[inline]
    pub(crate) fn derive(self, operation: Operation, compute: impl FnOnce() -> Self) -> Self {
        Self::cached(operation, [self.bits(), 0], compute)
    }

    /// The same values, but with no nil worth a warning.
    #[inline]
    pub fn excuse_nil(self) -> Self {
        if !self.has(table::NIL) {
            return self;
        }
        self.derive(Operation::ExcuseNil, || self.without_nil().join(Self::EXCUSED_NIL))
    }

    /// The members that say something about their values.
    #[inline]
    pub fn known(self) -> Self {
        self.without(table::UNKNOWN | table::UNSEEN)
    }

    /// An unreachable value is no evidence, so it reads as unknown.
    pub fn or_dynamic(self) -> Self {
        if self == Self::BOT { Self::DYNAMIC } else { self }
    }
}

/// What the members that may be merged have in common.
#[derive(Clone, Copy, PartialEq)]
enum Kinship {
    Instance(Name),
    Singleton(Name),
    Alone(Type),
}

impl Kinship {
    fn of(member: Type) -> Self {
        match (member.class(), member.data()) {
            (Some(class), _) => Self::Instance(class),
            (None, Data::Singleton { class, .. }) => Self::Singleton(*class),
            (None, _) => Self::Alone(member),
        }
    }
}

/// Distinct members of one class as one, unless they may stay apart.
fn merge(kin: &[Type]) -> Option<Type> {
    if kin.len() == 1 {
        return None;
    }
    let bound = if kin.iter().all(|member| member.bound() == kin[0].bound()) {
        kin[0].bound()
    } else {
        Bound::Below
    };
    let Some(class) = kin[0].class() else {
        let Data::Singleton { class, .. } = kin[0].data() else { return None };
        return Some(Type::singleton(*class, bound));
    };
    let all = |test: fn(&Data) -> bool| kin.iter().all(|member| test(member.data()));
    let containers = all(|data| matches!(data, Data::Tuple { .. } | Data::Shape { .. }));
    let literals = kin.iter().all(|member| member.is_literal());
    if literals && kin.len() <= MAX_LITERALS || containers && kin.len() <= MAX_CONTAINERS {
        return None;
    }
    let one = if containers && let Some(same_form) = merge_by_position(kin) {
        same_form
    } else if class == name!("Integer") && !literals {
        let bounds = || kin.iter().map(|member| member.integer_bounds());
        let max = bounds().map(|(_, max)| max).try_fold(i64::MIN, |all, max| Some(all.max(max?)));
        Type::integer_range(bounds().map(|(min, _)| min).min().flatten(), max)
    } else if class == name!("String") && !literals && kin.iter().all(|m| m.is_non_empty_string()) {
        Type::NON_EMPTY_STRING
    } else {
        let arity = kin.iter().map(|member| member.argument_count()).max().unwrap_or(0);
        let args = (0..arity).map(|at| Type::union(kin.iter().map(|member| member.argument(at))));
        Type::generic(class, args, bound)
    };
    Some(one)
}

/// Tuples of one length, or shapes with the same keys, as one.
fn merge_by_position(kin: &[Type]) -> Option<Type> {
    kin.iter().copied().map(Some).reduce(|a, b| match (a?.data(), b?.data()) {
        (Data::Tuple { items: a, .. }, Data::Tuple { items: b, .. }) if a.len() == b.len() => {
            Some(Type::tuple(a.iter().zip(b).map(|(a, b)| a.join(*b))))
        }
        (Data::Shape { entries: a, .. }, Data::Shape { entries: b, .. })
            if a.iter().map(|entry| entry.0).eq(b.iter().map(|entry| entry.0)) =>
        {
            let pairs: Vec<_> = a.iter().zip(b).map(|(a, b)| (a.0, a.1.join(b.1))).collect();
            Some(Type::shape(&pairs))
        }
        _ => None,
    })?
}

impl Type {
    /// The one tuple or shape that holds all members, if they are of one length or have the same keys.
    pub fn common_form(self) -> Option<Self> {
        let members: MemberList = self.members().collect();
        merge_by_position(&members)
            .filter(|it| matches!(it.data(), Data::Tuple { .. } | Data::Shape { .. }))
    }

    /// The least and greatest value of an integer member.
    pub fn integer_bounds(self) -> (Option<i64>, Option<i64>) {
        match *self.data() {
            Data::Integer(value) => (Some(value), Some(value)),
            Data::IntegerRange { min, max } => (min, max),
            _ => (None, None),
        }
    }

    pub fn is_non_empty_string(self) -> bool {
        match self.data() {
            Data::String { text, .. } => !text.as_str().is_empty(),
            other => *other == Data::NonEmptyString,
        }
    }

    fn argument_count(self) -> usize {
        match self.data() {
            Data::Instance { args, .. } => args.len(),
            Data::Tuple { .. } => 1,
            Data::Shape { .. } => 2,
            _ => 0,
        }
    }
}
