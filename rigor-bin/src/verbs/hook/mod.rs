//! `hook`: what Rigor tells an agent that has not asked.

mod answer;
mod claims;
mod event;
mod review;
mod session;
mod shell;
mod texts;

use std::io::{self, IsTerminal, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rigor_core::{Context, Error, Result, Tool, Verb};

use self::answer::{Answer, Reply};
use self::event::{Action, Client, Event, Moment};
use self::review::Review;
use self::session::{Pending, Session};
use self::texts::Texts;
use crate::diagnostic::Severity;

const MAX_EVENT_BYTES: u64 = 64 << 20;

/// Answer one hook event of an agent's client, read from standard input.
///
/// After an edit, the agent is told what it has broken, in any file. An edit to a file that another
/// agent holds exclusively is refused. Before the agent stops, the errors that it has introduced are
/// put to it once. `rigor mcp install CLIENT --hooks` sets this up.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it answers a client's hooks", example = "rigor hook claude-code")]
pub(crate) struct Hook {
    /// The client whose protocol to speak.
    #[arg(value_enum)]
    client: Client,

    /// The id under which the agent has registered, if the hooks have not seen it do so.
    #[arg(long, value_name = "ID", env = "AGENT_ID")]
    agent_id: Option<String>,
}

impl Verb for Hook {
    type Output = Reply;

    fn run(self, cx: &Context) -> Result<Reply> {
        if io::stdin().is_terminal() {
            let hint = "Have the client run it: `rigor mcp install CLIENT --hooks`.";
            return Err(Error::usage("`hook` reads a client's event on standard input", hint));
        }
        // Some clients take any failure for a refusal, so no fault of ours may end in one.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let Some(event) = Event::parse(self.client, &read_event()?)? else { return Ok(None) };
            Ok(Some((self.answer(&event, cx)?, event.name)))
        }));
        let (answer, event) = match outcome.unwrap_or_else(|_| Err(Error::internal("a panic"))) {
            Ok(answered) => answered.unwrap_or((Answer::Nothing, String::new())),
            Err(error) => (Answer::fault(&error), String::new()),
        };
        Ok(Reply::new(self.client, &event, answer, cx))
    }
}

impl Hook {
    fn answer(&self, event: &Event, cx: &Context) -> Result<Answer> {
        let session = Session::of(event)?;
        match &event.moment {
            Moment::Before(action) => self.before(action, event, &session),
            Moment::After(action) => after(action, event, &session, cx),
            // Its edits wait for the next stop, so that no two hooks can keep an agent going.
            Moment::Stop { is_repeat: true } => Ok(Answer::Nothing),
            Moment::Stop { is_repeat: false } => {
                let review = Review { folder: &event.folder, least: Severity::Error, cx };
                let errors = review.since(&session.take_originals()?, || Ok(Texts::default()))?;
                Ok(Answer::at_stop(&errors))
            }
        }
    }

    fn before(&self, action: &Action, event: &Event, session: &Session) -> Result<Answer> {
        if let Some(id) = action.own_id() {
            session.remember_id(id)?;
        }
        match action {
            Action::Edit(files) => {
                // Noted first, so that a store that cannot be read does not also hide a break.
                let pending = Pending { texts: Texts::read(files.iter().cloned()), commit: None };
                let noted = match pending.texts.is_empty() {
                    true => Ok(()),
                    false => session.begin(action, &pending),
                };
                let is_own = |id: &str| self.agent_id.as_deref() == Some(id) || session.has_id(id);
                if let Some(claim) = claims::barring(files, &event.folder, is_own)? {
                    return Ok(Answer::refusal(&claim));
                }
                noted?;
            }
            Action::Shell(_) => {
                if let Some(pending) = shell::before(&event.folder) {
                    session.begin(action, &pending)?;
                }
            }
            Action::Identify(_) => {}
        }
        Ok(Answer::Nothing)
    }
}

fn after(action: &Action, event: &Event, session: &Session, cx: &Context) -> Result<Answer> {
    let Some(pending) = session.end(action)? else { return Ok(Answer::Nothing) };
    let mut earlier = match action {
        Action::Shell(_) => shell::after(&event.folder, pending),
        _ => pending.texts,
    };
    earlier.keep_changed();
    if earlier.is_empty() {
        return Ok(Answer::Nothing);
    }
    session.record(&earlier)?;
    let review = Review { folder: &event.folder, least: Severity::Warning, cx };
    Ok(Answer::after_edit(&review.since(&earlier, || session.originals())?))
}

fn read_event() -> Result<serde_json::Value> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_EVENT_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let hint = "Pass the client's event unchanged. It may have up to 64 MiB.";
        Error::usage(format!("the event is not JSON: {error}"), hint)
    })
}
