//! Carries a verb's progress to a terminal or to a client.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::watch;

use crate::OneLine;

/// A quicker run shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Default)]
pub(crate) enum Progress {
    #[default]
    Silent,
    Bar {
        started: Instant,
        bar: OnceLock<ProgressBar>,
    },
    /// Holds only the latest update, so a busy verb cannot flood the client.
    Watched(watch::Sender<Option<Update<String>>>),
}

#[derive(Clone)]
pub(crate) struct Update<Message> {
    pub(crate) done: u64,
    pub(crate) total: Option<u64>,
    pub(crate) message: Message,
}

impl Progress {
    pub(crate) fn bar() -> Self {
        Self::Bar { started: Instant::now(), bar: OnceLock::new() }
    }

    pub(crate) fn report(&self, update: Update<&str>) {
        let Update { done, total, .. } = update;
        match self {
            Self::Bar { started, bar } if started.elapsed() >= BAR_DELAY => {
                let bar = bar.get_or_init(|| new_bar(total.is_some()));
                bar.update(|state| {
                    state.set_pos(done);
                    state.set_len(total.unwrap_or(done));
                });
                bar.set_message(OneLine(update.message).to_string());
            }
            Self::Silent | Self::Bar { .. } => {}
            Self::Watched(latest) => {
                latest.send_if_modified(|latest| {
                    // The protocol requires progress to rise with each notification.
                    let rises = latest.as_ref().is_none_or(|last| last.done < done);
                    if rises {
                        let message = update.message.to_owned();
                        *latest = Some(Update { done, total, message });
                    }
                    rises
                });
            }
        }
    }

    /// Runs `print` with the bar off the screen.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.shown() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub(crate) fn finish(&self) {
        if let Some(bar) = self.shown() {
            bar.finish_and_clear();
        }
    }

    fn shown(&self) -> Option<&ProgressBar> {
        match self {
            Self::Bar { bar, .. } => bar.get(),
            Self::Silent | Self::Watched(_) => None,
        }
    }
}

fn new_bar(has_total: bool) -> ProgressBar {
    let template =
        if has_total { "{bar:30} {pos}/{len} {wide_msg}" } else { "{spinner} {pos} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("both templates are well formed");
    ProgressBar::no_length().with_style(style)
}
