//! Chooses the arguments for one tool, each set by how the earlier ones fared.

use serde_json::{Value, json};

use super::arguments::{Choice, Knowledge, Maker};
use super::claims::{self, Claim};
use super::runner::Runner;
use super::trial::{Progress, Trial};
use super::wording::sounds_like_writing;
use crate::text::{excerpt, shortened};
use crate::{JsonObject, Result, Tool};

/// The most sets of arguments for one tool.
const MAX_TRIALS: usize = 250;
/// How many of those may go on finding a set that works.
const MAX_SEARCH: usize = 40;
/// How many values an optional key is tried with, if it refuses them.
const MAX_PER_OPTION: usize = 3;

pub(super) struct Explorer<'a, 's> {
    runner: &'a mut Runner<'s>,
    knowledge: &'a mut Knowledge,
    tool: &'a Tool,
    schema: Value,
    validator: Option<jsonschema::Validator>,
    /// The first set that got furthest.
    best: Option<(JsonObject, Progress)>,
    /// Every set that was considered. One that the schema refuses has failed.
    seen: Vec<(JsonObject, Progress)>,
}

/// What trying a tool came to.
#[derive(Default)]
pub(super) struct Exploration {
    pub(super) trials: Vec<Trial>,
    /// The values that may make it do something else, and were not seen at work.
    pub(super) gaps: Vec<String>,
    /// Why it was never called, if it was not.
    pub(super) obstacle: Option<String>,
}

impl<'a, 's> Explorer<'a, 's> {
    pub(super) fn new(
        runner: &'a mut Runner<'s>,
        knowledge: &'a mut Knowledge,
        tool: &'a Tool,
    ) -> Self {
        let schema = Value::Object((*tool.input_schema).clone());
        let validator = claims::validator(&tool.input_schema).ok();
        Self { runner, knowledge, tool, schema, validator, best: None, seen: Vec::new() }
    }

    /// Starts from the operator's `samples`, or from generated sets if there are none.
    pub(super) fn explore(mut self, samples: &[JsonObject]) -> Result<Exploration> {
        let is_bold = self.knowledge.is_bold();
        for sample in samples {
            self.send(sample.clone())?;
        }
        if samples.is_empty() {
            self.search()?;
        }
        let mut accepted = Vec::new();
        if samples.is_empty() && is_bold {
            accepted = self.vary_options()?;
        }
        if samples.is_empty() {
            self.vary_paths()?;
        }
        let choices = self.maker().choices();
        if is_bold {
            self.vary_choices(&choices, &accepted)?;
        }
        let gaps = choices.iter().filter_map(|choice| self.gap(choice)).collect();
        let trials = self.runner.take_trials()?;
        let obstacle =
            trials.is_empty().then(|| match claims::validator(&self.tool.input_schema) {
                Ok(_) => "it has no sample, and no generated arguments fit its input schema".into(),
                Err(problem) => {
                    format!("it has no sample, and its input schema is wrong: {problem}")
                }
            });
        Ok(Exploration { trials, gaps, obstacle })
    }

    /// Looks for a set that works: by one key at a time, and then by all keys at once.
    fn search(&mut self) -> Result<()> {
        let (maker, first) = (self.maker(), self.maker().required(0));
        let candidates: Vec<_> = first.keys().map(|key| (key, maker.candidates(key))).collect();
        let ranks = candidates.iter().map(|(_, values)| values.len()).max().unwrap_or_default();
        let mut sets = vec![first.clone()];
        for rank in 1..ranks {
            let changed = |(key, values): &(&String, Vec<Value>)| {
                Some(with(&first, key, values.get(rank)?.clone()))
            };
            sets.extend(candidates.iter().filter_map(changed));
            sets.push(maker.required(rank));
        }
        for set in sets.into_iter().take(MAX_SEARCH) {
            self.attempt(set)?;
            if self.best.as_ref().is_some_and(|(_, progress)| *progress >= goal(self.tool)) {
                break;
            }
        }
        Ok(())
    }

    /// Adds each optional key by itself, and returns those that were accepted, with their values.
    fn vary_options(&mut self) -> Result<Vec<(String, Value)>> {
        let mut accepted = Vec::new();
        for key in self.maker().options() {
            for value in self.maker().candidates(&key).into_iter().take(MAX_PER_OPTION) {
                let set = with(&self.base(), &key, value.clone());
                let progress = self.attempt(set.clone())?;
                if progress == Progress::Failed {
                    continue;
                }
                // The other keys are better tried on a file than on nothing.
                let is_as_good = self.best.as_ref().is_some_and(|(_, best)| progress >= *best);
                if is_as_good && self.maker().is_path(&key) {
                    self.best = Some((set, progress));
                }
                accepted.push((key, value));
                break;
            }
        }
        Ok(accepted)
    }

    /// Gives each path an existing file, a folder and a new file.
    fn vary_paths(&mut self) -> Result<()> {
        let base = self.base();
        for (key, current) in &base {
            for value in self.maker().paths_beside(key, current) {
                self.attempt(with(&base, key, value))?;
            }
        }
        Ok(())
    }

