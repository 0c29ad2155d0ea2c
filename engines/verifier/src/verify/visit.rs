//! One session with the server, from its start to its exit, and what changes meanwhile.

use std::time::{Duration, Instant};

use super::sandbox::{Act, Sandbox};
use super::stage::Stage;
use super::watch::{Change, Files};
use crate::{Result, Session};

/// Files count as settled once they have been still for this long.
const QUIET: Duration = Duration::from_millis(40);
const MAX_SETTLING: Duration = Duration::from_millis(400);

pub(super) struct Visit {
    pub(super) session: Session,
    /// `None` where attempts cannot be seen.
    sandbox: Option<Sandbox>,
    /// As they were at the last look.
    files: Files,
    ready: Instant,
}

/// What happened between two looks.
#[derive(Default)]
pub(super) struct Sighting {
    pub(super) changes: Vec<Change>,
    pub(super) programs: Vec<String>,
}

/// What happened after the last look.
pub(super) struct Ending {
    pub(super) sighting: Sighting,
    /// Whether some process had to be killed.
    pub(super) is_forced: bool,
}

impl Visit {
    pub(super) fn new(session: Session, sandbox: Option<Sandbox>, pristine: Files) -> Self {
        Self { session, sandbox, files: pristine, ready: Instant::now() }
    }

    /// How long the server has been answering.
    pub(super) fn age(&self) -> Duration {
        self.ready.elapsed()
    }

    pub(super) fn look(&mut self, stage: &Stage<'_>) -> Result<Sighting> {
        let files = stage.files()?;
        Ok(self.sighting(files))
    }

    /// Looks once the writes that closely trail an answer have had a moment to land.
    pub(super) fn look_when_settled(&mut self, stage: &Stage<'_>) -> Result<Sighting> {
        let (started, mut files) = (Instant::now(), stage.files()?);
        while stage.is_local() {
            self.session.idle(QUIET)?;
            let before = std::mem::replace(&mut files, stage.files()?);
            if before.is_as(&files) || started.elapsed() > MAX_SETTLING {
                break;
            }
        }
        Ok(self.sighting(files))
    }

    /// Ends the server's input, and gives it and all that it started `patience` to finish.
    pub(super) fn end(mut self, stage: &Stage<'_>, patience: Duration) -> Result<Ending> {
        let is_forced = match &self.sandbox {
            Some(sandbox) => self.session.wind_down(|| sandbox.is_in_use(), patience)?,
            None => {
                self.session.close();
                false
            }
        };
        Ok(Ending { sighting: self.look(stage)?, is_forced })
    }

    fn sighting(&mut self, files: Files) -> Sighting {
        let mut changes = std::mem::replace(&mut self.files, files).changes(&self.files);
        let attempts = self.sandbox.iter().flat_map(Sandbox::take_attempts);
        let (runs, others): (Vec<_>, Vec<_>) = attempts.partition(|it| it.act == Act::Run);
        changes.extend(others.into_iter().filter_map(Change::of_attempt));
        Sighting { changes, programs: runs.into_iter().map(|run| run.target).collect() }
    }
}

impl Sighting {
    pub(super) fn extend(&mut self, later: Self) {
        self.changes.extend(later.changes);
        self.programs.extend(later.programs);
    }
}
