//! What is left when Rigor dies.

use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::Project;

const PATIENCE: Duration = Duration::from_secs(60);

/// Starts a grandchild that ignores SIGTERM and, where it can, one that leaves the process group.
/// All hold the pipe `ALIVE`.
const FAMILY: &str = r#"
exec 3>"ALIVE"
(trap '' TERM; sleep 120 & wait) &
if [ -e /proc/self/environ ]; then
  (setsid sh -c 'echo >&3; exec sleep 120' &)
else
  echo >&3
fi
wait
"#;

#[test]
fn nothing_outlives_a_hangup_or_a_kill() {
    let verify = ["verify", "s", "--unconfined", "--allow", "look"];
    for verb in [&["call", "s", "look"][..], &verify, &["run", "cases.yml"]] {
        for signal in ["HUP", "KILL", "TERM"] {
            let project = Project::with_server("sh family.sh");
            if verb[0] == "run" {
                project.ok(
                    &["connect", "s", "--read-back", "look", "--", "sh", "server.sh", "say a"],
                    "",
                );
                let cases =
                    "server: s\nagent: [sh, family.sh]\ncases: [{task: t, checks: [equals: b]}]";
                project.sandbox.write("cases.yml", cases);
            }
            let outside = tempfile::tempdir().unwrap();
            let [alive, temporary] = ["alive", "tmp"].map(|name| outside.path().join(name));
            assert!(Command::new("mkfifo").arg(&alive).status().unwrap().success());
            fs::create_dir(&temporary).unwrap();
            project.sandbox.write("family.sh", FAMILY.replace("ALIVE", alive.to_str().unwrap()));
            let mut rigor = project.command(verb);
            let mut rigor = rigor.env("TMPDIR", &temporary).spawn().unwrap();

            // The pipe has a line when all have started, and ends when all are gone.
            let mut alive = fs::File::open(alive).unwrap();
            io::Read::read_exact(&mut alive, &mut [0]).unwrap();
            let kill = format!("kill -s {signal} {}", rigor.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            let (ended, end) = mpsc::channel();
            thread::spawn(move || ended.send(io::read_to_string(alive)));
            assert!(end.recv_timeout(PATIENCE).is_ok(), "{verb:?} left children after SIG{signal}");
            rigor.wait().unwrap();

            let started = Instant::now();
            while temporary.read_dir().unwrap().any(|entry| entry.unwrap().path().is_dir()) {
                assert!(started.elapsed() < PATIENCE, "the scratch copy outlived SIG{signal}");
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_call_that_ends_in_order_spares_a_daemon() {
    let daemon =
        "setsid sh -c 'echo >started; read _ <go; echo done >go' >/dev/null 2>&1 </dev/null";
    let project = Project::with_server(&format!("{daemon} & read _ <started; say ok"));
    let [started, go] = ["started", "go"].map(|name| project.sandbox.path(name));
    assert!(Command::new("mkfifo").args([&started, &go]).status().unwrap().success());
    project.ok(&["call", "s", "look"], "");
    let (answered, answer) = mpsc::channel();
    thread::spawn(move || {
        answered.send(fs::write(&go, "\n").and_then(|()| fs::read(&go)).unwrap())
    });
    assert_eq!(answer.recv_timeout(PATIENCE).expect("the daemon is gone"), b"done\n");
}
