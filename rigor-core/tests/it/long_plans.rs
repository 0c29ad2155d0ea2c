//! A plan that is too long for a reply is shortened, and its digest is not.

use std::fs;
use std::path::PathBuf;

use clap::{Args, Parser};
use rigor_core::{App, Confirmed, Context, Guarded, Plan, Result, Tool};
use serde_json::json;

use crate::json_of;

#[derive(Parser, Tool)]
#[command(name = "t")]
enum Cli {
    Fill(Fill),
}

/// Write numbered files.
#[derive(Args, Tool)]
#[tool(guarded)]
struct Fill {
    folder: PathBuf,
    files: usize,
    lines: usize,
}

impl Guarded for Fill {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        let text = "\"quoted\"\n".repeat(self.lines) + "last\n";
        let mut paths = (1..=self.files).map(|number| self.folder.join(number.to_string()));
        paths.try_fold(Plan::new("Fill."), |plan, path| plan.write(path, &*text))
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        plan.commit()
    }
}

#[test]
fn a_long_plan_fits_a_reply_and_its_digest_covers_what_is_left_out() {
    let app = App::new::<Cli>();
    for (files, lines, are_all_listed) in [(2, 9000, true), (100, 100, true), (1000, 1, false)] {
        let folder = tempfile::tempdir().unwrap();
        let mut call = json!({ "folder": folder.path(), "files": files, "lines": lines });
        let reply = app.call("t_fill", call.clone()).unwrap_err().envelope();
        assert!(reply.to_string().len() < 40_000);

        let plan = &reply["error"]["plan"];
        let listed = plan["files"].as_array().unwrap().len();
        assert_eq!(listed == files, are_all_listed);
        assert_eq!(plan["omitted"]["files"], files - listed);
        assert!(plan["files"][0]["diff"].as_str().unwrap().contains("+\"quoted\"\n"));

        let line = format!("t fill '{}' {files} {lines}", folder.path().display());
        assert_eq!(json_of(&app, &line)["error"]["plan"], *plan);
        let text = app.run(shlex::split(&line).unwrap()).stderr;
        assert_eq!(text.matches("+last\n").count(), files);

        fs::write(folder.path().join(files.to_string()), "changed meanwhile").unwrap();
        (call["confirm"], call["plan_digest"]) = (json!(true), plan["digest"].clone());
        assert_eq!(app.call("t_fill", call).unwrap_err().code(), "confirmation_required");
    }
}
