//! Passing a task, and the files that go with it, from one agent to another.

use rusqlite::{OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::agents::{self, Agent};
use crate::board::Moment;
use crate::scope::{self, Claim};
use crate::store::{Access, Json, Outcome};
use crate::{
    Board, Conflict, CoordinationError, Notice, NoticeKind, Result, Summary, Terms, limits,
};

const ID_PREFIX: &str = "handoff-";

/// A task to hand off.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    /// An agent that is or was registered.
    pub from_agent_id: String,
    /// It need not be registered yet.
    pub to_agent_id: String,
    /// What is left to do.
    pub task_description: String,
    /// The files, folders and globs that change hands on acceptance.
    pub files_in_scope: Vec<String>,
    /// What the recipient should know.
    pub context: Option<String>,
}

/// A task on its way from one agent to another.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Handoff {
    /// No other handoff in the project has it.
    pub handoff_id: String,
    /// The sender.
    pub from_agent_id: String,
    /// The recipient.
    pub to_agent_id: String,
    /// What is left to do.
    pub task_description: String,
    /// The patterns that change hands.
    pub files_in_scope: Vec<String>,
    /// What the recipient should know. A list of pending handoffs leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// What has become of it.
    pub status: HandoffState,
    /// Why it was declined or cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// What has become of a handoff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum HandoffState {
    Pending,
    Accepted,
    Declined,
    Cancelled,
}

/// A handoff that its recipient has answered.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Answered {
    /// The task and its context.
    #[serde(flatten)]
    pub handoff: Handoff,
    /// The recipient's scope now.
    pub task_scope: Vec<String>,
    /// Where the files that it has gained overlap other agents' scopes.
    pub conflicts: Vec<Conflict>,
    /// On acceptance, what the sender's last ten checkpoints said, the newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summaries: Vec<Summary>,
}

impl Board {
    /// Offers a task. The sender keeps the files until the recipient accepts.
    pub fn hand_off(&self, offer: Offer) -> Result<Handoff> {
        let Offer { from_agent_id, to_agent_id, task_description, files_in_scope, context } = offer;
        limits::id("the sender's id", &from_agent_id)?;
        limits::id("the recipient's id", &to_agent_id)?;
        limits::require("the recipient's id", from_agent_id != to_agent_id, "is the sender's")?;
        limits::filled("the task's description", &task_description)?;
        limits::text("the context", context.as_deref().unwrap_or_default())?;
        let mut files = self.project.claims("the list of files in scope", &files_in_scope)?;
        self.transact(Access::Change, |moment| {
            let mut sender = moment.known(&from_agent_id)?;
            moment.renew_if_active(&mut sender)?;
            for file in files.iter_mut().filter(|_| !sender.has_left()) {
                let mut guarded = sender.scope.iter().filter(|claim| claim.exclusive);
                file.exclusive = guarded.any(|claim| claim.overlap(file).is_some());
            }
            let (handoff, _) = moment.db.query_row(
                "INSERT INTO handoffs VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, 0, NULL) RETURNING *",
                params![
                    from_agent_id,
                    to_agent_id,
                    moment.now,
                    task_description,
                    json!(files).to_string(),
                    context
                ],
                from_row,
            )?;
            Ok(handoff)
        })
    }

    /// One handoff with its context, whatever has become of it.
    pub fn handoff(&self, handoff_id: &str) -> Result<Handoff> {
        self.transact(Access::Read, |moment| Ok(moment.handoff(handoff_id)?.0))
    }

    /// Takes a task on, and moves its files to the recipient, who is registered if need be.
    pub fn accept(&self, handoff_id: &str, agent_id: &str) -> Result<Answered> {
        limits::id("the agent's id", agent_id)?;
        let newcomer = self.newcomer(agent_id, Terms::default());
        self.transact(Access::Change, |moment| {
            let (handoff, mut files) =
                moment.settle(handoff_id, agent_id, HandoffState::Accepted, None)?;
            let recipient =
                self.same_agent(moment, agent_id)?.filter(|it| it.is_active(moment.now));
            // Even a sender that has stopped gives them up, lest its successor inherit them.
            let mut sender = moment.known(&handoff.from_agent_id)?;
            sender.scope.retain_mut(|claim| claim.cede(&files));
            moment.save(&sender)?;
            let (_, others) = moment.active_beside(agent_id)?;
            // Others may have claimed the files since the sender let them go.
            for file in &mut files {
                file.exclusive &= agents::conflicts(std::slice::from_ref(file), &others).is_empty();
            }
            let conflicts = agents::tolerable(agents::conflicts(&files, &others))?;
            let known = recipient.as_ref().map(|it| agents::conflicts(&it.scope, &others));
            moment.tell_of_overlaps(agent_id, &conflicts, &known.unwrap_or_default())?;
            if moment.agent(agent_id)?.is_some_and(|it| it.has_left()) {
                moment.close_work(agent_id)?;
            }
            moment.assign_task(handoff_id)?;
            let mut recipient = recipient.unwrap_or(Agent { joined: moment.now, ..newcomer });
            for file in files {
                // What comes back is no longer handed off, unless that would make it exclusive.
                for own in recipient.scope.iter_mut().filter(|own| file.exclusive || !own.exclusive)
                {
                    own.except.retain(|it| *it != file.glob);
                }
                recipient.receive(file);
            }
            moment.renew(&mut recipient)?;
            let task_scope = scope::patterns(&recipient.scope);
            Ok(Answered {
                handoff,
                task_scope,
                conflicts,
                summaries: moment.summaries(&sender.id)?,
            })
        })
    }

