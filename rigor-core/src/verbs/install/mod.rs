//! `mcp install`: adds the server to a client's configuration.

mod client;
mod edit;
mod entry;
mod hooks;

use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::builder::NonEmptyStringValueParser;
use clap::parser::ValueSource;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::IgnoredAny;

use self::client::{Client, Scope};
use self::edit::Flaw;
use self::entry::{Entry, Launch, Options};
use self::hooks::Hooks;
use super::consent::ConsentFlags;
use super::text_file::{self, BOM};
use crate::gate::Refusal;
use crate::{Context, Error, Explain, OneLine, Plan, Report, Result, Text, Tool, Verb, cli, tree};

/// Add this server to an MCP client's configuration.
///
/// All else in the file stays as it is, and so do the options of an earlier install. Without --yes, this shows its plan and changes nothing.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it decides which programs a client starts")]
#[tool(errors(Unusable, Refusal))]
pub(crate) struct Install {
    /// The client.
    #[arg(value_enum)]
    client: Client,

    /// Whose file to edit. The default is `project` for Claude Code, Cursor, VS Code and Gemini
    /// CLI, and `user` for the others.
    #[arg(long, value_enum)]
    scope: Option<Scope>,

    /// Edit this file, instead of the client's usual one.
    #[arg(long, value_name = "PATH")]
    config_file: Option<PathBuf>,

    /// What the client calls the server. The default is the program's name.
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    server_name: Option<String>,

    /// Drop the command and the options that the entry has.
    #[arg(long)]
    replace: bool,

    /// Also have the client run this program's `hook` verb around its agent's edits.
    #[arg(long)]
    hooks: bool,

    /// Print the entry, and touch no file.
    #[arg(long, conflicts_with_all = ["yes", "plan_digest"])]
    print: bool,

    #[command(flatten)]
    consent: ConsentFlags,

    /// Options for the server, such as `--read-only`.
    #[arg(last = true, value_name = "OPTIONS")]
    server_options: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Installation {
    status: Status,
    client: &'static str,
    file: String,
    /// What a new file would hold.
    snippet: String,
    /// The files that have the hooks, under `--hooks`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hooks: Vec<HookFile>,
    /// What is left to do by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct HookFile {
    file: String,
    /// What a new file would hold.
    snippet: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Written,
    Unchanged,
    Printed,
}

#[derive(Debug, thiserror::Error, Explain)]
enum Unusable {
    /// A client's configuration file is malformed, or has another server by that name. It was left
    /// as it is.
    #[error("cannot add the server to {}: {flaw}", file.display())]
    #[explain(code = "client_config_unusable")]
    #[explain(hint = "Mend the file, choose another --server-name, or use --print and edit it.")]
    Config { file: PathBuf, flaw: Box<Flaw> },
}

impl Unusable {
    fn at(file: &Path) -> impl Fn(Flaw) -> Self + Copy {
        |flaw| Self::Config { file: file.to_owned(), flaw: flaw.into() }
    }
}

impl Verb for Install {
    type Output = Installation;

    fn run(self, cx: &Context) -> Result<Installation> {
        let client = self.client;
        let scope = self.scope.unwrap_or(client.usual_scope());
        let file = self.config_file.map_or_else(|| client.file(scope), Ok)?;
        let name = self.server_name.unwrap_or_else(|| cx.app().tree.root.name.clone());
        let launch = launch(command(scope)?, self.server_options, cx)?;
        let hooks = (self.hooks)
            .then(|| Hooks::new(client, scope, &file, &launch.command, cx.app()))
            .transpose()?;
        let transport = client.names_transport().then(|| "stdio".to_owned());
        let fresh = launch.entry(transport.clone());
        let unusable = Unusable::at(&file);
        let add =
            |entry: &Entry, text: &str| edit::add(&name, entry, client, text).map_err(unusable);
        let status = if self.print {
            Status::Printed
        } else {
            let text = text_or_nothing(&file)?;
            if !text.contains(client.section()) && is_of_another_kind(&file) {
                return Err(unusable(Flaw::Kind).into());
            }
            let old = match edit::read(&name, client, &text) {
                Err(Flaw::Malformed) if self.replace => Entry::default(),
                old => old.map_err(unusable)?,
            };
            let new = match self.replace {
                true => fresh.clone(),
                false => launch.over(&old, transport).map_err(unusable)?,
            };
            let with_hooks = |text: String| match &hooks {
                Some(hooks) if hooks.files.contains(&file) => hooks.add(&text).map_err(unusable),
                _ => Ok(text),
            };
            let text = with_hooks(add(&new, &text)?)?;
            warn_unless_plain_json(client, &file, &text, cx);
            // The rest of the file holds other servers' keys, often on the very next line.
            let shown_before = if old.command.is_empty() { String::new() } else { add(&old, "")? };
            let extra = if self.hooks { " and its hooks" } else { "" };
            let mut plan =
                Plan::new(format!("Add the server `{name}`{extra} to {}.", client.title()))
                    .write(past_dangling_links(&file), text)?
                    .shown_as(shown_before, with_hooks(add(&new, "")?)?);
            if let Some(hooks) = &hooks {
                let mut others = hooks.files.iter().filter(|other| **other != file);
                plan = others.try_fold(plan, |plan, other| plan_hooks(plan, hooks, other))?;
            }
            if self.consent.commit(plan, cx)? { Status::Written } else { Status::Unchanged }
        };
        Ok(Installation {
            status,
            client: client.title(),
            file: file.display().to_string(),
            snippet: add(&fresh, "")?,
            hooks: hooks.as_ref().map(HookFile::all).transpose()?.unwrap_or_default(),
            advice: hooks.as_ref().and_then(Hooks::advice),
        })
    }
}

impl HookFile {
    fn all(hooks: &Hooks) -> Result<Vec<Self>> {
        let fresh = |file: &PathBuf| {
            let snippet = hooks.add("").map_err(Unusable::at(file))?;
            Ok(Self { file: file.display().to_string(), snippet })
        };
        hooks.files.iter().map(fresh).collect()
    }
}

impl Report for Installation {
    fn render(&self, out: &mut Text) {
        let (file, client) = (OneLine(&self.file), self.client);
        match self.status {
            Status::Written => writeln!(out, "Wrote {file}. Restart {client} to load the server."),
            Status::Unchanged => writeln!(out, "{file} already has the server."),
            Status::Printed => out.verbatim(&self.snippet),
        }
        for HookFile { file, snippet } in &self.hooks {
            match self.status {
                Status::Printed => {
                    writeln!(out, "\nThe hooks, for {}:", OneLine(file));
                    out.verbatim(snippet);
                }
                _ => writeln!(out, "{} has the hooks.", OneLine(file)),
            }
        }
        if let Some(advice) = self.advice {
            writeln!(out, "{advice}");
        }
    }
}

/// The plan shows only our hooks, since the rest of the file may hold secrets.
fn plan_hooks(plan: Plan, hooks: &Hooks, file: &Path) -> Result<Plan> {
    let add = |text: &str| hooks.add(text).map_err(Unusable::at(file));
    let old = text_or_nothing(file)?;
    Ok(match add(&old)? {
        new if new == old => plan,
        new => plan.write(past_dangling_links(file), new)?.shown_as(String::new(), add("")?),
    })
}

fn text_or_nothing(file: &Path) -> std::io::Result<String> {
    match text_file::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => text,
    }
}

