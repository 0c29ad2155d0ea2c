//! What the `Tool` derive records: all that clap's `Command` does not show.
//!
//! These items are public for the derive's sake and are no part of the API.
#![allow(missing_docs)]

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use clap::{ArgMatches, Args, Command, Id};

use crate::Tool;
use crate::cli::is_given;
use crate::explain::ErrorCode;
use crate::handler::Handler;
use crate::tree::YES;

/// One command of the tree. `children` are in the order of clap's subcommands.
#[derive(Default)]
pub struct Declaration {
    /// None for a mere group, else the verb itself and then what its guarded flag makes of it.
    pub actions: Vec<Action>,
    pub fields: Vec<Field>,
    pub children: Vec<Declaration>,
    /// clap's name for the command, filled in when the two trees are joined.
    pub(crate) name: String,
    pub(crate) settings: Settings,
    /// The struct, and those that it flattens.
    pub(crate) types: Vec<TypeId>,
    /// The program's own flags that give consent. No tool has a key for one.
    pub(crate) consent: Vec<Id>,
    pub(crate) adopted: Option<Adopted>,
}

/// A verb that was not derived, and so runs as a child process.
pub(crate) struct Adopted {
    /// If not, it is guarded unless the operator trusts it.
    pub(crate) knows_effect: bool,
    /// The flags that a confirmed call passes in the place of `--yes`.
    pub(crate) named_consent: Vec<Id>,
}

/// One way to run a command, and so one tool.
pub struct Action {
    pub effect: Effect,
    pub handler: Handler,
    /// The flag that selects this action on the command line.
    pub flag: Option<Id>,
    /// The URI, or its template, by which the action is also read.
    pub resource: Option<&'static str>,
    /// Whether its text is also a prompt.
    pub prompt: bool,
    /// Whether it reads standard input.
    pub stdin: bool,
    pub task: Task,
    pub idempotent: bool,
    pub open_world: bool,
    pub examples: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ReadOnly,
    Writes,
    Guarded,
    TerminalOnly(&'static str),
}

/// Whether a call is answered with a task, for the client to poll.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Task {
    #[default]
    Never,
    /// If the client takes tasks.
    Optional,
    /// Any other client is refused.
    Required,
}

/// What a group passes down to its verbs.
#[derive(Default)]
pub struct Settings {
    pub camel_case: bool,
    pub alias_prefix: Option<&'static str>,
    pub yes_alias: Option<&'static str>,
    pub errors: Vec<fn() -> Vec<&'static ErrorCode>>,
}

#[derive(Clone, Default)]
pub struct Field {
    pub id: Id,
    pub key: Option<&'static str>,
    pub cli_only: Option<&'static str>,
    pub tool_only: Option<&'static str>,
    /// The form in which the user is asked for it.
    pub ask: Option<&'static str>,
    pub required: bool,
    pub secret: bool,
    /// It has a key, though it looks like a secret or an address.
    pub ordinary: bool,
    pub range: Option<Bounds>,
    pub custom_parser: bool,
    pub has_missing_value: bool,
    /// `Vec<T>`, if the field is a `Vec<Vec<T>>`.
    pub inner_list: Option<TypeId>,
    /// Such as `("requires", ["output"])`: a method of `Arg`, with its string literals.
    pub relations: &'static [(&'static str, &'static [&'static str])],
}

/// An inclusive range of integers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Bounds {
    pub min: Option<i128>,
    pub max: Option<i128>,
}

/// Finds the declaration of a flattened type, which may be another crate's and have none: the
/// inherent `declare` wins where it applies, and [`Foreign`] takes the rest.
pub struct Flattened<T>(PhantomData<T>);

pub trait Foreign {
    fn declare() -> Declaration {
        Declaration::default()
    }
}

impl<T> Foreign for Flattened<T> {}

impl<T: Tool> Flattened<T> {
    pub fn declare() -> Declaration {
        T::declare()
    }
}

impl Declaration {
    pub fn of<T: 'static>() -> Self {
        Self { types: vec![TypeId::of::<T>()], ..Self::default() }
    }

    pub fn flatten<T: Args + 'static>(&mut self, inner: Self, cli_only: Option<&'static str>) {
        if cli_only.is_some() {
            let command = T::augment_args(Command::new(""));
            self.fields.extend(command.get_arguments().map(|arg| Field {
                id: arg.get_id().clone(),
                cli_only,
                secret: inner.field(arg.get_id()).is_some_and(|field| field.secret),
                ..Field::default()
            }));
        } else {
            self.fields.extend(inner.fields);
        }
        self.types.push(TypeId::of::<T>());
        self.types.extend(inner.types);
        self.children.extend(inner.children);
        self.settings.errors.extend(inner.settings.errors);
    }

    pub fn inherit(&mut self, outer: &Settings) {
        let own = &mut self.settings;
        own.camel_case |= outer.camel_case;
        own.alias_prefix = own.alias_prefix.or(outer.alias_prefix);
        own.yes_alias = own.yes_alias.or(outer.yes_alias);
        own.errors.extend(&outer.errors);
        for child in &mut self.children {
            child.inherit(outer);
        }
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Whether the command line has `--yes`, or what stands for it. `--yes=false` does not count.
    pub(crate) fn gives_consent(&self, matches: &ArgMatches) -> bool {
        (self.consent.iter().map(Id::as_str).chain([YES]))
            .any(|id| is_given(matches, id) && !matches!(matches.try_get_one(id), Ok(Some(false))))
    }

    /// Whether `test` holds for any action of this command or of those beneath it.
    pub(crate) fn has_action(&self, test: fn(&Action) -> bool) -> bool {
        self.actions.iter().any(test) || self.children.iter().any(|child| child.has_action(test))
    }

    pub(crate) fn field(&self, id: &Id) -> Option<&Field> {
        self.fields.iter().find(|field| field.id == *id)
    }
}

impl Bounds {
    pub fn of<T: Copy + Into<i128>>(range: &impl RangeBounds<T>) -> Self {
        let inclusive = |bound: Bound<&T>, step: i128| match bound {
            Bound::Included(&end) => Some(end.into()),
            Bound::Excluded(&end) => Some(end.into() + step),
            Bound::Unbounded => None,
        };
        Self { min: inclusive(range.start_bound(), 1), max: inclusive(range.end_bound(), -1) }
    }
}
