use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::{Project, SECRET};

#[test]
fn lists_every_page_with_claims_labelled_and_escaped() {
    let project = Project::with_server("say hello");
    let run = project.ok(&["connect", "s", "--read-only", "look", "--allow", "gone"], "");
    let expected = r"s speaks MCP 2025-06-18 and has 2 tools.
TOOL           THE SERVER CLAIMS  YOU SAID
look           read-only          read_only
wipe\u{1b}[2J  -                  -
Nothing has checked these claims. `rigor verify s` does.

Warnings
  wipe\u{1b}[2J.name has hidden characters: wipe\u{1b}[2J
";
    assert_eq!(run.stdout, expected);
    assert!(run.stderr.contains("`gone`, which the server does not list"), "{run:?}");
    assert_eq!(project.listing("s")["tools"][0]["claims"], json!({ "readOnlyHint": true }));
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "hello\n");
}

#[test]
fn speaks_the_new_era_and_reports_a_tool_error() {
    let project = Project::new();
    project.ok(&["connect", "own", "--", env!("CARGO_BIN_EXE_rigor"), "mcp"], "");
    assert_eq!(project.listing("own")["protocol"], "2026-07-28");
    let call = ["call", "own", "rigor_explain", "-", "--format", "json"];
    let found = project.ok(&call, "\u{feff}{\"rule\": \"call.wrong-arity\"}\r\n").json();
    assert_eq!(found["structuredContent"][0]["id"], "call.wrong-arity");
    let refused = project.run(&call, r#"{"rule": "nonsense"}"#);
    assert_eq!((refused.exit, &refused.json()["isError"]), (1, &json!(true)));
}

#[test]
fn restarts_a_server_that_dies_when_asked_its_era() {
    Project::new().ok(&["connect", "s", "--", "sh", "server.sh", "", "exit 1"], "");
}

#[test]
fn waits_for_a_server_that_is_slow_to_start_and_speaks_only_the_new_era() {
    let script = r#"
        sleep 11
        while read -r line; do
          id=${line#*\"id\":}; id=${id%%,*}
          case $line in
            *\"initialize\"*) reply='"error":{"code":-32022,"message":"too late for a handshake"}' ;;
            *server/discover*) reply='"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{},"ttlMs":0,"cacheScope":"private"}' ;;
            *) reply='"result":{"resultType":"complete","tools":[],"ttlMs":0,"cacheScope":"private"}' ;;
          esac
          echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$reply}"
        done"#;
    let project = Project::new();
    project.sandbox.write("slow.sh", script);
    let run = project.ok(&["connect", "s", "--timeout", "120", "--", "sh", "slow.sh"], "");
    assert_eq!(run.stdout, "s speaks MCP 2026-07-28 and has 0 tools.\n");
    project.fails(&["connect", "s", "--timeout", "1"], 69, "did not answer within 1s");
}

#[test]
fn names_each_fault_and_connects_again() {
    let notification = r#"yes '{"jsonrpc":"2.0","method":"notifications/message"}'"#;
    for (misdeed, finding) in [
        ("echo out of luck >&2; exit 3", "died (exit status: 3); its stderr ends:\nout of luck"),
        ("sleep 60", "did not answer within 2s"),
        ("cat /dev/zero", "flooded the connection with more than 32 MiB"),
        (notification, "flooded the connection with more than 50000 lines"),
        (
            r"printf 'Ready\033[2J\n'",
            r"junk on stdout, which is for MCP messages only: `Ready\u{1b}[2J`",
        ),
        (r#"answer '"result":{"content":3}'"#, "broke the protocol"),
    ] {
        let project =
            Project::with_server(&format!("[ -e once ] || {{ : >once; {misdeed}; }}; say fine"));
        let limit = if misdeed.starts_with("sleep") { "2" } else { "30" };
        project.fails(&["call", "s", "look", "--timeout", limit], 69, finding);
        assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "fine\n");
    }
}

#[test]
fn ends_the_children_of_a_server() {
    let project =
        Project::with_server("(exec 3>alive; echo >started; sleep 600) & read _ <started; say ok");
    let pipes = ["alive", "started"].map(|name| project.sandbox.path(name));
    assert!(Command::new("mkfifo").args(&pipes).status().unwrap().success());
    let (ended, end) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(std::fs::read(&pipes[0]).unwrap()));
    project.ok(&["call", "s", "look"], "");
    end.recv_timeout(std::time::Duration::from_secs(30)).expect("the child still holds its pipe");
}

#[test]
fn a_signal_ends_the_server_and_removes_its_scratch_copy() {
    for verb in [&["call", "s", "look"][..], &["verify", "s", "--unconfined", "--allow", "look"]] {
        let outside = tempfile::tempdir().unwrap();
        let [alive, temporary] = ["alive", "tmp"].map(|name| outside.path().join(name));
        let project = Project::with_server(&format!("exec sleep 600 3>{}", alive.display()));
        assert!(Command::new("mkfifo").arg(&alive).status().unwrap().success());
        std::fs::create_dir(&temporary).unwrap();
        let mut rigor = project.command(verb);
        let rigor = rigor.env("TMPDIR", &temporary).spawn().unwrap();

        // The pipe opens when the tool has been called, and ends when the server is gone.
        let alive = std::fs::File::open(alive).unwrap();
        let kill = Command::new("sh").args(["-c", "kill $0", &rigor.id().to_string()]).status();
        assert!(kill.unwrap().success());
        let said = String::from_utf8(rigor.wait_with_output().unwrap().stderr).unwrap();
        assert!(said.contains("interrupted"), "{said}");
        std::io::read_to_string(alive).unwrap();
        assert_eq!(temporary.read_dir().unwrap().count(), 0);
    }
}

