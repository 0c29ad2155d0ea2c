//! What schemas and plans say of the values that a call does not send.

use serde_json::json;

use crate::program::{Program, Server};

const DEPLOY: &str = "shipit_deploy";

fn serve(program: &Program, line: &str, variables: &[(&str, &str)]) -> Server {
    let mut command = program.command(line);
    command.envs(variables.iter().copied());
    Server::new(command, json!({}))
}

#[test]
fn a_schema_names_the_variable_and_states_no_default_that_it_may_replace() {
    let program = Program::new("shipit");
    let tool = serve(&program, "mcp", &[("SHIPIT_ENV", "production")]).tool(DEPLOY);
    let description = "Defaults to the server's $SHIPIT_ENV, or to \"staging\" if that is not set.";
    let expected = json!({"type": "string", "description": description});
    assert_eq!(tool["inputSchema"]["properties"]["env"], expected);
    assert_eq!(tool, program.serve("mcp").tool(DEPLOY));
}

#[test]
fn a_plan_shows_the_variables_value_and_its_digest_holds_to_it() {
    let program = Program::new("shipit");
    let staging = program.serve("mcp").error(DEPLOY, json!({}))["plan"].take();
    assert_eq!(staging["arguments"]["env"], "staging");
    let call = json!({"confirm": true, "plan_digest": staging["digest"]});
    let error = serve(&program, "mcp", &[("SHIPIT_ENV", "production")]).error(DEPLOY, call);
    assert_eq!(error["plan"]["arguments"]["env"], "production");
}

#[test]
fn a_plan_masks_secrets_and_the_child_gets_them() {
    let program = Program::new("shipit");
    let variables = [
        ("SHIPIT_LOGIN", "s3cret"),
        ("SHIPIT_TOKEN", "s3cret"),
        ("SHIPIT_DATABASE", "db://u:s3cret@h"),
    ];
    let presets = "--login s3cret --token s3cret --database db://u:s3cret@h --internal s3cret mcp";
    for (line, variables) in [("mcp", &variables[..]), (presets, &[])] {
        let error = serve(&program, line, variables).error(DEPLOY, json!({"target": "web"}));
        assert!(!error.to_string().contains("s3cret"), "{error}");
        let shown = json!({
            "salt": "***", "target": "web", "env": "staging",
            "--login": "***", "token": "***", "database": "***",
        });
        assert_eq!(error["plan"]["arguments"], shown);
    }

    let mut server = program.serve("--login s3cret mcp");
    assert!(server.tool(DEPLOY)["inputSchema"]["properties"].get("login").is_none());
    let plan = server.error(DEPLOY, json!({}))["plan"].take();
    assert_eq!(plan["steps"], json!(["shipit --login='***' deploy"]));
    let call = json!({"confirm": true, "plan_digest": plan["digest"]});
    let error = program.serve("--login other mcp").error(DEPLOY, call.clone());
    assert_eq!(error["code"], "confirmation_required");
    // The child prints its command line, where the secret is found and masked.
    let result = server.call(DEPLOY, call);
    assert_eq!(result["structuredContent"]["words"], json!(["--login=***", "deploy"]));
}
