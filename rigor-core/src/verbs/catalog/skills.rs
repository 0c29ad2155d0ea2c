//! `catalog skills`: the catalog as an agent skill, in the `SKILL.md` format.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::reference::{self, one_line, prose};
use crate::catalog::Entry;
use crate::declaration::Effect;
use crate::gate::Refusal;
use crate::verbs::consent::ConsentFlags;
use crate::verbs::text_file;
use crate::{App, Context, Error, OneLine, Plan, Report, Result, Text, Tool, Verb, tree};

// The format's limits, in characters.
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;

/// Every skill that this verb has written says so.
const INTRODUCTION: &str = "Each verb below is both a command and an MCP tool.";

/// Write this program's agent skills: one that teaches its verbs, errors and gate, and its own.
///
/// Without --yes, this shows its plan and changes nothing.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it writes an agent's instructions", errors(Refusal))]
pub(super) struct Skills {
    /// The folder of skills, such as `.claude/skills`. Each skill gets a folder of its own there.
    #[arg(default_value = "skills")]
    folder: PathBuf,

    #[command(flatten)]
    consent: ConsentFlags,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Written {
    /// The folder of the skill that teaches the verbs.
    skill: String,
    /// The folders of the program's own skills.
    playbooks: Vec<String>,
    changed: bool,
}

impl Verb for Skills {
    type Output = Written;

    fn run(self, cx: &Context) -> Result<Written> {
        let name = skill_name(&cx.app().tree.root.name);
        let folder = self.folder.join(&name);
        let (page, reference) = (folder.join("SKILL.md"), folder.join("reference.md"));
        require_generated(&page, INTRODUCTION)?;
        require_generated(&reference, reference::ORIGIN)?;
        let mut plan = Plan::new(format!("Write the skills of `{name}`."))
            .write(page, skill(cx.app(), &name)?)?
            .write(reference, reference::page(cx.app())?)?;
        let mut playbooks = Vec::new();
        for text in cx.app().skills.iter() {
            let (name, line) =
                declared_name(text).filter(|(own, _)| *own != name).ok_or_else(|| {
                    Error::internal("a skill needs a `name` of its own, of `a-z`, `0-9` and `-`")
                })?;
            let page = self.folder.join(name).join("SKILL.md");
            require_generated(&page, line)?;
            plan = plan.write(page, *text)?;
            playbooks.push(self.folder.join(name).display().to_string());
        }
        let changed = self.consent.commit(plan, cx)?;
        Ok(Written { skill: folder.display().to_string(), playbooks, changed })
    }
}

impl Report for Written {
    fn render(&self, out: &mut Text) {
        for skill in std::iter::once(&self.skill).chain(&self.playbooks).map(OneLine) {
            match self.changed {
                true => writeln!(out, "Wrote {skill}"),
                false => writeln!(out, "{skill} is current"),
            }
        }
    }
}

/// The name in a skill's front matter, and the line that has it.
fn declared_name(skill: &str) -> Option<(&str, &str)> {
    let mut front = skill.lines().skip(1).take_while(|line| *line != "---");
    let line = front.find(|line| line.starts_with("name:"))?;
    let name = line["name:".len()..].trim().trim_matches(['"', '\'']);
    (skill_name(name) == name).then_some((name, line))
}

/// Fails if there is a file at `path` that lacks the `mark` of one that this verb wrote.
fn require_generated(path: &Path, mark: &str) -> Result<()> {
    let is_replaceable = match text_file::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => !path.is_symlink(),
        text => text?.contains(mark),
    };
    let message = format!("{} is not a generated skill's, and would be lost", path.display());
    let refusal = || Error::usage(message, "Choose another folder, or remove that file first.");
    is_replaceable.then_some(()).ok_or_else(refusal)
}

/// Lower-case letters and digits, with single hyphens between them.
fn skill_name(program: &str) -> String {
    let words = program.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_NAME);
    Some(name.trim_end_matches('-')).filter(|it| !it.is_empty()).unwrap_or("program").to_owned()
}

fn skill(app: &App, name: &str) -> Result<String> {
    let program = &app.tree.root.name;
    let about = app.tree.command.get_about().map(ToString::to_string).unwrap_or_default();
    let about = about.trim_end_matches('.');
    let about = if about.is_empty() { String::new() } else { format!("{about}. ") };
    let tools: Vec<_> = app.catalog()?.entries().filter(|it| it.exclusion().is_none()).collect();
    let description = format!("{about}Use when running `{program}` or calling its MCP tools.");
    let description: String = one_line(&description).chars().take(MAX_DESCRIPTION).collect();

    let mut out = Text::default();
    // A JSON string is a YAML one too.
    let [name, description] = [name, &description].map(Value::from);
    writeln!(out, "---\nname: {name}\ndescription: {description}\n---\n\n# {program}\n");
    writeln!(out, "{}{INTRODUCTION}", prose(&about));
    writeln!(out, "[reference.md](reference.md) has their arguments, results and error codes.\n");
    reference::overview(&tools, &mut out);
    failures(&tools, &mut out);
    if tools.iter().any(|tool| tool.action().effect == Effect::Guarded) {
        writeln!(out, "\n{GATE}");
    }
    Ok(out.into())
}

fn failures(tools: &[Entry<'_>], out: &mut Text) {
    let example = Error::usage("what went wrong", "what to do next").envelope();
    writeln!(out, "\n## Failures\n\nA tool that fails sets `isError`. The envelope is:\n");
    writeln!(out, "```json\n{example}\n```\n\nBranch on `code`, and follow `hint`.");

    // An adopted verb has no such flag, and prints and exits as it always has.
    let flags: Vec<_> = tools.iter().map(|&tool| format_flag(tool)).collect();
    if flags.contains(&None) {
        writeln!(out, "A verb that ran and exited non-zero gives what it printed.");
    }
    if let Some(flag) = flags.into_iter().flatten().min() {
        writeln!(out, "With `--{flag} json`, a command prints what its tool would return.");
        writeln!(out, "\n{EXITS}");
    }
}

fn format_flag(tool: Entry<'_>) -> Option<&str> {
    tool.command().get_arguments().find(|arg| arg.get_id() == tree::FORMAT)?.get_long()
}

const EXITS: &str = "\
| Exit | Meaning |
|---|---|
| 0 | It ran, with nothing to report |
| 1 | It ran and found problems. This is no failure: read the result |
| 3 | It ran, but could establish too little |
| 64 | Bad arguments, config or path, or consent is missing |
| 69 | A server could not be reached |
| 70 | A bug in the program |";

const GATE: &str = "\
## Guarded verbs

1. Call the tool without `confirm`. Nothing changes, and the error `confirmation_required` holds
   `error.plan`: the arguments, each file with its diff, any other steps, and a `digest`.
2. Show the plan to the user, and wait for their agreement.
3. Call again with `\"confirm\": true` and that digest as `plan_digest`. If the plan has changed
   meanwhile, you get the new one to show.

On the command line, consent is `--yes` or, where the table shows a command with a flag, that flag.
Never give consent that the user has not given you.";
