//! Nothing changes without consent, and what changes is what was planned.

use std::fs;
use std::path::PathBuf;

use clap::{Args, Parser};
use rigor_core::{App, AsyncGuarded, Confirmed, Context, Guarded, Plan, Result, Tool, Verb};
use serde_json::{Value, json};

use crate::json_of;

#[derive(Parser, Tool)]
#[command(name = "t")]
#[tool(yes_alias = "force")]
enum Cli {
    Save(Save),
    Tidy(Tidy),
}

/// Save words to a file.
#[derive(Args, Tool)]
#[tool(guarded)]
struct Save {
    file: PathBuf,
    #[arg(allow_hyphen_values = true)]
    word: Option<String>,
    #[arg(last = true)]
    rest: Vec<String>,
    /// Edits the file after it was planned.
    #[arg(long)]
    meddle: bool,
}

/// Show a file that should go.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Tidy {
    file: PathBuf,
    #[arg(long, env = "CARGO_PKG_NAME", value_parser = clap::builder::FalseyValueParser::new())]
    #[tool(guarded)]
    write: bool,
}

impl Guarded for Save {
    type Output = String;
    type Prepared = String;

    fn plan(&self, _: &Context) -> Result<Plan<String>> {
        let plan = Plan::new("Save.").write(&self.file, "new\n")?;
        Ok(plan.with("saved".into()))
    }

    fn apply(self, plan: Confirmed<String>, _: &Context) -> Result<String> {
        if self.meddle {
            fs::write(self.file, "meddled\n")?;
        }
        plan.commit()
    }
}

impl Verb for Tidy {
    type Output = String;

    fn run(self, _: &Context) -> Result<String> {
        Ok(fs::read_to_string(self.file)?)
    }
}

impl AsyncGuarded for Tidy {
    type Output = ();
    type Prepared = ();

    async fn plan(&self, _: &Context) -> Result<Plan> {
        Plan::new("Tidy.").remove(&self.file)
    }

    async fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        plan.commit()
    }
}

struct World {
    app: App,
    file: PathBuf,
    folder: tempfile::TempDir,
}

impl World {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("note.txt");
        fs::write(&file, "old\n").unwrap();
        let app = App::new::<Cli>();
        Self { app, file, folder }
    }

    /// The result, or the error envelope.
    fn call(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["file"] = json!(self.file);
        let result = self.app.call(tool, arguments);
        result.map_or_else(|error| error.envelope(), |reply| reply.structured.unwrap())
    }

    fn run(&self, verb: &str, flags: &str) -> Value {
        json_of(&self.app, &format!("t {verb} '{}' {flags}", self.file.display()))
    }

    fn contents(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }
}

#[test]
fn both_surfaces_refuse_with_one_plan() {
    let world = World::new();
    let refusal = world.call("t_save", json!({}));
    assert_eq!(refusal, world.run("save", ""));
    assert_eq!(refusal["error"]["code"], "confirmation_required");
    let file = &refusal["error"]["plan"]["files"][0];
    assert_eq!((&file["path"], &file["action"]), (&json!(world.file), &json!("change")));
    assert!(file["diff"].as_str().unwrap().ends_with("@@ -1 +1 @@\n-old\n+new\n"));

    let outcome = world.app.run(["t", "save", world.file.to_str().unwrap()]);
    assert_eq!((outcome.exit.code(), outcome.stdout.as_str()), (64, ""));
    assert!(outcome.stderr.contains("+new") && outcome.stderr.contains("--yes"));
    assert_eq!(world.contents(), "old\n");
}

#[test]
fn only_true_confirms() {
    let world = World::new();
    let digest = &world.call("t_save", json!({}))["error"]["plan"]["digest"];
    for arguments in [
        json!({"confirm": false}),
        json!({"confirm": null}),
        json!({"confirm": "true"}),
        json!({"confirm": 1}),
        json!({"confirm": [true]}),
        json!({"yes": true}),
        json!({"force": true}),
        json!({"__yes": true}),
        json!({"word": "--yes"}),
        json!({"word": "--force"}),
        json!({"rest": ["--yes"]}),
        json!({"plan_digest": digest}),
    ] {
        assert_eq!(world.call("t_save", arguments.clone())["ok"], false, "{arguments}");
        assert_eq!(world.contents(), "old\n", "{arguments}");
    }
    assert_eq!(world.call("t_save", json!({"confirm": true})), "saved");
    assert_eq!(world.contents(), "new\n");
}

