//! Times the contenders, which lie beside this program, and exits 1 if a target is missed.

mod session;

use std::process::{Command, ExitCode};
use std::time::Duration;

use serde_json::{Value, json};
use session::Session;

/// Each round starts every server anew. Within it they take turns, so that all meet the same load.
const ROUNDS: usize = 15;
const TURNS: usize = 100;
const STARTS: usize = 101;

struct Contender {
    label: &'static str,
    /// The binary and its arguments.
    command: &'static [&'static str],
    call: Value,
    calls_per_turn: usize,
    samples: Samples,
}

#[derive(Default)]
struct Samples {
    call: Vec<Duration>,
    call_cpu: Vec<Duration>,
    first_reply: Vec<Duration>,
    list: Vec<Duration>,
    start_cpu: Vec<Duration>,
}

fn main() -> ExitCode {
    let flat = json!({ "name": "Ada", "times": 2, "loud": true });
    let nested = json!({ "flags": flat, "args": [] });
    let mut contenders = [
        Contender::new("`rmcp`, by hand", &["by-hand"], "v50", &flat, 20),
        Contender::new("Rigor, derived", &["derived", "mcp"], "bench_v50", &flat, 20),
        Contender::new("`clap-mcp`, in process", &["with-clap-mcp", "--mcp"], "v50", &flat, 10),
        Contender::new("Rigor, adopted", &["adopted", "mcp", "--trust=*"], "bench_v50", &flat, 1),
        Contender::new("`brontes`", &["with-brontes", "mcp", "start"], "bench_v50", &nested, 1),
    ];
    for _ in 0..STARTS {
        contenders.iter_mut().for_each(Contender::time_start);
    }
    for _ in 0..ROUNDS {
        time_calls(&mut contenders);
    }
    print_medians(&contenders);

    let [by_hand, derived, clap_mcp, adopted, brontes] = contenders.map(|it| it.samples);
    let targets = [
        ("Derived call / hand-written call", &derived.call, &by_hand.call, 1.1),
        ("Derived call / `clap-mcp` call", &derived.call, &clap_mcp.call, 1.0),
        ("Adopted call / `brontes` call", &adopted.call, &brontes.call, 1.0),
        ("Derived first reply / hand-written", &derived.first_reply, &by_hand.first_reply, 2.0),
        ("Adopted first reply / hand-written", &adopted.first_reply, &by_hand.first_reply, 2.0),
    ];
    println!("\n| Ratio | Measured | Target | Met |\n|---|--:|--:|---|");
    let mut exit = ExitCode::SUCCESS;
    for (label, ours, theirs, limit) in targets {
        let ratio = median(ours) / median(theirs);
        let is_met = ratio < limit;
        println!("| {label} | {ratio:.2} | < {limit:.1} | {} |", if is_met { "yes" } else { "NO" });
        if !is_met {
            exit = ExitCode::FAILURE;
        }
    }
    exit
}

impl Contender {
    fn new(
        label: &'static str,
        command: &'static [&'static str],
        tool: &str,
        arguments: &Value,
        calls_per_turn: usize,
    ) -> Self {
        let call = json!({ "name": tool, "arguments": arguments });
        Self { label, command, call, calls_per_turn, samples: Samples::default() }
    }

    fn start(&self) -> (Session, Duration) {
        let driver = std::env::current_exe().expect("the driver has a path");
        let mut command = Command::new(driver.with_file_name(self.command[0]));
        command.args(&self.command[1..]);
        Session::start(command)
    }

    fn time_start(&mut self) {
        let (mut session, first_reply) = self.start();
        let (list, elapsed) = session.request("tools/list", &json!({}));
        assert!(list["tools"].as_array().is_some_and(|it| it.len() >= 100), "{}", self.label);
        self.samples.first_reply.push(first_reply);
        self.samples.list.push(elapsed);
        self.samples.start_cpu.push(session.finish());
    }

    fn take_turn(&mut self, session: &mut Session) {
        for _ in 0..self.calls_per_turn {
            let (result, elapsed) = session.request("tools/call", &self.call);
            let is_right = result["isError"] != true
                && result["content"].to_string().contains("HELLO ADA;HELLO ADA;");
            assert!(is_right, "{} gave {result}", self.label);
            self.samples.call.push(elapsed);
        }
    }
}

fn time_calls(contenders: &mut [Contender]) {
    let mut sessions: Vec<_> = contenders.iter().map(|it| it.start().0).collect();
    for _ in 0..TURNS {
        for (contender, session) in contenders.iter_mut().zip(&mut sessions) {
            contender.take_turn(session);
        }
    }
    for (contender, session) in contenders.iter_mut().zip(sessions) {
        let calls = TURNS * contender.calls_per_turn;
        contender.samples.call_cpu.push(session.finish() / calls as u32);
    }
}

fn print_medians(contenders: &[Contender]) {
    println!("| Median, µs | Call | CPU per call | First reply | `tools/list` | CPU to list |");
    println!("|---|--:|--:|--:|--:|--:|");
    for Contender { label, samples, .. } in contenders {
        let Samples { call, call_cpu, first_reply, list, start_cpu } = samples;
        let cells = [call, call_cpu, first_reply, list, start_cpu];
        println!("| {label} | {} |", cells.map(|it| format!("{:.0}", median(it))).join(" | "));
    }
}

/// In microseconds.
fn median(samples: &[Duration]) -> f64 {
    let mut samples = samples.to_vec();
    let middle = samples.len() / 2;
    samples.select_nth_unstable(middle).1.as_secs_f64() * 1e6
}
