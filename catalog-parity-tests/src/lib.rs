//! What the fixture programs share.

pub mod faithless;

/// Makes each type a verb that reports the values that it received.
#[macro_export]
macro_rules! echo {
    ($($verb:ty),*) => {$(
        impl rigor_core::Verb for $verb {
            type Output = String;

            fn run(self, _: &rigor_core::Context) -> rigor_core::Result<String> {
                Ok(format!("{self:?}"))
            }
        }
    )*};
}

/// Makes each type a guarded verb whose plan shows the values that it received, and does nothing.
#[macro_export]
macro_rules! plan {
    ($($verb:ty),*) => {$(
        impl rigor_core::Guarded for $verb {
            type Output = ();
            type Prepared = ();

            fn plan(&self, _: &rigor_core::Context) -> rigor_core::Result<rigor_core::Plan> {
                Ok(rigor_core::Plan::new(format!("{self:?}")))
            }

            fn apply(
                self,
                plan: rigor_core::Confirmed,
                _: &rigor_core::Context,
            ) -> rigor_core::Result<()> {
                plan.commit()
            }
        }
    )*};
}
