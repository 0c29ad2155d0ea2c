//! Passing a task, and the files that go with it, from one agent to another.

use rusqlite::{OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::agents::{self, Agent};
use crate::board::Moment;
use crate::scope::{self, Claim};
use crate::store::{Access, Json, Outcome};
use crate::{Board, Conflict, CoordinationError, Result, Terms, limits};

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
}

/// What has become of a handoff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum HandoffState {
    Pending,
    Accepted,
    Declined,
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
            let unknown = || CoordinationError::UnknownAgent(from_agent_id.clone());
            let mut sender = moment.agent(&from_agent_id)?.ok_or_else(unknown)?;
            moment.renew_if_active(&mut sender)?;
            for file in &mut files {
                let mut guarded = sender.scope.iter().filter(|claim| claim.exclusive);
                file.exclusive = guarded.any(|claim| claim.overlap(file).is_some());
            }
            let (handoff, _) = moment.db.query_row(
                "INSERT INTO handoffs VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?) RETURNING *",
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
                moment.answer(handoff_id, agent_id, HandoffState::Accepted)?;
            let recipient =
                self.same_agent(moment, agent_id)?.filter(|it| it.is_active(moment.now));
            let (_, mut others) = moment.active_beside(agent_id)?;
            if let Some(sender) = others.iter_mut().find(|it| it.id == handoff.from_agent_id) {
                sender.scope.retain_mut(|claim| claim.cede(&files));
                moment.save(sender)?;
            }
            // Others may have claimed the files since the sender let them go.
            for file in &mut files {
                file.exclusive &= agents::conflicts(std::slice::from_ref(file), &others).is_empty();
            }
            let conflicts = agents::tolerable(agents::conflicts(&files, &others))?;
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
            Ok(Answered { handoff, task_scope: scope::patterns(&recipient.scope), conflicts })
        })
    }

    /// Turns a task down. No scope changes.
    pub fn decline(&self, handoff_id: &str, agent_id: &str) -> Result<Answered> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Change, |moment| {
            let (handoff, _) = moment.answer(handoff_id, agent_id, HandoffState::Declined)?;
            let mut task_scope = Vec::new();
            if let Some(mut recipient) = moment.active_beside(agent_id)?.0 {
                moment.renew(&mut recipient)?;
                task_scope = scope::patterns(&recipient.scope);
            }
            Ok(Answered { handoff, task_scope, conflicts: Vec::new() })
        })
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

    fn answer(self, id: &str, agent: &str, status: HandoffState) -> Outcome<(Handoff, Vec<Claim>)> {
        let (handoff, files) = self.handoff(id)?;
        let answered = |answer| CoordinationError::Answered { handoff: id.to_owned(), answer };
        match handoff.status {
            _ if handoff.to_agent_id != agent => {
                let (handoff, recipient) = (handoff.handoff_id, handoff.to_agent_id);
                Err(CoordinationError::NotRecipient { handoff, recipient }.into())
            }
            HandoffState::Accepted => Err(answered("accepted").into()),
            HandoffState::Declined => Err(answered("declined").into()),
            HandoffState::Pending => {
                let row = params![status == HandoffState::Accepted, number_of(id)];
                self.db.execute("UPDATE handoffs SET accepted = ? WHERE number = ?", row)?;
                Ok((Handoff { status, ..handoff }, files))
            }
        }
    }
}

fn id_of(number: i64) -> String {
    format!("{ID_PREFIX}{number}")
}

fn number_of(id: &str) -> Option<i64> {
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
            Some(false) => HandoffState::Declined,
        },
    };
    Ok((handoff, files))
}
