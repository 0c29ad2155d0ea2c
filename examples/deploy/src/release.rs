use rigor_core::{AsyncGuarded, Confirmed, Context, Plan, Result, Tool};

use crate::platform::Service;

/// Start to replace a service's replicas with another version.
#[derive(clap::Args, Tool)]
#[tool(guarded, open_world, example = "deploy release web 1.1 --yes")]
pub struct Release {
    /// The service's name.
    service: String,

    /// The version to run.
    version: String,
}

impl AsyncGuarded for Release {
    type Output = Service;
    type Prepared = ();

    // The plan names the running version, so consent lapses if someone else releases first.
    async fn plan(&self, cx: &Context) -> Result<Plan> {
        let Service { name, version, replicas, .. } =
            crate::platform(cx)?.service(&self.service).await?;
        let step = format!("Replace {replicas} replicas of {version} with {}", self.version);
        Ok(Plan::new(format!("Release {name}.")).step(step))
    }

    async fn apply(self, _: Confirmed, cx: &Context) -> Result<Service> {
        let platform = crate::platform(cx)?;
        platform.release(&self.service, &self.version).await?;
        Ok(platform.service(&self.service).await?)
    }
}
