//! Verbs that are written as `async fn`s.

use std::sync::LazyLock;

use tokio::runtime::Runtime;

use crate::handler::{Plans, Runs};
use crate::{Confirmed, Context, Error, Plan, Report, Result, Tool};

/// [`Verb`](crate::Verb), with an `async fn`. It runs on a tokio runtime and need not be `Send`.
pub trait AsyncVerb: Tool {
    /// What both surfaces report.
    type Output: Report;

    /// Does the work.
    fn run(self, cx: &Context) -> impl Future<Output = Result<Self::Output>>;
}

/// [`Guarded`](crate::Guarded), with `async fn`s.
pub trait AsyncGuarded: Tool {
    /// What both surfaces report.
    type Output: Report;

    /// What `plan` hands to `apply` through [`Plan::with`], or `()`.
    type Prepared;

    /// Works out what would change, and changes nothing.
    fn plan(&self, cx: &Context) -> impl Future<Output = Result<Plan<Self::Prepared>>>;

    /// Carries out the plan, which only the gate can confirm.
    fn apply(
        self,
        plan: Confirmed<Self::Prepared>,
        cx: &Context,
    ) -> impl Future<Output = Result<Self::Output>>;
}

/// The counterpart of `Blocking`.
#[allow(unreachable_pub, reason = "it is inferred in users' crates")]
pub enum Async {}

impl<T: AsyncVerb> Runs<Async> for T {
    type Output = T::Output;

    fn run(self, cx: &Context) -> Result<T::Output> {
        block_on(async { AsyncVerb::run(self, cx).await })
    }
}

impl<T: AsyncGuarded> Plans<Async> for T {
    type Output = T::Output;
    type Prepared = T::Prepared;

    fn plan(&self, cx: &Context) -> Result<Plan<T::Prepared>> {
        block_on(async { AsyncGuarded::plan(self, cx).await })
    }

    fn apply(self, plan: Confirmed<T::Prepared>, cx: &Context) -> Result<T::Output> {
        block_on(async { AsyncGuarded::apply(self, plan, cx).await })
    }
}

/// Async verbs share a runtime of their own, so that none can stall the protocol's.
fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(Runtime::new);
    RUNTIME.as_ref().map_err(Error::internal)?.block_on(future)
}