fn warn_unless_plain_json(client: Client, file: &Path, text: &str, cx: &Context) {
    if client.wants_plain_json()
        && let Err(error) = serde_json::from_str::<IgnoredAny>(text.trim_start_matches(BOM))
    {
        let (file, client) = (OneLine(file.display()), client.title());
        cx.warn(format!("{file} is not plain JSON, so {client} may not read it: {error}"));
    }
}

/// A project's file is shared, so it gets the bare name if `PATH` leads to this program. Any other
/// gets the whole path, since desktop applications do not have the shell's `PATH`.
fn command(scope: Scope) -> Result<String> {
    let program = env::current_exe()?;
    let name = program.file_name().unwrap_or_default();
    let found =
        on_search_path(name.as_ref()).filter(|it| it.is_absolute() && is_same_file(it, &program));
    let command = match (&found, scope) {
        (Some(_), Scope::Project) => name,
        // A package manager's link outlives the version that it points to.
        (Some(found), Scope::User) => found.as_os_str(),
        (None, _) => program.as_os_str(),
    };
    command.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("this program's path, {}, is not UTF-8", program.display());
        Error::usage(message, "Move the program to another folder.")
    })
}

fn on_search_path(name: &Path) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|it| it.join(name)).find(|it| it.is_file())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// The server's command line, checked now, since a client would only say that it failed to start.
fn launch(command: String, options: Vec<String>, cx: &Context) -> Result<Launch> {
    let mut enclosing: Vec<_> = cx.levels().collect();
    enclosing.pop();
    let has_stray_option = enclosing.iter().any(|(_, matches)| {
        (matches.ids().filter(|id| *id != tree::FORMAT && *id != tree::NO_COLOR))
            .any(|id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine))
    });
    if has_stray_option {
        let hint = "Put the server's options last, after `--`: `install cursor -- --read-only`.";
        return Err(Error::usage("an option before `install` would not reach the server", hint));
    }
    let mut names: Vec<_> = enclosing.iter().map(|(node, _)| node.name.clone()).collect();
    let matches =
        (cx.app().tree.command.clone().try_get_matches_from(names.iter().chain(&options)))
            .map_err(|error| cli::usage_error(&error))?;
    let levels = std::iter::successors(Some(&matches), |it| Some(it.subcommand()?.1));
    if !levels.skip(enclosing.len() - 1).all(serves_stdio) {
        let hint = "The client starts the server and talks over stdio. Give it no other transport.";
        return Err(Error::usage("these options start no server on standard input", hint));
    }
    let leading = cx.app().adoption.iter().flat_map(|it| &it.leading.words).map(|word| {
        let refusal = || Error::usage(format!("{word:?} is not UTF-8"), "Give another value.");
        word.to_str().map(str::to_owned).ok_or_else(refusal)
    });
    let verb = names.split_off(1);
    let leading = Options::new(leading.collect::<Result<_>>()?, &cx.app().trees()[0].command, &[]);
    let options = Options::new(options, &cx.app().tree.command, &verb);
    Ok(Launch { command, leading, verb, options })
}

fn serves_stdio(matches: &ArgMatches) -> bool {
    let mut transport = matches.try_get_raw("transport").ok().flatten().into_iter().flatten();
    matches.subcommand().is_none() && transport.all(|name| name == "stdio")
}

/// Git's config parses as TOML, and so does source that has only comments.
fn is_of_another_kind(file: &Path) -> bool {
    file.canonicalize().is_ok_and(|file| {
        let is_foreign = |extension| !["json", "jsonc", "toml"].iter().any(|it| extension == *it);
        file.iter().any(|name| name == ".git") || file.extension().is_some_and(is_foreign)
    })
}

/// A link to a file that is yet to be made must stay a link.
fn past_dangling_links(file: &Path) -> PathBuf {
    let mut file = file.to_owned();
    while let (Ok(false), Ok(target)) = (file.try_exists(), file.read_link()) {
        file.pop();
        file.push(target);
    }
    file
}
