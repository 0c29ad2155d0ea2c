//! `catalog server-json` and `catalog bundle`, and a program's own skills.

use std::fs;

use rigor_core::{App, Tool, verbs};
use serde_json::{Value, json};

/// Keep notes.
#[derive(clap::Parser, Tool)]
#[command(name = "notes", version = "1.2.3")]
enum Cli {
    Sync(Sync),
    Mcp(verbs::Mcp),
    Catalog(verbs::Catalog),
}

/// Send the notes.
#[derive(Debug, clap::Args, Tool)]
#[tool(writes)]
struct Sync {
    /// Where to.
    #[arg(long, env = "NOTES_TEST_REGION")]
    region: Option<String>,
    /// The account's token.
    #[arg(long, env = "NOTES_TEST_LOGIN")]
    #[tool(secret)]
    login: String,
}

echo!(Sync);

fn catalog(app: App, words: &[&str]) -> Value {
    let words = ["notes", "--format=json", "catalog"].iter().chain(words);
    app.run(words).stdout.parse().unwrap()
}

fn server_json(words: &[&str]) -> Value {
    catalog(App::new::<Cli>(), &[&["server-json"], words].concat())
}

#[test]
fn the_registry_entry_says_how_to_start_the_crate() {
    let entry = server_json(&[
        "io.github.me/notes",
        "--crate=notes",
        "--repository=https://github.com/me/notes",
    ]);
    assert_eq!([&entry["description"], &entry["version"]], ["Keep notes", "1.2.3"]);
    assert_eq!(entry["repository"]["source"], "github");
    let variables = json!([
        { "name": "NOTES_TEST_REGION", "description": "Where to", "isRequired": false, "isSecret": false },
        { "name": "NOTES_TEST_LOGIN", "description": "The account's token", "isRequired": true, "isSecret": true },
    ]);
    let package = json!({
        "registryType": "cargo",
        "identifier": "notes",
        "version": "1.2.3",
        "transport": { "type": "stdio" },
        "packageArguments": [{ "type": "positional", "value": "mcp" }],
        "environmentVariables": variables,
    });
    assert_eq!(entry["packages"], json!([package]));
}

#[test]
fn a_hosted_bundle_has_its_hash() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "PK").unwrap();
    let bundle = format!("--bundle={}=https://example.com/a.mcpb?b=c", file.path().display());
    let packages = server_json(&["com.example/notes", &bundle])["packages"].take();
    let package = json!({
        "registryType": "mcpb",
        "identifier": "https://example.com/a.mcpb?b=c",
        "fileSha256": "fcab7fcc2b4cffd9bb45003bfc2e468a04ef6f77ca8200a7341f027631584d25",
        "transport": { "type": "stdio" },
    });
    assert_eq!(packages, json!([package]));
}

#[test]
fn what_the_registry_would_refuse_is_refused() {
    let long = format!("--description={}", "é".repeat(101));
    for (words, problem) in [
        (&["notes"][..], "a namespace and a name"),
        (&["a/b/c"], "a namespace and a name"),
        (&["a/b", &long], "100 characters"),
        (&["a/b", "--server-version=^1.2"], "not one exact version"),
        (&["a/b", "--bundle=a.mcpb"], "FILE=https://"),
        (&["a/b", "--bundle=a.mcpb=https://example.com/a.zip"], "`mcp` in the address"),
        (&["a/b", "--bundle=Cargo.toml=https://example.com/a.mcpb"], "it is no bundle"),
        (&["a/b", "--repository=https://example.com/a"], "GitHub and GitLab"),
    ] {
        let message =
            server_json(&[words, &["--crate=notes"]].concat())["error"]["message"].to_string();
        assert!(message.contains(problem), "{words:?}: {message}");
    }
}

#[test]
fn the_crate_is_never_guessed() {
    assert!(server_json(&["a/b"])["error"]["message"].to_string().contains("--crate"));
}

#[test]
#[cfg(feature = "bundle")]
fn a_bundle_holds_the_program_and_its_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let [file, binary] =
        ["notes.mcpb", "build"].map(|it| folder.path().join(it).display().to_string());
    let bundle = |words: &[&str]| {
        catalog(App::new::<Cli>(), &[&["bundle", &file, "--binary", &binary], words].concat())
    };
    fs::write(&binary, "#!/bin/sh").unwrap();
    assert_eq!(bundle(&[])["error"]["hint"], "Give one with --author.");
    assert_eq!(bundle(&["--author=Me"])["error"]["hint"], "Name a build of this program.");

    fs::write(&binary, "MZ and the rest").unwrap();
    assert_eq!(bundle(&["--author=Me"])["error"]["code"], "confirmation_required");
    assert!(!fs::exists(&file).unwrap());
    let manifest = bundle(&["--author=Me", "--yes"])["manifest"].take();
    assert_eq!(bundle(&["--author=Me"])["changed"], false);

    let launch = json!({
        "command": "${__dirname}/server/notes.exe",
        "args": ["mcp", "--root", "${user_config.root}"],
        "env": { "NOTES_TEST_LOGIN": "${user_config.NOTES_TEST_LOGIN}" },
    });
    assert_eq!(manifest["server"]["mcp_config"], launch);
    assert_eq!(manifest["user_config"]["NOTES_TEST_LOGIN"]["sensitive"], true);
    assert_eq!(manifest["compatibility"]["platforms"], json!(["win32"]));

    let mut archive = zip::ZipArchive::new(fs::File::open(&file).unwrap()).unwrap();
    let mut read = |name| std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
    assert_eq!(read("manifest.json").parse::<Value>().unwrap(), manifest);
    assert_eq!(read("server/notes.exe"), "MZ and the rest");
}

#[test]
fn a_programs_own_skills_are_written_too() {
    const TIDY: &str = "---\r\nname: notes-tidy\r\ndescription: Tidy up.\r\n---\r\n";
    let folder = tempfile::tempdir().unwrap();
    let write = |skill| {
        catalog(
            App::new::<Cli>().skills([skill]),
            &["skills", folder.path().to_str().unwrap(), "--yes"],
        )
    };
    let page = folder.path().join("notes-tidy/SKILL.md");
    assert_eq!(write(TIDY)["changed"], true);
    assert_eq!(fs::read_to_string(&page).unwrap(), TIDY);

    fs::write(&page, "Mine.").unwrap();
    assert!(write(TIDY)["error"]["message"].to_string().contains("would be lost"));
    for nameless in ["# Tidy", "---\nname: ../tidy\n---\n", "---\nname: notes\n---\n"] {
        assert_eq!(write(nameless)["error"]["code"], "internal_error");
    }
}

#[test]
fn hooks_need_a_verb_that_answers_them() {
    let outcome = App::new::<Cli>().run("notes mcp install cursor --hooks --print".split(' '));
    assert!(outcome.stderr.contains("there is no `notes hook cursor`"), "{outcome:?}");
}
