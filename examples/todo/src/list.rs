use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};

/// List the tasks.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "todo list --matching milk")]
pub struct List {
    /// Show only the tasks that hold this text.
    #[arg(long, default_value = "")]
    matching: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Tasks {
    tasks: Vec<String>,
}

impl Verb for List {
    type Output = Tasks;

    fn run(self, _: &Context) -> Result<Tasks> {
        let text = crate::read_tasks()?;
        let found = text.lines().filter(|task| task.contains(&self.matching));
        Ok(Tasks { tasks: found.map(str::to_owned).collect() })
    }
}

impl Report for Tasks {
    fn render(&self, out: &mut Text) {
        for task in &self.tasks {
            writeln!(out, "{}", OneLine(task));
        }
    }
}
