//! How fast the release binary is on a folder of Ruby, beside merely parsing it with prism.
//!
//! `cargo bench -p rigor-bin --bench speed -- FOLDER [cold|warm|hooks|scale|linear|memory]...`

mod corpus;
mod generated;
mod hooks;
mod server;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use corpus::{Corpus, Edit, File, Method};
use serde_json::json;
use server::Server;
use wait4::Wait4;

const RIGOR: &str = env!("CARGO_BIN_EXE_rigor");
/// How many calls each warm figure is taken from.
const CALLS: usize = 100;
const MEGABYTE: f64 = 1e6;

/// One run of a program, in seconds and megabytes.
struct Cost {
    wall: f64,
    cpu: f64,
    memory: f64,
}

/// The figures, each beside its target.
#[derive(Default)]
struct Table {
    missed: usize,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some((folder, parts)) = arguments.split_first() else {
        eprintln!(
            "usage: cargo bench -p rigor-bin --bench speed -- /FOLDER [cold|warm|hooks|scale|linear|memory]..."
        );
        return ExitCode::from(64);
    };
    if parts == ["baseline"] {
        corpus::parse_all(folder.as_ref());
        return ExitCode::SUCCESS;
    }
    let (corpus, mut table) = (Corpus::copy_of(folder.as_ref()), Table::default());
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    println!("{} files, {} lines", corpus.files.len(), corpus.lines());
    let cold = if corpus.has_gems() { cold_with_gems } else { cold };
    let check = cold(&corpus, &mut table);
    if wants("warm") {
        warm(&corpus, check, &mut table);
    }
    if wants("hooks") {
        hooks::measure(&corpus, &mut table);
    }
    if wants("scale") {
        scale(&corpus, &mut table);
    }
    if wants("linear") {
        linear(&mut table);
    }
    if wants("memory") {
        memory(&corpus, &mut table);
    }
    ExitCode::from(u8::from(table.missed > 0))
}

/// Returns the seconds that a cold check takes.
fn cold(corpus: &Corpus, table: &mut Table) -> f64 {
    let mut parse = Command::new(env::current_exe().unwrap());
    parse.arg(corpus.root()).arg("baseline");
    let [baseline, check] = compare(11, [parse, rigor(corpus.root(), "check")]);
    println!("prism: {baseline}\ncheck: {check}");
    table.row("cold CPU, times prism's", check.cpu / baseline.cpu, 7.0);
    table.row("cold wall time, times prism's", check.wall / baseline.wall, 5.0);
    table.row("cold memory, MB", check.memory, 90.0);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rb"), "name = \"a\"\nputs name.upcase\n").unwrap();
    let commands = ["--version", "check a.rb"].map(|words| rigor(folder.path(), words));
    let [version, small] = compare(101, commands);
    println!("--version: {version}\ntwo lines: {small}");
    table.row("two lines, times --version", small.wall / version.wall, 5.0);
    check.wall
}

/// The same for a project with a lock file, whose baseline is a check that finds no gems.
fn cold_with_gems(corpus: &Corpus, table: &mut Table) -> f64 {
    let mut alone = rigor(corpus.root(), "check");
    alone.env_remove("GEM_HOME").env("GEM_PATH", corpus.root().join("no gems"));
    let [alone, check] = compare(11, [alone, rigor(corpus.root(), "check")]);
    println!("without gems: {alone}\nwith gems: {check}");
    table.row("cold wall time, times that without gems", check.wall / alone.wall, 4.0);
    check.wall
}

fn warm(corpus: &Corpus, cold: f64, table: &mut Table) {
    let (mut server, mut random) = (Server::start(corpus.root()), fastrand::Rng::with_seed(1));
    server.call("rigor_check", json!({}));
    let mut row =
        |name: &str, targets: [f64; 2], call: &mut dyn FnMut(&mut fastrand::Rng) -> Duration| {
            let mut times: Vec<_> = (0..CALLS).map(|_| call(&mut random).as_secs_f64()).collect();
            for ((label, share), target) in
                [("median", 0.5), ("95th percentile", 0.95)].into_iter().zip(targets)
            {
                let time = quantile(&mut times, share);
                table.row(
                    &format!("{name}, {label}: {:.1} ms, % of cold", time * 1e3),
                    100.0 * time / cold,
                    target,
                );
            }
        };
    let none = f64::INFINITY;
    row("explain", [1.0, none], &mut |_| {
        server.call("rigor_explain", json!({ "rule": "call.wrong-arity" }))
    });
    row("type_of", [1.0, none], &mut |random| {
        let (file, method) = corpus.method(random);
        server.call(
            "rigor_type_of",
            json!({ "file": file.path, "line": method.line, "col": method.column }),
        )
    });
    for (verb, of_class) in [("references", false), ("describe", false), ("describe", true)] {
        let label = format!("{verb} of a {}", if of_class { "class" } else { "method" });
        row(&label, [2.0, none], &mut |random| {
            let name = std::iter::repeat_with(|| name_in(corpus, of_class, &mut server, random));
            let name = name.flatten().next();
            server.call(&format!("rigor_{verb}"), json!({ "name": name }))
        });
    }
    // These targets are set for a project without gems.
    let [for_method, for_class] = if corpus.has_gems() { [none; 2] } else { [5.0, 10.0] };
    for (name, targets, edits) in [
        ("check after a body edit", [3.0, 15.0], &Edit::IN_BODY[..]),
        ("check after adding a method", [for_method, none], &[Edit::AddMethod]),
        ("check after adding a class", [for_class, none], &[Edit::AddClass]),
    ] {
        row(name, targets, &mut |random| {
            check_edit(&mut server, corpus, corpus.edit(edits, random))
        });
    }
    row("check after adding a file", [for_class, none], &mut |random| {
        let file = corpus.new_file(random);
        corpus.write(&file, &file.text);
        let time = server.call("rigor_check", json!({ "paths": [file.path] }));
        fs::remove_file(corpus.root().join(file.path)).unwrap();
        server.call("rigor_check", json!({ "paths": [corpus.files[0].path] }));
        time
    });
    if !corpus.views.is_empty() {
        row("check after editing a view", [3.0, none], &mut |random| {
            check_edit(&mut server, corpus, corpus.edit_view(random))
        });
        row("check after editing an action", [3.0, none], &mut |random| {
            check_edit(
                &mut server,
                corpus,
                corpus.edit_in("app/controllers", &Edit::IN_BODY, random),
            )
        });
    }
    row("changes of an unsaved body edit", [none; 2], &mut |random| {
        let (file, text) = corpus.edit(&Edit::IN_BODY, random);
        server.call(
            "rigor_check",
            json!({ "source": text, "instead_of": file.path, "changes": true }),
        )
    });
}