#[test]
fn yes_and_its_alias_confirm() {
    for flag in ["--yes", "--force"] {
        let world = World::new();
        assert_eq!(world.run("save", flag), "saved");
        assert_eq!(world.contents(), "new\n");
    }
}

#[test]
fn a_digest_holds_consent_to_one_plan() {
    let world = World::new();
    let stale = world.call("t_save", json!({}))["error"]["plan"]["digest"].take();
    fs::write(&world.file, "moved\n").unwrap();
    let refusal = world.call("t_save", json!({"confirm": true, "plan_digest": stale}));
    assert_eq!(refusal, world.run("save", &format!("--yes --plan-digest {stale}")));
    assert_eq!(world.contents(), "moved\n");

    let fresh = &refusal["error"]["plan"]["digest"];
    assert_eq!(world.call("t_save", json!({"confirm": true, "plan_digest": fresh})), "saved");
}

#[test]
fn an_edit_after_the_plan_is_not_overwritten() {
    let world = World::new();
    assert_eq!(world.run("save", "--yes --meddle")["error"]["code"], "file_changed");
    assert_eq!(world.contents(), "meddled\n");
}

#[test]
fn a_writing_flag_is_a_second_tool_and_no_variable_sets_it() {
    let world = World::new();
    assert_eq!(world.run("tidy", ""), "old\n");
    assert_eq!(world.call("t_tidy", json!({})), "old\n");
    assert_eq!(world.call("t_tidy", json!({"write": true}))["error"]["key"], "write");
    let refusal = world.call("t_tidy_write", json!({}));
    assert_eq!(refusal["error"]["plan"]["files"][0]["action"], "remove");
    assert!(world.file.exists());
    world.call("t_tidy_write", json!({"confirm": true}));
    assert!(!world.file.exists());

    let world = World::new();
    world.run("tidy", "--write");
    assert!(!world.file.exists());
}

#[test]
fn folders_are_made_only_with_consent_and_never_replaced() {
    let mut world = World::new();
    world.file = world.folder.path().join("a/b/note.txt");
    assert_eq!(world.run("save", "")["error"]["plan"]["files"][0]["action"], "create");
    assert!(!world.folder.path().join("a").exists());
    world.run("save", "--yes");
    assert_eq!(world.contents(), "new\n");

    world.file = world.folder.path().join("a");
    assert_eq!(world.run("save", "--yes")["error"]["code"], "io_error");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut world = World::new();
    let target = std::mem::replace(&mut world.file, world.folder.path().join("link"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o751)).unwrap();
    symlink(&target, &world.file).unwrap();
    world.run("save", "--yes");
    assert!(world.file.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "new\n");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o751);
    assert_eq!(fs::read_dir(world.folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn the_owner_survives() {
    use std::os::unix::fs::{MetadataExt, chown};

    let world = World::new();
    // Only the superuser may give a file away. For anyone else, the owner cannot differ.
    let _ = chown(&world.file, Some(4321), Some(8765));
    let owner = || world.file.metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    world.run("save", "--yes");
    assert_eq!((world.contents().as_str(), owner()), ("new\n", before));
}

#[test]
fn the_gates_flags_as_keys_point_to_confirm() {
    let world = World::new();
    for key in ["yes", "--yes", "force"] {
        let error = &world.call("t_save", json!({key: true}))["error"];
        assert_eq!(error["message"], format!("there is no key `{key}`; the nearest is `confirm`"));
    }
    assert_eq!(world.contents(), "old\n");
}

#[test]
fn the_last_word_on_a_file_stands() {
    let world = World::new();
    let plan = Plan::new("Twice.").write(&world.file, "new\n").unwrap().with(0);
    let plan = plan.remove(&world.file).unwrap();
    let kinds: Vec<_> = plan.changes().iter().map(rigor_core::Change::kind).collect();
    assert_eq!(kinds, [rigor_core::ChangeKind::Remove]);
    assert!(plan.write(&world.file, "old\n").unwrap().changes().is_empty());
}

#[test]
fn a_plan_that_failed_to_apply_is_still_the_last_shown() {
    let world = World::new();
    world.call("t_save", json!({"meddle": true}));
    for code in ["file_changed", "confirmation_required"] {
        let error = &world.call("t_save", json!({"meddle": true, "confirm": true}))["error"];
        assert_eq!(error["code"], code);
    }
}
