//! The cases as their file spells them. Each complaint names its line.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::check::{Check, Expectation};
use super::{Case, Cases, invalid};
use crate::yaml::{self, on_line};
use crate::{Call, JsonObject, Result, Servers};

/// Linux takes 128 KiB in one argument or variable.
const MAX_TASK_BYTES: usize = 100_000;
const DEFAULT_SECONDS: u32 = 300;
const MAX_REPEAT: u32 = 1000;

type Parsed<T> = std::result::Result<T, String>;
type AgentCommand = Spanned<Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: Option<Spanned<u32>>,
    server: String,
    agent: Option<AgentCommand>,
    timeout: Option<Spanned<u32>>,
    repeat: Option<Spanned<u32>>,
    pass_rate: Option<Spanned<f64>>,
    cases: Spanned<Vec<Spanned<CaseEntry>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseEntry {
    name: Option<String>,
    task: String,
    agent: Option<AgentCommand>,
    timeout: Option<Spanned<u32>>,
    repeat: Option<Spanned<u32>>,
    pass_rate: Option<Spanned<f64>>,
    #[serde(default)]
    may_change: Vec<Spanned<String>>,
    checks: Vec<Spanned<CheckEntry>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CheckEntry {
    tool: Option<String>,
    arguments: Option<JsonObject>,
    at: String,
    #[serde(deserialize_with = "even_null")]
    equals: Option<Value>,
    contains: Option<Value>,
    lacks: Option<Value>,
    count: Option<usize>,
    unchanged: bool,
}

pub(super) fn read(path: &Path) -> Result<Cases> {
    let document = load(path).map_err(|problem| invalid(path, problem))?;
    let mut folder = path.canonicalize().map_err(|cause| invalid(path, cause))?;
    folder.pop();
    let server = Servers::find(&folder)?.get(&document.server)?;
    let cases = document.cases(&server.read_back).map_err(|problem| invalid(path, problem))?;
    Ok(Cases {
        path: path.to_owned(),
        folder,
        server_name: document.server,
        server,
        cases,
        trace: None,
    })
}

fn load(path: &Path) -> Parsed<Document> {
    let text = yaml::read(path).map_err(|cause| cause.to_string())?;
    Ok(yaml::parse(&text)?.ok_or("it is empty")?)
}

impl Document {
    fn cases(&self, read_back: &[Call]) -> Parsed<Vec<Case>> {
        if let Some(version) = &self.version {
            require(version.value == 1, version, "this Rigor reads only `version: 1`")?;
        }
        require(!self.cases.value.is_empty(), &self.cases, "there are no cases")?;
        let mut names = BTreeSet::new();
        let cases = self.cases.value.iter().zip(1..).map(|(entry, number)| {
            let case = self.case(entry, number, read_back)?;
            let repeated = format!("an earlier case is named `{}` too", case.name);
            require(names.insert(case.name.clone()), entry, &repeated).map(|()| case)
        });
        cases.collect()
    }

    fn case(&self, entry: &Spanned<CaseEntry>, number: usize, read_back: &[Call]) -> Parsed<Case> {
        let CaseEntry { name, task, agent, timeout, repeat, pass_rate, may_change, checks } =
            &entry.value;
        require(!task.trim().is_empty(), entry, "the task is empty")?;
        let too_long = format!("the task is longer than {MAX_TASK_BYTES} bytes");
        require(task.len() <= MAX_TASK_BYTES, entry, &too_long)?;
        require(!checks.is_empty(), entry, "the case has no checks")?;

        let no_agent = || on_line(entry.referenced, "neither the case nor the file has an `agent`");
        let agent = agent.as_ref().or(self.agent.as_ref()).ok_or_else(no_agent)?;
        let no_program = || on_line(agent.referenced, "the agent names no program");
        let (program, args) = agent.value.split_first().ok_or_else(no_program)?;

        let timeout = timeout.as_ref().or(self.timeout.as_ref());
        if let Some(timeout) = timeout {
            require(timeout.value > 0, timeout, "the timeout must be at least 1 second")?;
        }
        let repeat = repeat.as_ref().or(self.repeat.as_ref());
        if let Some(repeat) = repeat {
            let range = format!("`repeat` must be from 1 to {MAX_REPEAT}");
            require((1..=MAX_REPEAT).contains(&repeat.value), repeat, &range)?;
        }
        let pass_rate = pass_rate.as_ref().or(self.pass_rate.as_ref());
        if let Some(rate) = pass_rate {
            let range = "`pass_rate` must be more than 0 and at most 1, such as 0.8";
            require(rate.value > 0.0 && rate.value <= 1.0, rate, range)?;
        }
        for pointer in may_change {
            let form = "`may_change` takes JSON pointers, such as `/notes`";
            require(is_pointer(&pointer.value), pointer, form)?;
        }
        let checks = checks.iter().filter_map(|check| {
            let on_its_line = |problem: String| on_line(check.referenced, &problem);
            check.value.resolve(read_back).map_err(on_its_line).transpose()
        });
        Ok(Case {
            name: name.clone().unwrap_or_else(|| format!("case {number}")),
            task: task.clone(),
            program: program.clone(),
            args: args.to_vec(),
            limit: Duration::from_secs(timeout.map_or(DEFAULT_SECONDS, |it| it.value).into()),
            checks: checks.collect::<Parsed<_>>()?,
            may_change: may_change.iter().map(|pointer| pointer.value.clone()).collect(),
            repeat: repeat.map_or(1, |it| it.value),
            pass_rate: pass_rate.map_or(1.0, |it| it.value),
        })
    }
}

impl CheckEntry {
    /// `None` if the server has no read-back at all, which is no fault of this file.
    fn resolve(&self, read_back: &[Call]) -> Parsed<Option<Check>> {
        let expectation = self.expectation()?;
        if !is_pointer(&self.at) {
            return Err("`at` must be a JSON pointer, such as `/notes/0/title`".into());
        }
        if read_back.is_empty() {
            return Ok(None);
        }
        Ok(Some(Check { call: self.call(read_back)?, at: self.at.clone(), expectation }))
    }

    fn expectation(&self) -> Parsed<Expectation> {
        let given = [
            self.equals.clone().map(Expectation::Equals),
            self.contains.clone().map(Expectation::Contains),
            self.lacks.clone().map(Expectation::Lacks),
            self.count.map(Expectation::Count),
            self.unchanged.then_some(Expectation::Unchanged),
        ];
        let mut given = given.into_iter().flatten();
        let needs = "a check needs just one of `equals`, `contains`, `lacks`, `count` and \
                     `unchanged: true`";
        Ok(given.next().filter(|_| given.next().is_none()).ok_or(needs)?)
    }

    fn call(&self, read_back: &[Call]) -> Parsed<Call> {
        let tools: BTreeSet<_> = read_back.iter().map(|call| call.tool.as_str()).collect();
        let tools = Vec::from_iter(tools);
        let tool = match (self.tool.as_deref(), &tools[..]) {
            (None, &[only]) => only,
            (Some(tool), _) if tools.contains(&tool) => tool,
            _ => return Err(format!("`tool` must be a read-back tool: {}", tools.join(", "))),
        };
        let nominated: Vec<_> = read_back.iter().filter(|call| call.tool == tool).collect();
        match (&self.arguments, &nominated[..]) {
            (Some(arguments), _) => Ok(Call { tool: tool.into(), arguments: arguments.clone() }),
            (None, &[only]) => Ok(only.clone()),
            (None, _) => Err(format!("`{tool}` reads back in several ways; give `arguments`")),
        }
    }
}

fn is_pointer(text: &str) -> bool {
    text.is_empty() || text.starts_with('/')
}

fn even_null<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}

fn require<T>(holds: bool, place: &Spanned<T>, problem: &str) -> Parsed<()> {
    holds.then_some(()).ok_or_else(|| on_line(place.referenced, problem))
}
