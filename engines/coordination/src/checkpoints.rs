//! Each agent's series of progress reports, and what is worth a warning in them.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::agents::Agent;
use crate::board::Moment;
use crate::limits::{self, MAX_FILES};
use crate::store::{Access, Outcome};
use crate::{Board, Edits, Result};

/// How many earlier scores a drift is measured against: at most, and at least.
const DRIFT_WINDOW: u32 = 3;
const DRIFT_SAMPLES: usize = 2;

/// An agent's own account of how it is doing.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    /// Those that name no agent form a series of their own.
    pub agent_id: Option<String>,
    /// From 0 to 100.
    pub progress_pct: f64,
    /// From 0 to 100.
    pub quality_score: f64,
    /// What was done.
    pub summary: String,
    /// Paths, which are not globs. With none, git is asked.
    pub files_changed: Vec<String>,
}

/// When a score is worth a warning.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// It is under this.
    pub quality: f64,
    /// It is more than this under the mean of the last three.
    pub drift: f64,
}

/// A checkpoint that has been stored.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Recorded {
    /// Whose it is.
    pub agent_id: Option<String>,
    /// Its place in that agent's series, from 1.
    pub number: u32,
    /// As reported.
    pub progress_pct: f64,
    /// As reported.
    pub quality_score: f64,
    /// What calls for attention.
    pub warnings: Vec<Warning>,
    /// What has changed, for a check of the code.
    #[serde(skip)]
    pub edits: Edits,
}

/// Something that calls for attention.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Warning {
    /// What kind it is, such as `quality_below_threshold` or `drift`.
    pub code: &'static str,
    /// The same for people, with the figures.
    pub message: String,
}

/// What is kept of a checkpoint, without its files.
pub(crate) struct Entry {
    pub(crate) number: u32,
    pub(crate) time: i64,
    pub(crate) progress: f64,
    pub(crate) quality: f64,
    pub(crate) summary: String,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { quality: 80.0, drift: 10.0 }
    }
}

impl Board {
    /// Adds to an agent's series, and renews its lease.
    pub fn checkpoint(&self, checkpoint: Checkpoint, thresholds: Thresholds) -> Result<Recorded> {
        checkpoint.validate(thresholds)?;
        let Checkpoint { agent_id, progress_pct, quality_score, summary, files_changed } =
            checkpoint;
        let read = |id: &String| self.transact(Access::Read, |moment| moment.registered(id));
        let known = agent_id.as_ref().map(read).transpose()?;
        let edits = Edits::find(&self.project, &files_changed, known.as_ref())?;
        let access = if known.is_some() { Access::Change } else { Access::Create };
        self.transact(access, |moment| {
            let mut agent = agent_id.as_ref().map(|id| moment.registered(id)).transpose()?;
            let files = moment.own_files(&edits, agent.as_ref())?;
            let series = agent_id.as_deref().unwrap_or_default();
            let earlier = moment.latest(series, DRIFT_WINDOW)?;
            let number = earlier.first().map_or(1, |last| last.number + 1);
            moment.db.execute(
                "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    series,
                    number,
                    moment.now,
                    progress_pct,
                    quality_score,
                    summary,
                    json!(files).to_string(),
                    agent_id
                ],
            )?;
            let mut warnings = thresholds.judge(quality_score, &earlier);
            if let Some(agent) = &mut agent {
                warnings.extend(moment.trespass(agent, &files)?);
                moment.renew_if_active(agent)?;
            }
            Ok(Recorded { agent_id, number, progress_pct, quality_score, warnings, edits })
        })
    }
}

impl Checkpoint {
    fn validate(&self, thresholds: Thresholds) -> Result<()> {
        self.agent_id.iter().try_for_each(|id| limits::id("the agent's id", id))?;
        limits::percentage("the progress", self.progress_pct)?;
        limits::percentage("the quality score", self.quality_score)?;
        limits::percentage("the quality threshold", thresholds.quality)?;
        limits::percentage("the drift threshold", thresholds.drift)?;
        limits::text("the summary", &self.summary)?;
        limits::at_most("the list of changed files", self.files_changed.len(), MAX_FILES, "paths")
    }
}

impl Thresholds {
    fn judge(self, score: f64, earlier: &[Entry]) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if score < self.quality {
            let message = format!("the quality score {score} is under {}", self.quality);
            warnings.push(Warning { code: "quality_below_threshold", message });
        }
        let count = earlier.len();
        let mean = earlier.iter().map(|entry| entry.quality).sum::<f64>() / count as f64;
        // So that a fall from 90.1 to 80.1 is 10, and not a rounding error more.
        if count >= DRIFT_SAMPLES && mean - score > self.drift + 1e-9 {
            let message = format!(
                "the quality score {score} is more than {} under {mean:.1}, the mean of the last {count}",
                self.drift
            );
            warnings.push(Warning { code: "drift", message });
        }
        warnings
    }
}

impl Moment<'_> {
    /// Whether the agent works on files that it does not hold, and who does hold them.
    fn trespass(self, agent: &Agent, files: &[String]) -> Outcome<Option<Warning>> {
        const SHOWN: usize = 20;
        if !agent.is_active(self.now) {
            let message = format!(
                "the lease of {} has run out; register to claim a scope and get your task back",
                agent.id
            );
            return Ok(Some(Warning { code: "lease_expired", message }));
        }
        let outside: Vec<_> = files.iter().filter(|file| !agent.covers(file)).collect();
        if outside.is_empty() {
            return Ok(None);
        }
        let agents = self.active()?;
        let with_holders = |file: &&String| {
            let holders = agents.iter().filter(|it| it.covers(file)).map(|it| it.id.as_str());
            match holders.collect::<Vec<_>>().join(" and ") {
                nobody if nobody.is_empty() => (*file).clone(),
                holders => format!("{file} (held by {holders})"),
            }
        };
        let mut list = outside.iter().take(SHOWN).map(with_holders).collect::<Vec<_>>().join(", ");
        if outside.len() > SHOWN {
            list += &format!(" and {} more", outside.len() - SHOWN);
        }
        let message = format!("changed outside the scope of {}: {list}", agent.id);
        Ok(Some(Warning { code: "outside_scope", message }))
    }

    /// The named files or else git's, less those that another agent in the same worktree holds.
    fn own_files(self, edits: &Edits, agent: Option<&Agent>) -> Outcome<Vec<String>> {
        if !edits.named.is_empty() || edits.seen.is_empty() {
            return Ok(edits.named.clone());
        }
        let mut files = edits.seen.clone();
        if let Some(agent) = agent {
            let (_, mut neighbours) = self.active_beside(&agent.id)?;
            neighbours.retain(|other| other.worktree == agent.worktree);
            files.retain(|it| agent.covers(it) || !neighbours.iter().any(|other| other.covers(it)));
        }
        files.truncate(MAX_FILES);
        Ok(files)
    }

    /// The last checkpoints of a series, the newest first.
    pub(crate) fn latest(self, series: &str, count: u32) -> Outcome<Vec<Entry>> {
        let mut query = self.db.prepare(
            "SELECT number, time, progress, quality, summary FROM checkpoints
             WHERE agent = ? ORDER BY number DESC LIMIT ?",
        )?;
        let entries = query.query_map(params![series, count], |row| {
            let (number, time, progress, quality, summary) = row.try_into()?;
            Ok(Entry { number, time, progress, quality, summary })
        })?;
        Ok(entries.collect::<rusqlite::Result<_>>()?)
    }
}
