//! Of leg 6: a guarded verb's `apply` changes the files of its plan, as it showed, and no others.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::arguments::Call;
use super::consent::without_consent;
use super::drift::Log;
use super::example::Example;
use super::scratch::{Files, Scratch, shown};
use super::surfaces::Surfaces;
use super::verb::Verb;
use crate::catalog::keys::{CONFIRM_KEY, DIGEST_KEY};
use crate::declaration::Effect;
use crate::{ChangeKind, Result, gate};

/// `error.plan`, as a client reads it.
#[derive(Deserialize)]
struct Promise {
    files: Vec<PlannedFile>,
    steps: Vec<String>,
    digest: String,
    omitted: Option<Value>,
}

#[derive(Deserialize)]
struct PlannedFile {
    path: PathBuf,
    action: ChangeKind,
    diff: String,
}

/// `plain` is tried if the verb has no example that suits its tool.
pub(super) fn check(
    verb: &Verb<'_>,
    examples: &[&Example],
    plain: Option<&Call>,
    surfaces: &Surfaces<'_>,
    log: &mut Log<'_>,
) -> Result<()> {
    // The plan of an adopted verb is only its command line.
    let plans = verb.entry.action().effect == Effect::Guarded && !verb.is_adopted();
    let Some(scratch) = surfaces.scratch().filter(|_| plans) else { return Ok(()) };
    let mut calls: Vec<_> = examples.iter().filter_map(|it| it.as_call(verb)).collect();
    if calls.is_empty() && !verb.entry.action().open_world {
        calls.extend(plain.cloned());
    }

    let mut has_applied = false;
    for call in calls {
        let consents = call.contains_key(CONFIRM_KEY);
        let mut call = without_consent(call);
        call.remove(DIGEST_KEY);
        let attempt = format!("the call {}", Value::from(call.clone()));
        let preview = surfaces.call(verb.entry.name(), &call)?;
        let Ok(promise) = Promise::deserialize(&preview.error()["plan"]) else { continue };
        if !consents && (verb.entry.action().open_world || !promise.stays_in(scratch)) {
            continue;
        }

        call.insert(CONFIRM_KEY.to_owned(), true.into());
        call.insert(DIGEST_KEY.to_owned(), promise.digest.as_str().into());
        let applied = surfaces.call(verb.entry.name(), &call)?;
        has_applied = true;
        let problem = match applied.is_error {
            true => Some(format!("fails once it is confirmed: {}", applied.text.trim())),
            false => promise.breach(scratch, &applied.files),
        };
        if let Some(problem) = problem {
            log.verb(&verb.name, format!("{attempt} {problem}"));
        } else if !promise.steps.is_empty() || promise.hides_files() {
            log.untried(&verb.name, "of its plan, only the files that it lists were checked");
        }
    }
    // A verb with no example at all has been named already.
    if !has_applied && !examples.is_empty() {
        log.untried(&verb.name, "no example applies its plan; declare one that gives consent");
    }
    Ok(())
}

impl Promise {
    /// Whether all that it does is to files of the copy, so that applying it needs nobody's consent.
    fn stays_in(&self, scratch: &Scratch) -> bool {
        let are_inside = self.files.iter().all(|file| scratch.locate(&file.path).is_some());
        !self.files.is_empty() && are_inside && self.steps.is_empty() && !self.hides_files()
    }

    fn hides_files(&self) -> bool {
        self.omitted.as_ref().is_some_and(|omitted| omitted["files"] != 0)
    }

    fn breach(&self, scratch: &Scratch, after: &Files) -> Option<String> {
        let before = scratch.original();
        let planned: Vec<_> =
            self.files.iter().filter_map(|it| Some((scratch.locate(&it.path)?, it))).collect();
        let is_planned = |path: &Path| {
            // A folder may come or go with a file in it.
            planned.iter().any(|(file, _)| file.starts_with(path)) || self.has_step_for(path)
        };
        let extra = after.changed_since(before).into_iter().find(|path| !is_planned(path));
        if let Some(path) = extra.filter(|_| !self.hides_files()).map(shown) {
            return Some(format!(
                "does more than its plan: it changes {path}. Plan that with `write` or `remove`, \
                 or name it in a `step`"
            ));
        }
        planned.iter().find_map(|(path, file)| {
            self.breach_of(file, before.contents(path), after.contents(path))
        })
    }

    fn breach_of(
        &self,
        file: &PlannedFile,
        before: Option<&[u8]>,
        after: Option<&[u8]>,
    ) -> Option<String> {
        let path = file.path.display();
        if before == after {
            return Some(format!("does less than its plan: {path} is as it was. Call `commit`"));
        }
        let diff = gate::diff(&file.path, before, after);
        let is_as_shown = match self.omitted {
            Some(_) => diff.starts_with(&file.diff),
            None => diff == file.diff,
        };
        let is_as_planned = is_as_shown && after.is_none() == (file.action == ChangeKind::Remove);
        (!is_as_planned)
            .then(|| format!("does not leave {path} as its plan shows, but as in {diff:?}"))
    }

    /// Whether a step has a word for the file, or for a folder that it lies in.
    fn has_step_for(&self, path: &Path) -> bool {
        let path = PathBuf::from(shown(path));
        let words = self.steps.iter().flat_map(|step| step.split_whitespace());
        let mut words = words.map(|word| {
            word.trim_start_matches(['`', '"', '\'', '('])
                .trim_end_matches(|c: char| c.is_ascii_punctuation())
        });
        words.any(|word| {
            let word = Path::new(word);
            word.file_name().is_some()
                && (path.starts_with(word) || word.starts_with(&path) || path.ends_with(word))
        })
    }
}
