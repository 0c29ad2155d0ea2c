//! What waits for an agent: handoffs to answer, answers to its own, notes and new overlaps.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::board::Moment;
use crate::limits::{self, MAX_MESSAGE_BYTES};
use crate::store::{Access, Outcome};
use crate::{Board, Conflict, Result, handoffs};

/// How much JSON the notices of one delivery may take, unless the first alone takes more.
const DELIVERY_BYTES: usize = 8000;

/// How many pending handoffs one delivery names, and how many characters of each task.
const HANDOFFS_NAMED: usize = 10;
const TITLE_LENGTH: u32 = 120;

/// What waits for an agent.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Inbox {
    /// What waits for this agent. A pending handoff is listed until it is answered, and all else once.
    #[serde(rename = "inbox", skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// How many further notices wait for a later reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_waiting: Option<usize>,
}

/// Something that another agent has done or said.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Notice {
    /// What has happened.
    pub kind: NoticeKind,
    /// Who did it.
    pub from_agent_id: String,
    /// The handoff that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff_id: Option<String>,
    /// The note, the reason, the overlap, or the start of the task. It may be empty.
    pub message: String,
}

/// What a [`Notice`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoticeKind {
    /// A handoff waits for your answer.
    Handoff,
    /// Your handoff was accepted.
    Accepted,
    /// Your handoff was declined.
    Declined,
    /// A handoff to you was withdrawn.
    Cancelled,
    /// Another agent's scope has come to overlap yours.
    Overlap,
    /// Another agent has left you a note.
    Note,
    /// Another agent has taken over your work.
    Succeeded,
}

/// A note that waits for its recipient's next call.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NoteLeft {
    /// The recipient.
    pub to_agent_id: String,
    /// Whether it holds a lease. If not, the note waits until it or a successor registers.
    pub recipient_active: bool,
}

impl Board {
    /// Leaves a note for an agent, who need not be registered yet.
    pub fn leave_note(&self, from: &str, to: &str, message: &str) -> Result<NoteLeft> {
        limits::id("the sender's id", from)?;
        limits::id("the recipient's id", to)?;
        limits::message("the note", message)?;
        limits::filled("the note", message)?;
        self.transact(Access::Change, |moment| {
            moment.renew_if_active(&mut moment.known(from)?)?;
            moment.post(to, Notice::new(NoticeKind::Note, from, message))?;
            let recipient_active = moment.agent(to)?.is_some_and(|it| it.is_active(moment.now));
            Ok(NoteLeft { to_agent_id: to.to_owned(), recipient_active })
        })
    }

    /// What [`collect`](Self::collect) would give. Asking changes nothing.
    pub fn inbox(&self, agent_id: &str) -> Result<Inbox> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Read, |moment| Ok(moment.delivery(agent_id)?.0))
    }

    /// Delivers what waits for an agent. Only the pending handoffs are given again.
    pub fn collect(&self, agent_id: &str) -> Result<Inbox> {
        // Most calls find nothing to take out, and need not queue for the lock.
        let seen = self.inbox(agent_id)?;
        if seen.notices.iter().all(|notice| notice.kind == NoticeKind::Handoff) {
            return Ok(seen);
        }
        self.transact(Access::Change, |moment| {
            let (inbox, last) = moment.delivery(agent_id)?;
            for change in [
                "DELETE FROM notices WHERE recipient = ? AND number <= ? AND kind != 'note'",
                "UPDATE notices SET delivered = 1 WHERE recipient = ? AND number <= ?",
            ] {
                moment.db.execute(change, params![agent_id, last])?;
            }
            Ok(inbox)
        })
    }
}

impl Notice {
    pub(crate) fn new(kind: NoticeKind, from: &str, message: &str) -> Self {
        let message = message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned();
        Self { kind, from_agent_id: from.to_owned(), handoff_id: None, message }
    }

    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            kind: row.get("kind")?,
            from_agent_id: row.get("sender")?,
            handoff_id: row.get::<_, Option<i64>>("handoff")?.map(handoffs::id_of),
            message: row.get("message")?,
        })
    }
}

