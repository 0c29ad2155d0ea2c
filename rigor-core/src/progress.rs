//! Carries a verb's progress to a terminal or to a client.

#[cfg(feature = "progress-bar")]
mod bar;

use tokio::sync::watch;

#[derive(Clone, Default)]
pub(crate) enum Progress {
    #[default]
    Silent,
    #[cfg(feature = "progress-bar")]
    Bar(bar::Bar),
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
    /// What a terminal shows.
    pub(crate) fn bar() -> Self {
        #[cfg(feature = "progress-bar")]
        return Self::Bar(bar::Bar::new());
        #[cfg(not(feature = "progress-bar"))]
        Self::Silent
    }

    pub(crate) fn report(&self, update: Update<&str>) {
        match self {
            Self::Silent => {}
            #[cfg(feature = "progress-bar")]
            Self::Bar(bar) => bar.report(update),
            Self::Watched(latest) => {
                let Update { done, total, message } = update;
                latest.send_if_modified(|latest| {
                    // The protocol requires progress to rise with each notification.
                    let rises = latest.as_ref().is_none_or(|last| last.done < done);
                    if rises {
                        *latest = Some(Update { done, total, message: message.to_owned() });
                    }
                    rises
                });
            }
        }
    }

    /// Runs `print` with the bar off the screen.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        #[cfg(feature = "progress-bar")]
        if let Self::Bar(bar) = self
            && let Some(shown) = bar.shown()
        {
            return shown.suspend(print);
        }
        print()
    }

    pub(crate) fn finish(&self) {
        #[cfg(feature = "progress-bar")]
        if let Self::Bar(bar) = self
            && let Some(shown) = bar.shown()
        {
            shown.finish_and_clear();
        }
    }
}
