//! The signatures that one file holds, as written.

use rigor_ruby_signatures::rbs;
use rigor_ruby_syntax::{BodyId, Name, Span, SyntaxError};

/// The signatures that one file holds, as written.
#[derive(Default)]
pub struct Written {
    pub rbs: rbs::File,
    pub annotations: Vec<Annotation>,
    /// Where code ends before a `#:` comment that annotates no definition, in order.
    pub(super) assertions: Vec<u32>,
    /// Annotations that are broken. Unlike errors in the Ruby, they keep nothing from being checked.
    pub errors: Vec<SyntaxError>,
}

/// Some comments, read as RBS.
#[derive(PartialEq)]
pub struct Annotation {
    pub subject: Annotated,
    /// The body of the method or class that is annotated, or else the one around the comment.
    pub body: BodyId,
    pub inline: rbs::Inline,
}

#[derive(PartialEq)]
pub enum Annotated {
    Method,
    /// A call of `attr_reader` or its kin, by the names that it is given.
    Attributes(Vec<Name>),
    Constant(Name),
    Class,
    /// Instance variables and `@rbs!` blocks, which belong to the class around them.
    Members,
}

impl Written {
    /// Whether a `#:` comment gives the expression that ends at `end` a type of the author's choice.
    pub fn is_asserted(&self, end: u32) -> bool {
        self.assertions.binary_search(&end).is_ok()
    }

    /// Where asserted expressions end, counted from the start of `span`.
    pub fn assertions_in(&self, span: Span) -> impl Iterator<Item = u32> {
        let from = &self.assertions[self.assertions.partition_point(|&end| end < span.start)..];
        from.iter().take_while(move |&&end| end <= span.end).map(move |end| end - span.start)
    }

    pub fn declares_same_as(&self, other: &Self) -> bool {
        self.rbs == other.rbs && self.annotations == other.annotations
    }

    pub fn is_empty(&self) -> bool {
        self.rbs.declarations.is_empty() && self.annotations.is_empty()
    }
}
