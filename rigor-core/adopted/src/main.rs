//! Runs the program that the file `shape` names. With `$UNADOPTED`, clap alone parses.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, io, thread};

use adopted::{Depot, FileVerbs, Verbs};
use clap::Parser;
use serde_json::json;

fn main() -> io::Result<ExitCode> {
    let is_adopted = env::var_os("UNADOPTED").is_none();
    let shape = fs::read_to_string("shape")?;
    match shape.leak() as &str {
        "depot" if is_adopted => return depot(rigor_core::parse()),
        "depot" => return depot(Depot::parse()),
        "declared" => return depot(adopted::depot().parse()),
        "lax" => return depot(adopted::depot().writes("file clear").parse()),
        "impatient" => return depot(adopted::depot().timeout(Duration::from_secs(2)).parse()),
        "mistaken" => return depot(adopted::depot().guarded("file remvoe").parse()),
        "tokio" => return on_many_threads(),
        "tokio-alone" => return on_one_thread(),
        "tokio-derived" => return Ok(derived()),
        "consents" => (rigor_core::Adopt::new(adopted::command("consents")))
            .ordinary_argument("fetch", "--force")
            .exclude_argument("push", "--force", "it rewrites history")
            .get_matches(),
        "filter" => return filter(),
        "mixed" => adopted::mixed().get_matches(),
        shape if is_adopted => rigor_core::get_matches(adopted::command(shape)),
        shape => adopted::command(shape).get_matches(),
    };
    let words: Vec<_> = env::args().skip(1).collect();
    println!("{}", json!({ "words": words, "yes": env::var("DEPOT_YES").ok() }));
    Ok(ExitCode::SUCCESS)
}

#[tokio::main]
async fn on_many_threads() -> io::Result<ExitCode> {
    depot(adopted::depot().parse())
}

#[tokio::main(flavor = "current_thread")]
async fn on_one_thread() -> io::Result<ExitCode> {
    depot(adopted::depot().parse())
}

#[tokio::main]
async fn derived() -> ExitCode {
    #[derive(Parser, rigor_core::Tool)]
    #[command(name = "depot")]
    enum Derived {
        Mcp(rigor_core::verbs::Mcp),
        Explain(rigor_core::verbs::Explain),
    }
    rigor_core::main::<Derived>()
}

fn filter() -> io::Result<ExitCode> {
    let adopted = rigor_core::Adopt::new(adopted::command("filter"));
    match adopted.secret("leak", "--pass").task("linger").get_matches().subcommand() {
        Some(("copy", _)) => _ = io::copy(&mut io::stdin(), &mut io::stdout())?,
        Some(("print", it)) => {
            let bytes: Vec<u8> =
                it.get_many::<u8>("bytes").into_iter().flatten().copied().collect();
            io::stdout().write_all(&bytes)?;
        }
        Some(("leak", it)) => {
            eprintln!("{:?} is refused", it.get_one::<String>("pass"));
            return Ok(ExitCode::FAILURE);
        }
        Some(("linger", _)) => {
            eprintln!("\x1b[1mwarming up\x1b[0m");
            thread::sleep(Duration::from_secs(600));
        }
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}

fn depot(depot: Depot) -> io::Result<ExitCode> {
    match depot.verb {
        Verbs::Say { text, times, warning, status } => {
            print!("{}", text.repeat(times));
            eprint!("{}", warning.unwrap_or_default());
            return Ok(status.into());
        }
        Verbs::Peek { size } => {
            let token = env::var("DEPOT_MCP_TOKEN").ok();
            let (input, yes) = (io::read_to_string(io::stdin())?, env::var("DEPOT_YES").ok());
            println!(
                "{}",
                json!({"input": input, "yes": yes, "token": token, "size": size, "format": depot.format})
            );
        }
        Verbs::Spawn { lock, detach } => {
            let mut helper = Command::new(env::current_exe()?).arg("hold").arg(lock).spawn()?;
            println!("started");
            if !detach {
                helper.wait()?;
            }
        }
        Verbs::Hold { lock } => {
            let mut file = File::create(&lock)?;
            file.lock()?;
            file.write_all(b"held")?;
            while lock.exists() {
                thread::sleep(Duration::from_millis(20));
            }
        }
        Verbs::File(FileVerbs::Show { path }) => print!("{}", fs::read_to_string(path)?),
        Verbs::File(FileVerbs::Remove { paths, yes: true, .. }) => {
            paths.iter().try_for_each(fs::remove_file)?;
        }
        Verbs::File(FileVerbs::Clear { path, force: true }) => fs::write(path, "")?,
        Verbs::File(_) => println!("nothing was done"),
    }
    Ok(ExitCode::SUCCESS)
}
