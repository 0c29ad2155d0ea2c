//! One assertion that a program's command line and its tools behave alike.
//!
//! Enable the `parity` feature in `[dev-dependencies]`, and call [`Parity::assert`] from a test.

mod arguments;
mod callable;
mod commands;
mod consent;
mod drift;
mod example;
mod generated;
mod pairing;
mod plans;
mod runs;
mod samples;
mod scratch;
mod snapshot;
mod spelling;
mod surfaces;
mod verb;
mod verdicts;

use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

use self::commands::Commands;
use self::drift::{Drift, Leg};
use self::example::Example;
use self::surfaces::Surfaces;
use self::verb::Verb;
use self::verdicts::Verdicts;
use crate::catalog::{Catalog, Overrides};
use crate::runtime::outside_runtime;
use crate::{Adopt, App, Result};

/// The parity test of one program. It has these legs:
///
/// 1. **Listing.** Each verb and argument of the live clap tree is in the served `tools/list`, or
///    is excluded for a reason, and nothing else is listed.
/// 2. **Arguments.** Each tool can be called, and values generated from the served schemas arrive
///    in clap unchanged. Only value parsers run, and no verb does.
/// 3. **Consent.** Each guarded verb refuses without consent, with one plan on both surfaces. This
///    runs [`Guarded::plan`](crate::Guarded::plan) on the verb's examples.
/// 4. **Examples.** Each example parses, as a command line and as a call. Given a
///    [`program`](Self::program), it also runs on both surfaces with equal results.
/// 5. **Generated.** Given a program, read-only verbs and plans also run with generated arguments.
///    They write nothing, and get the same values on both surfaces.
/// 6. **Promises.** Given a program, `apply` changes the files of its plan and no others, and a
///    failure that the exit status shows is in the JSON too.
/// 7. **Snapshot.** The catalog equals a checked-in file. To write that file, run the test with
///    `UPDATE_CATALOG` set to the program's name.
/// 8. **Commands.** Given an [`editor`](Self::editor), its commands are the tools that suit it,
///    with the same results and the same gate.
///
/// What could not be tried, such as a verb with no example, is named on standard error.
///
/// ```no_run
/// # fn test(app: rigor_core::App) {
/// rigor_core::parity::Parity::new(app, "tests/catalog.json").assert();
/// # }
/// ```
#[must_use = "nothing is checked until `assert` is called"]
pub struct Parity {
    app: App,
    snapshot: PathBuf,
    program: Option<Program>,
    home: Option<PathBuf>,
    editor: Option<Editor>,
    unrun: Vec<Unrun>,
    denies_untried: bool,
}

/// A language server that offers tools as commands.
struct Editor {
    server: Vec<String>,
    suits: fn(&Value) -> bool,
}

struct Program {
    binary: PathBuf,
    folder: PathBuf,
}

/// A verb whose examples are parsed and not run.
struct Unrun {
    verb: String,
    reason: String,
}

impl Parity {
    /// The test of `app`, whose catalog is kept in the JSON file `snapshot`.
    pub fn new(app: App, snapshot: impl Into<PathBuf>) -> Self {
        Self {
            app,
            snapshot: snapshot.into(),
            program: None,
            home: None,
            editor: None,
            unrun: Vec::new(),
            denies_untried: false,
        }
    }

    /// The test of an adopted program. Its command line asks for consent in its own way, so leg 3
    /// tries only the tools, and an example runs only if it has its verb's consent flag.
    ///
    /// # Panics
    ///
    /// If `program` names a verb or an argument that it does not have.
    #[track_caller]
    pub fn adopted(program: Adopt, snapshot: impl Into<PathBuf>) -> Self {
        match program.into_app() {
            Ok(app) => Self::new(app, snapshot),
            Err(error) => panic!("cannot adopt the program: {error}"),
        }
    }

    /// Talks to the real `binary`, instead of serving the app in this process, and runs the
    /// examples. Each run starts in a fresh copy of `folder`, which has the files that they name.
    pub fn program(mut self, binary: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        let (binary, folder) = (binary.into(), folder.into());
        self.program = Some(Program { binary, folder });
        self
    }

    /// Gives each run of the [`program`](Self::program) a fresh copy of `folder` as its home folder,
    /// which is otherwise empty.
    pub fn home(mut self, folder: impl Into<PathBuf>) -> Self {
        self.home = Some(folder.into());
        self
    }

    /// Tests the `workspace/executeCommand` of the [`program`](Self::program)'s language server,
    /// which the words of `server`, such as `"lsp"`, start. `suits` is given each tool as
    /// `tools/list` has it, and says whether it should be a command.
    pub fn editor(mut self, server: &str, suits: fn(&Value) -> bool) -> Self {
        let server = server.split_whitespace().map(str::to_owned).collect();
        self.editor = Some(Editor { server, suits });
        self
    }

