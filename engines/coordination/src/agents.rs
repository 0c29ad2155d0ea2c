//! Agents, and their leases on scopes.

use std::fmt;

use rusqlite::{OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::board::{MILLISECONDS, Moment};
use crate::scope::Claim;
use crate::store::{Json, Outcome};
use crate::worktree::Checkout;
use crate::{Board, CoordinationError, Result, worktree};

/// An agent whose lease ran out longer ago than this is no longer listed.
const REMEMBERED_SECONDS: i64 = 24 * 3600;

/// How an agent holds its scope.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// Whether to refuse any overlap, now and later, in place of warning of it.
    pub exclusive: bool,
    /// How long the claim outlasts the agent's last call.
    pub lease_seconds: u32,
    /// How long it may go without a checkpoint before one is overdue.
    pub checkpoint_seconds: u32,
}

/// An overlap with another agent's scope.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conflict {
    /// The other agent.
    pub agent_id: String,
    /// Its pattern.
    pub pattern: String,
    /// The pattern of yours that overlaps it.
    pub own_pattern: String,
    /// A path that both match. It need not exist.
    pub example: String,
    /// Whether either claim is exclusive.
    #[serde(skip)]
    pub(crate) exclusive: bool,
}

/// A row of `agents`.
pub(crate) struct Agent {
    pub(crate) id: String,
    /// It holds none of this once its lease has ended, but a successor may take it up.
    pub(crate) scope: Vec<Claim>,
    pub(crate) base: Option<String>,
    pub(crate) lease_seconds: u32,
    pub(crate) checkpoint_seconds: u32,
    pub(crate) joined: i64,
    pub(crate) expires: Option<i64>,
    /// Unknown for an agent that registered under version 1 of the store.
    pub(crate) worktree: Option<String>,
}

impl Default for Terms {
    fn default() -> Self {
        Self { exclusive: false, lease_seconds: 3600, checkpoint_seconds: 900 }
    }
}

impl Board {
    /// An agent that holds nothing yet. This runs git, so call it before taking the store's lock.
    pub(crate) fn newcomer(&self, id: &str, terms: Terms) -> Agent {
        Agent {
            id: id.to_owned(),
            scope: Vec::new(),
            base: self.project.head(),
            lease_seconds: terms.lease_seconds,
            checkpoint_seconds: terms.checkpoint_seconds,
            joined: 0,
            expires: None,
            worktree: Some(self.project.worktree_name().to_owned()),
        }
    }

    /// The record of this id, unless it is a namesake's in another worktree. An active one is an error.
    pub(crate) fn same_agent(&self, moment: Moment<'_>, id: &str) -> Outcome<Option<Agent>> {
        let Some(agent) = moment.agent(id)? else { return Ok(None) };
        let worktree =
            match agent.worktree.as_deref().filter(|it| self.project.is_other_worktree(it)) {
                None => return Ok(Some(agent)),
                Some(_) if !agent.is_active(moment.now) => return Ok(None),
                Some(worktree::MAIN) => "the main worktree".to_owned(),
                Some(name) => format!("the worktree `{name}`"),
            };
        Err(CoordinationError::IdInUse { agent: agent.id, worktree }.into())
    }
}

impl Agent {
    pub(crate) fn is_active(&self, now: i64) -> bool {
        self.expires.is_some_and(|expires| expires > now)
    }

    pub(crate) fn works_in(&self, checkout: &Checkout) -> bool {
        self.worktree.as_ref() == Some(&checkout.worktree.name)
    }

    pub(crate) fn has_left(&self) -> bool {
        self.expires.is_none()
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        self.scope.iter().any(|claim| claim.covers(path))
    }

    /// Adds a claim that has been handed over.
    pub(crate) fn receive(&mut self, mut claim: Claim) {
        claim.received = true;
        match self.scope.iter_mut().find(|own| own.glob == claim.glob) {
            Some(own) => {
                claim.exclusive |= own.exclusive;
                *own = claim;
            }
            None => self.scope.push(claim),
        }
    }

    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (id, Json(scope), base, lease_seconds, checkpoint_seconds, joined, expires, worktree) =
            row.try_into()?;
        Ok(Self { id, scope, base, lease_seconds, checkpoint_seconds, joined, expires, worktree })
    }
}

