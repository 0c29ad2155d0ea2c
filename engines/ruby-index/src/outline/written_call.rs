//! A call as data, for those who give it a meaning later.

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, Name};

use super::literal::{Known, Literal};

/// A call, without its position.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenCall {
    pub name: Name,
    /// `None` unless a receiver is written.
    pub receiver: Option<Literal>,
    pub arguments: Box<[Literal]>,
    pub has_block: bool,
    /// The statements of its block that are calls. The outline leaves these out.
    pub block_calls: Box<[WrittenCall]>,
}

impl WrittenCall {
    pub(super) fn read(body: &Body, call: &Call, args: &[ExprId], known: Known<'_>) -> Self {
        let read = |id| Literal::read(body, id, known);
        Self {
            name: call.name,
            receiver: call.receiver.map(read),
            arguments: args.iter().copied().map(read).collect(),
            has_block: call.block.is_some(),
            block_calls: Box::default(),
        }
    }

    pub(crate) fn with_block_calls(body: &Body, call: &Call) -> Self {
        let (mut block_calls, mut pending) = (Vec::new(), Vec::from_iter(call.block));
        while let Some(id) = pending.pop() {
            match &body[id] {
                Expr::Call(inner) => block_calls.push(Self::with_block_calls(body, inner)),
                _ => pending.extend(body.children(id).rev()),
            }
        }
        let written = Self::read(body, call, &body[call.args], &|_| None);
        Self { block_calls: block_calls.into(), ..written }
    }

    /// The arguments before any keywords.
    pub fn positionals(&self) -> &[Literal] {
        match &*self.arguments {
            [before @ .., Literal::Map(_)] => before,
            all => all,
        }
    }

    /// The keyword arguments. A key is `None` unless it is literal.
    pub fn options(&self) -> &[(Option<Name>, Literal)] {
        match self.arguments.last() {
            Some(Literal::Map(entries)) => entries,
            _ => &[],
        }
    }

    pub fn option(&self, key: &str) -> Option<&Literal> {
        let is_wanted = |name: Name| name.as_str() == key;
        self.options().iter().find(|option| option.0.is_some_and(is_wanted)).map(|it| &it.1)
    }

    /// Each symbol and string among its positional arguments or, if there are none, its keywords.
    pub fn subject_words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        self.positionals().iter().for_each(|it| it.collect_words(&mut words));
        let keywords = self.options().iter().filter(|_| self.positionals().is_empty());
        words.extend(keywords.filter_map(|it| Some(it.0?.as_str())));
        words
    }

    /// Those, and the ones in the values of its options.
    pub fn words(&self) -> Vec<&str> {
        let mut words = self.subject_words();
        self.options().iter().for_each(|it| it.1.collect_words(&mut words));
        words
    }

    /// The arguments that are symbols, which may name methods.
    pub fn symbols(&self) -> impl Iterator<Item = Name> {
        self.arguments.iter().filter_map(|argument| match argument {
            Literal::Symbol(name) => Some(*name),
            _ => None,
        })
    }
}
