//! Makes an existing clap program an MCP server, without rewriting its verbs.
//!
//! The program's own `Command` parses its command lines untouched. The added verbs live in a tree
//! of their own, so that no global option or required argument of the program reaches them.

mod added;
pub(crate) mod call;
mod child;
pub(crate) mod consent;
mod graft;
mod output;
mod survey;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgMatches, Command, Parser, Subcommand};

use self::added::Leading;
use self::graft::{Graft, Grafted};
use self::survey::{Claim, Statement};
use crate::app::DEFAULT_MAX_OUTPUT;
use crate::declaration::Effect;
use crate::runtime::outside_runtime;
use crate::terminal::Terminal;
use crate::tree::Tree;
use crate::{App, Result, Tool, cli};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// Replaces `C::parse()`, and adds `mcp`, `explain` and `catalog`. See [`Adopt`].
pub fn parse<C: Parser>() -> C {
    Adopt::new(C::command()).parse()
}

/// Replaces `command.get_matches()`, and adds `mcp`, `explain` and `catalog`. See [`Adopt`].
pub fn get_matches(command: Command) -> ArgMatches {
    Adopt::new(command).get_matches()
}

/// An existing clap program, and what clap cannot show of its verbs.
///
/// Each tool call runs the program again, as a child process. A verb is guarded unless it is said
/// to be [`read_only`](Self::read_only) or to only [write](Self::writes).
/// Where the program could itself take the word `mcp`, `explain` or `catalog`, the added verb is
/// spelled `--mcp`, `--mcp-explain` or `--mcp-catalog`.
///
/// A `verb` is the names of its subcommands, such as `"remote add"`; `""` is the program itself.
/// What is said of a group holds for the verbs beneath it. An `argument` is `--long`, `-s` or an
/// id. A name that matches nothing stops the added verbs with an error, and fails the parity test.
///
/// ```no_run
/// # use clap::CommandFactory;
/// # #[derive(clap::Parser)] struct Cli {}
/// let cli: Cli = rigor_core::Adopt::new(Cli::command())
///     .read_only("remote list")
///     .consent("remote remove", "--really")
///     .exclude("shell", "it is interactive")
///     .parse();
/// ```
#[must_use = "nothing is parsed until `parse` or `get_matches` is called"]
pub struct Adopt {
    command: Command,
    statements: Vec<Statement>,
    grafts: Vec<Graft>,
    timeout: Duration,
    max_output: usize,
    configure: fn(App) -> App,
}

/// What an [`App`] keeps of an adopted program.
pub(crate) struct Adoption {
    /// The program's own tree, and that of the added verbs.
    pub(crate) trees: [Arc<Tree>; 2],
    pub(crate) leading: Leading,
    /// The variables that would set a consent flag.
    consent_variables: Vec<OsString>,
    timeout: Duration,
}

impl Adopt {
    /// Adopts `command`, which is `Cli::command()` where clap derives it.
    pub fn new(command: Command) -> Self {
        Self {
            command,
            statements: Vec::new(),
            grafts: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
            max_output: DEFAULT_MAX_OUTPUT,
            configure: std::convert::identity,
        }
    }

    /// Says that the verb writes nothing. It runs unasked, and never gets a consent flag.
    pub fn read_only(self, verb: &str) -> Self {
        self.state(verb, Claim::Effect(Effect::ReadOnly))
    }

    /// Says that the verb writes and destroys nothing. It runs unasked, and never gets a consent
    /// flag.
    pub fn writes(self, verb: &str) -> Self {
        self.state(verb, Claim::Effect(Effect::Writes))
    }

    /// Says that the verb needs consent, so that no `mcp --trust` lifts its gate.
    pub fn guarded(self, verb: &str) -> Self {
        self.state(verb, Claim::Effect(Effect::Guarded))
    }

    /// Guards the verb, with a flag such as `--really` in the place of `--yes`.
    pub fn consent(self, verb: &str, argument: &str) -> Self {
        self.state(verb, Claim::Consent(argument.to_owned()))
    }

    /// Makes no tool of the verb. A call to it is refused with the reason.
    pub fn exclude(self, verb: &str, reason: &'static str) -> Self {
        self.state(verb, Claim::Effect(Effect::TerminalOnly(reason)))
    }

    /// Gives an argument no key. Whoever starts the server can still set one of the root command.
    /// An excluded `--force` is not passed as consent.
    pub fn exclude_argument(self, verb: &str, argument: &str, reason: &'static str) -> Self {
        self.state(verb, Claim::Excluded(argument.to_owned(), reason))
    }

    /// Gives an argument a key like any other, though it looks like consent (`-y`, `--force`), like
    /// a secret (`hide_env_values`) or like an address that a secret could be sent to.
    pub fn ordinary_argument(self, verb: &str, argument: &str) -> Self {
        self.state(verb, Claim::Ordinary(argument.to_owned()))
    }

    /// Says that an argument is a secret. It has no key, and its value is masked in every result.
    pub fn secret(self, verb: &str, argument: &str) -> Self {
        self.state(verb, Claim::Secret(argument.to_owned()))
    }