/// The position of some method, or the name of its class. `None` if that class is unknown.
fn name_in(
    corpus: &Corpus,
    of_class: bool,
    server: &mut Server,
    random: &mut fastrand::Rng,
) -> Option<String> {
    let (file, Method { name: (line, column), .. }) = corpus.method(random);
    let position = format!("{}:{line}:{column}", file.path.display());
    let described = server.result("rigor_describe", json!({ "name": position }));
    let (class, _) = described["structuredContent"]["name"].as_str()?.split_once(['#', '.'])?;
    Some(if of_class { class.to_owned() } else { position })
}

/// Saves a file's new text, times its check, and undoes the edit.
fn check_edit(server: &mut Server, corpus: &Corpus, (file, text): (&File, String)) -> Duration {
    corpus.write(file, &text);
    let time = server.call("rigor_check", json!({ "paths": [file.path] }));
    corpus.write(file, &file.text);
    server.call("rigor_check", json!({ "paths": [file.path] }));
    time
}

fn linear(table: &mut Table) {
    for (name, class) in generated::KINDS {
        let folders = [500, 5000].map(|count| generated::project_of(class, count));
        let [few, many] = compare(3, folders.each_ref().map(|it| rigor(it.path(), "check")));
        println!("500 classes with {name}: {few}\n5,000: {many}");
        table.row(&format!("ten times the {name}, times the CPU"), many.cpu / few.cpu, 12.0);
    }
}

fn scale(corpus: &Corpus, table: &mut Table) {
    let folders = [1, 10].map(|copies| corpus.renamed(copies));
    let [one, ten] = compare(5, folders.each_ref().map(|folder| rigor(folder.path(), "check")));
    println!("one copy: {one}\nten copies: {ten}");
    table.row("ten copies, times one's wall time", ten.wall / one.wall, 12.0);
    table.row("ten copies, times one's CPU", ten.cpu / one.cpu, 12.0);
    table.row("ten copies, times one's memory", ten.memory / one.memory, 12.0);
}

/// Each edit undoes the one before it, so that the project itself does not grow.
fn memory(corpus: &Corpus, table: &mut Table) {
    let (mut server, mut random) = (Server::start(corpus.root()), fastrand::Rng::with_seed(2));
    server.call("rigor_check", json!({}));
    let start = server.megabytes();
    for number in 0..5000 {
        let edits = if number % 10 == 0 { &[Edit::AddMethod] } else { &Edit::IN_BODY[..] };
        let (file, text) = corpus.edit(edits, &mut random);
        corpus.write(file, &text);
        server.call("rigor_check", json!({ "paths": [file.path] }));
        corpus.write(file, &file.text);
    }
    let end = server.megabytes();
    table.row(
        &format!("5,000 edits: {end:.0} MB, times the first {start:.0} MB"),
        end / start,
        1.5,
    );
}

fn rigor(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(RIGOR);
    command.args(words.split(' ')).current_dir(folder);
    command
}

/// The median costs of commands that run by turns, so that a busy machine slows all alike.
fn compare<const N: usize>(rounds: usize, mut commands: [Command; N]) -> [Cost; N] {
    let runs: Vec<_> = (0..rounds).map(|_| commands.each_mut().map(Cost::of)).collect();
    std::array::from_fn(|at| {
        let median = |part: fn(&Cost) -> f64| {
            quantile(&mut runs.iter().map(|run| part(&run[at])).collect::<Vec<_>>(), 0.5)
        };
        Cost {
            wall: median(|it| it.wall),
            cpu: median(|it| it.cpu),
            memory: median(|it| it.memory),
        }
    })
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * share) as usize]
}

impl Cost {
    fn of(command: &mut Command) -> Self {
        let start = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let ended = child.wait4().unwrap();
        let wall = start.elapsed().as_secs_f64();
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{command:?}: {}", ended.status);
        let usage = ended.rusage;
        Self {
            wall,
            cpu: (usage.utime + usage.stime).as_secs_f64(),
            memory: usage.maxrss as f64 / MEGABYTE,
        }
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{:.1} ms, {:.1} ms of CPU, {:.0} MB",
            self.wall * 1e3,
            self.cpu * 1e3,
            self.memory
        )
    }
}

impl Table {
    fn row(&mut self, name: &str, value: f64, target: f64) {
        let verdict = match (target.is_finite(), value <= target) {
            (false, _) => String::new(),
            (true, true) => format!("within {target}"),
            (true, false) => format!("OVER {target}"),
        };
        self.missed += usize::from(value > target);
        println!("  {name:<72} {value:>7.2}  {verdict}");
    }
}
