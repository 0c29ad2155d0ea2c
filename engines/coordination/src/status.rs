//! The board as it stands. Asking changes nothing, not even a lease.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::agents::Agent;
use crate::board::{MILLISECONDS, Moment};
use crate::scope::{self, Claim};
use crate::store::{Access, Outcome};
use crate::{Board, CoordinationError, Handoff, Result, git, limits};

const TREND_LENGTH: u32 = 10;

/// Who works on what.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// How many agents hold a lease.
    pub active_agents: usize,
    /// Those agents, by id.
    pub agents: Vec<AgentStatus>,
    /// The ids of those whose leases ran out in the last day. They hold nothing.
    pub expired_agents: Vec<String>,
    /// The handoffs that wait for an answer, the oldest first.
    pub handoffs: Vec<Handoff>,
    /// One entry for each path that was asked about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<Holders>,
    /// The staged files, if they were asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staged: Option<Staged>,
}

/// An agent that holds a lease.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentStatus {
    /// Its id.
    pub agent_id: String,
    /// The top of the git worktree in which it registered, if that can be found.
    pub worktree: Option<String>,
    /// The branch that is checked out there.
    pub branch: Option<String>,
    /// Its patterns.
    pub task_scope: Vec<String>,
    /// What they match, but it has handed off.
    pub handed_off: Vec<String>,
    /// Whether any of them is claimed exclusively.
    pub exclusive: bool,
    /// How long its lease lasts without another call.
    pub lease_seconds_left: i64,
    /// Whether it has gone too long without a checkpoint.
    pub checkpoint_overdue: bool,
    /// How many checkpoints it has made.
    pub checkpoints: u32,
    /// From the last of them.
    pub progress_pct: Option<f64>,
    /// From the last of them.
    pub summary: Option<String>,
    /// The scores of the last ten, the oldest first.
    pub quality_trend: Vec<f64>,
}

/// Who holds a path.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Holders {
    /// The file, folder or glob.
    pub path: String,
    /// The ids of the agents that hold it, or part of it.
    pub holders: Vec<String>,
}

/// The staged files, beside one agent's scope.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Staged {
    /// Whose scope.
    pub agent_id: String,
    /// How many files are staged, apart from those that a merge brings in.
    pub file_count: usize,
    /// Those that the agent does not hold.
    pub outside_scope: Vec<Holders>,
}

impl Board {
    /// Also says who holds `paths` and, for the agent `committer`, which staged files are not its own.
    pub fn status(&self, paths: &[String], committer: Option<&str>) -> Result<Status> {
        let asked = self.project.claims("the list of paths", paths)?;
        let staged = committer.map(|id| self.staged(id).map(|files| (id, files))).transpose()?;
        let (mut status, agents) = self.transact(Access::Read, |moment| {
            let agents = moment.active()?;
            let holders = |path, holds: &dyn Fn(&Agent) -> bool| {
                let holders = agents.iter().filter(|it| holds(it)).map(|it| it.id.clone());
                Holders { path, holders: holders.collect() }
            };
            let of_claim = |claim: &Claim| {
                let holds = |it: &Agent| it.scope.iter().any(|own| own.overlap(claim).is_some());
                holders(claim.pattern.clone(), &holds)
            };
            let of_staged = |(id, files): (&str, Vec<String>)| -> Outcome<_> {
                let agent_id = moment.registered(id)?.id;
                let all = files.iter().map(|file| holders(file.clone(), &|it| it.covers(file)));
                let outside_scope = all.filter(|it| !it.holders.contains(&agent_id)).collect();
                Ok(Staged { agent_id, file_count: files.len(), outside_scope })
            };
            let status = Status {
                active_agents: agents.len(),
                agents: agents.iter().map(|it| moment.describe(it)).collect::<Outcome<_>>()?,
                expired_agents: moment.expired()?.into_iter().map(|it| it.id).collect(),
                handoffs: moment.pending()?,
                paths: asked.iter().map(of_claim).collect(),
                staged: staged.map(of_staged).transpose()?,
            };
            Ok((status, agents))
        })?;
        // Without git, the rest of the status is still worth having.
        let checkouts = (!agents.is_empty()).then(|| self.project.checkouts().ok()).flatten();
        for (shown, agent) in status.agents.iter_mut().zip(&agents) {
            if let Some(checkout) = checkouts.iter().flatten().find(|it| agent.works_in(it)) {
                shown.worktree = Some(checkout.worktree.top.display().to_string());
                shown.branch.clone_from(&checkout.branch);
            }
        }
        Ok(status)
    }

    fn staged(&self, committer: &str) -> Result<Vec<String>> {
        limits::id("the agent's id", committer)?;
        let files = match &self.project.worktree {
            Some(worktree) => git::staged(&worktree.top, &worktree.merge_heads()),
            None => Err("the project is not in a git repository".to_owned()),
        };
        files.map_err(CoordinationError::StagedUnreadable)
    }
}

impl Moment<'_> {
    fn describe(self, agent: &Agent) -> Outcome<AgentStatus> {
        let latest = self.latest(&agent.id, TREND_LENGTH)?;
        let last = latest.first();
        let heard = last.map_or(agent.joined, |last| last.time.max(agent.joined));
        let handed_off: BTreeSet<_> = agent.scope.iter().flat_map(|it| it.except.clone()).collect();
        Ok(AgentStatus {
            agent_id: agent.id.clone(),
            worktree: None,
            branch: None,
            task_scope: scope::patterns(&agent.scope),
            handed_off: Vec::from_iter(handed_off),
            exclusive: agent.scope.iter().any(|claim| claim.exclusive),
            lease_seconds_left: agent.expires.map_or(0, |end| (end - self.now) / MILLISECONDS),
            checkpoint_overdue: self.now - heard
                > i64::from(agent.checkpoint_seconds) * MILLISECONDS,
            checkpoints: last.map_or(0, |last| last.number),
            progress_pct: last.map(|last| last.progress),
            summary: last.map(|last| last.summary.clone()),
            quality_trend: latest.iter().rev().map(|entry| entry.quality).collect(),
        })
    }
}
