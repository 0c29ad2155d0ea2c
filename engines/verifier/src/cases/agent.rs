//! An agent's process: what it is told, and how it ends.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{AgentRun, Case, Cases};
use crate::children::{Daemons, Family};
use crate::secrets::{Mask, withhold_overrides};
use crate::{interrupt, servers};

const MAX_OUTPUT_BYTES: u64 = 256 << 20;
const KEPT_OUTPUT_BYTES: usize = 8 << 10;
const POLL: Duration = Duration::from_millis(10);
/// Between being asked to stop and being killed.
const GRACE: Duration = Duration::from_secs(2);

const TASK: &str = "{task}";

/// Runs the agent of `case` against the proxy at `url`. Nothing that it starts outlives this.
pub(super) fn run(cases: &Cases, case: &Case, url: &str, mask: &Mask) -> io::Result<AgentRun> {
    // The config holds the proxy's address, so its file is the owner's alone.
    let config = tempfile::Builder::new().prefix("rigor-mcp-").suffix(".json").tempfile()?;
    let servers = json!({ &cases.server_name: { "type": "http", "url": url } });
    fs::write(&config, json!({ "mcpServers": servers }).to_string())?;
    let told = [
        (TASK, "RIGOR_TASK", case.task.as_str()),
        ("{url}", "RIGOR_MCP_URL", url),
        ("{config}", "RIGOR_MCP_CONFIG", &config.path().to_string_lossy()),
        ("{server}", "RIGOR_MCP_SERVER", &cases.server_name),
    ];
    let placeholders = told.map(|(placeholder, _, value)| (placeholder, value));
    let args: Vec<_> = case.args.iter().map(|arg| fill(arg, &placeholders)).collect();
    let mut command = servers::command(&case.program, &args, &cases.folder);
    command.envs(told.map(|(_, variable, value)| (variable, value)));
    withhold_overrides(&mut command);

    // Files, since a pipe would stall an agent that does not read, or us if a stray child holds it.
    let mut output = tempfile::tempfile()?;
    command.stdin(input(case)?).stdout(output.try_clone()?).stderr(output.try_clone()?);

    let started = Instant::now();
    let mut family = Family::spawn(&mut command, &Command::spawn, Daemons::Ended)?;
    let cut_short = loop {
        if family.leader_has_exited() {
            break None;
        } else if interrupt::is_raised() {
            break Some("was interrupted".to_owned());
        } else if started.elapsed() >= case.limit {
            break Some(format!("was stopped at its limit of {} s", case.limit.as_secs()));
        } else if output.metadata().is_ok_and(|it| it.len() > MAX_OUTPUT_BYTES) {
            break Some(format!("was stopped after printing {} MiB", MAX_OUTPUT_BYTES >> 20));
        }
        thread::sleep(POLL);
    };
    let status = family.stop(GRACE)?;
    Ok(AgentRun {
        exit_code: status.code().filter(|_| cut_short.is_none()),
        ending: cut_short.unwrap_or_else(|| format!("ended ({status})")),
        seconds: started.elapsed().as_millis() as f64 / 1000.0,
        output: tail(&mut output, mask)?,
    })
}

/// In one pass, so that a task may mention `{url}`. Other braces stay, as in inline JSON.
fn fill(template: &str, placeholders: &[(&str, &str)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some(brace) = rest.find('{') {
        let (plain, braced) = rest.split_at(brace);
        let known = placeholders.iter().find(|(placeholder, _)| braced.starts_with(placeholder));
        let (placeholder, value) = known.unwrap_or(&("{", "{"));
        filled.extend([plain, value]);
        rest = &braced[placeholder.len()..];
    }
    filled + rest
}

/// Agents add their input to their prompt, so a task that is in an argument is not repeated there.
fn input(case: &Case) -> io::Result<Stdio> {
    if case.args.iter().any(|arg| arg.contains(TASK)) {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    io::copy(&mut case.task.as_bytes(), &mut file)?;
    file.rewind()?;
    Ok(file.into())
}

fn tail(file: &mut File, mask: &Mask) -> io::Result<String> {
    // More than is kept, so that a secret across the cut is recognised.
    let (mut bytes, length) = (Vec::new(), 3 * KEPT_OUTPUT_BYTES as u64);
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(mask.tail(&bytes, KEPT_OUTPUT_BYTES))
}