    /// Turns a task down, and tells the sender why. No scope changes.
    pub fn decline(
        &self,
        handoff_id: &str,
        agent_id: &str,
        reason: Option<&str>,
    ) -> Result<Answered> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Change, |moment| {
            let (handoff, _) =
                moment.settle(handoff_id, agent_id, HandoffState::Declined, reason)?;
            let mut task_scope = Vec::new();
            if let Some(mut recipient) = moment.active_beside(agent_id)?.0 {
                moment.renew(&mut recipient)?;
                task_scope = scope::patterns(&recipient.scope);
            }
            Ok(Answered { handoff, task_scope, conflicts: Vec::new(), summaries: Vec::new() })
        })
    }

    /// Withdraws a pending handoff for its sender, and tells the recipient why.
    pub fn cancel(
        &self,
        handoff_id: &str,
        agent_id: &str,
        reason: Option<&str>,
    ) -> Result<Handoff> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Change, |moment| {
            let (handoff, _) =
                moment.settle(handoff_id, agent_id, HandoffState::Cancelled, reason)?;
            moment.renew_if_active(&mut moment.known(agent_id)?)?;
            Ok(Handoff { context: None, ..handoff })
        })
    }
}

impl HandoffState {
    /// The word for it, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Accepted => "accepted",
            Self::Declined => "declined",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Moment<'_> {
    /// The oldest first, without their contexts.
    pub(crate) fn pending(self) -> Outcome<Vec<Handoff>> {
        let mut query =
            self.db.prepare("SELECT * FROM handoffs WHERE accepted IS NULL ORDER BY number")?;
        let rows = query.query_map([], |row| Ok(Handoff { context: None, ..from_row(row)?.0 }))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn pending_ids(self, recipient: &str) -> Outcome<Vec<String>> {
        let mut query = self.db.prepare(
            "SELECT number FROM handoffs WHERE accepted IS NULL AND recipient = ? ORDER BY number",
        )?;
        let ids = query.query_map([recipient], |row| row.get(0).map(id_of))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }

    fn handoff(self, id: &str) -> Outcome<(Handoff, Vec<Claim>)> {
        limits::id("the handoff's id", id)?;
        let query = "SELECT * FROM handoffs WHERE number = ?";
        let found = self.db.query_row(query, [number_of(id)], from_row).optional()?;
        Ok(found.ok_or_else(|| CoordinationError::UnknownHandoff(id.to_owned()))?)
    }

    /// Gives a pending handoff its final `status` on behalf of `agent`, and tells the other party.
    fn settle(
        self,
        id: &str,
        agent: &str,
        status: HandoffState,
        reason: Option<&str>,
    ) -> Outcome<(Handoff, Vec<Claim>)> {
        use HandoffState::{Accepted, Cancelled, Declined, Pending};
        limits::message("the reason", reason.unwrap_or_default())?;
        let (handoff, files) = self.handoff(id)?;
        let (sender, recipient) = (handoff.from_agent_id.clone(), handoff.to_agent_id.clone());
        let (kind, other) = match status {
            Cancelled if sender == agent => (NoticeKind::Cancelled, recipient),
            Cancelled => {
                return Err(CoordinationError::NotSender { handoff: id.into(), sender }.into());
            }
            _ if recipient != agent => {
                return Err(
                    CoordinationError::NotRecipient { handoff: id.into(), recipient }.into()
                );
            }
            Accepted => (NoticeKind::Accepted, sender),
            Pending | Declined => (NoticeKind::Declined, sender),
        };
        if handoff.status != Pending {
            let answer = handoff.status.name();
            return Err(CoordinationError::Answered { handoff: id.into(), answer }.into());
        }
        self.db.execute(
            "UPDATE handoffs SET accepted = ?, cancelled = ?, reason = ? WHERE number = ?",
            params![status == Accepted, status == Cancelled, reason, number_of(id)],
        )?;
        let notice = Notice::new(kind, agent, reason.unwrap_or_default());
        self.post(&other, Notice { handoff_id: Some(id.to_owned()), ..notice })?;
        Ok((Handoff { status, reason: reason.map(str::to_owned), ..handoff }, files))
    }
}

pub(crate) fn id_of(number: i64) -> String {
    format!("{ID_PREFIX}{number}")
}

pub(crate) fn number_of(id: &str) -> Option<i64> {
    id.strip_prefix(ID_PREFIX)?.parse().ok()
}

fn from_row(row: &Row<'_>) -> rusqlite::Result<(Handoff, Vec<Claim>)> {
    let Json(files) = row.get::<_, Json<Vec<Claim>>>("scope")?;
    let handoff = Handoff {
        handoff_id: id_of(row.get("number")?),
        from_agent_id: row.get("sender")?,
        to_agent_id: row.get("recipient")?,
        task_description: row.get("task")?,
        files_in_scope: scope::patterns(&files),
        context: row.get("context")?,
        status: match row.get("accepted")? {
            None => HandoffState::Pending,
            Some(true) => HandoffState::Accepted,
            Some(false) if row.get("cancelled")? => HandoffState::Cancelled,
            Some(false) => HandoffState::Declined,
        },
        reason: row.get("reason")?,
    };
    Ok((handoff, files))
}
