//! Works out from a program's `Command`, and its author's statements, what the derive would declare.

use std::ffi::OsString;

use clap::{Arg, Command, Id};

use super::call::Failure;
use super::consent::{ConsentFlag, is_switch};
use super::graft::Grafted;
use crate::catalog::nearest;
use crate::declaration::{Action, Adopted, Declaration, Effect, Field, Task};
use crate::explain::ExplainError;
use crate::handler::Handler;
use crate::tree::{Tree, long_names};
use crate::{Error, Result};

pub(super) struct Statement {
    pub(super) path: Vec<String>,
    pub(super) claim: Claim,
}

/// A `String` names an argument.
pub(super) enum Claim {
    Effect(Effect),
    Consent(String),
    Excluded(String, &'static str),
    Ordinary(String),
    Secret(String),
    Text(String),
    Stdin,
    Task,
    Example(&'static str),
}

struct Survey<'a> {
    statements: &'a [Statement],
    grafted: Vec<Grafted>,
    consent_variables: Vec<OsString>,
}

/// What a command passes down to those beneath it.
#[derive(Clone, Default)]
struct Scope {
    path: Vec<String>,
    effect: Option<Effect>,
    /// The consent flags that a command line can have by this point.
    consent: Vec<Id>,
    /// Those of them that the author named.
    named_consent: Vec<Id>,
    /// Those of them that are only a `--force`.
    force: Vec<Id>,
    /// The global flags that are no consent, whatever their names.
    ordinary: Vec<Id>,
}

/// The program's tree, and the variables that would set its consent flags.
pub(super) fn survey(
    mut command: Command,
    statements: &[Statement],
    grafted: Vec<Grafted>,
) -> Result<(Tree, Vec<OsString>)> {
    // Only a built command shows its deferred verbs and the globals that it inherits.
    command.build();
    statements.iter().try_for_each(|statement| statement.check(&command, &grafted))?;
    let mut survey = Survey { statements, grafted, consent_variables: Vec::new() };
    let root = survey.declare(&mut command, Scope::default());
    Ok((Tree { command, root }, survey.consent_variables))
}

pub(super) fn no_verb(path: &[String], name: &str, group: &Command) -> Error {
    let similar = nearest(name, group.get_subcommands().map(Command::get_name))
        .map_or_else(String::new, |similar| format!("; the nearest to `{name}` is `{similar}`"));
    Error::internal(format!("`Adopt` names `{}`, which is no verb{similar}", path.join(" ")))
}

impl Statement {
    fn check(&self, root: &Command, grafted: &[Grafted]) -> Result<()> {
        let command = self.path.iter().try_fold(root, |group, name| {
            (group.get_subcommands().find(|it| it.get_name() == name && !is_help(group, it)))
                .ok_or_else(|| no_verb(&self.path, name, group))
        })?;
        let verb = [&[root.get_name().to_owned()], &self.path[..]].concat().join(" ");
        let fail = |problem| Err(Error::internal(format!("`Adopt` names {problem}")));
        if grafted.iter().any(|derived| self.path.starts_with(&derived.path)) {
            return fail(format!("`{verb}`, which is derived; use `#[tool(…)]` on it"));
        }
        match &self.claim {
            Claim::Consent(name)
            | Claim::Excluded(name, _)
            | Claim::Ordinary(name)
            | Claim::Secret(name)
            | Claim::Text(name) => {
                match command.get_arguments().find(|arg| answers_to(arg, name)) {
                    None => fail(format!("`{name}`, which is no argument of `{verb}`")),
                    Some(arg) if matches!(self.claim, Claim::Consent(_)) && !is_switch(arg) => {
                        fail(format!("`{name}` as the consent of `{verb}`, but it takes a value"))
                    }
                    Some(_) => Ok(()),
                }
            }
            Claim::Example(_) if is_mere_group(command) => {
                fail(format!("`{verb}` for an example, but it is only a group"))
            }
            Claim::Effect(_) | Claim::Example(_) | Claim::Stdin | Claim::Task => Ok(()),
        }
    }
}

impl<'a> Survey<'a> {
    fn declare(&mut self, command: &mut Command, mut scope: Scope) -> Declaration {
        if let Some(at) = self.grafted.iter().position(|derived| derived.path == scope.path) {
            let mut node = self.grafted.swap_remove(at).node;
            share_consent(&mut node, command, &scope.consent);
            return node;
        }
        let claims: Vec<&'a Claim> = (self.statements.iter())
            .filter_map(|it| (it.path == scope.path).then_some(&it.claim))
            .collect();
        let inherited = scope.clone();
        let consent = self.take_consent(command, &claims, &mut scope);

        // What is said of a group lifts no gate that a verb beneath it puts up.
        let puts_up_gate = consent.iter().any(|id| !inherited.consent.contains(id));
        let holds = |effect: &Effect| {
            !puts_up_gate || matches!(effect, Effect::Guarded | Effect::TerminalOnly(_))
        };
        let stated = claims.iter().rev().find_map(|claim| match claim {
            Claim::Effect(effect) => Some(*effect),
            _ => None,
        });
        let effect = stated.or(inherited.effect.filter(holds));
        scope.effect = stated.or(inherited.effect).filter(holds);

        let mut node = Declaration { consent, ..Declaration::default() };
        node.name = command.get_name().to_owned();
        let with_groups: Vec<&'a Claim> = (self.statements.iter())
            .filter_map(|it| scope.path.starts_with(&it.path).then_some(&it.claim))
            .collect();
        node.fields = (command.get_arguments())
            .filter_map(|arg| field(arg, if arg.is_global_set() { &with_groups } else { &claims }))
            .collect();
        if !is_mere_group(command) {
            let asks = scope.consent.iter().any(|id| !scope.force.contains(id));
            let named_consent = scope.named_consent.clone();
            node.adopted = Some(Adopted { knows_effect: effect.is_some() || asks, named_consent });
            let mut action = action(command, effect.unwrap_or(Effect::Guarded), &claims);
            // Input could answer the question of a verb that asks, and that has no gate before it.
            let could_answer = asks && action.effect != Effect::Guarded;
            action.stdin = with_groups.iter().any(|claim| matches!(claim, Claim::Stdin))
                || (!could_answer && mentions_stdin(command));
            if with_groups.iter().any(|claim| matches!(claim, Claim::Task)) {
                action.task = Task::Optional;
            }
            node.actions.push(action);
            node.settings.errors.push(Failure::codes);
        }

        if command.is_args_conflicts_with_subcommands_set() {
            let is_local = |id: &Id| {
                command.get_arguments().any(|arg| arg.get_id() == id && !arg.is_global_set())
            };
            scope.consent.retain(|id| inherited.consent.contains(id) || !is_local(id));
            scope.named_consent.retain(|id| scope.consent.contains(id));
        }
        // clap's `help` comes last.
        let count = command.get_subcommands().filter(|verb| !is_help(command, verb)).count();
        for verb in command.get_subcommands_mut().take(count) {
            let mut scope = scope.clone();
            scope.path.push(verb.get_name().to_owned());
            node.children.push(self.declare(verb, scope));
        }
        node
    }

