//! How long each phase of a run took. A phase is a `tracing` span of ours, at the level `INFO`.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

/// Prints the phases to standard error, if a verb had them recorded. Call it after the verb's report.
pub fn print_timings() {
    tracing::dispatcher::get_default(|subscriber| {
        if let Some(timings) = subscriber.downcast_ref::<Timings>() {
            _ = std::io::stderr().write_all(timings.table().as_bytes());
        }
    });
}

/// Times each phase from now on, on whichever thread it runs.
pub(crate) fn record() {
    // This fails only if they are being recorded already.
    _ = tracing::subscriber::set_global_default(Timings {
        began: Instant::now(),
        phases: Mutex::default(),
    });
}

struct Timings {
    began: Instant,
    /// In the order in which they first ran. A span's id is its phase's position, from 1.
    phases: Mutex<Vec<Phase>>,
}

/// All spans of one name.
struct Phase {
    name: &'static str,
    spent: Duration,
    /// When each of those that are running was entered.
    entered: Vec<Instant>,
}

impl Timings {
    fn table(&self) -> String {
        let (total, phases) = (self.began.elapsed(), self.phases());
        let other = total.saturating_sub(phases.iter().map(|phase| phase.spent).sum());
        let rows = phases.iter().map(|phase| (phase.name, phase.spent));
        let line = |(name, time): (&str, Duration)| {
            let (ms, share) = (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 100.0);
            format!("{name:<12}{ms:>9.1} ms{share:>5.0}%\n")
        };
        rows.chain([("other", other), ("total", total)]).map(line).collect()
    }

    fn phases(&self) -> MutexGuard<'_, Vec<Phase>> {
        self.phases.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Timings {
    fn enabled(&self, it: &Metadata<'_>) -> bool {
        it.is_span() && *it.level() == Level::INFO && it.target().starts_with("rigor")
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::INFO)
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let (name, mut phases) = (span.metadata().name(), self.phases());
        let position = phases.iter().position(|phase| phase.name == name).unwrap_or_else(|| {
            phases.push(Phase { name, spent: Duration::ZERO, entered: Vec::new() });
            phases.len() - 1
        });
        Id::from_u64(position as u64 + 1)
    }

    fn enter(&self, span: &Id) {
        self.phases()[span.into_u64() as usize - 1].entered.push(Instant::now());
    }

    fn exit(&self, span: &Id) {
        let phase = &mut self.phases()[span.into_u64() as usize - 1];
        // Spans that overlap count once, so that a phase's time is by the clock on the wall.
        if let Some(entered) = phase.entered.pop().filter(|_| phase.entered.is_empty()) {
            phase.spent += entered.elapsed();
        }
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}
