//! A program made of verbs, and the ways to run it.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use clap::CommandFactory;
use serde_json::Value;

use crate::adopt::Adoption;
use crate::catalog::{Catalog, Overrides, Stop};
use crate::context::Surface;
use crate::explain::Rule;
use crate::hook::Hook;
use crate::runtime::outside_runtime;
use crate::terminal::{self, Terminal};
use crate::tree::Tree;
use crate::{Error, Exit, Invocation, Proceed, Reply, Result, Tool, cli, exit_watch};

/// Some clients take no result of more than about 25,000 tokens.
pub(crate) const DEFAULT_MAX_OUTPUT: usize = 100_000;

/// Runs the program whose root command is `C`. Return its result from `main`.
pub fn main<C: CommandFactory + Tool>() -> ExitCode {
    App::new::<C>().main()
}

/// A program made of verbs. Clones share their [state](crate::Context::state).
#[derive(Clone)]
pub struct App {
    /// The one of its [`trees`](Self::trees) that a run belongs to.
    pub(crate) tree: Arc<Tree>,
    pub(crate) adoption: Option<Arc<Adoption>>,
    pub(crate) rules: Arc<[&'static Rule]>,
    pub(crate) skills: Arc<[&'static str]>,
    pub(crate) state: Arc<State>,
    pub(crate) outlines_results: bool,
    pub(crate) base_key: Option<&'static str>,
    pub(crate) hook: Option<Hook>,
    pub(crate) max_output: usize,
    catalog: Arc<OnceLock<Result<Catalog>>>,
}

/// What a run of the command line printed, and its status.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The report, or the error envelope under `--format json`.
    pub stdout: String,
    /// The error, for people. Warnings are printed as they arise and are not here.
    pub stderr: String,
    /// The status to exit with.
    pub exit: Exit,
}

/// One value of each type, made on first use.
#[derive(Default)]
pub(crate) struct State(Mutex<Slots>);

/// The slot of a `T` is a `OnceLock<Arc<T>>`.
type Slots = HashMap<TypeId, Arc<dyn Any + Send + Sync>>;

impl App {
    /// The program whose root command is `C`.
    pub fn new<C: CommandFactory + Tool>() -> Self {
        Self::of(Arc::new(Tree::of::<C>()), None)
    }

    /// Adds rules for [`explain`](crate::verbs::Explain) to describe.
    #[must_use]
    pub fn rules(mut self, rules: impl IntoIterator<Item = &'static Rule>) -> Self {
        self.rules = self.rules.iter().copied().chain(rules).collect();
        self
    }

    /// Shortens `tools/list`: each output schema there names only its top-level keys and their
    /// types. `catalog` and `explain` keep the whole schema.
    #[must_use]
    pub fn outline_results(self) -> Self {
        Self { outlines_results: true, ..self }
    }

    /// Declares that each verb with the path argument `id` counts its other relative paths from
    /// that folder. A server then holds them to its root as the verb will read them.
    #[must_use]
    pub fn paths_count_from(self, id: &'static str) -> Self {
        Self { base_key: Some(id), ..self }
    }

    /// Sets the program's one `T`, such as a client or a test's mock of it. Verbs get it from
    /// [`Context::state`](crate::Context::state) or, if it has no default or is a trait object,
    /// from [`Context::try_state`](crate::Context::try_state).
    #[must_use]
    pub fn with_state<T: ?Sized + Send + Sync + 'static>(self, state: Arc<T>) -> Self {
        self.state.slots().insert(TypeId::of::<T>(), Arc::new(OnceLock::from(state)));
        self
    }

