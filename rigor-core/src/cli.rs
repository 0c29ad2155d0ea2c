//! The command-line surface: parse, run, render.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ArgMatches;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;

use crate::catalog::Request;
use crate::context::Surface;
use crate::declaration::Effect;
use crate::gate::{Consent, Preview};
use crate::handler::{AnyReport, contain};
use crate::progress::Progress;
use crate::report::drives_terminal;
use crate::terminal::{self, ERROR, HINT, Terminal};
use crate::tree::{FORMAT, FORMAT_NAMES, NO_COLOR, PLAN_DIGEST, SAVE_ATTACHMENTS};
use crate::{App, Context, Error, Exit, Invocation, Outcome, Result, hook};

const USAGE_HINT: &str = "Add --help to see what the command takes.";

pub(crate) fn run(app: &App, words: Vec<OsString>, terminal: Terminal) -> Outcome {
    match app.tree.command.clone().try_get_matches_from(&words) {
        Ok(matches) => run_parsed(app, matches, terminal),
        Err(error) => unparsed(&error, &words, terminal),
    }
}

pub(crate) fn run_parsed(app: &App, matches: ArgMatches, mut terminal: Terminal) -> Outcome {
    let mut leaf = &matches;
    while let Some((_, inner)) = leaf.subcommand() {
        leaf = inner;
    }
    let format = text_of(leaf, FORMAT).unwrap_or_default();
    if is_given(leaf, NO_COLOR) {
        terminal = terminal.without_color();
    }
    let surface = Surface {
        terminal: Some(terminal),
        progress: if terminal.stderr.terminal { Progress::bar() } else { Progress::Silent },
        ..Surface::default()
    };
    let cx = Context::new(app.clone(), matches, surface);
    let outcome = contain(|| execute(&cx, &format, terminal));
    cx.surface().progress.finish();
    outcome.unwrap_or_else(|error| failure(&error, format == "json", terminal))
}

pub(crate) fn failure(error: &Error, as_json: bool, terminal: Terminal) -> Outcome {
    let (mut stdout, mut stderr) = (terminal.stdout.text(), terminal.stderr.text());
    if as_json {
        stdout.envelope(error);
    } else {
        if let Some(plan) = Preview::in_error(error) {
            plan.render(&mut stderr);
        }
        stderr.styled(ERROR, "error:");
        writeln!(stderr, " {}", error.message());
        stderr.styled(HINT, "hint:");
        writeln!(stderr, " {}", error.hint());
    }
    Outcome { stdout: stdout.into(), stderr: stderr.into(), exit: error.exit() }
}

/// clap's error as one of ours: its first paragraph, without the usage.
pub(crate) fn usage_error(error: &clap::Error) -> Error {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return Error::usage("a verb or an argument is missing", USAGE_HINT);
    }
    let text = error.to_string();
    let text = text.strip_prefix("error: ").unwrap_or(&text);
    let paragraph = text.lines().take_while(|line| !line.is_empty());
    let message = paragraph.map(str::trim).collect::<Vec<_>>().join(" ");
    let suggestion =
        [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    match suggestion.into_iter().find_map(|kind| error.get(kind)) {
        Some(similar) => Error::usage(message, format!("Did you mean {similar}? {USAGE_HINT}")),
        None => Error::usage(message, USAGE_HINT),
    }
}

/// Whether the user typed the argument: a default or an environment variable does not count.
pub(crate) fn is_given(matches: &ArgMatches, id: &str) -> bool {
    matches.ids().any(|known| known == id)
        && matches.value_source(id) == Some(ValueSource::CommandLine)
}

/// Whether the run prints text for a person, and so no JSON.
pub(crate) fn prints_text(cx: &Context) -> bool {
    !cx.is_tool() && text_of(cx.leaf().1, FORMAT).is_none_or(|format| format != "json")
}