impl FromSql for NoticeKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(value.as_str()?.into()).map_err(FromSqlError::other)
    }
}

impl Moment<'_> {
    pub(crate) fn post(self, recipient: &str, notice: Notice) -> Outcome<()> {
        let Notice { kind, from_agent_id, handoff_id, message } = notice;
        let (kind, handoff) = (json!(kind), handoff_id.as_deref().and_then(handoffs::number_of));
        let row = params![recipient, from_agent_id, kind.as_str(), handoff, message];
        self.db.execute("INSERT INTO notices VALUES (NULL, ?, ?, ?, ?, ?, 0)", row)?;
        Ok(())
    }

    /// Tells each agent of the first of `conflicts` with it that is not among the `known` ones.
    pub(crate) fn tell_of_overlaps(
        self,
        sender: &str,
        conflicts: &[Conflict],
        known: &[Conflict],
    ) -> Outcome<()> {
        let is_known = |new: &Conflict| {
            known.iter().any(|old| old.agent_id == new.agent_id && old.pattern == new.pattern)
        };
        for with_one in conflicts.chunk_by(|a, b| a.agent_id == b.agent_id) {
            if let Some(new) = with_one.iter().find(|conflict| !is_known(conflict)) {
                let Conflict { pattern, own_pattern, example, .. } = new;
                let message =
                    format!("`{own_pattern}` overlaps your `{pattern}`, for example at {example}");
                self.post(&new.agent_id, Notice::new(NoticeKind::Overlap, sender, &message))?;
            }
        }
        Ok(())
    }

    /// Takes back the news of each overlap that has ended before it was delivered.
    pub(crate) fn withdraw_overlaps(self, sender: &str, remaining: &[Conflict]) -> Outcome<()> {
        let remaining: Vec<_> = remaining.iter().map(|conflict| &conflict.agent_id).collect();
        self.db.execute(
            "DELETE FROM notices WHERE kind = 'overlap' AND sender = ?
             AND recipient NOT IN (SELECT value FROM json_each(?))",
            [sender, &json!(remaining).to_string()],
        )?;
        Ok(())
    }

    /// The newest first.
    pub(crate) fn delivered_notes(self, recipient: &str, count: u32) -> Outcome<Vec<Notice>> {
        let mut query = self.db.prepare(
            "SELECT * FROM notices WHERE recipient = ? AND delivered = 1
             ORDER BY number DESC LIMIT ?",
        )?;
        let notes = query.query_map(params![recipient, count], Notice::from_row)?;
        Ok(notes.collect::<rusqlite::Result<_>>()?)
    }

    /// What one reply carries, and the number of the last stored notice in it.
    fn delivery(self, recipient: &str) -> Outcome<(Inbox, i64)> {
        let mut notices = self.offers(recipient)?;
        let mut held_back = notices.split_off(notices.len().min(HANDOFFS_NAMED)).len();

        let mut query = self.db.prepare(
            "SELECT * FROM notices WHERE recipient = ? AND delivered = 0 ORDER BY number",
        )?;
        let stored =
            query.query_map([recipient], |row| Ok((row.get("number")?, Notice::from_row(row)?)))?;
        let (mut last, mut bytes) = (0, 0);
        for (position, entry) in stored.enumerate() {
            let (number, notice) = entry?;
            bytes += json!(notice).to_string().len();
            if position == 0 || bytes <= DELIVERY_BYTES {
                notices.push(notice);
                last = number;
            } else {
                held_back += 1;
            }
        }
        Ok((Inbox { notices, more_waiting: (held_back > 0).then_some(held_back) }, last))
    }

    /// The pending handoffs, the oldest first.
    fn offers(self, recipient: &str) -> Outcome<Vec<Notice>> {
        let mut query = self.db.prepare(
            "SELECT 'handoff' AS kind, sender, number AS handoff, substr(task, 1, ?) AS message
             FROM handoffs WHERE accepted IS NULL AND recipient = ? ORDER BY number",
        )?;
        let offers = query.query_map(params![TITLE_LENGTH, recipient], Notice::from_row)?;
        Ok(offers.collect::<rusqlite::Result<_>>()?)
    }
}
