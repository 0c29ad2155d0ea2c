//! The verbs of the `rigor` binary. Each is one file under `verbs/` and one variant of `Verbs`.

mod conflicts;
mod coordination;
mod diagnostic;
mod fitted;
mod formats;
mod names;
mod paging;
mod projects;
mod ruby;
mod sections;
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
    Describe(verbs::Describe),
    References(verbs::References),
    Rename(verbs::Rename),
    Unused(verbs::Unused),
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
    Hook(verbs::Hook),
    Catalog(rigor_core::verbs::Catalog),
    Completions(rigor_core::verbs::Completions),
    Version(verbs::Version),
}

/// The skills that teach a way of working. `catalog skills` writes them.
const PLAYBOOKS: [&str; 4] = [
    include_str!("playbooks/check-edit.md"),
    include_str!("playbooks/coordinate.md"),
    include_str!("playbooks/test-server.md"),
    include_str!("playbooks/triage-project.md"),
];

/// The `rigor` program.
pub fn app() -> App {
    App::new::<Cli>()
        .rules(Rule::all().map(|rule| rule.entry()))
        .skills(PLAYBOOKS)
        .outline_results()
        .paths_count_from("cwd")
        // Each tool keeps its default reply short, and gives all of it on request.
        .max_output(usize::MAX)
}
