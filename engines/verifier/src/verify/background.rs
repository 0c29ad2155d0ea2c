//! Tells a tool's changes from those that its server makes anyway.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::stage::Stage;
use super::trial::Trial;
use super::visit::Visit;
use super::watch::{Change, Kind, Place, ReadBack, text_of};
use super::wording::sounds_like_failure;
use crate::{CallToolResult, JsonObject, Result};

/// Calling this shows what the server writes for any call.
const NO_TOOL: &str = "rigor_verify_no_such_tool";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Author {
    Tool,
    Server,
    Unclear(&'static str),
}

#[derive(Default)]
pub(super) struct Background {
    starting: ByFamily,
    running: ByFamily,
    exiting: ByFamily,
    /// How many tools had a successful call.
    tool_count: usize,
    /// The files to which each of those tools added, and whether each left its name there.
    shared: HashMap<String, bool>,
    /// The files that some call created.
    created: HashSet<String>,
}

#[derive(Default)]
struct ByFamily(HashMap<String, Vec<Change>>);

impl Background {
    pub(super) fn learn(stage: &mut Stage<'_>, trials: &[&Trial]) -> Result<Self> {
        let mut background = Self::default();
        background.starting.extend(stage.take_changes_at_start());
        let eventful: Vec<_> = trials.iter().filter(|it| it.changes().next().is_some()).collect();
        let Some(longest) = eventful.iter().map(|trial| trial.duration).max() else {
            return Ok(background);
        };
        // A visit as long in which nothing happened has shown all that a control could.
        let mut changes = eventful.iter().flat_map(|trial| trial.changes());
        if longest > stage.longest_quiet() || changes.any(|it| it.place == Place::ReadBack) {
            background.run_control(stage, longest)?;
        }
        background.compare_tools(trials);
        Ok(background)
    }

    pub(super) fn author(&self, change: &Change) -> Author {
        let (starting, running) = (self.starting.like(change), self.running.like(change));
        if matches!(change.place, Place::ReadBack | Place::Resource) {
            return match running {
                [] => Author::Tool,
                _ => Author::Unclear("which also changes with no call"),
            };
        }
        // A slow start can run on into the first call.
        let is_late_start = starting.iter().any(|own| own.ends_like(change));
        if is_late_start || running.iter().any(|own| own.explains(change)) {
            return Author::Server;
        }
        let shared = self.shared.get(&change.family()).filter(|_| change.is_routine());
        match shared {
            _ if !running.is_empty() => Author::Unclear("which also happens with no tool called"),
            _ if change.kind == Kind::Created && !starting.is_empty() => {
                Author::Unclear("which starting also creates")
            }
            _ if starting.iter().any(|own| own.is_beyond_scratch() && own.kind == change.kind) => {
                Author::Unclear("as starting also does")
            }
            Some(true) if self.tool_count >= 2 && change.is_log() => Author::Server,
            Some(_) if self.tool_count >= 3 && change.is_log() => Author::Server,
            Some(is_signed) if self.tool_count >= 2 && (*is_signed || change.is_bookkeeping()) => {
                Author::Unclear("as every tool's call does")
            }
            _ if change.is_log() && (shared.is_some() || !self.is_a_calls_own(change)) => {
                Author::Unclear("which may be the server's log")
            }
            _ if change.is_cache() => Author::Unclear("which may be a cache or a temporary file"),
            _ => Author::Tool,
        }
    }

    pub(super) fn author_at_exit(&self, change: &Change) -> Author {
        match (self.exiting.like(change), self.author(change)) {
            ([], author) | (_, author @ Author::Server) => author,
            (exiting, _) if exiting.iter().any(|own| own.explains(change)) => Author::Server,
            _ => Author::Unclear("which exiting also changes"),
        }
    }

    /// Whether the file is in the working folder only because of a call.
    fn is_a_calls_own(&self, change: &Change) -> bool {
        change.place == Place::Work
            && self.starting.like(change).is_empty()
            && self.created.contains(&change.family())
    }

    /// Runs the server for `duration`, without calling any of its tools.
    fn run_control(&mut self, stage: &mut Stage<'_>, duration: Duration) -> Result<()> {
        let mut visit = stage.start()?;
        let step = |visit: &mut Visit| visit.look_when_settled(stage).map(|seen| seen.changes);
        self.starting.extend(step(&mut visit)?);

        visit.session.tools()?;
        self.running.extend(step(&mut visit)?);
        let windows = stage.windows(None);
        let shown = ReadBack::take(&visit.session, &windows);
        step(&mut visit)?;
        visit.session.idle(duration)?;
        self.running.extend(step(&mut visit)?);
        self.running.extend(shown.changes(&ReadBack::take(&visit.session, &windows)));
        step(&mut visit)?;

        // Twice, to see a log both created and added to. Unconfined, only named tools are called.
        for _ in 0..if stage.is_confined() { 2 } else { 0 } {
            let answer = visit.session.call(NO_TOOL, JsonObject::new());
            let is_refusal = |it: &CallToolResult| {
                it.is_error == Some(true) || sounds_like_failure(&text_of(it))
            };
            if answer.is_ok_and(|result| !is_refusal(&result)) {
                // It takes no notice of the name, so this ran a tool.
                return Ok(());
            }
            self.running.extend(step(&mut visit)?);
        }
        self.exiting.extend(visit.end(stage, stage.patience())?.sighting.changes);
        Ok(())
    }

    fn compare_tools(&mut self, trials: &[&Trial]) {
        let mut tools = HashSet::new();
        let mut writers: HashMap<String, HashMap<&str, bool>> = HashMap::new();
        for trial in trials.iter().filter(|trial| trial.succeeded()) {
            tools.insert(&trial.tool);
            for change in trial.changes().filter(|change| change.is_routine()) {
                let is_signed = writers.entry(change.family()).or_default().entry(&trial.tool);
                *is_signed.or_default() |= change.added.contains(&trial.tool);
            }
        }
        let changes = trials.iter().flat_map(|trial| trial.changes());
        self.created = changes.filter(|it| it.kind == Kind::Created).map(Change::family).collect();
        self.tool_count = tools.len();
        let shared = writers.into_iter().filter(|(_, writers)| writers.len() == tools.len());
        let shared = shared.map(|(file, writers)| (file, writers.values().all(|signed| *signed)));
        self.shared = shared.collect();
    }
}

impl ByFamily {
    fn extend(&mut self, changes: Vec<Change>) {
        for change in changes {
            self.0.entry(change.family()).or_default().push(change);
        }
    }

    fn like(&self, change: &Change) -> &[Change] {
        self.0.get(&change.family()).map_or(&[], Vec::as_slice)
    }
}
