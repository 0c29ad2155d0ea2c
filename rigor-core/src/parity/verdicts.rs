//! Of leg 6: a failure that the exit status shows is in the JSON too. An agent gets nothing else.

use serde_json::Value;

use super::drift::Log;
use super::example::Example;
use super::surfaces::{Run, Surfaces};
use super::verb::Verb;
use crate::Result;
use crate::declaration::Effect;
use crate::tree::FORMAT;

/// A word that starts with one of these tells of a failure.
const FAILURE_STEMS: &str = "abort bad broken cannot conflict contradict corrupt could crash \
    degraded denied diagnostic down drift error fail fatal fault finding incomplete invalid issue \
    mismatch missing offline outdated problem refus reject stale timed unable unavailable \
    unhealthy unreachable violat warn wrong ✗ ✘ ❌";

/// A result that has one of these keys, and `true` for it, claims that all went well.
const SUCCESS_KEYS: [&str; 4] = ["ok", "success", "passed", "healthy"];

/// The results of one verb's runs under `--format json`.
#[derive(Default)]
pub(super) struct Verdicts(Vec<Verdict>);

struct Verdict {
    line: Example,
    status: i32,
    json: Value,
}

impl Verdicts {
    /// Any other status than 0 makes an adopted verb's result an error, so it has nothing to hide.
    pub(super) fn record(&mut self, verb: &Verb<'_>, line: &Example, run: &Run) {
        if !verb.is_adopted()
            && !run.is_error
            && verb.format() == "json"
            && let (Some(status), Ok(json)) = (run.status, serde_json::from_str(&run.text))
        {
            self.0.push(Verdict { line: line.clone(), status, json });
        }
    }

    pub(super) fn check(
        &self,
        verb: &Verb<'_>,
        surfaces: &Surfaces<'_>,
        log: &mut Log<'_>,
    ) -> Result<()> {
        for (position, verdict) in self.0.iter().enumerate() {
            let is_first_of_status =
                self.0[..position].iter().all(|it| it.status != verdict.status);
            // A run as text tells nothing new of the rest, and a verb that writes might mind one.
            let is_worth_a_run = is_first_of_status
                && (verdict.status != 0 || verb.entry.action().effect == Effect::ReadOnly);
            let line =
                (verdict.line.without(surfaces.app, verb, FORMAT)).filter(|_| is_worth_a_run);
            let text = line.map(|line| surfaces.run(verb, &line.words)).transpose()?;
            if let Some(problem) = self.fault_of(verdict, text.as_ref()) {
                log.verb(&verb.name, format!("{} {problem}", verdict.line));
                break;
            }
        }
        Ok(())
    }

    fn fault_of(&self, verdict: &Verdict, text: Option<&Run>) -> Option<String> {
        let Verdict { status, json, .. } = verdict;
        if let Some(text) = text.filter(|text| text.status != Some(*status)) {
            let ending = text.status.map_or("is killed".to_owned(), |it| format!("exits {it}"));
            return Some(format!("{ending} as text, and exits {status} as JSON"));
        }
        if *status == 0 {
            return None;
        }
        let gap = if let Some(twin) = self.0.iter().find(|it| it.status == 0 && it.json == *json) {
            format!("is the same as that of {}, which exits 0", twin.line)
        } else if let Some(key) = SUCCESS_KEYS.iter().find(|key| json[key] == true) {
            format!("says `{key}`")
        } else {
            let text = &text?.text;
            let report = text.lines().find(|line| tells_of_failure(line))?;
            (!shows_failure(json, text)).then(|| format!("has nothing of {:?}", report.trim()))?
        };
        Some(format!(
            "exits {status}, but its JSON {json} {gap}. A tool has no exit status: put the failure \
             in the output, such as `\"ok\": false`"
        ))
    }
}

/// Whether `json` has a `false`, a word of failure, or a message that `text` quotes.
fn shows_failure(json: &Value, text: &str) -> bool {
    match json {
        Value::Bool(value) => !value,
        Value::String(value) => {
            tells_of_failure(value) || (value.trim().contains(' ') && text.contains(value))
        }
        Value::Array(items) => items.iter().any(|item| shows_failure(item, text)),
        Value::Object(fields) => fields.iter().any(|(key, value)| match tells_of_failure(key) {
            true => !is_nothing(value),
            false => shows_failure(value, text),
        }),
        Value::Null | Value::Number(_) => false,
    }
}

fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}

fn tells_of_failure(text: &str) -> bool {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in text.chars() {
        // The words of a key in camel case.
        spaced.extend((letter.is_uppercase() && follows_lower_case).then_some(' '));
        spaced.extend(letter.to_lowercase());
        follows_lower_case = letter.is_lowercase();
    }
    let mut words = spaced.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    words.any(|word| FAILURE_STEMS.split(' ').any(|stem| word.starts_with(stem)))
}
