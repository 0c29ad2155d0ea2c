//! `mcp install --hooks`.

use serde_json::Value;

use crate::install::mcp;
use crate::sandbox::{Sandbox, assert_has};

const SETTINGS: &str = ".claude/settings.json";

fn install(sandbox: &Sandbox, words: &str) -> Value {
    mcp(sandbox, &format!("install {words} --hooks --format json"), &[]).json()
}

#[test]
#[cfg(unix)]
fn each_client_gets_its_hooks_in_its_own_form_and_only_once() {
    for (client, file, command) in [
        ("claude-code", SETTINGS, "/hooks/Stop/0/hooks/0/command"),
        (
            "claude-code --scope user",
            "home/.claude/settings.json",
            "/hooks/PreToolUse/0/hooks/0/command",
        ),
        ("codex", "home/.codex/hooks.json", "/hooks/PostToolUse/0/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/AfterAgent/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "/hooks/stop/0/command"),
        ("vscode", ".github/hooks/rigor.json", "/hooks/PreToolUse/0/command"),
        ("windsurf", "home/.codeium/windsurf/hooks.json", "/hooks/pre_write_code/0/command"),
    ] {
        let sandbox = Sandbox::new(&[]);
        assert_eq!(install(&sandbox, client)["error"]["code"], "confirmation_required");
        assert!(!sandbox.path(file).exists());
        assert_eq!(install(&sandbox, &format!("{client} --yes"))["status"], "written");
        assert_eq!(install(&sandbox, client)["status"], "unchanged");

        let saved: Value = sandbox.read(file).parse().unwrap();
        let name = client.split(' ').next().unwrap();
        assert_has(saved.pointer(command).expect(client), &format!("rigor hook {name}"));
        assert_eq!(saved.get("version").is_some(), name == "cursor");
        assert_eq!(saved.get("mcpServers").is_some(), name == "gemini");
    }
}

#[test]
fn other_settings_stay_and_are_not_shown() {
    let before = "\u{feff}{\r\n\t\"env\": {\"KEY\": \"hunter2\"},\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"command\": \"make\"}]}\r\n\t\t]\r\n\t}\r\n}";
    let sandbox = Sandbox::new(&[(SETTINGS, before)]);
    let plan = install(&sandbox, "claude-code")["error"]["plan"].to_string();
    assert!(plan.contains("rigor hook claude-code") && !plan.contains("hunter2"), "{plan}");

    install(&sandbox, "claude-code --yes");
    let after = sandbox.read(SETTINGS);
    assert!(after.starts_with(&before[..before.find("]}").unwrap()]), "{after}");
    assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
    assert_eq!(after.matches("rigor hook claude-code").count(), 4);
}

#[test]
#[cfg(unix)]
fn an_earlier_path_is_renewed_and_the_users_own_command_is_kept() {
    for (old, expected) in [
        ("'/old place/rigor' hook cursor", "rigor hook cursor"),
        ("rigor hook cursor --agent-id api", "rigor hook cursor --agent-id api"),
        ("/usr/bin/nice rigor hook cursor", "/usr/bin/nice rigor hook cursor"),
    ] {
        let text = serde_json::json!({ "hooks": { "stop": [{ "command": old }] } }).to_string();
        let sandbox = Sandbox::new(&[(".cursor/hooks.json", &text)]);
        install(&sandbox, "cursor --yes");
        let saved: Value = sandbox.read(".cursor/hooks.json").parse().unwrap();
        assert_eq!(saved["hooks"]["stop"], serde_json::json!([{ "command": expected }]));
    }
}

#[test]
fn nothing_is_written_unless_all_can_be() {
    for text in ["{", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": {}}}"#] {
        let sandbox = Sandbox::new(&[(SETTINGS, text)]);
        assert_eq!(
            install(&sandbox, "claude-code --yes")["error"]["code"],
            "client_config_unusable"
        );
        assert!(!sandbox.path(".mcp.json").exists());
    }
    assert_has(&install(&Sandbox::new(&[]), "zed --yes")["error"]["message"], "Zed has no hooks");
}

#[test]
#[cfg(unix)]
fn cline_gets_scripts_but_loses_none() {
    let script = "home/Documents/Cline/Hooks/PreToolUse";
    let sandbox = Sandbox::new(&[]);
    assert_has(&install(&sandbox, "cline --yes")["advice"], "Hooks tab");
    assert!(sandbox.read(script).ends_with("rigor hook cline\n"));
    assert_eq!(install(&sandbox, "cline")["status"], "unchanged");
    sandbox.write(script, "#!/bin/sh\nexec audit\n");
    assert_has(&install(&sandbox, "cline --yes")["error"]["message"], "a hook of your own");
}
