//! A program made of verbs, and the ways to run it.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::CommandFactory;
use serde_json::Value;

use crate::adopt::Adoption;
use crate::catalog::{Catalog, Overrides, Stop};
use crate::context::Surface;
use crate::explain::Rule;
use crate::runtime::outside_runtime;
use crate::terminal::{self, Terminal};
use crate::tree::Tree;
use crate::{Error, Exit, Reply, Result, Tool, cli};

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
    pub(crate) state: Arc<State>,
    pub(crate) outlines_results: bool,
    pub(crate) base_key: Option<&'static str>,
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
pub(crate) struct State(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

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

    /// Runs the process's own command line, and prints the result.
    pub fn main(&self) -> ExitCode {
        let terminal = Terminal::detect();
        let words = std::env::args_os().collect();
        outside_runtime(|| cli::run(self, words, terminal)).print(terminal).into()
    }

    /// Runs a command line in this process, as if every stream were a pipe. The first word is the
    /// program's name.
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
        outside_runtime(|| entry.call(self, arguments, Surface::default(), |_, _| Ok(())))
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
        let (rules, state, catalog) = Default::default();
        Self { tree, adoption, rules, state, outlines_results: false, base_key: None, catalog }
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
        let slot = (self.0.lock().unwrap_or_else(PoisonError::into_inner))
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Arc::new(OnceLock::<Arc<T>>::new()))
            .clone();
        // A slow `default` holds up only those who wait for this type.
        let slot = (slot.downcast_ref::<OnceLock<Arc<T>>>()).expect("slots are keyed by type");
        slot.get_or_init(Arc::default).clone()
    }
}
