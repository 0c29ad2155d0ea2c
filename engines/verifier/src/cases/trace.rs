//! A record of a run's messages, as JSON Lines.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use rigor_core::Replacement;
use serde_json::{Value, json};

use crate::secrets::Mask;

const MAX_BYTES: usize = 256 << 20;

/// The messages of a run. Clones add to the same record.
#[derive(Clone, Debug)]
pub struct Trace(Arc<Mutex<Record>>);

#[derive(Debug)]
struct Record {
    lines: String,
    started: Instant,
    /// The case under way, and which run of it, from 1.
    case: Option<(String, u32)>,
}

#[derive(Clone, Copy)]
pub(super) enum Party {
    Agent,
    /// Rigor itself, as it resets and reads back.
    Rigor,
    Server,
}

impl Trace {
    /// Replaces the file at `path`, which only its owner can read if it is new.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let lines = &self.0.lock().unwrap().lines;
        Replacement::stage_private(path, lines.as_bytes())?.commit()
    }

    /// Fails if `save` would replace a file that is no trace.
    pub fn check_destination(path: &Path) -> io::Result<()> {
        let Ok(file) = std::fs::File::open(path) else { return Ok(()) };
        let first =
            serde_json::Deserializer::from_reader(io::BufReader::new(file)).into_iter().next();
        let is_entry = |line: Value| line.get("seconds").and(line.get("message")).is_some();
        match first.is_none_or(|line| line.is_ok_and(is_entry)) {
            true => Ok(()),
            false => {
                Err(io::Error::new(io::ErrorKind::AlreadyExists, "it is there, and is no trace"))
            }
        }
    }

    pub(super) fn begin(&self, case: Option<(&str, u32)>) {
        self.0.lock().unwrap().case = case.map(|(name, run)| (name.to_owned(), run));
    }

    pub(super) fn note(&self, from: Party, to: Party, message: Value, mask: &Mask) {
        let Record { lines, started, case } = &mut *self.0.lock().unwrap();
        if lines.len() > MAX_BYTES {
            return;
        }
        let (case, run) = case.clone().unzip();
        let seconds = started.elapsed().as_millis() as f64 / 1000.0;
        let (from, to, message) = (from.name(), to.name(), mask.value(message));
        let mut entry = json!({
            "seconds": seconds, "case": case, "run": run, "from": from, "to": to, "message": message
        });
        if lines.len() + entry.to_string().len() >= MAX_BYTES {
            entry["is_last"] = true.into();
        }
        *lines += &format!("{entry}\n");
    }
}

impl Default for Trace {
    fn default() -> Self {
        let record = Record { lines: String::new(), started: Instant::now(), case: None };
        Self(Arc::new(Mutex::new(record)))
    }
}

impl Party {
    fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Rigor => "rigor",
            Self::Server => "server",
        }
    }
}
