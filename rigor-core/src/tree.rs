//! Joins clap's command tree with the declarations, and adds the framework's own flags.

use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, PossibleValue};
use clap::{Arg, ArgAction, Command, CommandFactory, Id};

use crate::Tool;
use crate::declaration::{Declaration, Effect};

// The ids of the added flags, spelled so as to meet none of an author's.
pub(crate) const FORMAT: &str = "__format";
pub(crate) const NO_COLOR: &str = "__no_color";
pub(crate) const SAVE_ATTACHMENTS: &str = "__save_attachments";
pub(crate) const YES: &str = "__yes";
pub(crate) const PLAN_DIGEST: &str = "__plan_digest";

/// `--format` takes the second name in a command that has an option of the first.
pub(crate) const FORMAT_NAMES: [&str; 2] = ["format", "output-format"];

pub(crate) struct Tree {
    /// Not yet built, unless it is adopted: a command line builds only the verb that it names.
    pub(crate) command: Command,
    pub(crate) root: Declaration,
}

impl Tree {
    pub(crate) fn of<C: CommandFactory + Tool>() -> Self {
        Self::joined(C::command(), C::declare())
    }

    pub(crate) fn joined(command: Command, mut root: Declaration) -> Self {
        let command = join(command, &mut root, &[]);
        Self { command, root }
    }
}

/// `globals` are the long names that the command inherits, each with its argument's id.
pub(crate) fn join(
    mut command: Command,
    node: &mut Declaration,
    globals: &[(String, Id)],
) -> Command {
    node.name = command.get_name().to_owned();
    let mut globals = globals.to_vec();
    globals.extend(global_names(&command));

    // clap adds subcommands in the order of the enum's variants, as the derive does.
    let mut children = node.children.iter_mut();
    command = command.mut_subcommands(|subcommand| match children.next() {
        Some(child) => join(subcommand, child, &globals),
        None => subcommand,
    });

    let owner = |name: &str| {
        let own = (command.get_arguments()).find(|arg| long_names(arg).any(|it| it == name));
        own.map(Arg::get_id).or_else(|| Some(&globals.iter().find(|it| it.0 == name)?.1))
    };
    let flags = added_flags(node, |name| owner(name).is_none());
    if (node.actions.iter()).any(|it| it.effect == Effect::Guarded && it.flag.is_none()) {
        node.consent.extend(owner("yes").cloned());
    }
    let is_tool_only = |id: &Id| (node.field(id)).is_some_and(|field| field.tool_only.is_some());
    command
        .mut_args(|arg| {
            let hidden = arg.is_hide_set() || is_tool_only(arg.get_id());
            let is_secret = node.field(arg.get_id()).is_some_and(|field| field.secret);
            match is_secret && arg.get_action().takes_values() {
                true => arg.hide(hidden).hide_env_values(true).hide_default_value(true),
                false => arg.hide(hidden),
            }
        })
        .args(flags.into_iter().map(|flag| flag.display_order(usize::from(u8::MAX))))
}

fn added_flags(node: &Declaration, is_free: impl Fn(&str) -> bool) -> Vec<Arg> {
    let mut flags = vec![format(node).long(FORMAT_NAMES[usize::from(!is_free("format"))])];
    if !node.actions.is_empty() && is_free("no-color") {
        flags.push(switch(NO_COLOR, "no-color").help("Print without colour"));
    }
    if node.actions.iter().any(|it| it.handler.has_attachments) && is_free("save-attachments") {
        let save = Arg::new(SAVE_ATTACHMENTS).long("save-attachments").value_name("DIR");
        let help = "Write the result's attachments into this folder";
        flags.push(save.value_parser(PathBufValueParser::new()).help(help));
    }
    if let Some(guarded) = (node.actions.iter()).find(|action| action.effect == Effect::Guarded) {
        let mut digest = Arg::new(PLAN_DIGEST)
            .long("plan-digest")
            .value_name("DIGEST")
            .value_parser(NonEmptyStringValueParser::new())
            .help("Refuse unless the plan is the one with this digest");
        match &guarded.flag {
            Some(flag) => digest = digest.requires(flag.clone()),
            // The program's own `--yes` gives the consent.
            None if !is_free("yes") => {}
            None => flags.push(
                switch(YES, "yes")
                    .visible_aliases(node.settings.yes_alias.filter(|alias| is_free(alias)))
                    .help("Apply the plan without asking"),
            ),
        }
        flags.push(digest);
    }
    flags
}

/// Global, so that it may come before the verb; each command redefines it with its own values.
fn format(node: &Declaration) -> Arg {
    // Help for these two would switch every `--help` to clap's long layout.
    let mut values = vec![PossibleValue::new("text"), PossibleValue::new("json")];
    for &(name, help) in node.actions.iter().flat_map(|action| &action.handler.formats) {
        if !values.iter().any(|value| value.get_name() == name) {
            values.push(PossibleValue::new(name).help(help));
        }
    }
    Arg::new(FORMAT)
        .global(true)
        .value_name("FORMAT")
        .value_parser(values)
        .default_value("text")
        .overrides_with(FORMAT)
        .help("How to print the result")
}

fn switch(id: &'static str, long: &'static str) -> Arg {
    (Arg::new(id).long(long).action(ArgAction::SetTrue)).overrides_with(id)
}

pub(crate) fn global_names(command: &Command) -> impl Iterator<Item = (String, Id)> {
    let globals = command.get_arguments().filter(|arg| arg.is_global_set());
    globals.flat_map(|arg| long_names(arg).map(|name| (name.to_owned(), arg.get_id().clone())))
}

pub(crate) fn long_names(arg: &Arg) -> impl Iterator<Item = &str> {
    (arg.get_long().into_iter()).chain(arg.get_all_aliases().unwrap_or_default())
}
