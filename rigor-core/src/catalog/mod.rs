//! The verbs as tools. A tool's keys and schemas are worked out on first use.

pub(crate) mod argv;
mod call;
mod coerce;
pub(crate) mod describe;
pub(crate) mod form;
pub(crate) mod keys;
mod parser;
mod patterns;
mod pins;
mod rejection;
mod request;
mod run;
pub(crate) mod schema;
mod secrecy;
mod secrets;
pub(crate) mod shape;
pub(crate) mod template;
mod validate;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use clap::Command;

pub(crate) use self::argv::Preset;
pub(crate) use self::call::Unavailable;
use self::keys::{Excluded, Interface, Key};
use self::parser::Parsers;
pub(crate) use self::parser::without_value_parsers;
pub(crate) use self::patterns::{NamePattern, Patterns};
pub(crate) use self::pins::Pin;
pub(crate) use self::request::{Fingerprint, Request};
pub use self::run::Reply;
pub(crate) use self::run::{Oversized, Stop};
pub(crate) use self::secrecy::has_secret_name;
pub(crate) use self::secrets::Secrets;
use crate::adopt::consent::ConsentFlag;
use crate::declaration::{Action, Declaration, Effect};
use crate::tree::Tree;
use crate::{App, Error, Result};

pub(crate) struct Catalog {
    roots: Vec<Root>,
    slots: Vec<Slot>,
    /// By name and by alias.
    index: HashMap<String, usize>,
    overrides: Overrides,
    secrets: OnceLock<Secrets>,
}

/// What whoever starts the server says of its tools.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub(crate) presets: Vec<Preset>,
    pub(crate) pins: Vec<Pin>,
    /// These run unasked, if their effect is undeclared.
    pub(crate) trusted: Patterns,
    /// These need consent, trusted or not.
    pub(crate) guarded: Patterns,
}

/// One of the program's trees.
struct Root {
    tree: Arc<Tree>,
    /// Built, so that it shows defaults, indices and inherited globals.
    command: Command,
    parsers: Parsers,
}

/// One action of one verb: a tool, unless it has an [`exclusion`](Entry::exclusion).
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    catalog: &'a Catalog,
    slot: &'a Slot,
}

struct Slot {
    name: String,
    root: usize,
    /// The position of each subcommand on the way down from the root.
    route: Vec<usize>,
    action: usize,
    interface: OnceLock<Interface>,
}

/// A tool's MCP annotations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Annotations {
    pub(crate) read_only: bool,
    pub(crate) destructive: bool,
    pub(crate) idempotent: bool,
    pub(crate) open_world: bool,
}

impl Catalog {
    /// Fails if two verbs would have one tool name, or a resource or a form could not work.
    pub(crate) fn new(app: &App, mut overrides: Overrides) -> Result<Self> {
        overrides
            .presets
            .extend(app.adoption.iter().flat_map(|it| it.leading.presets.iter().cloned()));
        let mut catalog = Self {
            roots: Vec::new(),
            slots: Vec::new(),
            index: HashMap::new(),
            overrides,
            secrets: OnceLock::new(),
        };
        for tree in app.trees() {
            let mut command = tree.command.clone();
            command.build();
            catalog.roots.push(Root { tree: tree.clone(), command, parsers: Parsers::default() });
            catalog.add(&tree.root, "", &[])?;
        }
        for entry in catalog.entries() {
            if let Some(flaw) = entry.template_flaw().or_else(|| entry.form_flaw()) {
                return Err(Error::internal(format!(
                    "`{}` is no tool: {flaw}",
                    entry.command_line()
                )));
            }
        }
        Ok(catalog)
    }

    /// Every verb, in the order of declaration.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.slots.iter().map(|slot| Entry { catalog: self, slot })
    }

    /// The verb of this tool name or alias, unless it is hidden.
    pub(crate) fn find(&self, name: &str) -> Option<Entry<'_>> {
        let entry = Entry { catalog: self, slot: &self.slots[*self.index.get(name)?] };
        (!entry.is_hidden()).then_some(entry)
    }

    /// Adds verbs of the latest root. `suffix` is what follows the program's name in the tool's.
    fn add(&mut self, node: &Declaration, suffix: &str, route: &[usize]) -> Result<()> {
        let root = self.roots.len() - 1;
        for (position, action) in node.actions.iter().enumerate() {
            let flag = (action.flag.as_ref()).map_or_else(String::new, |flag| format!("_{flag}"));
            let named = |prefix: &str| tool_name(&format!("{prefix}{suffix}{flag}"));
            let name = named(&self.roots[root].tree.root.name);
            // An added verb yields its name to an adopted one.
            let yields = root > 0 && self.index.contains_key(&name);
            if yields && !matches!(action.effect, Effect::TerminalOnly(_)) {
                continue;
            }
            let alias = (node.settings.alias_prefix.map(named)).filter(|alias| *alias != name);
            for name in alias.into_iter().chain((!yields).then(|| name.clone())) {
                if self.index.insert(name.clone(), self.slots.len()).is_some() {
                    let message = format!("two verbs are both the tool `{name}`; rename one");
                    return Err(Error::internal(message));
                }
            }
            self.slots.push(Slot {
                name,
                root,
                route: route.to_vec(),
                action: position,
                interface: OnceLock::new(),
            });
        }
        for (position, child) in node.children.iter().enumerate() {
            let suffix = format!("{suffix}_{}", child.name.trim_start_matches('-'));
            self.add(child, &suffix, &[route, &[position]].concat())?;
        }
        Ok(())
    }
}