#[test]
fn an_entry_gives_way_only_to_one_that_answers() {
    let project = Project::with_server("say fine");
    project.ok(&["connect", "s", "--env", "KEY"], SECRET);
    let stored = || {
        let files = project.sandbox.path("credentials").read_dir().unwrap();
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect::<Vec<_>>()
    };
    let before = project.sandbox.read(super::FILE);
    let typo = project.run(&["connect", "s", "--", "hs", "server.sh"], "mistaken");
    assert!(typo.exit == 69 && typo.stderr.contains("keeps `s` as it was"), "{typo:?}");
    assert_eq!((project.sandbox.read(super::FILE), stored()), (before, vec![SECRET.into()]));

    project.ok(&["connect", "s", "--", "/bin/sh", "server.sh", "say new"], "another");
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "new\n");
    assert_eq!(stored(), ["another"]);
}

#[test]
fn verify_quotes_no_secret() {
    let misdeeds = r#"echo "EACCES: $DB" >&2; case $line in *look*) echo gone >saved; esac; answer '"result":{"isError":true,"content":[{"type":"text","text":"no '"$DB"'"}]}'"#;
    let project = Project::with_server(misdeeds);
    project.sandbox.write("saved", "swordfish");
    project.ok(&["connect", "s", "--env", "DB"], &format!("db://swordfish:{SECRET}@host"));
    let run = project.run(&["verify", "s", "--allow", "look", "--format", "json"], "");
    let look = &run.json()["tools"][0];
    assert_eq!(look["evidence"][0], "read-only: the call overwrote saved, losing `[hidden]`");
    assert_eq!(look["calls"][0]["error"], "no [hidden]");
}

#[test]
fn a_password_that_is_a_word_renames_no_tool() {
    let mut project = Project::with_server("say fine");
    project.sandbox.write("server.sh", super::SCRIPT.replace("look", "postgres_look"));
    project.env = vec![("POSTGRES_PASSWORD", "postgres".into())];
    assert_eq!(project.ok(&["call", "s", "postgres_look"], "").stdout, "fine\n");
}

#[test]
fn explains_bad_usage() {
    let project = Project::with_server(r#"answer '"error":{"code":-32602,"message":"needs x"}'"#);
    project.fails(&["call", "t", "look"], 64, "unknown server `t`");
    project.fails(&["call", "s", "lock"], 64, "`s` has no tool `lock`");
    project.fails(&["call", "s", "look", "[1]"], 64, "not a JSON object");
    project.fails(&["call", "s", "look"], 64, "refused the arguments: needs x");
    project.fails(&["connect", "s", "--header", "A"], 64, "a local server has no headers");
    project.fails(&["connect", "a b", "--", "true"], 64, "a server's name");
    project.fails(&["connect", "t", "--url", "ftp://localhost"], 64, "http://");
    project.fails(
        &["connect", "t", "--", "true; touch shell"],
        69,
        "`true; touch shell` did not start",
    );
}

#[test]
fn keeps_a_value_from_stdin_for_its_owner_and_hides_it() {
    let mut project =
        Project::with_server(r#"printf %s "$KEY$RIGOR_SECRET_S_KEY" >got; say "is $KEY""#);
    project.fails(&["connect", "s", "--env", "KEY"], 64, "Set RIGOR_SECRET_S_KEY");
    project.ok(&["connect", "s", "--env", "KEY"], &format!("{SECRET}\r\n"));
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "is [hidden]\n");
    assert_eq!(project.sandbox.read("got"), SECRET);

    let folder = project.sandbox.path("credentials");
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let modes = [folder, file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);

    project.env = vec![("RIGOR_SECRET_S_KEY", "from-ci".into())];
    project.ok(&["call", "s", "look"], "");
    assert_eq!(project.sandbox.read("got"), "from-ci");

    project.env.clear();
    project.fails(&["connect", "s", "--", "sh", "-c", "echo bad $KEY >&2"], 69, "bad [hidden]");
    project.fails(&["connect", "s", "--forget"], 64, "needs a value for `KEY`");
}

#[test]
fn refuses_to_save_a_secret() {
    let project = Project::new();
    let [pair, header] = ["KEY=", "Authorization: Bearer "].map(|name| name.to_owned() + SECRET);
    let url = format!("http://me:{SECRET}@localhost/mcp");
    project.fails(&["connect", "s", "--env", &pair, "--", "true"], 64, "names of variables");
    project.fails(&["connect", "s", "--", "true", "--token", SECRET], 64, "argument 2 seems");
    project.fails(&["connect", "s", "--url", &url], 64, "the URL seems to hold a secret");
    project.fails(
        &["connect", "s", "--url", "http://localhost", "--header", &header],
        64,
        "names of headers",
    );
    assert!(!project.sandbox.path(super::FILE).exists());
}
