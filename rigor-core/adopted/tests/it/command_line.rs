//! Adoption adds its verbs and changes nothing else.

use serde_json::json;

use crate::program::{Program, TRUSTING, text};

#[test]
fn every_other_command_line_does_what_it_did() {
    let everywhere = ["", "--help", "-h", "help", "--version", "--bad", "bad", "-- --mcp"];
    for (shape, lines) in [
        ("depot", &["say mcp", "say", "say x --status 7", "file", "file mcp", "help mcp"][..]),
        ("depot", &["--format mcp peek", "peek --format json", "say x --mcp", "peek --no-color"]),
        ("positional", &["mcp", "explain catalog", "a b mcp", "-- mcp"]),
        ("external", &["mcp", "explain --all", "other --mcp", "own"]),
        ("owner", &["mcp", "explain", "mcp --help"]),
        ("inferring", &["catalog", "cat"]),
        ("required", &["get", "--db mcp get", "--db x get"]),
    ] {
        let program = Program::new(shape);
        for line in everywhere.iter().chain(lines) {
            let before = program.command(line).env("UNADOPTED", "1").output().unwrap();
            assert_eq!(program.run(line), before, "{shape} {line}");
        }
    }
}

#[test]
fn the_word_serves_where_it_is_free_and_the_flag_everywhere() {
    for (shape, line, tool) in [
        ("depot", "mcp --tools depot_say", "depot_say"),
        ("depot", "--mcp", "depot_file_show"),
        ("positional", "--mcp", "positional"),
        ("external", "--mcp", "external_own"),
        ("owner", "--mcp", "owner_mcp"),
        ("inferring", "mcp", "inferring_catalogue"),
        ("required", "mcp", "required_get"),
    ] {
        assert_eq!(Program::new(shape).serve(line).tool(tool)["name"], tool, "{shape} {line}");
    }
}

#[test]
fn explain_and_catalog_describe_the_programs_verbs() {
    for (shape, line, expected) in [
        ("depot", "explain 'file remove'", "Delete files"),
        ("depot", "explain command_failed", "status was not 0"),
        ("depot", "catalog", "depot_file_remove"),
        ("positional", "--mcp-explain", "--mcp-catalog"),
        ("positional", "--mcp-catalog", "positional"),
        ("owner", "catalog", "owner_mcp"),
    ] {
        let output = Program::new(shape).run(line);
        assert!(String::from_utf8_lossy(&output.stdout).contains(expected), "{line}: {output:?}");
    }
    let result = Program::new("required").serve("mcp").call("required_explain", json!({}));
    assert!(text(&result).contains("required_get"), "{result}");
}

#[test]
fn options_before_the_server_are_defaults_of_the_calls() {
    let program = Program::new("required");
    assert_eq!(program.serve(TRUSTING).error("required_get", json!({}))["key"], "db");
    let mut server = program.serve("--db mcp mcp --trust *");
    for (call, db) in [(json!({}), "--db=mcp"), (json!({"db": "own"}), "--db=own")] {
        let result = server.call("required_get", call);
        assert_eq!(result["structuredContent"]["words"], json!([db, "get"]));
    }
    let result =
        Program::new("depot").serve("--format wide --mcp --trust *").call("depot_peek", json!({}));
    assert_eq!(result["structuredContent"]["format"], "wide");
}

#[test]
fn a_client_is_given_the_command_line_that_serves() {
    for (shape, line, words) in [
        ("positional", "--mcp install cursor --print", json!(["--mcp"])),
        ("required", "--db x mcp install cursor --print", json!(["--db", "x", "mcp"])),
    ] {
        let output = Program::new(shape).run(line);
        let snippet: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(snippet["mcpServers"][shape]["args"], words);
    }
}

#[test]
fn no_value_starts_an_added_verb() {
    let program = Program::new("positional");
    let result = program.serve("--mcp --trust *").call("positional", json!({"from": "--mcp"}));
    assert_eq!(result["structuredContent"]["words"], json!(["--", "--mcp"]));
    let program = Program::new("hyphens");
    let error = program.serve("--mcp").error("hyphens", json!({"words": ["--mcp", "install"]}));
    assert_eq!(error["code"], "invalid_arguments");
}

#[test]
fn a_mistaken_path_stops_the_server_and_not_the_program() {
    let program = Program::new("mistaken");
    assert_eq!(program.run("say hi").stdout, b"hi");
    let output = program.run("mcp");
    assert_eq!(output.status.code(), Some(70));
    assert!(String::from_utf8_lossy(&output.stderr).contains("to `remvoe` is `remove`"));
}

#[test]
fn derived_verbs_run_beside_adopted_ones() {
    let program = Program::new("mixed");
    assert_eq!(program.run("file count a b").stdout, b"2 words\n");
    assert!(String::from_utf8_lossy(&program.run("file --help").stdout).contains("Count words"));
    assert_eq!(program.run("file touch new.txt").status.code(), Some(64));
    assert!(!program.path("new.txt").exists());
    assert!(program.run("--yes file touch new.txt").status.success());
    assert!(program.path("new.txt").exists());

    let mut server = program.serve("mcp");
    assert_eq!(text(&server.call("mixed_file_count", json!({"words": "a"}))), "\"1 words\"\n");
    let listed = server.call("mixed_file_list", json!({}));
    assert_eq!(listed["structuredContent"], json!({"words": ["file", "list"], "yes": null}));
}

#[test]
fn a_program_serves_from_an_async_main() {
    for shape in ["tokio", "tokio-alone"] {
        let result = Program::new(shape).serve("mcp").call("depot_say", json!({"text": "hi"}));
        assert_eq!(text(&result), "hi", "{shape}");
    }
    let result = Program::new("tokio-derived").serve("mcp").call("depot_explain", json!({}));
    assert_eq!(result["isError"], false, "{result}");
}
