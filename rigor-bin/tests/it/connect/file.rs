use std::os::unix::fs::{PermissionsExt, symlink};

use super::{FILE, Project};
use crate::sandbox::run_in;

const WRITTEN: &str = "# Our servers
version: 1
servers:
    s:   # the café's
        command: sh
        args: [server.sh, 'say #1']  # greets
        read_only:
        - look  # checked

        samples:
            # first
            look:
                - {path: a}
    # Not yet.
    t: {url: 'http://localhost/mcp'}
# The end";

const EDITED: &str = r#"# Our servers
version: 1
servers:
    s:   # the café's
        command: sh
        # greets
        args: [server.sh, "true"]
        read_only:
        - look  # checked
        - "null"

        samples:
            # first
            look:
                - {path: a}
                - {path: "b: #c", deep: [1, null]}
        reset:
          tool: look
    # Not yet.
    t: {url: 'http://localhost/mcp'}
# The end
"#;

#[test]
fn changes_only_what_differs_however_the_file_was_saved() {
    let sample = r#"look={"path": "b: #c", "deep": [1, null]}"#;
    let answers = ["--read-only", "null", "--reset", "look", "--sample", sample];
    let command = [&["connect", "s"], &answers[..], &["--", "sh", "server.sh", "true"]].concat();
    for (bom, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let (project, saved) =
            (Project::new(), |text: &str| bom.to_owned() + &text.replace('\n', newline));
        project.sandbox.write(FILE, saved(WRITTEN));
        project.ok(&["connect", "s"], "");
        assert_eq!(project.sandbox.read(FILE), saved(WRITTEN));
        for _ in 0..2 {
            project.ok(&command, "");
            assert_eq!(project.sandbox.read(FILE), saved(EDITED));
        }
    }
}

#[test]
fn adds_to_a_file_with_no_servers() {
    for text in ["", "# Soon\n", "---\nversion: 1\nservers:\n", "version: 1\nservers: {}\n"] {
        let project = Project::new();
        project.sandbox.write(FILE, text);
        project.ok(&["connect", "s", "--", "sh", "server.sh"], "");
        let entry = "version: 1\nservers:\n  s:\n    command: sh\n    args: [server.sh]\n";
        assert!(project.sandbox.read(FILE).ends_with(entry), "{}", project.sandbox.read(FILE));
    }
}

#[test]
fn leaves_alone_a_file_that_it_cannot_read_or_edit() {
    for (text, problem) in [
        ("servers:\n  t:\n    comand: sh\n", "comand"),
        ("version: 2\n", "only `version: 1`"),
        (
            "servers:\n  s:\n    command: sh\n    url: http://localhost\n",
            "either `command` or `url`",
        ),
        (r#"{"version": 1, "servers": {}}"#, "by hand"),
        ("servers:\n  s: &same\n    command: cat\n  t: *same\n", "by hand"),
    ] {
        let project = Project::new();
        project.sandbox.write(FILE, text);
        project.fails(&["connect", "s", "--", "sh", "server.sh"], 64, problem);
        assert_eq!(project.sandbox.read(FILE), text);
    }
}

#[test]
fn writes_through_a_link_from_a_subfolder() {
    let Project { sandbox, .. } = Project::new();
    sandbox.write("sub/real.yml", "");
    let real = sandbox.path("sub/real.yml");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, sandbox.path(FILE)).unwrap();
    assert_eq!(run_in(&sandbox.path("sub"), "connect s -- sh ../server.sh", "").exit, 0);
    assert!(sandbox.read("sub/real.yml").contains("    cwd: sub\n"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.run("connect s").exit, 0);
}

#[test]
fn commands_at_the_same_time_lose_no_server() {
    let project = &Project::new();
    let names = ["a", "b", "c", "d", "e", "f"];
    std::thread::scope(|scope| {
        for name in names {
            scope.spawn(move || project.ok(&["connect", name, "--", "sh", "server.sh"], ""));
        }
    });
    assert_eq!(project.sandbox.read(FILE).matches("command: sh").count(), names.len());
}
