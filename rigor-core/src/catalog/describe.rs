//! Says in words what a schema that real clients accept cannot: conflicts and requirements.

use clap::Arg;

use super::Entry;
use super::argv::spelling;
use super::keys::Key;
use super::schema::last_resort;
use super::shape::{Arity, Scalar, Shape, is_listed, repeats};

pub(crate) const GATE: &str =
    "Without `confirm`, this changes nothing and returns its plan for the user to review.";

pub(super) const CONFIRM: &str = "Set to true only once the user has agreed to the plan. Leave it \
                                  out to see the plan.";

pub(super) const DIGEST: &str =
    "With `confirm`: the digest of the plan that was reviewed. Any other plan is refused.";

pub(super) const STDIN: &str = "The text of standard input. It is empty if this is left out.";

/// Names of values that say no more than a key's type.
const PLAIN_VALUE_NAMES: [&str; 12] = [
    "arg", "bool", "count", "int", "n", "name", "num", "number", "path", "string", "text", "value",
];

impl Entry<'_> {
    /// The argument's help, and then a sentence for each rule that binds it.
    pub(crate) fn describe(self, key: &Key) -> String {
        let mut sentences: Vec<String> = help(&key.arg).into_iter().collect();
        sentences.extend(value_names(key));
        sentences.extend(form(key));
        sentences.extend(choices(key));
        sentences.extend(defaults(key));
        sentences.extend(self.relations(key));
        if key.field.ask.is_some() && !key.required {
            sentences.push("Leave it out to have the user asked".to_owned());
        }
        let closed = sentences.into_iter().map(|sentence| {
            let stop = if sentence.ends_with(['.', '?', '!', ':']) { "" } else { "." };
            format!("{sentence}{stop}")
        });
        closed.collect::<Vec<_>>().join(" ")
    }

    /// The sentences for how `key` relates to the others.
    fn relations(self, key: &Key) -> Vec<String> {
        let command = self.levels()[key.depth].1;
        let names = |ids: &[&str], separator: &str| self.names(ids, key.depth, separator);
        let mut sentences = Vec::new();
        if key.arg.is_exclusive_set() {
            sentences.push("Cannot be used with any other key".to_owned());
        }
        let conflicts: Vec<_> = key.conflicts.iter().map(clap::Id::as_str).collect();
        sentences.extend(names(&conflicts, " or ").map(|it| format!("Cannot be used with {it}")));
        if key.arg.is_required_set() && !key.required && key.arg.get_env().is_none() {
            sentences.extend(names(&conflicts, " or ").map(|_| "Otherwise required".to_owned()));
        }
        for group in command.get_groups().filter(|group| group.is_required_set()) {
            if group.get_args().any(|id| id == key.arg.get_id()) {
                let members = names(&[group.get_id().as_str()], " or ");
                sentences.extend(members.map(|it| format!("Give {it}")));
            }
        }
        for &(method, words) in key.field.relations {
            let pairs = words.as_chunks::<2>().0.iter();
            let conditions = |separator: &str| {
                let each = (pairs.clone())
                    .filter_map(|[id, value]| Some(format!("{} is {value:?}", names(&[id], "")?)));
                Some(each.collect::<Vec<_>>().join(separator)).filter(|it| !it.is_empty())
            };
            sentences.extend(match method {
                "requires" | "requires_all" => {
                    names(words, " and ").map(|it| format!("Needs {it}"))
                }
                "required_unless_present" | "required_unless_present_any" => {
                    names(words, " or ").map(|it| format!("Required unless {it} is given"))
                }
                "required_unless_present_all" => {
                    names(words, " and ").map(|it| format!("Required unless {it} are given"))
                }
                "required_if_eq" | "required_if_eq_any" => {
                    conditions(" or ").map(|it| format!("Required if {it}"))
                }
                "required_if_eq_all" => conditions(" and ").map(|it| format!("Required if {it}")),
                "requires_if" | "requires_ifs" => pairs
                    .filter_map(|[value, id]| {
                        Some(format!("{value:?} needs {}", names(&[id], "")?))
                    })
                    .reduce(|one, other| format!("{one}; {other}")),
                _ => None,
            });
        }
        sentences
    }

    /// The keys of these arguments or groups, or None if they have none.
    fn names(self, ids: &[&str], depth: usize, separator: &str) -> Option<String> {
        let groups = || self.levels()[depth].1.get_groups();
        let name = |id: &str| {
            let key = self.key_of(id, depth)?;
            Some(format!("`{}`", key.name))
        };
        let each = (ids.iter()).filter_map(|&id| match groups().find(|it| it.get_id() == id) {
            Some(group) => (group.get_args().filter_map(|id| name(id.as_str())))
                .reduce(|one, other| format!("{one} or {other}")),
            None => name(id),
        });
        each.reduce(|one, other| format!("{one}{separator}{other}"))
    }

    pub(super) fn key_of(&self, id: &str, depth: usize) -> Option<&Key> {
        (self.keys().iter())
            .find(|key| key.arg.get_id() == id && (key.depth == depth || key.arg.is_global_set()))
    }
}