    /// Finds the command's consent flags, and cuts them off from the environment.
    fn take_consent(
        &mut self,
        command: &mut Command,
        claims: &[&Claim],
        scope: &mut Scope,
    ) -> Vec<Id> {
        let mut consent = Vec::new();
        *command = std::mem::take(command).mut_args(|arg| {
            let id = arg.get_id().clone();
            let is_named = (claims.iter())
                .any(|claim| matches!(claim, Claim::Consent(name) if answers_to(&arg, name)))
                || arg.is_global_set() && scope.named_consent.contains(&id);
            let flag = ConsentFlag::of(&arg);
            let is_force = flag == Some(ConsentFlag::Force);
            let is_ordinary = arg.is_global_set() && scope.ordinary.contains(&id)
                || claims.iter().any(|claim| match claim {
                    Claim::Ordinary(name) => answers_to(&arg, name),
                    Claim::Excluded(name, _) => is_force && answers_to(&arg, name),
                    _ => false,
                });
            if !is_named && (flag.is_none() || is_ordinary) {
                scope.consent.retain(|known| !arg.is_global_set() || *known != id);
                scope.ordinary.extend((is_ordinary && arg.is_global_set()).then_some(id));
                return arg;
            }
            scope.force.retain(|known| *known != id);
            scope.force.extend((is_force && !is_named).then(|| id.clone()));
            scope.named_consent.extend(is_named.then(|| id.clone()));
            scope.consent.push(id.clone());
            consent.push(id);
            self.consent_variables.extend(arg.get_env().map(OsString::from));
            arg.env(None)
        });
        consent
    }
}

/// The program's global consent flags are no keys of a derived verb either.
fn share_consent(node: &mut Declaration, command: &Command, consent: &[Id]) {
    let globals = command.get_arguments().filter(|arg| arg.is_global_set()).map(Arg::get_id);
    node.consent.extend(globals.filter(|&id| consent.contains(id)).cloned());
    for (child, verb) in node.children.iter_mut().zip(command.get_subcommands()) {
        share_consent(child, verb, consent);
    }
}

fn action(command: &Command, effect: Effect, claims: &[&Claim]) -> Action {
    let examples = claims.iter().filter_map(|claim| match claim {
        Claim::Example(line) => Some(*line),
        _ => None,
    });
    let only_external = Effect::TerminalOnly("it only runs external subcommands");
    Action {
        effect: if command.is_subcommand_required_set() { only_external } else { effect },
        handler: Handler::adopted(),
        flag: None,
        resource: None,
        prompt: false,
        stdin: false,
        task: Task::Never,
        idempotent: false,
        open_world: true,
        // The derive's examples are static, and a process surveys its program once.
        examples: examples.collect::<Vec<_>>().leak(),
    }
}

fn field(arg: &Arg, claims: &[&Claim]) -> Option<Field> {
    let cli_only = claims.iter().find_map(|claim| match claim {
        Claim::Excluded(name, reason) if answers_to(arg, name) => Some(*reason),
        _ => None,
    });
    // A default such as `10MB` gives away a custom parser, which clap does not show.
    let custom_parser = (arg.get_default_values().iter())
        .any(|word| has_unit(&word.to_string_lossy(), arg.get_value_delimiter()))
        || claims.iter().any(|claim| matches!(claim, Claim::Text(name) if answers_to(arg, name)));
    let secret = claims.iter().any(|it| matches!(it, Claim::Secret(name) if answers_to(arg, name)));
    let ordinary =
        claims.iter().any(|it| matches!(it, Claim::Ordinary(name) if answers_to(arg, name)));
    (cli_only.is_some() || custom_parser || secret || ordinary).then(|| Field {
        id: arg.get_id().clone(),
        cli_only,
        custom_parser,
        secret,
        ordinary,
        ..Field::default()
    })
}

/// Whether the verb's help speaks of standard input, or an argument stands for it by default.
fn mentions_stdin(command: &Command) -> bool {
    let own = [
        command.get_about(),
        command.get_long_about(),
        command.get_after_help(),
        command.get_after_long_help(),
    ];
    let of_arguments =
        command.get_arguments().flat_map(|arg| [arg.get_help(), arg.get_long_help()]);
    let mut helps =
        own.into_iter().chain(of_arguments).flatten().map(|it| it.to_string().to_lowercase());
    helps.any(|help| help.contains("stdin") || help.contains("standard input"))
        || command.get_arguments().any(|arg| arg.get_long() == Some("stdin"))
        || command.get_positionals().any(|arg| arg.get_default_values() == ["-"])
}

fn has_unit(default: &str, delimiter: Option<char>) -> bool {
    (default.split(|c| Some(c) == delimiter))
        .any(|item| item.chars().count() > 1 && item.parse::<f64>().is_err())
}

/// Whether the command does nothing but lead to others.
fn is_mere_group(command: &Command) -> bool {
    let wants_more =
        command.is_arg_required_else_help_set() && command.get_positionals().next().is_none();
    command.has_subcommands() && (command.is_subcommand_required_set() || wants_more)
}

fn is_help(group: &Command, verb: &Command) -> bool {
    verb.get_name() == "help" && !group.is_disable_help_subcommand_set()
}

fn answers_to(arg: &Arg, name: &str) -> bool {
    match (name.strip_prefix("--"), name.strip_prefix('-')) {
        (Some(long), _) => long_names(arg).any(|it| it == long),
        (None, Some(short)) => arg.get_short().is_some_and(|it| short.chars().eq([it])),
        (None, None) => arg.get_id() == name,
    }
}
