//! Ways to forget part of what a type says, once that part may no longer hold.

use crate::table;
use crate::table::{Bound, Data, Operation, Type, is_container};

impl Type {
    /// Literal values become their classes; tuples and shapes keep their form.
    pub fn widen(self) -> Self {
        self.derive(Operation::Widen, || {
            self.map(|member| match member.data() {
                Data::Integer(_) | Data::IntegerRange { .. } => Self::INTEGER,
                Data::Float(_) => Self::FLOAT,
                Data::String { .. } | Data::NonEmptyString => Self::STRING,
                Data::Symbol(_) => Self::SYMBOL,
                Data::True | Data::False => Self::BOOL,
                _ => member.map_parts(Self::widen),
            })
        })
    }

    /// Tuples and shapes become plain arrays and hashes, as after `sort!` or `shift`.
    pub fn unshaped(self) -> Self {
        self.derive(Operation::Unshaped, || {
            self.map(|member| match member.data() {
                Data::Tuple { .. } => Self::array(member.argument(0).widen().excuse_nil()),
                Data::Shape { .. } => {
                    Self::hash(member.argument(0).widen(), member.argument(1).widen().excuse_nil())
                }
                Data::String { .. } | Data::NonEmptyString => Self::STRING,
                _ => member,
            })
        })
    }

    /// The type once `keys` and `values` may have been put into it.
    pub fn holding(self, keys: Self, values: Self) -> Self {
        let (keys, values) = (keys.widen(), values.widen().excuse_nil());
        self.map(|member| {
            if member.is_frozen() {
                return member;
            }
            let member = member.unshaped();
            match member.data() {
                Data::Instance { class, args, bound } if is_container(*class) => match **args {
                    [key, value] => {
                        Self::generic(*class, [key.join(keys), value.join(values)], *bound)
                    }
                    _ => Self::generic(*class, [member.argument(0).join(values)], *bound),
                },
                _ => member,
            }
        })
    }

    /// The type once code that we cannot see may have changed the value in any way.
    pub fn loosen(self) -> Self {
        if !self.is_perishable() {
            return self;
        }
        self.derive(Operation::Loosen, || self.loosen_parts().holding(Self::DYNAMIC, Self::DYNAMIC))
    }

    /// The same for what the value holds, while the value itself is untouched.
    pub fn loosen_parts(self) -> Self {
        if !self.is_perishable() {
            return self;
        }
        self.derive(Operation::LoosenParts, || self.map(|member| member.map_parts(Self::loosen)))
    }

    pub fn with_frozen(self, frozen: bool) -> Self {
        Self::cached(Operation::WithFrozen, [self.bits(), frozen.into()], || {
            self.map(|member| match member.data() {
                _ if member.is_frozen() == frozen => member,
                Data::String { text, .. } => Self::new(Data::String { text: *text, frozen }),
                Data::Tuple { items, .. } => {
                    Self::new(Data::Tuple { items: items.clone(), frozen })
                }
                Data::Shape { entries, .. } => {
                    Self::new(Data::Shape { entries: entries.clone(), frozen })
                }
                _ => member,
            })
        })
    }

    /// The type as it reads outside the method that it was inferred in.
    pub fn absolute(self) -> Self {
        if !self.has(table::RELATIVE) {
            return self;
        }
        self.derive(Operation::Absolute, || self.relative_to(Self::DYNAMIC, Self::DYNAMIC))
    }

    /// A method's return type, for a call on `receiver` whose block returns `yielded`.
    pub fn relative_to(self, receiver: Self, yielded: Self) -> Self {
        if !self.has(table::RELATIVE) {
            return self;
        }
        self.map(|member| match (member.bound(), receiver.data()) {
            _ if member == Self::YIELDED => yielded,
            (Bound::Exact | Bound::Below, _) => member,
            (Bound::Receiver, _) if !receiver.is_unknown() => receiver,
            (Bound::MadeByReceiver, Data::Singleton { .. }) => receiver.instance_made(),
            _ => member.with_bound(Bound::Below),
        })
    }

    /// What `new` makes when it is called on this member.
    pub fn instance_made(self) -> Self {
        match *self.data() {
            Data::Singleton { class, bound: Bound::Receiver } => {
                Self::instance(class, Bound::MadeByReceiver)
            }
            Data::Singleton { class, bound } => Self::instance(class, bound),
            _ => Self::DYNAMIC,
        }
    }

    pub fn with_bound(self, bound: Bound) -> Self {
        match self.data() {
            Data::Instance { class, args, .. } => {
                Self::generic(*class, args.iter().copied(), bound)
            }
            Data::Singleton { class, .. } => Self::singleton(*class, bound),
            _ => self,
        }
    }

    /// Replaces the elements, values or type arguments of this member.
    pub fn map_parts(self, mut change: impl FnMut(Self) -> Self) -> Self {
        match self.data() {
            Data::Tuple { items, frozen } => {
                Self::tuple(items.iter().map(|&item| change(item))).with_frozen(*frozen)
            }
            Data::Shape { entries, frozen } => {
                let pairs: Vec<_> =
                    entries.iter().map(|&(key, value)| (key, change(value))).collect();
                Self::shape(&pairs).with_frozen(*frozen)
            }
            Data::Instance { class, args, bound } if !args.is_empty() => {
                Self::generic(*class, args.iter().map(|&arg| change(arg)), *bound)
            }
            _ => self,
        }
    }
}
