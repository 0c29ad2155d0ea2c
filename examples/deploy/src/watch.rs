use std::time::Duration;

use anyhow::Context as _;
use rigor_core::{AsyncVerb, Context, Result, Tool};

use crate::platform::Service;

/// Wait until all of a service's replicas are ready.
#[derive(clap::Args, Tool)]
#[tool(read_only, open_world, task, example = "deploy watch web --timeout 60")]
pub struct Watch {
    /// The service's name.
    service: String,

    /// How long to wait between two looks.
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 2000)]
    #[arg(value_parser = clap::value_parser!(u32).range(10..))]
    interval: u32,

    /// When to give up.
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    timeout: u32,
}

impl AsyncVerb for Watch {
    type Output = Service;

    async fn run(self, cx: &Context) -> Result<Service> {
        let limit = Duration::from_secs(self.timeout.into());
        let outcome = tokio::time::timeout(limit, self.until_ready(cx)).await;
        outcome.with_context(|| format!("{} is not ready after {limit:?}", self.service))?
    }
}

impl Watch {
    async fn until_ready(&self, cx: &Context) -> Result<Service> {
        let platform = crate::platform(cx)?;
        loop {
            let service = platform.service(&self.service).await?;
            cx.progress(service.ready.into(), Some(service.replicas.into()), "replicas are ready");
            if service.ready >= service.replicas {
                return Ok(service);
            }
            tokio::select! {
                () = tokio::time::sleep(Duration::from_millis(self.interval.into())) => {}
                () = cx.cancelled() => cx.check_cancelled()?,
            }
        }
    }
}
