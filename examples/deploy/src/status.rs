use rigor_core::{AsyncVerb, Context, Exit, OneLine, Report, Result, Text, Tool};

use crate::platform::Service;

/// Show each service's version and health.
#[derive(clap::Args, Tool)]
#[tool(read_only, open_world, example = "deploy status --stage production")]
pub struct Status {
    /// Show at most this many services.
    #[arg(long, default_value_t = 100)]
    limit: usize,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Services {
    services: Vec<Service>,
}

impl AsyncVerb for Status {
    type Output = Services;

    async fn run(self, cx: &Context) -> Result<Services> {
        let mut services = crate::platform(cx)?.services().await?;
        if services.len() > self.limit {
            cx.warn(format!("only {} of {} services are shown", self.limit, services.len()));
            services.truncate(self.limit);
        }
        Ok(Services { services })
    }
}

impl Report for Services {
    fn render(&self, out: &mut Text) {
        self.services.iter().for_each(|service| service.render(out));
    }

    fn exit(&self) -> Exit {
        let is_healthy = self.services.iter().all(|service| service.ready >= service.replicas);
        if is_healthy { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}

impl Report for Service {
    fn render(&self, out: &mut Text) {
        let Self { name, version, ready, replicas } = self;
        writeln!(out, "{} {}: {ready} of {replicas} ready", OneLine(name), OneLine(version));
    }
}
