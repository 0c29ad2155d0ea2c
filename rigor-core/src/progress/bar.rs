//! Progress as a bar on a terminal.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Update;
use crate::OneLine;

/// A quicker run shows no bar.
const DELAY: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub(crate) struct Bar {
    started: Instant,
    shown: OnceLock<ProgressBar>,
}

impl Bar {
    pub(super) fn new() -> Self {
        Self { started: Instant::now(), shown: OnceLock::new() }
    }

    pub(super) fn report(&self, Update { done, total, message }: Update<&str>) {
        if self.started.elapsed() < DELAY {
            return;
        }
        let bar = self.shown.get_or_init(|| styled(total.is_some()));
        bar.update(|state| {
            state.set_pos(done);
            state.set_len(total.unwrap_or(done));
        });
        bar.set_message(OneLine(message).to_string());
    }

    pub(super) fn shown(&self) -> Option<&ProgressBar> {
        self.shown.get()
    }
}

fn styled(has_total: bool) -> ProgressBar {
    let template =
        if has_total { "{bar:30} {pos}/{len} {wide_msg}" } else { "{spinner} {pos} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("both templates are well formed");
    ProgressBar::no_length().with_style(style)
}
