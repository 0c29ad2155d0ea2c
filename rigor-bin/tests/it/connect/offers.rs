//! Resources and prompts.

use serde_json::json;

use super::{Project, SCRIPT, SECRET};

const OFFERS: &str = r#"
    *resources/list*) answer '"result":{"resources":[{"uri":"memo://a","name":"a"}]}' ;;
    *resources/templates*) answer '"error":{"code":-32603,"message":"broken"}' ;;
    *memo://a*) answer '"result":{"contents":[{"uri":"memo://a","text":"is '"$KEY"'"}]}' ;;
    *resources/read*) answer '"error":{"code":-32002,"message":"no"}' ;;
    *prompts/list*) answer '"result":{"prompts":[{"name":"greet"}]}' ;;
    *prompts/get*Ana*) answer '"result":{"messages":[{"role":"user","content":{"type":"text","text":"Hi, Ana"}}]}' ;;
    *prompts/get*) answer '"error":{"code":-32602,"message":"needs a name"}' ;;
  esac"#;

#[test]
fn they_are_listed_read_and_filled_in() {
    let project = Project::new();
    let script = SCRIPT.replace(r#"{"tools":{}}"#, r#"{"tools":{},"resources":{},"prompts":{}}"#);
    project.sandbox.write("server.sh", script.replace("\n  esac", OFFERS));
    let listing = project.ok(&["connect", "s", "--env", "KEY", "--", "sh", "server.sh"], SECRET);
    assert!(listing.stdout.contains("Resources\n  memo://a\n\nPrompts\n  greet\n"), "{listing:?}");

    assert_eq!(project.ok(&["call", "s", "--resource", "memo://a"], "").stdout, "is [hidden]\n");
    let greet = ["call", "s", "--prompt", "greet", r#"{"name": "Ana"}"#, "--format=json"];
    assert_eq!(project.ok(&greet[..5], "").stdout, "user:\nHi, Ana\n");
    assert_eq!(project.ok(&greet, "").json()["messages"][0]["role"], json!("user"));

    project.fails(&["call", "s", "--resource", "memo://b"], 64, "has no resource `memo://b`");
    project.fails(&["call", "s", "--prompt", "great"], 64, "has no prompt `great`");
    project.fails(&greet[..4], 64, "needs a name");
}
