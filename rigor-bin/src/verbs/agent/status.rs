use std::path::Path;

use rigor_coordination::{self as coordination, AgentStatus, Handoff, Holders, Staged, Work};
use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, Reply, list, render_work};
use crate::fitted::Fitted;
use crate::table;
use crate::words::count;

/// Show the agents with their scopes and progress, the pending handoffs, and who holds a path.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "rigor agent status", example = "rigor agent status lib/shop/cart.rb")]
pub(crate) struct Status {
    /// Files, folders or globs whose holders to name.
    paths: Vec<String>,

    /// Check git's staged files against the scope of this agent, and exit 1 if one is outside it.
    #[arg(long, value_name = "AGENT_ID")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    staged: Option<String>,

    /// Also show this agent's tasks, summaries and inbox. The inbox stays undelivered.
    #[arg(long, value_name = "ID")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    agent_id: Option<String>,

    /// Leave nothing out. By default, a tool's reply is cut to 40 KB.
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Standing {
    #[serde(flatten)]
    status: coordination::Status,
    /// What the agent that was asked about has been doing.
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<Work>,
}

impl Verb for Status {
    type Output = Fitted<Reply<Standing>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let (board, agent) = (self.project.board(cx)?, self.agent_id.as_deref());
        let status = board.status(&self.paths, self.staged.as_deref())?;
        let work = agent.map(|id| board.work(id)).transpose()?.flatten();
        let inbox = agent.map(|id| board.inbox(id)).transpose()?.unwrap_or_default();
        let reply = Reply { result: Standing { status, work }, inbox };
        Ok(match self.full {
            true => Fitted::in_full(reply),
            false => Fitted::new(reply, "Pass `full` for all.", cx),
        })
    }
}

impl Report for Standing {
    fn render(&self, out: &mut Text) {
        let coordination::Status { agents, expired_agents, handoffs, paths, staged, .. } =
            &self.status;
        if agents.is_empty() {
            writeln!(out, "No agent is active.");
        } else {
            let titles = [
                "AGENT",
                "BRANCH",
                "WORKTREE",
                "PROGRESS",
                "QUALITY",
                "CHECKPOINTS",
                "LEASE",
                "SCOPE",
                "SUMMARY",
            ];
            table::render(out, titles, agents.iter().map(agent_row));
        }
        if !expired_agents.is_empty() {
            writeln!(out, "\nLeases that ran out: {}", list(expired_agents, ""));
        }
        if !handoffs.is_empty() {
            writeln!(out);
            table::render(out, ["HANDOFF", "FROM", "TO", "TASK"], handoffs.iter().map(handoff_row));
        }
        render_holders(paths, out);
        if let Some(Staged { agent_id, file_count, outside_scope, .. }) = staged {
            let (files, agent) = (count(*file_count, "staged file"), OneLine(agent_id));
            writeln!(out, "\n{files}, {} outside the scope of {agent}.", outside_scope.len());
            render_holders(outside_scope, out);
        }
        self.work.iter().for_each(|work| render_work(work, out));
    }

    fn exit(&self) -> Exit {
        let trespasses = self.status.staged.as_ref().is_some_and(|it| !it.outside_scope.is_empty());
        if trespasses { Exit::PROBLEMS } else { Exit::SUCCESS }
    }
}

fn agent_row(agent: &AgentStatus) -> [String; 9] {
    let mut scope = list(&agent.task_scope, "-");
    if !agent.handed_off.is_empty() {
        scope += &format!(" but not {}", list(&agent.handed_off, ""));
    }
    let note = |applies, note| if applies { note } else { "" };
    [
        agent.agent_id.clone(),
        agent.branch.clone().unwrap_or("-".into()),
        agent
            .worktree
            .as_deref()
            .and_then(|it| Path::new(it).file_name())
            .map_or("-".into(), |it| it.display().to_string()),
        agent.progress_pct.map_or("-".into(), |progress| format!("{progress}%")),
        trend(&agent.quality_trend),
        format!("{}{}", agent.checkpoints, note(agent.checkpoint_overdue, ", overdue")),
        match agent.lease_seconds_left {
            seconds @ ..120 => format!("{seconds} s"),
            seconds => format!("{} min", seconds / 60),
        },
        scope + note(agent.exclusive, " (exclusive)"),
        agent.summary.as_deref().map_or("-".into(), headline),
    ]
}

/// The start of a text's first line.
fn headline(text: &str) -> String {
    const LENGTH: usize = 60;
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// A bar for each score, and then the last one. The bars run from 50, as few scores are lower.
fn trend(scores: &[f64]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let bar = |score: &f64| BARS[((score - 50.0) / 50.0 * 7.0).round().clamp(0.0, 7.0) as usize];
    let bars: String = scores.iter().map(bar).collect();
    scores.last().map_or("-".into(), |last| format!("{bars} {last}"))
}

fn handoff_row(handoff: &Handoff) -> [String; 4] {
    let task = handoff.task_description.trim().lines().next().unwrap_or_default();
    [&handoff.handoff_id, &handoff.from_agent_id, &handoff.to_agent_id, task].map(str::to_owned)
}

fn render_holders(paths: &[Holders], out: &mut Text) {
    if !paths.is_empty() {
        writeln!(out);
        let rows = paths.iter().map(|it| [it.path.clone(), list(&it.holders, "nobody")]);
        table::render(out, ["PATH", "HELD BY"], rows);
    }
}
