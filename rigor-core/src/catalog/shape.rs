//! The JSON form of a clap argument.

use std::any::TypeId;
use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction};

use crate::declaration::{Bounds, Field};

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    /// A flag. Its key holds the field's value, which the flag sets to `when_present`.
    Switch {
        when_present: bool,
    },
    /// How many times a flag is given.
    Count,
    One(Scalar),
    /// An option whose value is optional. `true` gives the option alone.
    OneOrBare(Scalar),
    List(Scalar),
    /// A list of values for each occurrence.
    Groups(Scalar),
}

#[derive(Debug, Clone)]
pub(crate) enum Scalar {
    Boolean,
    Integer(Bounds),
    Number,
    Choice(Vec<PossibleValue>),
    Character,
    Path,
    Text,
}

/// How many values one occurrence of an argument takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arity {
    pub(crate) min: usize,
    pub(crate) max: usize,
}

impl Shape {
    /// `field` is missing for an argument that was not declared with the derive.
    pub(crate) fn of(arg: &Arg, field: Option<&Field>) -> Self {
        match arg.get_action() {
            ArgAction::SetTrue => return Self::Switch { when_present: true },
            ArgAction::SetFalse => return Self::Switch { when_present: false },
            ArgAction::Count => return Self::Count,
            _ => {}
        }
        let (scalar, arity) = (Scalar::of(arg, field), Arity::of(arg));
        let may_group = repeats(arg) && !arg.is_positional();
        // A parser may make an inner list out of one word, and then the words are a flat list.
        let parsed = arg.get_value_parser().type_id();
        let keeps_groups = |field: &Field| field.inner_list.is_some_and(|list| parsed != list);
        if may_group && field.map_or(arity.min > 1, keeps_groups) {
            return Self::Groups(scalar);
        }
        if repeats(arg) || arity.max > 1 || arg.get_value_delimiter().is_some() {
            return Self::List(scalar);
        }
        // With a value for when it is missing, the option alone says nothing new.
        let has_bare_form = arity.min == 0
            && !arg.is_positional()
            && !matches!(scalar, Scalar::Boolean)
            && !field.is_some_and(|field| field.has_missing_value);
        if has_bare_form { Self::OneOrBare(scalar) } else { Self::One(scalar) }
    }

    /// None for a flag.
    pub(crate) fn scalar(&self) -> Option<&Scalar> {
        match self {
            Self::Switch { .. } | Self::Count => None,
            Self::One(it) | Self::OneOrBare(it) | Self::List(it) | Self::Groups(it) => Some(it),
        }
    }
}

impl Scalar {
    fn of(arg: &Arg, field: Option<&Field>) -> Self {
        let parsed = arg.get_value_parser().type_id();
        let choices = arg.get_possible_values();
        let offers = |word: &str| choices.iter().any(|choice| choice.get_name() == word);
        if parsed == TypeId::of::<bool>() && offers("true") && offers("false") {
            return Self::Boolean;
        }
        if choices.iter().any(is_listed) {
            return Self::Choice(choices);
        }
        let of_type = integer_types().find(|(id, _)| parsed == *id);
        let of_type = of_type.map(|(_, bounds)| bounds);
        if let Some(range) = field.and_then(|field| field.range) {
            let limits = of_type.unwrap_or_default();
            return Self::Integer(Bounds {
                min: range.min.max(limits.min),
                max: range.max.into_iter().chain(limits.max).min(),
            });
        }
        if parsed == TypeId::of::<PathBuf>() {
            Self::Path
        } else if field.is_some_and(|field| field.custom_parser) {
            // It may read `10MB` or `0x1f` into its number.
            Self::Text
        } else if let Some(bounds) = of_type {
            Self::Integer(bounds)
        } else if is_float(arg) {
            Self::Number
        } else if parsed == TypeId::of::<char>() {
            Self::Character
        } else {
            Self::Text
        }
    }
}

impl Arity {
    pub(crate) fn of(arg: &Arg) -> Self {
        let range = arg.get_num_args().unwrap_or_default();
        Self { min: range.min_values(), max: range.max_values() }
    }
}

/// Whether the argument may occur more than once, and keeps the values of each occurrence.
pub(crate) fn repeats(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::Append)
}

pub(super) fn is_float(arg: &Arg) -> bool {
    let parsed = arg.get_value_parser().type_id();
    parsed == TypeId::of::<f64>() || parsed == TypeId::of::<f32>()
}

/// Whether a schema offers this value. Some clients refuse an enum with an empty string.
pub(crate) fn is_listed(choice: &PossibleValue) -> bool {
    !choice.is_hide_set() && !choice.get_name().is_empty()
}

fn integer_types() -> impl Iterator<Item = (TypeId, Bounds)> {
    macro_rules! with_non_zero {
        ($($int:ty),*) => {[$({
            let (min, max) = (<$int>::MIN as i128, i128::try_from(<$int>::MAX).ok());
            let above_zero = if min == 0 { 1 } else { min };
            [
                (TypeId::of::<$int>(), Bounds { min: Some(min), max }),
                (TypeId::of::<NonZero<$int>>(), Bounds { min: Some(above_zero), max }),
            ]
        }),*]};
    }
    let types = with_non_zero!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
    types.into_iter().flatten()
}
