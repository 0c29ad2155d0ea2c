use rigor_core::{Confirmed, Context, Guarded, Plan, Result, Tool};

/// Delete the tasks that are done.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "todo prune --yes")]
pub struct Prune {}

impl Guarded for Prune {
    type Output = String;
    type Prepared = usize;

    fn plan(&self, _: &Context) -> Result<Plan<usize>> {
        let text = crate::read_tasks()?;
        let (done, open): (Vec<_>, Vec<_>) =
            text.split_inclusive('\n').partition(|task| task.starts_with("x "));
        let plan = Plan::new("Delete the tasks that are done.");
        Ok(plan.write(crate::FILE, open.concat())?.with(done.len()))
    }

    fn apply(self, plan: Confirmed<usize>, _: &Context) -> Result<String> {
        Ok(format!("Deleted {}.", plan.commit()?))
    }
}
