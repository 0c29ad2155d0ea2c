//! Tells by its name whether a flag of an adopted program gives consent.

use std::any::TypeId;

use clap::Arg;

use crate::catalog::shape::Arity;
use crate::tree::long_names;

/// Without their dashes and underscores.
const YES_NAMES: [&str; 15] = [
    "assumeyes",
    "autoapprove",
    "autoconfirm",
    "autoyes",
    "confirm",
    "confirmed",
    "noconfirm",
    "noconfirmation",
    "noprompt",
    "noprompts",
    "skipconfirm",
    "skipconfirmation",
    "skipprompt",
    "skipprompts",
    "yes",
];

/// Of several such flags, a confirmed call passes the one that sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ConsentFlag {
    /// Answers a question that the program would ask.
    Yes,
    /// May also override a check, and does not show that the program would ask.
    Force,
}

impl ConsentFlag {
    pub(crate) fn of(arg: &Arg) -> Option<Self> {
        if !is_switch(arg) {
            return None;
        }
        // The id `confirm` may belong to `--interactive`.
        let id = Some(arg.get_id().as_str()).filter(|&id| arg.get_long().is_none() || id == "yes");
        let names: Vec<_> =
            long_names(arg).chain(id).map(|it| it.replace(['-', '_'], "").to_lowercase()).collect();
        let mut shorts = arg.get_all_short_aliases().into_iter().flatten().chain(arg.get_short());
        let is_other_initial =
            |name: &String| name.starts_with('y') && name != "y" && !name.starts_with("yes");
        let is_short_yes = shorts.any(|short| short == 'y') && !names.iter().any(is_other_initial);
        if is_short_yes || names.iter().any(|name| YES_NAMES.contains(&name.as_str())) {
            return Some(Self::Yes);
        }
        names.iter().any(|name| name == "force").then_some(Self::Force)
    }
}

/// Whether the option can stand alone, or takes `true`.
pub(super) fn is_switch(arg: &Arg) -> bool {
    let is_boolean = arg.get_value_parser().type_id() == TypeId::of::<bool>();
    !arg.is_positional() && (Arity::of(arg).min == 0 || is_boolean)
}
