//! Joining types, and taking unions apart.

use std::cell::RefCell;

use rigor_ruby_syntax::name;
use smallvec::SmallVec;

use super::{Bound, Data, Type};

/// More literals of one class than this become the class.
const MAX_LITERALS: usize = 6;
/// More tuples or shapes than this are merged.
const MAX_CONTAINERS: usize = 3;
/// A union with more members than this tells us nothing.
const MAX_MEMBERS: usize = 16;

type Members = SmallVec<[Type; 8]>;

thread_local! {
    /// Recent joins, direct-mapped. Branches join the same few pairs again and again.
    static JOINS: RefCell<Vec<[Type; 3]>> = RefCell::new(vec![[Type::BOT; 3]; 1 << JOIN_BITS]);
}
const JOIN_BITS: u32 = 13;

impl Type {
    /// A type that holds the values of both.
    pub(crate) fn join(self, other: Self) -> Self {
        if self == other || other == Self::BOT {
            return self;
        }
        if self == Self::BOT {
            return other;
        }
        let mixed = (self.0.wrapping_mul(0x85EB_CA6B) ^ other.0).wrapping_mul(0x9E37_79B1);
        let slot = (mixed >> (32 - JOIN_BITS)) as usize;
        let [left, right, cached] = JOINS.with_borrow(|joins| joins[slot]);
        if (left, right) == (self, other) {
            return cached;
        }
        let joined = normalize(self.members().chain(other.members()).collect());
        JOINS.with_borrow_mut(|joins| joins[slot] = [self, other, joined]);
        joined
    }

    pub(crate) fn union(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().fold(Self::BOT, Self::join)
    }

    /// Replaces each member.
    pub(crate) fn map(self, mut change: impl FnMut(Self) -> Self) -> Self {
        match self.data() {
            Data::Union(members) => {
                let changed: Members = members.iter().map(|&member| change(member)).collect();
                if *changed == **members { self } else { Self::union(changed) }
            }
            Data::Bot => self,
            _ => change(self),
        }
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Self) -> bool) -> Self {
        self.map(|member| if keep(member) { member } else { Self::BOT })
    }

    /// What is left where the value has passed a test for truth.
    pub(crate) fn truthy(self) -> Self {
        self.filter(|member| !member.is_nil() && member != Self::FALSE)
    }

    /// What is left where the value has failed one.
    pub(crate) fn falsy(self) -> Self {
        self.filter(|member| {
            member.is_nil()
                || member == Self::FALSE
                || member.is_unknown()
                || member.may_be_anything()
        })
    }

    /// Whether this member is an instance type that even nil belongs to.
    pub(crate) fn may_be_anything(self) -> bool {
        matches!(self.data(), Data::Instance { class, bound, .. }
            if *bound != Bound::Exact && matches!(class.as_str(), "Object" | "BasicObject" | "Kernel"))
    }

    pub(crate) fn without_nil(self) -> Self {
        self.filter(|member| !member.is_nil())
    }

    /// The same values, but with no nil worth a warning.
    pub(crate) fn quiet(self) -> Self {
        self.map(|member| if member == Self::NIL { Self::QUIET_NIL } else { member })
    }

    /// The members that say something about their values.
    pub(crate) fn known(self) -> Self {
        self.filter(|member| !member.is_unknown())
    }

    /// An unreachable value is no evidence, so it reads as unknown.
    pub(crate) fn or_dynamic(self) -> Self {
        if self == Self::BOT { Self::DYNAMIC } else { self }
    }
}

fn normalize(mut members: Members) -> Type {
    for (strong, weak) in [(Type::NIL, Type::QUIET_NIL), (Type::DYNAMIC, Type::UNSEEN)] {
        if members.contains(&strong) {
            members.retain(|member| *member != weak);
        }
    }
    let mut merged = Members::new();
    while let Some(&first) = members.first() {
        let mut kin = Members::new();
        members.retain(|member| {
            let related = are_kin(first, *member);
            if related && !kin.contains(member) {
                kin.push(*member);
            }
            !related
        });
        merged.extend(merge(kin));
    }
    merged.sort_unstable();
    match *merged {
        [] => Type::BOT,
        [only] => only,
        _ if merged.len() > MAX_MEMBERS => Type::DYNAMIC,
        _ => Type::new(Data::Union(merged.into_boxed_slice())),
    }
}

fn are_kin(a: Type, b: Type) -> bool {
    a == b
        || match (a.data(), b.data()) {
            (Data::Singleton { class: a, .. }, Data::Singleton { class: b, .. }) => a == b,
            _ => a.class().is_some() && a.class() == b.class(),
        }
}

/// Distinct members of one class, merged as far as they must be.
fn merge(kin: Members) -> Members {
    if kin.len() == 1 {
        return kin;
    }
    let bound = if kin.iter().all(|member| member.bound() == kin[0].bound()) {
        kin[0].bound()
    } else {
        Bound::Below
    };
    let Some(class) = kin[0].class() else {
        let Data::Singleton { class, .. } = kin[0].data() else { return kin };
        return [Type::singleton(*class, bound)].into_iter().collect();
    };
    let all = |test: fn(&Data) -> bool| kin.iter().all(|member| test(member.data()));
    let containers = all(|data| matches!(data, Data::Tuple { .. } | Data::Shape { .. }));
    let literals = kin.iter().all(|member| member.is_literal());
    if literals && kin.len() <= MAX_LITERALS || containers && kin.len() <= MAX_CONTAINERS {
        return kin;
    }
    let one = if containers && let Some(same_form) = merge_by_position(&kin) {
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
    [one].into_iter().collect()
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
    /// The least and greatest value of an integer member.
    pub(crate) fn integer_bounds(self) -> (Option<i64>, Option<i64>) {
        match *self.data() {
            Data::Integer(value) => (Some(value), Some(value)),
            Data::IntegerRange { min, max } => (min, max),
            _ => (None, None),
        }
    }

    pub(crate) fn is_non_empty_string(self) -> bool {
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