fn execute(cx: &Context, format: &str, terminal: Terminal) -> Result<Outcome> {
    let (node, matches) = cx.leaf();
    let action = (node.actions.iter())
        .rfind(|action| (action.flag.as_ref()).is_none_or(|flag| is_given(matches, flag.as_str())))
        .ok_or_else(|| Error::usage(format!("`{}` needs a verb", node.name), USAGE_HINT))?;
    let is_extra = (action.handler.formats.iter()).any(|&(name, _)| name == format);
    if !is_extra && !matches!(format, "text" | "json") {
        let message = format!("the format `{format}` does not go with these arguments");
        return Err(Error::usage(message, "Use --format text or --format json."));
    }
    let is_guarded = action.effect == Effect::Guarded;
    let consent = Consent {
        request: if is_guarded { Request::of_run(cx)? } else { Request::default() },
        given: action.flag.is_some() || node.gives_consent(matches),
        digest: text_of(matches, PLAN_DIGEST),
        prompt: (terminal.interactive && format == "text").then_some(terminal.stderr),
    };
    let hook = match &cx.app().hook {
        Some(hook) if !matches!(action.effect, Effect::TerminalOnly(_)) => {
            Some((hook, Invocation::of(cx.entry()?, &Request::of_run(cx)?, false)))
        }
        _ => None,
    };
    let report = hook::around(hook, || action.handler.run(cx, &consent))?;
    if let Ok(Some(folder)) = matches.try_get_one::<PathBuf>(SAVE_ATTACHMENTS) {
        for attachment in report.attached() {
            cx.log(format_args!("saved {}", attachment.save(folder)?.display()));
        }
    }
    // A verb that streams, such as the server, has said all that it has to say.
    let is_streamed = matches!(action.effect, Effect::TerminalOnly(_)) && report.json()?.is_null();
    let stdout = match is_streamed && format == "json" {
        true => String::new(),
        false => render(&*report, format, terminal)?,
    };
    Ok(Outcome { stdout, stderr: String::new(), exit: report.status() })
}

/// Prints a result, or a failure, of a verb that goes on. False if nobody reads any more.
pub(crate) fn show(
    cx: &Context,
    result: Result<&dyn AnyReport, &Error>,
    terminal: Terminal,
) -> bool {
    let format = text_of(cx.leaf().1, FORMAT).unwrap_or_default();
    let rendered = result.map_err(Error::clone).and_then(|it| render(it, &format, terminal));
    let Outcome { stdout, stderr, .. } = match rendered {
        Ok(stdout) => Outcome { stdout, stderr: String::new(), exit: Exit::SUCCESS },
        Err(error) => failure(&error, format == "json", terminal),
    };
    cx.surface().progress.finish();
    terminal::print_to_stderr(&stderr);
    terminal::print_to_stdout(&stdout).is_ok()
}

fn render(report: &dyn AnyReport, format: &str, terminal: Terminal) -> Result<String> {
    let mut out = terminal.stdout.text();
    match report.in_format(format) {
        Some(document) => out.verbatim(&document),
        None if format == "json" => report.write_json(&mut out)?,
        None => report.text(&mut out),
    }
    Ok(out.into())
}

/// Help, the version, or a usage error.
fn unparsed(error: &clap::Error, words: &[OsString], terminal: Terminal) -> Outcome {
    let is_failure = error.use_stderr();
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    if is_failure && asks_for_json(&words) {
        return failure(&usage_error(error), true, terminal);
    }
    let stream = if is_failure { terminal.stderr } else { terminal.stdout };
    let mut text = stream.text();
    // clap quotes the user's words as they are.
    if stream.colored && !words.iter().any(|word| word.contains(drives_terminal)) {
        text.raw(&error.render().ansi().to_string());
    } else {
        write!(text, "{}", error.render());
    }
    let (stdout, stderr, exit) = if is_failure {
        (String::new(), text.into(), Exit::USAGE)
    } else {
        (text.into(), String::new(), Exit::SUCCESS)
    };
    Outcome { stdout, stderr, exit }
}

/// Finds `--format json` in a command line that clap gave up on.
fn asks_for_json(words: &[std::borrow::Cow<'_, str>]) -> bool {
    let options: Vec<_> = (words.iter().take_while(|word| *word != "--"))
        .flat_map(|word| word.splitn(2, '='))
        .collect();
    let is_format =
        |word: &str| (word.strip_prefix("--")).is_some_and(|n| FORMAT_NAMES.contains(&n));
    (options.windows(2).rfind(|pair| is_format(pair[0]))).is_some_and(|pair| pair[1] == "json")
}

fn text_of(matches: &ArgMatches, id: &str) -> Option<String> {
    matches.try_get_one::<String>(id).ok().flatten().cloned()
}