    /// Says that the verb reads standard input, where its help does not. It gets the key `stdin`.
    pub fn stdin(self, verb: &str) -> Self {
        self.state(verb, Claim::Stdin)
    }

    /// Says that the verb takes long. A client that takes tasks gets one to poll.
    pub fn task(self, verb: &str) -> Self {
        self.state(verb, Claim::Task)
    }

    /// Makes an argument's key a string, where a custom parser reads `10MB` or `3d` into a number.
    pub fn text_argument(self, verb: &str, argument: &str) -> Self {
        self.state(verb, Claim::Text(argument.to_owned()))
    }

    /// Adds a whole command line of the verb, for `explain` and the parity test.
    pub fn example(self, verb: &str, line: &'static str) -> Self {
        self.state(verb, Claim::Example(line))
    }

    /// Adds the derived verbs of `V` to a group. They run in this process on both surfaces, so
    /// [`parse`](Self::parse) does not return when the command line names one.
    pub fn derived<V: Subcommand + Tool>(mut self, group: &str) -> Self {
        self.grafts.push(Graft::of::<V>(group));
        self
    }

    /// Sets up the [`App`] that serves the tools and runs the derived verbs, as in
    /// `.with_app(|app| app.around(hook))`. The program's own command lines never make one.
    pub fn with_app(mut self, configure: fn(App) -> App) -> Self {
        self.configure = configure;
        self
    }

    /// How long a call may run. The default is ten minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How many bytes of each output stream a call returns. The default is 100,000.
    pub fn max_output(mut self, bytes: usize) -> Self {
        self.max_output = bytes;
        self
    }

    /// As [`Parser::parse`]. An added or a derived verb runs, and the process exits.
    pub fn parse<C: Parser>(self) -> C {
        C::from_arg_matches_mut(&mut self.get_matches())
            .unwrap_or_else(|error| error.format(&mut C::command()).exit())
    }

    /// As [`Command::get_matches`]. An added or a derived verb runs, and the process exits.
    pub fn get_matches(mut self) -> ArgMatches {
        #[cfg(unix)]
        child::warden::serve_if_warden();
        let words: Vec<_> = std::env::args_os().collect();
        let grafted = or_exit(self.graft());
        if added::is_named(&self.command, words.get(1)) {
            self.run_added(grafted, Leading::default(), words);
        }
        // Nearly every run ends here, and pays for no copy of the tree.
        if grafted.is_empty() && !words.iter().any(|word| added::is_spelling(word)) {
            // Freeing a large tree takes a good part of the time that building it did.
            let mut command = ManuallyDrop::new(self.command);
            return command.try_get_matches_from_mut(words).unwrap_or_else(|error| error.exit());
        }
        match self.command.clone().try_get_matches_from(&words) {
            Ok(matches) if grafted.iter().any(|verb| verb.is_in(&matches)) => {
                let app = or_exit(self.build(grafted, Leading::default()));
                exit_with(|terminal| cli::run_parsed(&app, matches, terminal))
            }
            Ok(matches) => matches,
            Err(error) => match added::after_options(&self.command, &words, &error) {
                Some((leading, words)) => self.run_added(grafted, leading, words),
                None => error.exit(),
            },
        }
    }

    #[cfg(any(test, feature = "parity"))]
    pub(crate) fn into_app(mut self) -> Result<App> {
        let grafted = self.graft()?;
        self.build(grafted, Leading::default())
    }

    fn state(mut self, verb: &str, claim: Claim) -> Self {
        self.statements.push(Statement { path: path_of(verb), claim });
        self
    }

    fn graft(&mut self) -> Result<Vec<Grafted>> {
        let mut grafted = Vec::new();
        for graft in self.grafts.drain(..) {
            grafted.extend(graft.apply(&mut self.command)?);
        }
        Ok(grafted)
    }

    fn build(self, grafted: Vec<Grafted>, leading: Leading) -> Result<App> {
        let added = Arc::new(added::tree(&self.command));
        let (own, consent_variables) = survey::survey(self.command, &self.statements, grafted)?;
        let trees = [Arc::new(own), added];
        let app =
            App::adopted(Adoption { trees, leading, consent_variables, timeout: self.timeout });
        Ok((self.configure)(app.max_output(self.max_output)))
    }

    fn run_added(self, grafted: Vec<Grafted>, leading: Leading, mut words: Vec<OsString>) -> ! {
        let app = or_exit(self.build(grafted, leading));
        let app = app.within(&app.trees()[1]);
        words[1] = added::name_in(&app.tree, &words[1]);
        exit_with(|terminal| cli::run(&app, words, terminal))
    }
}

fn path_of(verb: &str) -> Vec<String> {
    verb.split_whitespace().map(str::to_owned).collect()
}

fn or_exit<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| exit_with(|terminal| cli::failure(&error, false, terminal)))
}

fn exit_with(run: impl FnOnce(Terminal) -> crate::Outcome + Send) -> ! {
    let terminal = Terminal::detect();
    std::process::exit(outside_runtime(|| run(terminal)).print(terminal).code().into())
}
