//! `mcp install`, always with a home folder of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, assert_has};

const RIGOR: &str = env!("CARGO_BIN_EXE_rigor");

pub(crate) fn mcp(sandbox: &Sandbox, words: &str, variables: &[(&str, &str)]) -> Run {
    let output = Command::new(RIGOR)
        .arg("mcp")
        .args(words.split_whitespace())
        .current_dir(sandbox.path(""))
        .env_clear()
        .env("PATH", Path::new(RIGOR).parent().unwrap())
        .envs(["HOME", "USERPROFILE", "APPDATA"].map(|name| (name, sandbox.path("home"))))
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { stdout, stderr, exit: output.status.code().unwrap() }
}

/// What the project's file becomes. A second run must change nothing, and need no consent.
#[track_caller]
fn edited(client: &str, before: &str) -> String {
    let sandbox = Sandbox::new(&[("config", before)]);
    let install = format!("install {client} --scope project --config-file config --format json");
    assert_eq!(mcp(&sandbox, &format!("{install} --yes"), &[]).json()["status"], "written");
    assert_eq!(mcp(&sandbox, &install, &[]).json()["status"], "unchanged");
    sandbox.read("config")
}

#[test]
fn a_file_of_another_kind_is_left_alone_though_it_parses() {
    for (file, text) in [(".git/config", "[core]\n\tbare = false\n"), ("a.rb", "x = 1\n")] {
        let sandbox = Sandbox::new(&[(file, text)]);
        let run = mcp(&sandbox, &format!("install codex --config-file {file} --yes"), &[]);
        assert_eq!((run.exit, &*sandbox.read(file)), (64, text));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn each_client_gets_its_own_file_and_form() {
    let typed = |command| json!({ "type": "stdio", "command": command, "args": ["mcp"] });
    let plain = json!({ "command": RIGOR, "args": ["mcp"] });
    let bare = json!({ "command": "rigor", "args": ["mcp"] });
    let desktop = "home/.config/Claude/claude_desktop_config.json";
    let cline = "home/.cline/data/settings/cline_mcp_settings.json";
    for (words, file, section, entry) in [
        ("claude-code", ".mcp.json", "mcpServers", typed("rigor")),
        ("claude-code --scope user", "home/.claude.json", "mcpServers", typed(RIGOR)),
        ("claude-desktop", desktop, "mcpServers", plain.clone()),
        ("cursor", ".cursor/mcp.json", "mcpServers", typed("rigor")),
        ("cursor --scope user", "home/.cursor/mcp.json", "mcpServers", typed(RIGOR)),
        ("vscode", ".vscode/mcp.json", "servers", typed("rigor")),
        ("vscode --scope user", "home/.config/Code/User/mcp.json", "servers", typed(RIGOR)),
        ("cline", cline, "mcpServers", plain.clone()),
        ("gemini", ".gemini/settings.json", "mcpServers", bare.clone()),
        ("gemini --scope user", "home/.gemini/settings.json", "mcpServers", plain.clone()),
        ("windsurf", "home/.codeium/windsurf/mcp_config.json", "mcpServers", plain.clone()),
        ("zed", "home/.config/zed/settings.json", "context_servers", plain.clone()),
        ("zed --scope project", ".zed/settings.json", "context_servers", bare.clone()),
    ] {
        let sandbox = Sandbox::new(&[]);
        let printed = mcp(&sandbox, &format!("install {words} --print"), &[]);
        assert!(!sandbox.path(file).exists());
        assert_eq!(mcp(&sandbox, &format!("install {words} --yes"), &[]).exit, 0, "{words}");
        assert_eq!(sandbox.read(file), printed.stdout);
        assert_eq!(printed.json(), json!({ section: { "rigor": entry } }), "{words}");
    }

    let sandbox = Sandbox::new(&[]);
    let table = format!("[mcp_servers.rigor]\ncommand = {RIGOR:?}\nargs = [\"mcp\"]\n");
    mcp(&sandbox, "install codex --yes", &[]);
    assert_eq!(sandbox.read("home/.codex/config.toml"), table);
    mcp(&sandbox, "install codex --yes", &[("CODEX_HOME", "elsewhere")]);
    assert_eq!(sandbox.read("elsewhere/config.toml"), table);
    assert_has(&mcp(&sandbox, "install cline --scope project", &[]).stderr.into(), "no file");
}

#[test]
fn nothing_is_written_without_consent() {
    let sandbox = Sandbox::new(&[]);
    let refusal = mcp(&sandbox, "install cursor --format json", &[]);
    let error = &refusal.json()["error"];
    assert_eq!((refusal.exit, &error["code"]), (64, &json!("confirmation_required")));
    assert_has(&error["plan"]["files"][0]["diff"], "mcpServers");
    assert_eq!(mcp(&sandbox, "install cursor --yes --plan-digest 00", &[]).exit, 64);
    let called =
        sandbox.call("mcp", "rigor_mcp_install", json!({ "client": "cursor", "yes": true }));
    assert_eq!(called["isError"], true);
    assert!(!sandbox.path(".cursor").exists());

    let digest = error["plan"]["digest"].as_str().unwrap();
    assert_eq!(mcp(&sandbox, &format!("install cursor --yes --plan-digest {digest}"), &[]).exit, 0);
}

#[test]
fn server_options_are_checked_and_never_dropped() {
    let sandbox = Sandbox::new(&[]);
    let words = "install cursor --print --server-name lint -- --read-only --config a.yml";
    let args = &mcp(&sandbox, words, &[]).json()["mcpServers"]["lint"]["args"];
    assert_eq!(*args, json!(["mcp", "--read-only", "--config", "a.yml"]));
    for words in [
        "install cursor --yes -- --readonly",
        "install cursor --yes -- --transport=http",
        "--read-only install cursor --yes",
    ] {
        assert_eq!(mcp(&sandbox, words, &[]).exit, 64, "{words}");
    }
    assert!(!sandbox.path(".cursor").exists());
}

#[test]
fn json_keeps_all_else() {
    let head = "// café\n{\n\t\"z\": 1.50,\n\t\"servers\": {\n\t\t\"a\": {}, /* b */\n";
    let entry = "\t\t\"rigor\": {\n\t\t\t\"type\": \"stdio\",\n\t\t\t\"command\": \"rigor\",\n\
                 \t\t\t\"args\": [\"mcp\"]\n\t\t},\n";
    let tail = "\t},\n\t\"inputs\": [],\n}";
    for (bom, ending) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved = |text: String| format!("{bom}{}", text.replace('\n', ending));
        let after = edited("vscode", &saved(format!("{head}{tail}")));
        assert_eq!(after, saved(format!("{head}{entry}{tail}")));
    }

    let old = r#"{"mcpServers": {"rigor": {"env": {"A": "1"}, "command": "old", "args": [], "type": "stdio"}}}"#;
    assert_eq!(edited("cursor", old), old.replace("old", "rigor").replace("[]", "[\"mcp\"]"));
    for blank in ["", " \n", "{}"] {
        let after: Value = edited("cursor", blank).parse().unwrap();
        assert_eq!(after["mcpServers"]["rigor"]["command"], "rigor");
    }
}

#[test]
fn comments_are_a_warning_where_the_client_takes_none() {
    let sandbox = Sandbox::new(&[("config", "// note\n{}")]);
    assert_eq!(mcp(&sandbox, "install vscode --config-file config --yes", &[]).stderr, "");
    let run = mcp(&sandbox, "install cline --config-file config --yes", &[]);
    assert_has(&run.stderr.into(), "not plain JSON");
}

#[test]
fn toml_keeps_all_else() {
    let table = "[mcp_servers.rigor]\r\ncommand = \"rigor\"\r\nargs = [\"mcp\"]\r\n";
    let old =
        "\u{feff}# café\r\na.x = 1\nb = 'é'\r\na.y = 2\r\n[mcp_servers.other]\r\nurl = 'u'\r\n";
    assert_eq!(edited("codex", old), format!("{old}\r\n{table}"));

    let old = "[mcp_servers.rigor]\r\n# why\r\ncommand = \"old\" # here\r\nargs = ['mcp']\r\ncwd = '.'\r\n";
    assert_eq!(edited("codex", old), old.replace("old", "rigor"));
    let inline = edited("codex", "mcp_servers = { other = { url = 'u' } }\n");
    assert_has(&inline.into(), r#"rigor = { command = "rigor", args = ["mcp"] }"#);
}

#[test]
fn an_unusable_file_is_left_alone() {
    let deep = "[".repeat(100_000);
    for (client, contents, cause) in [
        ("cursor", &b"{\n\"a\": 1 \"b\": 2}"[..], "line 2"),
        ("cursor", b"[]", "top level"),
        ("cursor", br#"{"mcpServers": []}"#, "`mcpServers` does not hold"),
        ("cursor", br#"{"mcpServers": {}, "mcpServers": {}}"#, "twice"),
        ("cursor", br#"{"mcpServers": {"rigor": {"url": "u"}}}"#, "`url`"),
        ("cursor", br#"{"mcpServers": {"rigor": {"command": "npx", "args": ["a"]}}}"#, "--replace"),
        ("cursor", br#"{"mcpServers": {"rigor": {"args": "mcp --read-only"}}}"#, "`args`"),
        ("cursor", b"\xff\xfe{\0}\0", "UTF-8"),
        ("cursor", deep.as_bytes(), "depth"),
        ("codex", b"a = 1\n[b", "line 2"),
        ("codex", b"[[mcp_servers]]", "`mcp_servers` does not hold"),
        ("codex", b"mcp_servers.rigor.url = 'u'", "`url`"),
    ] {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("config", contents);
        let run = mcp(&sandbox, &format!("install {client} --config-file config --yes"), &[]);
        assert_eq!(run.exit, 64, "{run:?}");
        assert_has(&run.stderr.into(), cause);
        assert_eq!(fs::read(sandbox.path("config")).unwrap(), contents);
    }
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link() {
    for files in [&[("dotfiles/mcp.json", "{}")][..], &[]] {
        let sandbox = Sandbox::new(files);
        std::os::unix::fs::symlink("dotfiles/mcp.json", sandbox.path(".mcp.json")).unwrap();
        assert_eq!(mcp(&sandbox, "install claude-code --yes", &[]).exit, 0);
        assert!(sandbox.path(".mcp.json").is_symlink());
        assert_has(&sandbox.read("dotfiles/mcp.json").into(), "mcpServers");
    }
}

/// The command line of an entry that had `command` and `args`, after an install with `options`.
fn reinstalled(command: &str, args: &str, options: &str) -> String {
    let args: Vec<_> = args.split_whitespace().collect();
    let file = json!({ "mcpServers": { "rigor": { "command": command, "args": args } } });
    let sandbox = Sandbox::new(&[(".mcp.json", &file.to_string()), ("bin/rigor", "")]);
    let install = format!("install claude-code --yes --format json {options}");
    assert_eq!(mcp(&sandbox, &install, &[]).json()["status"], "written");
    assert_eq!(mcp(&sandbox, &install, &[]).json()["status"], "unchanged");
    let entry = &sandbox.read(".mcp.json").parse::<Value>().unwrap()["mcpServers"]["rigor"];
    let words = [&entry["command"]].into_iter().chain(entry["args"].as_array().unwrap());
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_second_install_keeps_the_options_that_it_does_not_give() {
    let old = "mcp --read-only --root . --newer=${HOME}";
    for (options, expected) in [
        ("", "rigor mcp --read-only --root . --newer=${HOME}"),
        ("-- --read-only", "rigor mcp --read-only --root . --newer=${HOME}"),
        ("-- --max-calls 2", "rigor mcp --read-only --root . --newer=${HOME} --max-calls 2"),
        ("-- --root=lib", "rigor mcp --read-only --newer=${HOME} --root=lib"),
        ("--replace -- --max-calls 2", "rigor mcp --max-calls 2"),
    ] {
        assert_eq!(reinstalled("/moved/rigor", old, options), expected);
    }
    let guarded = reinstalled("rigor", "mcp --guard rigor_check", "-- --guard rigor_triage");
    assert_eq!(guarded, "rigor mcp --guard rigor_check --guard rigor_triage");
    let old = "[mcp_servers.rigor]\ncommand = \"/moved/rigor\"\nargs = ['mcp', '--read-only']\n";
    assert_eq!(edited("codex", old), old.replace("/moved/", ""));
}

#[test]
fn a_second_install_keeps_the_users_own_way_to_start_the_server() {
    for (command, args) in [
        ("docker", "run --read-only image rigor mcp"),
        ("bin/rigor", "mcp"),
        ("${workspaceFolder}/rigor", "mcp"),
    ] {
        let expected = format!("{command} {args} --read-only");
        assert_eq!(reinstalled(command, args, "-- --read-only"), expected);
    }
    assert_eq!(reinstalled("npx", "other-server", "--replace"), "rigor mcp");
}

#[test]
fn nothing_but_the_servers_command_line_is_printed() {
    let entry = r#""rigor": {"command": "old", "env": {"A": "classified"}}"#;
    for (client, contents, shown) in [
        ("cursor", r#"{"mcpServers": {"other": {"env": {"KEY": "classified"}}}}"#, "+++"),
        ("cursor", &format!(r#"{{"mcpServers": {{{entry}}}}}"#), r#""command": "old""#),
        ("codex", "[mcp_servers.other.env]\nKEY = 'classified'\n", "+[mcp_servers.rigor]"),
        ("codex", "[mcp_servers.other.env]\nKEY = classified\n", "line 2"),
    ] {
        let sandbox = Sandbox::new(&[("config", contents)]);
        let install = format!("install {client} --config-file config");
        assert_has(&mcp(&sandbox, &install, &[]).stderr.into(), shown);
        for format in ["text", "json"] {
            let run = mcp(&sandbox, &format!("{install} --format {format}"), &[]);
            assert!(!format!("{run:?}").contains("classified"), "{run:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_client_is_followed_to_where_it_has_moved() {
    let sandbox = Sandbox::new(&[("home/.config/devin/config.json", "{}")]);
    let file = |client: &str, variables: &[_]| {
        let words = format!("install {client} --scope user --print --format json");
        mcp(&sandbox, &words, variables).json()["file"].take()
    };
    let cline =
        [("CLINE_MCP_SETTINGS_PATH", "/a.json"), ("CLINE_DATA_DIR", "/b"), ("CLINE_DIR", "/c")];
    assert_eq!(file("cline", &cline), "/a.json");
    assert_eq!(file("cline", &cline[1..]), "/b/settings/cline_mcp_settings.json");
    assert_eq!(file("cline", &cline[2..]), "/c/data/settings/cline_mcp_settings.json");
    assert_eq!(file("gemini", &[("GEMINI_CLI_HOME", "/d")]), "/d/.gemini/settings.json");
    assert_has(&file("windsurf", &[]), "home/.config/devin/mcp_config.json");
}

#[test]
fn a_remote_server_is_known_by_each_clients_own_key() {
    for (client, key) in [("gemini", "httpUrl"), ("windsurf", "serverUrl")] {
        let text = json!({ "mcpServers": { "rigor": { key: "https://example.com" } } }).to_string();
        let sandbox = Sandbox::new(&[("a.json", &text)]);
        let run = mcp(&sandbox, &format!("install {client} --config-file a.json --yes"), &[]);
        assert_eq!((run.exit, sandbox.read("a.json")), (64, text));
    }
}
