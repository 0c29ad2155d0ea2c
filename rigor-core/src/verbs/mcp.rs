//! `mcp`: serves the program's other verbs as tools.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::install::Install;
use crate::catalog::{Catalog, Entry, NamePattern, Overrides, Patterns, Pin, Preset, nearest};
use crate::server::{
    AuditLog, Confinement, Confirm, DEFAULT_CONFIRM_SECONDS, DEFAULT_MAX_CALLS, Listing, Markers,
    Options, stdio,
};
use crate::{Context, Error, Result, Root, Tool, Verb};

/// Serve this program's verbs as tools, over the Model Context Protocol.
///
/// Any other option given here is the default for the tools that take it.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it is the server")]
pub struct Mcp {
    /// How clients reach the server.
    #[arg(long, value_enum, default_value_t)]
    transport: Transport,

    /// Offer only the tools that write nothing.
    #[arg(long)]
    read_only: bool,

    /// Offer only the tools whose names match one of these patterns, separated by commas.
    #[arg(long, value_name = "GLOBS")]
    tools: Vec<Patterns>,

    /// Run these tools unasked, if nobody has declared what they do.
    #[arg(long, value_name = "GLOBS")]
    trust: Vec<Patterns>,

    /// Make these tools need consent, whatever they declare.
    #[arg(long, value_name = "GLOBS")]
    guard: Vec<Patterns>,

    /// Fix an argument, and take its key out of every tool. It may repeat.
    #[arg(long, value_name = "KEY=VALUE")]
    pin: Vec<Pin>,

    /// Append a line of JSON to this file as each call starts and ends.
    #[arg(long, value_name = "PATH")]
    audit_log: Option<PathBuf>,

    /// Which tools a client is shown.
    #[arg(long, value_name = "WHICH", value_enum, default_value_t)]
    list_tools: Listing,

    /// How many calls may run at once. The rest wait their turn.
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CALLS)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    max_calls: u16,

    /// Whose word applies the plan of a guarded tool.
    #[arg(long, value_name = "WHO", value_enum, default_value_t)]
    confirm: Confirm,

    /// How long the user has to answer.
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_CONFIRM_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
    confirm_timeout: u32,

    /// Keep every path inside this folder. It may repeat. By default, paths stay inside the
    /// project, its git worktrees and the client's roots; over HTTP, the working directory.
    #[arg(long, value_name = "DIR")]
    root: Vec<PathBuf>,

    #[cfg(feature = "http")]
    #[command(flatten)]
    http: Box<crate::server::http::Settings>,

    #[command(subcommand)]
    verb: Option<Verbs>,
}

#[derive(Debug, clap::Subcommand, Tool)]
enum Verbs {
    // Boxed, or clippy would tell each program that its `Mcp` variant is too large.
    Install(Box<Install>),
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum Transport {
    /// Standard input and output, a message to a line.
    #[default]
    Stdio,
    /// Streamable HTTP, at the path /mcp.
    #[cfg(feature = "http")]
    Http,
}

impl Verb for Mcp {
    type Output = ();

    fn run(self, cx: &Context) -> Result<()> {
        self.run_with_markers(&[], cx)
    }
}

impl Mcp {
    /// Serves a program whose projects have a file with one of these names at their top, such as
    /// its config. The default root reaches up to that, as it does to `.git`.
    pub fn run_with_markers(self, markers: &'static [&'static str], cx: &Context) -> Result<()> {
        let presets = Preset::all_but::<Self>(cx);
        let confinement = self.confinement(markers, &presets)?;
        let options = Options {
            read_only: self.read_only,
            tools: matcher(&self.tools, cx)?,
            max_calls: self.max_calls,
            overrides: Overrides {
                presets,
                pins: self.pin.clone(),
                trusted: matcher(&self.trust, cx)?,
                guarded: matcher(&self.guard, cx)?,
            },
            confirm: self.confirm,
            confirm_timeout: Duration::from_secs(self.confirm_timeout.into()),
            confinement,
            listing: self.list_tools,
            audit_log: self.audit_log.as_deref().map(AuditLog::open).transpose()?,
        };
        if !self.pin.is_empty() {
            Catalog::new(cx.app(), options.overrides.clone())?.check_pins()?;
        }
        if self.read_only && !self.tools.is_empty() && !tools(cx)?.any(|it| options.offers(it)) {
            cx.warn("no tool is offered: --tools names only tools that --read-only leaves out");
        }
        let is_lifted =
            |it: Entry<'_>| it.is_undeclared() && options.overrides.trusted.is_match(it.name());
        if !self.trust.is_empty() && !tools(cx)?.any(is_lifted) {
            cx.warn("--trust lifts no gate: each of its tools has a declared effect, or a `--yes`");
        }
        match self.transport {
            #[cfg(feature = "http")]
            Transport::Http => crate::server::http::serve(cx.app(), options, &self.http),
            #[cfg(feature = "http")]
            Transport::Stdio if self.http.is_given() => Err(Error::usage(
                "an option for HTTP is given, but the transport is stdio",
                "Add --transport=http.",
            )),
            Transport::Stdio => stdio::serve(cx.app(), options),
        }
    }

    fn confinement(&self, markers: Markers, presets: &[Preset]) -> Result<Confinement> {
        if !self.root.is_empty() {
            let root = self.root.iter().try_fold(Root::empty(), |root, it| with_folder(root, it));
            return root.map(Confinement::Fixed);
        }
        let given = presets.iter().flat_map(Preset::words).map(Path::new);
        Ok(match self.transport {
            Transport::Stdio => Confinement::project(markers, given)?,
            // A remote client has no say over this machine's files.
            #[cfg(feature = "http")]
            Transport::Http => Confinement::working_directory()?,
        })
    }
}

fn with_folder(root: Root, folder: &Path) -> Result<Root> {
    Root::new(folder).map(|_| root.with(folder)).map_err(|error| {
        let message = format!("{} cannot be the root: {error}", folder.display());
        Error::usage(message, "Give --root a folder that exists.")
    })
}

fn matcher(given: &[Patterns], cx: &Context) -> Result<Patterns> {
    let patterns = Patterns::union(given);
    patterns.iter().try_for_each(|pattern| require_match(pattern, cx))?;
    Ok(patterns)
}

/// A pattern that matches nothing is a slip, which a client would only show as a missing tool.
fn require_match(pattern: &NamePattern, cx: &Context) -> Result<()> {
    let names: Vec<_> = tools(cx)?.map(Entry::name).collect();
    if names.iter().any(|name| pattern.is_match(name)) {
        return Ok(());
    }
    let hint = match nearest(&pattern.text, names) {
        Some(name) => format!("Patterns match whole names, such as `{name}`."),
        None => "This program has no tools.".to_owned(),
    };
    Err(Error::usage(format!("no tool matches `{}`", pattern.text), hint))
}

fn tools(cx: &Context) -> Result<impl Iterator<Item = Entry<'_>>> {
    Ok(cx.app().catalog()?.entries().filter(|entry| entry.exclusion().is_none()))
}