    /// Parses the examples of a verb, such as `"notes sync"`, and does not run them. This is for
    /// one that reaches outside its folder, or whose result differs from run to run. The reason
    /// goes into the snapshot.
    pub fn skip_runs(mut self, verb: impl Into<String>, reason: impl Into<String>) -> Self {
        let (verb, reason) = (verb.into(), reason.into());
        self.unrun.push(Unrun { verb, reason });
        self
    }

    /// Fails on what could not be tried, instead of only naming it. A verb that is given to
    /// [`skip_runs`](Self::skip_runs) is excused.
    pub fn deny_untried(mut self) -> Self {
        self.denies_untried = true;
        self
    }

    /// Runs all the legs.
    ///
    /// # Panics
    ///
    /// If the surfaces differ, with a line for each difference that names its verb and argument.
    #[track_caller]
    pub fn assert(self) {
        let name = self.app.tree.command.get_name();
        let drift = match outside_runtime(|| self.find_drift()) {
            Ok(drift) => drift,
            Err(error) => panic!("cannot test the parity of `{name}`: {error}"),
        };
        let untried: String =
            drift.untried().iter().map(|it| format!("[Untried] {it}\n")).collect();
        assert!(drift.is_empty(), "the surfaces of `{name}` differ:\n{drift}{untried}");
        let is_denied = self.denies_untried && !untried.is_empty();
        assert!(!is_denied, "not all of `{name}` was tried:\n{untried}");
        // The test harness would hide what `eprint!` prints in a test that passes.
        _ = std::io::stderr().write_all(untried.as_bytes());
    }

    fn find_drift(&self) -> Result<Drift> {
        let mut roots: Vec<_> = self.app.trees().iter().map(|it| it.command.clone()).collect();
        roots.iter_mut().for_each(clap::Command::build);
        let catalog = Catalog::new(&self.app, Overrides::default())?;
        let surfaces = Surfaces::new(self, &catalog)?;
        let tools = surfaces.list_tools()?;
        let mut drift = Drift::default();

        let verbs = pairing::check(&roots, &catalog, &tools, &mut drift.of(Leg::Listing));
        let examples = example::parse_all(&self.app, &catalog, &mut drift.of(Leg::Examples));
        self.check_unrun(&catalog, &mut drift);
        let commands = self.editor.as_ref().map(|it| Commands::new(it, &surfaces)).transpose()?;
        if let Some(commands) = &commands {
            commands.check_listing(&verbs, &mut drift.of(Leg::Commands));
        }
        // The added verbs are the same in every adopted program.
        for verb in verbs.iter().filter(|verb| !verb.entry.is_added()) {
            let examples: Vec<_> = examples.iter().filter(|it| it.reaches(verb)).collect();
            let may_run = self.program.is_some() && self.why_unrun(&verb.name).is_none();
            check_verb(verb, &examples, &surfaces, may_run, &mut drift)?;
            if let Some(commands) = &commands {
                let examples = if may_run { &examples[..] } else { &[] };
                commands.check(verb, examples, &mut drift.of(Leg::Commands))?;
            }
        }
        if self.program.is_none() {
            let gap = "no verb ran, so no effect or result was checked; call `program`";
            drift.of(Leg::Examples).untried(self.app.tree.command.get_name(), gap);
        }
        snapshot::check(self, &catalog, &tools, &mut drift.of(Leg::Snapshot))?;
        Ok(drift)
    }

    fn why_unrun(&self, verb: &str) -> Option<&str> {
        let unrun = self.unrun.iter().find(|unrun| unrun.verb == verb)?;
        Some(&unrun.reason)
    }

    fn check_unrun(&self, catalog: &Catalog, drift: &mut Drift) {
        let mut log = drift.of(Leg::Examples);
        for Unrun { verb, reason } in &self.unrun {
            if !catalog.entries().any(|entry| entry.command_line() == *verb) {
                log.verb(verb, "`skip_runs` names it, but there is no such verb");
            } else if reason.trim().is_empty() {
                log.verb(verb, "`skip_runs` gives no reason");
            }
        }
    }
}

/// The legs that are about one verb.
fn check_verb(
    verb: &Verb<'_>,
    examples: &[&Example],
    surfaces: &Surfaces<'_>,
    may_run: bool,
    drift: &mut Drift,
) -> Result<()> {
    let plain = arguments::check(surfaces.app, verb, examples, &mut drift.of(Leg::Arguments));
    consent::check(verb, examples, plain.as_ref(), surfaces, &mut drift.of(Leg::Consent))?;
    let mut verdicts = Verdicts::default();
    let runner = may_run.then_some(surfaces);
    runs::check(verb, examples, runner, &mut verdicts, &mut drift.of(Leg::Examples))?;
    if !may_run {
        return Ok(());
    }
    if let Some(plain) = plain.as_ref().filter(|_| generated::is_safe(verb)) {
        let log = &mut drift.of(Leg::Generated);
        generated::check(verb, examples, plain, surfaces, &mut verdicts, log)?;
    }
    let log = &mut drift.of(Leg::Promises);
    plans::check(verb, examples, plain.as_ref(), surfaces, log)?;
    verdicts.check(verb, surfaces, log)
}
