use rigor_core::{Confirmed, Context, Plan, Result, Tool, Verb};

/// Is guarded, and would run with no plan.
#[derive(clap::Args, Tool)]
#[tool(guarded)]
struct NoPlan {}

impl Verb for NoPlan {
    type Output = ();

    fn run(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Has no handler.
#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct NoHandler {}

fn skip_the_gate(plan: Plan) -> Confirmed {
    Confirmed(plan)
}

fn main() {}
