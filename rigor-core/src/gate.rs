//! The confirmation gate: the only way from a [`Plan`] to a [`Confirmed`] one.

mod shown;

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use hmac_sha256::Hash as Sha256;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use self::shown::Shown;
use crate::abridge::{Omitted, abridge};
use crate::catalog::Request;
use crate::plan::{self, Change, ChangeKind, Plan};
use crate::terminal::{self, HEADING, Stream};
use crate::{Context, Error, Explain, OneLine, Result, Text};

/// A [`Plan`] that the user has agreed to.
#[derive(Debug)]
#[must_use = "nothing changes until the plan is committed"]
pub struct Confirmed<Prepared = ()>(Plan<Prepared>);

/// What the user said. Each surface fills it in apart from the verb's arguments.
#[derive(Default)]
pub(crate) struct Consent {
    /// What the user is asked about.
    pub(crate) request: Request,
    pub(crate) given: bool,
    /// Narrows the consent to one plan. Alone, it is no consent.
    pub(crate) digest: Option<String>,
    /// Where a person can be asked.
    pub(crate) prompt: Option<Stream>,
}

/// A plan as the user sees it: `error.plan`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Preview {
    summary: String,
    command: String,
    arguments: Map<String, Value>,
    files: Vec<FilePreview>,
    steps: Vec<String>,
    digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<Omitted>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FilePreview {
    path: String,
    action: ChangeKind,
    pub(crate) diff: String,
}

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Refusal {
    /// The verb would change something, and has no consent to. Nothing was changed.
    ///
    /// `error.plan` shows the verb's arguments, each file with its diff, and a digest. Consent holds
    /// only for the plan of the digest that comes with it, or else for the last that the same call
    /// was shown. If the plan is now another, this error shows the new one.
    #[error("{0}")]
    #[explain(code = "confirmation_required")]
    #[explain(
        hint = "Review the plan. To apply it, repeat the command with --yes, or the tool call \
                with \"confirm\": true. Add its digest (--plan-digest, \"plan_digest\") to apply \
                that plan and no other."
    )]
    Unconfirmed(&'static str),

    /// The user was shown a plan or a form, and did not accept it.
    #[error("the {0} was declined; nothing was changed")]
    #[explain(code = "declined", hint = "Run the command again and answer `y` to apply it.")]
    Declined(&'static str),

    /// A file was edited between the making of the plan and its writing. Nothing was changed.
    #[error("{} has changed since the plan was made; nothing was written", .0.display())]
    #[explain(code = "file_changed", hint = "Run the verb again for a new plan.")]
    FileChanged(PathBuf),
}

impl<Prepared> Confirmed<Prepared> {
    /// Writes and removes the plan's files, and returns what [`Plan::with`] was given.
    ///
    /// Each file is replaced atomically, and keeps its owner and mode. If any has changed since it
    /// was planned, none is touched.
    pub fn commit(self) -> Result<Prepared> {
        plan::commit(&self.0.changes)?;
        Ok(self.0.prepared)
    }
}

impl<Prepared> Deref for Confirmed<Prepared> {
    type Target = Plan<Prepared>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

pub(crate) fn pass<T>(plan: Plan<T>, consent: &Consent, cx: &Context) -> Result<Confirmed<T>> {
    plan.confine(cx.root())?;
    // On the command line, only the making of the plan has read the input.
    let request = &consent.request.clone().with_stdin(cx.stdin_so_far());
    let (call, digest) = (request.fingerprint(), digest(&plan, request));
    // A command line has no earlier one to remember.
    let shown = cx.is_tool().then(|| cx.state::<Shown>());
    let refuse = |message| {
        shown.iter().for_each(|shown| shown.remember(call, digest.clone()));
        Err(refuse(message, &plan, request, cx))
    };
    match &consent.digest {
        Some(expected) if *expected != digest => {
            return refuse("the plan is no longer the one with that digest; nothing was changed");
        }
        None if consent.given && shown.as_ref().is_some_and(|it| !it.allows(call, &digest)) => {
            return refuse("the plan may not be the one that was last shown; nothing was changed");
        }
        _ => {}
    }
    if !consent.given {
        let Some(stream) = consent.prompt else {
            return refuse("confirmation required; nothing was changed");
        };
        if !(cx.surface().progress).suspend(|| ask(&Preview::of(&plan, request), stream))? {
            return Err(Refusal::Declined("plan").into());
        }
    }
    cx.check_cancelled()?;
    Ok(Confirmed(plan))
}

fn refuse<T>(message: &'static str, plan: &Plan<T>, request: &Request, cx: &Context) -> Error {
    let mut preview = Preview::of(plan, request);
    if !crate::cli::prints_text(cx) {
        preview.omitted = abridge(&mut preview.files, plan.advice.as_deref());
    }
    Error::from(Refusal::Unconfirmed(message)).with_detail("plan", serde_json::json!(preview))
}

fn ask(preview: &Preview, stream: Stream) -> io::Result<bool> {
    let mut question = stream.text();
    preview.render(&mut question);
    question.styled(HEADING, "Apply this plan? [y/N] ");
    terminal::print_to_stderr(&String::from(question));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn digest<T>(plan: &Plan<T>, request: &Request) -> String {
    let mut hasher = Sha256::new();
    // A tag and a length before each part keep different plans from reading alike.
    let mut add = |tag: u8, part: &[u8]| {
        hasher.update([tag]);
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    };
    add(b'$', &request.fingerprint());
    add(b'#', plan.summary.as_bytes());
    for change in &plan.changes {
        add(b'/', change.path().as_os_str().as_encoded_bytes());
        change.before.iter().for_each(|before| add(b'-', before));
        change.after.iter().for_each(|after| add(b'+', after));
    }
    (plan.steps.iter()).for_each(|step| add(b'*', step.as_bytes()));
    (hasher.finalize().iter()).map(|byte| format!("{byte:02x}")).collect()
}

impl Preview {
    /// The plan that a refusal carries.
    pub(crate) fn in_error(error: &Error) -> Option<Self> {
        Self::deserialize(&error.envelope()["error"]["plan"]).ok()
    }

    pub(crate) fn digest(&self) -> &str {
        &self.digest
    }

    pub(crate) fn render(&self, out: &mut Text) {
        out.styled(HEADING, &self.summary);
        writeln!(out);
        for line in self.files.iter().flat_map(|file| file.diff.lines()) {
            let style = match line.chars().next() {
                Some('+') => AnsiColor::Green.on_default(),
                Some('-') => AnsiColor::Red.on_default(),
                Some('@') => AnsiColor::Cyan.on_default(),
                _ => Style::new(),
            };
            out.styled(style, line);
            writeln!(out);
        }
        for step in &self.steps {
            writeln!(out, "* {}", OneLine(step));
        }
        if let Some(omitted) = &self.omitted {
            writeln!(out, "{}", omitted.note);
        }
        writeln!(out, "Command: {}", self.command);
        for (name, value) in &self.arguments {
            writeln!(out, "  {name}: {}", OneLine(value));
        }
        writeln!(out, "Plan digest: {}", self.digest);
    }

    fn of<T>(plan: &Plan<T>, request: &Request) -> Self {
        Self {
            summary: plan.summary.clone(),
            command: request.command.clone(),
            arguments: request.shown(),
            files: plan.changes.iter().map(FilePreview::of).collect(),
            steps: plan.steps.clone(),
            digest: digest(plan, request),
            omitted: None,
        }
    }
}

impl FilePreview {
    fn of(change: &Change) -> Self {
        let [before, after] = change.shown();
        Self {
            path: change.path().display().to_string(),
            action: change.kind(),
            diff: diff(change.path(), before, after),
        }
    }
}

/// How a plan shows a change. A side is `None` where there is no file.
pub(crate) fn diff(path: &Path, before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    let path = path.display().to_string();
    let [(old_name, old), (new_name, new)] = [before, after].map(|side| {
        let name = if side.is_some() { &path } else { "/dev/null" };
        let text = str::from_utf8(side.unwrap_or_default());
        (OneLine(name), text)
    });
    let hunks = match (old, new) {
        (Ok(old), Ok(new)) => crate::diff::unified(old, new),
        _ => "Binary files differ\n".to_owned(),
    };
    format!("--- {old_name}\n+++ {new_name}\n{hunks}")
}