    fn vary_choices(&mut self, choices: &[Choice], accepted: &[(String, Value)]) -> Result<()> {
        let base = self.base();
        self.choose_each(&base, choices.iter())?;

        // `action: delete` may need the id that `action: list` has just shown, and a `force` too.
        let mut informed = base.clone();
        informed.extend(accepted.iter().filter(|(key, _)| !base.contains_key(key)).cloned());
        for (key, value) in informed.iter_mut().filter(|(key, _)| !self.maker().is_path(key)) {
            if !self.knowledge.values_for(key).is_empty() {
                *value = self.maker().candidates(key).swap_remove(0);
            }
        }
        let (flags, others): (Vec<_>, Vec<_>) = choices.iter().partition(|it| it.is_flag());
        let unset: Vec<_> = flags.iter().filter(|flag| flag.in_set(&base).is_none()).collect();
        let flipped = |set: &JsonObject| {
            unset.iter().fold(set.clone(), |set, flag| {
                self.maker().choosing(&set, flag, &json!(flag.default != Some(json!(true))))
            })
        };
        let bases = [flipped(&base), flipped(&informed), informed];
        self.attempt(bases[0].clone())?;
        for base in &bases {
            self.choose_each(base, others.iter().copied().filter(|it| it.is_declared))?;
        }
        Ok(())
    }

    fn choose_each<'c>(
        &mut self,
        base: &JsonObject,
        choices: impl Iterator<Item = &'c Choice>,
    ) -> Result<()> {
        for choice in choices {
            let is_left_out = choice.in_set(base).is_none();
            for value in &choice.values {
                let is_as_base = is_left_out && choice.default.as_ref() == Some(value);
                let set = self.maker().choosing(base, choice, value);
                self.attempt(if is_as_base { base.clone() } else { set })?;
            }
        }
        Ok(())
    }

    /// What keeps the trials from speaking for every value of `choice`.
    fn gap(&self, choice: &Choice) -> Option<String> {
        let is_required = choice.in_set(&self.maker().required(0)).is_some() && !choice.is_flag();
        let unset = choice.default.clone().or(choice.is_flag().then_some(json!(false)));
        let why = |value: &Value| {
            let has_it = |set: &JsonObject| match (choice.in_set(set).or(unset.clone()), value) {
                (Some(Value::Object(sent)), Value::Object(branch)) => {
                    branch.iter().all(|(key, it)| sent.get(key) == Some(it))
                }
                (sent, _) => sent.as_ref() == Some(value),
            };
            let with_it = self.seen.iter().filter(|(set, _)| has_it(set));
            let spelled = if value == true { choice.name() } else { value.to_string() };
            match with_it.map(|(_, progress)| *progress).max() {
                None if self.knowledge.is_bold() => Some("the limit of calls came first"),
                None => Some("the server is not confined, and no sample has it"),
                Some(Progress::Failed) if is_required || sounds_like_writing(&spelled) => {
                    Some("every call with it failed")
                }
                Some(_) => None,
            }
        };
        let values = choice.values.iter().filter(|_| choice.is_declared);
        let (value, why) = values.into_iter().find_map(|value| Some((value, why(value)?)))?;
        let (name, value) = (excerpt(&choice.name()), shortened(&value.to_string(), 100));
        Some(format!("`{name}: {value}` was not seen at work: {why}"))
    }

    /// Sends a generated set, if it is new, fits the schema and is within the limit.
    fn attempt(&mut self, set: JsonObject) -> Result<Progress> {
        if let Some((_, progress)) = self.seen.iter().find(|(earlier, _)| *earlier == set) {
            return Ok(*progress);
        }
        if self.seen.len() >= MAX_TRIALS {
            return Ok(Progress::Failed);
        }
        if self.validator.as_ref().is_some_and(|it| it.is_valid(&json!(set))) {
            return self.send(set);
        }
        self.seen.push((set, Progress::Failed));
        Ok(Progress::Failed)
    }

    fn send(&mut self, set: JsonObject) -> Result<Progress> {
        let Some(trial) = self.runner.run(self.tool, set.clone())? else {
            return Ok(Progress::Failed);
        };
        let progress = trial.progress();
        if let Some(result) = trial.result().filter(|_| progress == Progress::Answered) {
            self.knowledge.learn(&self.tool.name, result);
        }
        if progress > self.best.as_ref().map_or(Progress::Failed, |(_, best)| *best) {
            self.best = Some((set.clone(), progress));
        }
        self.seen.push((set, progress));
        Ok(progress)
    }

    /// The set from which others are varied.
    fn base(&self) -> JsonObject {
        let set = self.best.as_ref().or(self.seen.first()).map(|(set, _)| set.clone());
        set.unwrap_or_else(|| self.maker().required(0))
    }

    fn maker(&self) -> Maker<'_> {
        Maker::new(self.tool, &self.schema, self.knowledge)
    }
}

impl Exploration {
    pub(super) fn progress(&self) -> Progress {
        self.trials.iter().map(Trial::progress).max().unwrap_or(Progress::Failed)
    }
}

/// How far a call of `tool` should get, given the right arguments.
pub(super) fn goal(tool: &Tool) -> Progress {
    let claims = Claim::all_of(tool);
    let writes = sounds_like_writing(&tool.name) || claims.iter().any(|it| it.implies_writing());
    if writes && !claims.contains(&Claim::ReadOnly) { Progress::Acted } else { Progress::Answered }
}

fn with(set: &JsonObject, key: &str, value: Value) -> JsonObject {
    let mut set = set.clone();
    set.insert(key.to_owned(), value);
    set
}