impl Moment<'_> {
    /// Whoever has ever had this id.
    pub(crate) fn agent(self, id: &str) -> Outcome<Option<Agent>> {
        let query = "SELECT * FROM agents WHERE id = ?";
        Ok(self.db.query_row(query, [id], Agent::from_row).optional()?)
    }

    /// An agent that has registered once. It may have left.
    pub(crate) fn known(self, id: &str) -> Outcome<Agent> {
        Ok(self.agent(id)?.ok_or_else(|| CoordinationError::UnknownAgent(id.to_owned()))?)
    }

    /// An agent that has not deregistered. Its lease may have run out.
    pub(crate) fn registered(self, id: &str) -> Outcome<Agent> {
        let agent = self.agent(id)?.filter(|agent| !agent.has_left());
        Ok(agent.ok_or_else(|| CoordinationError::UnknownAgent(id.to_owned()))?)
    }

    pub(crate) fn active(self) -> Outcome<Vec<Agent>> {
        let mut query = self.db.prepare("SELECT * FROM agents WHERE expires > ? ORDER BY +id")?;
        Ok(query.query_map([self.now], Agent::from_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// Those whose leases ran out in the last day.
    pub(crate) fn expired(self) -> Outcome<Vec<Agent>> {
        let mut query =
            self.db.prepare("SELECT * FROM agents WHERE expires BETWEEN ? AND ? ORDER BY +id")?;
        let since = self.now - REMEMBERED_SECONDS * MILLISECONDS;
        Ok(query.query_map([since, self.now], Agent::from_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The agent of this id if it is active, and all the others that are.
    pub(crate) fn active_beside(self, id: &str) -> Outcome<(Option<Agent>, Vec<Agent>)> {
        let mut agents = self.active()?;
        let own = agents.iter().position(|agent| agent.id == id);
        Ok((own.map(|position| agents.remove(position)), agents))
    }

    /// Saves the agent with a fresh lease.
    pub(crate) fn renew(self, agent: &mut Agent) -> Outcome<()> {
        agent.expires = Some(self.now + i64::from(agent.lease_seconds) * MILLISECONDS);
        self.save(agent)
    }

    /// A lease that has run out stays so, since others may have claimed the scope meanwhile.
    pub(crate) fn renew_if_active(self, agent: &mut Agent) -> Outcome<()> {
        if agent.is_active(self.now) { self.renew(agent) } else { Ok(()) }
    }

    pub(crate) fn save(self, agent: &Agent) -> Outcome<()> {
        let Agent { id, scope, base, lease_seconds, checkpoint_seconds, joined, expires, worktree } =
            agent;
        let row = params![
            id,
            json!(scope).to_string(),
            base,
            lease_seconds,
            checkpoint_seconds,
            joined,
            expires,
            worktree
        ];
        self.db.execute("REPLACE INTO agents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        Ok(())
    }
}

/// One for each pattern of the others that `scope` overlaps.
pub(crate) fn conflicts(scope: &[Claim], others: &[Agent]) -> Vec<Conflict> {
    let theirs = others.iter().flat_map(|agent| agent.scope.iter().map(move |it| (agent, it)));
    let conflicts = theirs.filter_map(|(agent, claim)| {
        let (own, example) = scope.iter().find_map(|own| Some((own, own.overlap(claim)?)))?;
        Some(Conflict {
            agent_id: agent.id.clone(),
            pattern: claim.pattern.clone(),
            own_pattern: own.pattern.clone(),
            example,
            exclusive: own.exclusive || claim.exclusive,
        })
    });
    conflicts.collect()
}

/// Fails if any of them is with an exclusive claim.
pub(crate) fn tolerable(mut conflicts: Vec<Conflict>) -> Result<Vec<Conflict>> {
    let barred: Vec<_> = conflicts.extract_if(.., |conflict| conflict.exclusive).collect();
    if barred.is_empty() { Ok(conflicts) } else { Err(CoordinationError::ScopeConflict(barred)) }
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { agent_id, pattern, own_pattern, example, .. } = self;
        write!(out, "`{own_pattern}` overlaps `{pattern}` of {agent_id}, for example at {example}")
    }
}