pub(crate) fn help(arg: &Arg) -> Option<String> {
    let help = arg.get_long_help().or(arg.get_help())?.to_string();
    Some(help.trim().to_owned()).filter(|help| !help.is_empty())
}

/// What the schema's `default` cannot say.
fn defaults(key: &Key) -> Vec<String> {
    let (arg, last_resort) = (&key.arg, last_resort(key));
    let mut sentences = Vec::new();
    let variable = arg.get_env().and_then(|name| match arg.is_hide_env_set() {
        true => last_resort.as_ref().map(|_| "a variable of the server's".to_owned()),
        false => Some(format!("the server's ${}", name.display())),
    });
    sentences.extend(variable.map(|variable| match &last_resort {
        Some(value) => format!("Defaults to {variable}, or to {value} if that is not set"),
        None => format!("Defaults to {variable}"),
    }));
    // clap has no getter for `default_value_if`.
    if last_resort.is_some() && !format!("{arg:?}").contains("default_vals_ifs: []") {
        sentences.push("Other keys may change the default".to_owned());
    }
    sentences
}

/// Such as `KEY=VALUE` or `SECONDS`, which may be all that the help says of the value's form.
fn value_names(key: &Key) -> Option<String> {
    let plain = |name: &str| {
        let name = name.to_lowercase().replace(['-', '_'], "");
        name.strip_suffix('s').unwrap_or(&name).to_owned()
    };
    let own = [key.name.as_str(), key.arg.get_id().as_str()].into_iter().chain(key.arg.get_long());
    let known: Vec<_> = own.chain(PLAIN_VALUE_NAMES).map(plain).collect();
    let names = key.arg.get_value_names()?;
    let is_open = !matches!(key.shape.scalar()?, Scalar::Boolean | Scalar::Choice(_));
    let says_more = names.iter().any(|name| !known.contains(&plain(name)));
    let names: Vec<_> = names.iter().map(|name| format!("<{name}>")).collect();
    (is_open && says_more).then(|| format!("Takes {}", names.join(" ")))
}

fn form(key: &Key) -> Vec<String> {
    let (arg, arity) = (&key.arg, Arity::of(&key.arg));
    let mut sentences = Vec::new();
    match key.shape {
        Shape::Switch { when_present: false } => {
            sentences.push(format!("Set it to false for {}", spelling(arg)));
        }
        Shape::OneOrBare(_) => sentences.push("`true` gives the option with no value".to_owned()),
        Shape::List(_) if repeats(arg) && !arg.is_positional() && arity.min == arity.max => {
            sentences.extend((arity.min > 1).then(|| format!("Items go in sets of {}", arity.min)));
        }
        _ => {}
    }
    let delimiter = arg.get_value_delimiter();
    sentences.extend(delimiter.map(|delimiter| format!("No item may hold {delimiter:?}")));
    sentences
}

fn choices(key: &Key) -> Vec<String> {
    let Some(Scalar::Choice(choices)) = key.shape.scalar() else {
        return Vec::new();
    };
    (choices.iter().filter(|choice| is_listed(choice)))
        .filter_map(|choice| Some(format!("`{}`: {}", choice.get_name(), choice.get_help()?)))
        .collect()
}