impl<'a> Entry<'a> {
    pub(crate) fn name(self) -> &'a str {
        &self.slot.name
    }

    /// The names of the subcommands, without the program's.
    pub(crate) fn path(self) -> Vec<&'a str> {
        let levels = self.levels().into_iter().skip(1);
        levels.map(|(_, command)| command.get_name()).collect()
    }

    /// What a user types to run the verb, such as `notes tidy --write`.
    pub(crate) fn command_line(self) -> String {
        let names = (self.levels().into_iter()).map(|(node, _)| node.name.clone());
        let flag = self.flag().map(argv::spelling);
        names.chain(flag).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn node(self) -> &'a Declaration {
        let root = &self.root().tree.root;
        (self.slot.route.iter()).fold(root, |node, &position| &node.children[position])
    }

    pub(crate) fn command(self) -> &'a Command {
        self.levels()[self.slot.route.len()].1
    }

    pub(crate) fn action(self) -> &'a Action {
        &self.node().actions[self.slot.action]
    }

    /// Whether a call needs consent on this server.
    pub(crate) fn is_guarded(self) -> bool {
        let Overrides { trusted, guarded, .. } = &self.catalog.overrides;
        let is_trusted = self.is_undeclared() && trusted.is_match(self.name());
        guarded.is_match(self.name()) || (self.action().effect == Effect::Guarded && !is_trusted)
    }

    /// Whether the verb is guarded only because nobody has said what it does.
    pub(crate) fn is_undeclared(self) -> bool {
        self.node().adopted.as_ref().is_some_and(|it| !it.knows_effect)
    }

    pub(crate) fn is_hidden(self) -> bool {
        (self.levels().iter()).any(|(_, command)| command.is_hide_set())
    }

    /// Why the verb is not a tool.
    pub(crate) fn exclusion(self) -> Option<&'static str> {
        match self.action().effect {
            Effect::TerminalOnly(reason) => Some(reason),
            _ => self.is_hidden().then_some("it is hidden"),
        }
    }

    pub(crate) fn description(self) -> String {
        let command = self.command();
        let about = command.get_long_about().or(command.get_about());
        let mut paragraphs: Vec<String> = about.iter().map(ToString::to_string).collect();
        paragraphs.extend((self.flag().and_then(clap::Arg::get_help)).map(ToString::to_string));
        if paragraphs.is_empty() && self.node().adopted.is_some() {
            paragraphs.push(format!("Run `{}`.", self.command_line()));
        }
        let epilogue = command.get_after_long_help().or(command.get_after_help());
        paragraphs.extend(
            epilogue.map(|it| it.to_string().trim().to_owned()).filter(|it| !it.is_empty()),
        );
        if self.is_guarded() {
            paragraphs.push(describe::GATE.to_owned());
        }
        // Unlike `--yes`, it may do more than skip a question.
        if let [force] = self.consent_flags()[..]
            && ConsentFlag::of(&force.arg) == Some(ConsentFlag::Force)
            && self.node().adopted.as_ref().is_some_and(|it| it.named_consent.is_empty())
        {
            paragraphs.push(format!("A confirmed call passes `{}`.", argv::spelling(&force.arg)));
        }
        paragraphs.join("\n\n")
    }

    pub(crate) fn annotations(self) -> Annotations {
        let action = self.action();
        let read_only = action.effect == Effect::ReadOnly;
        Annotations {
            read_only,
            destructive: action.effect == Effect::Guarded,
            idempotent: read_only || action.idempotent,
            open_world: action.open_world,
        }
    }

    pub(crate) fn keys(self) -> &'a [Key] {
        &self.interface().keys
    }

    /// The arguments that have no key.
    pub(crate) fn excluded(self) -> &'a [Excluded] {
        &self.interface().excluded
    }

    /// Whether adoption added the verb to the program.
    pub(crate) fn is_added(self) -> bool {
        self.slot.root > 0
    }

    fn root(self) -> &'a Root {
        &self.catalog.roots[self.slot.root]
    }

    fn interface(self) -> &'a Interface {
        self.slot.interface.get_or_init(|| Interface::of(self))
    }

    /// The guarded flag that this tool stands for.
    fn flag(self) -> Option<&'a clap::Arg> {
        let id = self.action().flag.as_ref()?;
        (self.command().get_arguments()).find(|arg| arg.get_id() == id)
    }

    /// Each command from the root to the verb.
    fn levels(self) -> Vec<(&'a Declaration, &'a Command)> {
        let (mut node, mut command) = (&self.root().tree.root, &self.root().command);
        let mut levels = vec![(node, command)];
        for &position in &self.slot.route {
            node = &node.children[position];
            command = (command.get_subcommands().nth(position))
                .expect("clap has a subcommand for each variant");
            levels.push((node, command));
        }
        levels
    }
}

/// The candidate that is spelled most like `name`.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // No name is longer, and comparing costs the product of the lengths.
    let plain = |text: &str| -> String {
        let letters = text.chars().filter(|c| c.is_alphanumeric()).take(64);
        letters.flat_map(char::to_lowercase).collect()
    };
    let name = plain(name);
    (candidates.into_iter())
        .map(|candidate| (candidate, strsim::jaro_winkler(&name, &plain(candidate))))
        .min_by(|(_, one), (_, other)| other.total_cmp(one))
        .map(|(candidate, _)| candidate)
}

pub(crate) fn tool_name(words: &str) -> String {
    words.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
