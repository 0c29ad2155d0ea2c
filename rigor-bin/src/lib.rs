//! The verbs of the `rigor` binary. Each is one file under `verbs/` and one variant of `Verbs`.

mod conflicts;
mod coordination;
mod diagnostic;
mod fitted;
mod formats;
mod paging;
mod projects;
mod ruby;
mod table;
mod timings;
mod verbs;
mod words;

use rigor_core::{App, Tool};
use rigor_ruby_analysis::Rule;

pub use timings::print_timings;

/// Find bugs in unannotated Ruby, on the command line and over MCP.
///
/// For Ruby and Rails: `check` finds bugs without running the code, and with `since` only those
/// that an edit has brought. The other Ruby verbs say what a name or an expression is.
///
/// For agents that share a repository, in any language: claim files with `agent register`, report
/// with `checkpoint`, pass tasks on with `handoff`, and run `agent conflicts` before you merge.
/// Read the `inbox` of each reply.
///
/// In a git worktree, give its folder as `cwd`. `explain` describes any rule, verb or error.
#[derive(clap::Parser, Tool)]
#[command(name = "rigor", version)]
#[tool(yes_alias = "force")]
struct Cli {
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Check(verbs::Check),
    TypeOf(verbs::TypeOf),
    Annotate(verbs::Annotate),
    Triage(verbs::Triage),
    Coverage(verbs::Coverage),
    SigGen(verbs::SigGen),
    Explain(verbs::Explain),
    Doctor(verbs::Doctor),
    Init(verbs::Init),
    Baseline(verbs::Baseline),
    Agent(verbs::Agent),
    Checkpoint(verbs::Checkpoint),
    Handoff(verbs::Handoff),
    Connect(verbs::Connect),
    Call(verbs::Call),
    Verify(verbs::Verify),
    Run(verbs::Run),
    Mcp(verbs::Mcp),
    Lsp(verbs::Lsp),
    Catalog(rigor_core::verbs::Catalog),
    Completions(rigor_core::verbs::Completions),
    Version(verbs::Version),
}

/// The `rigor` program.
pub fn app() -> App {
    App::new::<Cli>()
        .rules(Rule::all().map(|rule| rule.entry()))
        .outline_results()
        .paths_count_from("cwd")
        // Each tool keeps its default reply short, and gives all of it on request.
        .max_output(usize::MAX)
}
