//! What `?` makes of an error.
//!
//! One `From` takes every error, so the type system cannot also tell it which have explain entries.
//! The derive lists those enums in a registry instead, and `From` looks for one among the causes.

use std::any::Any;
use std::error::Error as StdError;
use std::marker::PhantomData;
use std::{io, iter};

use crate::Error;
use crate::error::Fault;
use crate::explain::{ErrorCode, ExplainError};

type Cause = dyn StdError + 'static;
type Explanation = (&'static ErrorCode, String);

/// An enum that derives `Explain`.
pub struct Registered(fn(&Cause) -> Option<Explanation>);

inventory::collect!(Registered);

impl Registered {
    /// The registry's entry for `E`.
    pub const fn of<E: ExplainError + 'static>() -> Self {
        Self(explain::<E>)
    }
}

/// Makes [`Error`] the one error that is not `Unpin`. Otherwise the `From` below would overlap with
/// `From<T> for T`, and `Error` could not be a standard error itself, as `anyhow::Error` is not.
#[derive(Debug, Clone, Default)]
pub(crate) struct NotUnpin<T = ()>(PhantomData<T>);

trait Unimplemented {}

impl<T: Unimplemented> Unpin for NotUnpin<T> {}

impl<E: Into<Box<dyn StdError + Send + Sync>> + Unpin + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        // Once it is boxed, the error that an `anyhow::Error` holds can no longer be downcast.
        match (&error as &dyn Any).downcast_ref::<anyhow::Error>() {
            Some(error) => convert(&**error),
            None => convert(&*error.into()),
        }
    }
}

fn convert(error: &Cause) -> Error {
    let causes = || iter::successors(Some(error), |&cause| cause.source());
    // Some errors print their source, and some leave that to whoever reports them.
    let message = (causes().map(ToString::to_string))
        .reduce(|said, cause| if said.contains(&cause) { said } else { format!("{said}: {cause}") })
        .unwrap_or_default();
    let known = causes().find_map(|cause| match cause.downcast_ref::<Error>() {
        Some(ours) => Some(ours.clone()),
        None => inventory::iter::<Registered>().find_map(|it| it.0(cause)).map(Error::explained),
    });
    // Beneath another error, an `io::Error` is as often a socket's as a file's.
    let known = known.or_else(|| explain::<io::Error>(error).map(Error::explained));
    let unknown = || Error::explained((Fault::Failed.code(), Fault::Failed.hint()));
    known.unwrap_or_else(unknown).with_message(message)
}

fn explain<E: ExplainError + 'static>(cause: &Cause) -> Option<Explanation> {
    cause.downcast_ref::<E>().map(|error| (error.code(), error.hint()))
}

#[cfg(test)]
mod tests {
    use anyhow::Context as _;

    use crate::{Error, Exit, RootError};

    fn summary(error: impl Into<Error>) -> (&'static str, String) {
        let error = error.into();
        (error.code(), error.message().to_owned())
    }

    #[test]
    fn any_error_is_a_failure_and_no_bug() {
        let parsed = || "x".parse::<u8>();
        assert_eq!(
            summary(parsed().unwrap_err()),
            ("failed", "invalid digit found in string".into())
        );
        assert_eq!(
            summary(parsed().context("bad port").unwrap_err()),
            ("failed", "bad port: invalid digit found in string".into())
        );
        assert_ne!(Error::from("no luck").exit(), Exit::INTERNAL);
    }

    #[test]
    fn a_code_survives_anyhow() {
        let outside = || anyhow::Error::from(RootError::Outside("/a".into()));
        assert_eq!(summary(outside()), ("outside_root", "/a is outside the server's root".into()));
        assert_eq!(
            summary(outside().context("cannot copy")),
            ("outside_root", "cannot copy: /a is outside the server's root".into())
        );
        let ours = Error::usage("too few", "Add one.").with_detail("key", "count");
        assert_eq!(Error::from(anyhow::Error::from(ours.clone())).envelope(), ours.envelope());
    }

    #[test]
    fn only_an_outermost_io_error_is_taken_for_a_files() {
        let reset = || std::io::Error::other("reset");
        assert_eq!(summary(reset()).0, "io_error");
        assert_eq!(summary(anyhow::Error::from(reset()).context("cannot connect")).0, "failed");
    }
}
