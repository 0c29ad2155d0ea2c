use rigor_core::{Confirmed, Context, Guarded, Plan, Result, Tool};

/// Remove a file's blank lines.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "tally squeeze poem.txt --yes")]
pub struct Squeeze {
    /// The file to change.
    file: std::path::PathBuf,
}

impl Guarded for Squeeze {
    type Output = String;
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        let text = std::fs::read_to_string(&self.file)?;
        let kept = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
        Plan::new("Remove the blank lines.").write(&self.file, kept.collect::<String>())
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<String> {
        plan.commit()?;
        Ok(format!("Squeezed {}.", self.file.display()))
    }
}
