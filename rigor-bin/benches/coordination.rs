//! What a coordination call costs on a full store, beside an empty one.
//!
//! `cargo bench -p rigor-bin --bench coordination`

#[expect(dead_code, reason = "shared with the other benchmark")]
#[path = "speed/server.rs"]
mod server;

use std::process::ExitCode;
use std::time::Duration;

use serde_json::{Value, json};
use server::Server;

const AGENTS: usize = 100;
const CHECKPOINTS: usize = 10_000;
const SAMPLES: usize = 201;
const TARGET: f64 = 3.0;

fn main() -> ExitCode {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [mut empty, mut full] = folders.each_ref().map(|folder| Server::start(folder.path()));
    for agent in 1..=AGENTS {
        full.call("rigor_agent_register", register(agent));
    }
    for number in 0..CHECKPOINTS {
        full.call("rigor_checkpoint", checkpoint(1 + number % AGENTS));
    }
    let mut is_met = true;
    for (tool, arguments) in
        [("rigor_agent_register", register(1)), ("rigor_checkpoint", checkpoint(1))]
    {
        // They take turns, so that both meet the same disk.
        let pair = |_| (empty.call(tool, arguments.clone()), full.call(tool, arguments.clone()));
        let (on_empty, on_full): (Vec<_>, Vec<_>) = (0..SAMPLES).map(pair).unzip();
        let (on_empty, on_full) = (median(on_empty), median(on_full));
        let ratio = on_full.div_duration_f64(on_empty);
        println!(
            "{tool:<22} {on_empty:>8.2?} empty, {on_full:>8.2?} full: {ratio:.2} times, of {TARGET}"
        );
        is_met &= ratio <= TARGET;
    }
    ExitCode::from(u8::from(!is_met))
}

fn register(agent: usize) -> Value {
    let scope = [
        format!("src/part{agent}/**"),
        format!("test/part{agent}/*_test.ts"),
        format!("docs/**/part{agent}.md"),
    ];
    json!({ "agentId": format!("agent-{agent}"), "taskScope": scope })
}

fn checkpoint(agent: usize) -> Value {
    json!({
        "agentId": format!("agent-{agent}"),
        "progressPct": 50,
        "qualityScore": 90,
        "summary": "Moved the parser into a module of its own, and covered it with tests.",
        "filesChanged": [format!("src/part{agent}/parser.ts")],
    })
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