    /// Sets the one hook around each tool call, and each run of the same verbs on the command line.
    /// It sees arguments that have been checked, and runs before the gate. A guarded verb that is
    /// planned and then confirmed passes it twice.
    ///
    /// ```
    /// # fn guard(app: rigor_core::App) -> rigor_core::App {
    /// app.around(|call, proceed| match call.is_tool && !call.is_read_only {
    ///     true => Err(call.deny("agents may only read")),
    ///     false => proceed(),
    /// })
    /// # }
    /// ```
    #[must_use]
    pub fn around(
        mut self,
        hook: impl Fn(&Invocation, Proceed<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.hook = Some(Arc::new(hook));
        self
    }

    /// How many bytes of text a tool's result may have. The default is 100,000. Past that, a derived
    /// verb fails with `result_too_large`, and an adopted verb's output is cut.
    #[must_use]
    pub fn max_output(mut self, bytes: usize) -> Self {
        self.max_output = bytes;
        self
    }

    /// Adds skills for [`catalog skills`](crate::verbs::Catalog) to write beside the generated one.
    /// Each is the text of a `SKILL.md`.
    #[must_use]
    pub fn skills(mut self, skills: impl IntoIterator<Item = &'static str>) -> Self {
        self.skills = self.skills.iter().copied().chain(skills).collect();
        self
    }

    /// Runs the process's own command line, and prints the result.
    pub fn main(&self) -> ExitCode {
        let terminal = Terminal::detect();
        let words = std::env::args_os().collect();
        outside_runtime(|| cli::run(self, words, terminal)).print(terminal).into()
    }

    /// Runs a command line in this process, as if every stream were a pipe and the input empty. The
    /// first word is the program's name.
    pub fn run(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Outcome {
        let words = words.into_iter().map(Into::into).collect();
        outside_runtime(|| cli::run(self, words, Terminal::default()))
    }

    /// Calls a tool in this process, as the server would. It blocks until the verb is done, in
    /// async code too.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let entry = self.catalog()?.tool(tool, |_| true)?;
        let Value::Object(arguments) = arguments else {
            let hint = "Pass `{}` if there are none.";
            return Err(Error::usage("the arguments are not a JSON object", hint));
        };
        let call = || entry.call(self, arguments, Surface::default(), |_, _| Ok(()));
        // A test that exits with status 0 would seem to have passed.
        outside_runtime(|| exit_watch::during(tool, |_| std::process::abort(), call))
            .map_err(|(Stop::BadArguments(error) | Stop::Other(error))| error)
    }

    /// The names of the tools that take `key`, in the order of declaration.
    pub fn tools_with_key(&self, key: &str) -> Result<Vec<String>> {
        let tools = self.catalog()?.entries().filter(|entry| entry.exclusion().is_none());
        let taking = tools.filter(|tool| tool.keys().iter().any(|taken| taken.name == key));
        Ok(taking.map(|tool| tool.name().to_owned()).collect())
    }

    pub(crate) fn catalog(&self) -> Result<&Catalog> {
        let catalog = self.catalog.get_or_init(|| Catalog::new(self, Overrides::default()));
        catalog.as_ref().map_err(Error::clone)
    }

    pub(crate) fn adopted(adoption: Adoption) -> Self {
        Self::of(adoption.trees[0].clone(), Some(Arc::new(adoption)))
    }

    /// The program's own tree and, if it was adopted, that of the added verbs.
    pub(crate) fn trees(&self) -> &[Arc<Tree>] {
        (self.adoption.as_ref()).map_or(std::slice::from_ref(&self.tree), |it| &it.trees)
    }

    /// The same program, for a run of a verb of `tree`.
    pub(crate) fn within(&self, tree: &Arc<Tree>) -> Self {
        Self { tree: tree.clone(), ..self.clone() }
    }

    fn of(tree: Arc<Tree>, adoption: Option<Arc<Adoption>>) -> Self {
        Self {
            tree,
            adoption,
            rules: Arc::new([]),
            skills: Arc::new([]),
            state: Arc::default(),
            outlines_results: false,
            base_key: None,
            hook: None,
            max_output: DEFAULT_MAX_OUTPUT,
            catalog: Arc::default(),
        }
    }
}

impl Outcome {
    /// Prints to the process's own streams, and returns the status to exit with.
    pub(crate) fn print(mut self, terminal: Terminal) -> Exit {
        match terminal::print_to_stdout(&self.stdout) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(error) => {
                let error = std::io::Error::other(format!("cannot print the result: {error}"));
                self = cli::failure(&Error::from(error), false, terminal);
            }
            Ok(()) => {}
        }
        terminal::print_to_stderr(&self.stderr);
        self.exit
    }
}

impl State {
    pub(crate) fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let slot = (self.slots())
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Arc::new(OnceLock::<Arc<T>>::new()))
            .clone();
        // A slow `default` holds up only those who wait for this type.
        let slot = (slot.downcast_ref::<OnceLock<Arc<T>>>()).expect("slots are keyed by type");
        slot.get_or_init(Arc::default).clone()
    }

    pub(crate) fn try_get<T: ?Sized + 'static>(&self) -> Option<Arc<T>> {
        self.slots().get(&TypeId::of::<T>())?.downcast_ref::<OnceLock<Arc<T>>>()?.get().cloned()
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
