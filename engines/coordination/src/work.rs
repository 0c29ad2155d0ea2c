//! What an agent has been told and has done, kept so that it or a successor can carry on.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;

use crate::board::Moment;
use crate::scope::{self, Claim};
use crate::store::{Access, Outcome};
use crate::{Board, Notice, NoticeKind, Result, handoffs, limits};

/// How many summaries are given back, and how many notes.
const RECALLED: u32 = 10;

/// What an agent has been doing since it started afresh. Each list has the newest first.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Work {
    /// The patterns that it last held.
    pub task_scope: Vec<String>,
    /// The task that it registered with, and those that it has accepted or taken over.
    pub tasks: Vec<Task>,
    /// From its last ten checkpoints, those of the agents that it succeeds included.
    pub summaries: Vec<Summary>,
    /// The last ten notes that it was given.
    pub notes: Vec<Notice>,
}

/// Something that an agent has set out to do.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Task {
    /// Who wrote it.
    pub from_agent_id: String,
    /// The handoff that brought it, if one did.
    pub handoff_id: Option<String>,
    /// What there is to do.
    pub task_description: String,
    /// What goes with it.
    pub context: Option<String>,
}

/// What a checkpoint said.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Whose checkpoint it was.
    pub agent_id: String,
    /// Its place in that agent's series.
    pub number: u32,
    /// As reported.
    pub progress_pct: f64,
    /// What had been done.
    pub summary: String,
}

impl Board {
    /// The work of an agent, unless it has never registered. Asking changes nothing.
    pub fn work(&self, agent_id: &str) -> Result<Option<Work>> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Read, |moment| {
            moment.agent(agent_id)?.map(|agent| moment.work(agent_id, &agent.scope)).transpose()
        })
    }
}

impl Work {
    pub(crate) fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.summaries.is_empty() && self.notes.is_empty()
    }
}

impl Moment<'_> {
    pub(crate) fn work(self, holder: &str, scope: &[Claim]) -> Outcome<Work> {
        Ok(Work {
            task_scope: scope::patterns(scope),
            tasks: self.tasks(holder)?,
            summaries: self.summaries(holder)?,
            notes: self.delivered_notes(holder, RECALLED)?,
        })
    }

    pub(crate) fn summaries(self, holder: &str) -> Outcome<Vec<Summary>> {
        let mut query = self.db.prepare(
            "SELECT agent, number, progress, summary FROM checkpoints
             WHERE holder = ? ORDER BY time DESC, rowid DESC LIMIT ?",
        )?;
        let summaries = query.query_map(params![holder, RECALLED], |row| {
            let (agent_id, number, progress_pct, summary) = row.try_into()?;
            Ok(Summary { agent_id, number, progress_pct, summary })
        })?;
        Ok(summaries.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn set_own_task(self, id: &str, task: &str, context: Option<&str>) -> Outcome<()> {
        let earlier = "DELETE FROM tasks WHERE holder = ?1 AND author = ?1 AND handoff IS NULL";
        self.db.execute(earlier, [id])?;
        let row = params![id, task, context];
        self.db.execute("INSERT INTO tasks VALUES (NULL, ?1, ?1, NULL, ?2, ?3)", row)?;
        Ok(())
    }

    /// Makes the task of a handoff its recipient's.
    pub(crate) fn assign_task(self, handoff_id: &str) -> Outcome<()> {
        self.db.execute(
            "INSERT INTO tasks
             SELECT NULL, recipient, sender, number, task, context FROM handoffs WHERE number = ?",
            [handoffs::number_of(handoff_id)],
        )?;
        Ok(())
    }

    /// Gives the successor all that the predecessor was doing, and all that waits for it.
    pub(crate) fn pass_work(self, predecessor: &str, successor: &str) -> Outcome<()> {
        for change in [
            "UPDATE tasks SET holder = ?2 WHERE holder = ?1",
            "UPDATE checkpoints SET holder = ?2 WHERE holder = ?1",
            "UPDATE notices SET recipient = ?2 WHERE recipient = ?1 AND kind != 'succeeded'",
            "UPDATE handoffs SET recipient = ?2
             WHERE accepted IS NULL AND recipient = ?1 AND sender != ?2",
            "UPDATE handoffs SET sender = ?2
             WHERE accepted IS NULL AND sender = ?1 AND recipient != ?2",
        ] {
            self.db.execute(change, [predecessor, successor])?;
        }
        self.withdraw_overlaps(predecessor, &[])?;
        let message = "It has taken over your scope and your tasks.";
        self.post(predecessor, Notice::new(NoticeKind::Succeeded, successor, message))
    }

    pub(crate) fn close_work(self, holder: &str) -> Outcome<()> {
        for change in [
            "DELETE FROM tasks WHERE holder = ?",
            "UPDATE checkpoints SET holder = NULL WHERE holder = ?",
            "DELETE FROM notices WHERE recipient = ? AND delivered = 1",
        ] {
            self.db.execute(change, [holder])?;
        }
        Ok(())
    }

    fn tasks(self, holder: &str) -> Outcome<Vec<Task>> {
        let mut query = self.db.prepare(
            "SELECT author, handoff, description, context FROM tasks
             WHERE holder = ? ORDER BY number DESC",
        )?;
        let tasks = query.query_map([holder], |row| {
            let (from_agent_id, handoff, task_description, context) = row.try_into()?;
            let handoff_id = Option::map(handoff, handoffs::id_of);
            Ok(Task { from_agent_id, handoff_id, task_description, context })
        })?;
        Ok(tasks.collect::<rusqlite::Result<_>>()?)
    }
}
