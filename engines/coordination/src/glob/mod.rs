//! Globs as automata, so that two can be asked for a path that both match.

mod overlap;
mod parse;

pub(crate) use overlap::common_path;

/// The characters that mean something in a glob.
const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// A set of relative paths.
pub(crate) struct Glob {
    /// Each alternative in turn, up to its [`Step::End`].
    steps: Vec<Step>,
    /// The states before the first character.
    starts: States,
}

/// Positions of steps that take a character or end the path, in order.
type States = Vec<usize>;

#[derive(Clone)]
enum Step {
    One(Chars),
    /// Any number of these, or none.
    Run(Chars),
    /// So many of the next steps may be left out.
    Optional(usize),
    End,
}

#[derive(Clone, PartialEq)]
enum Chars {
    Just(char),
    /// Never a slash.
    Class {
        ranges: Vec<(char, char)>,
        negated: bool,
    },
    All,
}

impl Glob {
    /// Fails with what is wrong with the pattern.
    pub(crate) fn new(pattern: &str) -> Result<Self, String> {
        let (mut steps, mut firsts) = (Vec::new(), Vec::new());
        for alternative in parse::alternatives(pattern)? {
            firsts.push(steps.len());
            steps.extend(alternative);
        }
        let glob = Self { steps, starts: Vec::new() };
        Ok(Self { starts: glob.reach(firsts), ..glob })
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        self.accepts(&path.chars().fold(self.starts.clone(), |states, c| self.advance(&states, c)))
    }

    fn accepts(&self, states: &[usize]) -> bool {
        states.iter().any(|&state| matches!(self.steps[state], Step::End))
    }

    fn advance(&self, states: &[usize], c: char) -> States {
        let after = states.iter().filter_map(|&state| match &self.steps[state] {
            Step::One(chars) => chars.contains(c).then_some(state + 1),
            Step::Run(chars) => chars.contains(c).then_some(state),
            Step::Optional(_) | Step::End => None,
        });
        self.reach(after.collect())
    }

    /// The states that these positions lead to without taking a character.
    fn reach(&self, positions: Vec<usize>) -> States {
        // Steps only lead forwards, so going in order meets each position once.
        let mut due = std::collections::BTreeSet::from_iter(positions);
        let mut states = Vec::new();
        while let Some(position) = due.pop_first() {
            match self.steps[position] {
                Step::Optional(length) => due.extend([position + 1, position + 1 + length]),
                Step::Run(_) => {
                    states.push(position);
                    due.insert(position + 1);
                }
                Step::One(_) | Step::End => states.push(position),
            }
        }
        states
    }
}

impl Chars {
    const IN_NAME: Self = Self::Class { ranges: Vec::new(), negated: true };

    fn contains(&self, c: char) -> bool {
        match self {
            Self::Just(only) => c == *only,
            Self::Class { ranges, negated } => {
                c != '/' && ranges.iter().any(|&(low, high)| (low..=high).contains(&c)) != *negated
            }
            Self::All => true,
        }
    }
}

/// The glob that matches just this text.
pub(crate) fn escape(text: &str) -> String {
    text.chars().flat_map(|c| SPECIAL.contains(&c).then_some('\\').into_iter().chain([c])).collect()
}

pub(crate) fn is_literal(pattern: &str) -> bool {
    !pattern.contains(SPECIAL)
}

/// Whether the text that two globs start or end with rules out a common path. It takes no parsing.
pub(crate) fn are_apart(a: &str, b: &str) -> bool {
    fn differ(pairs: impl Iterator<Item = (char, char)>, is_plain: fn(&char) -> bool) -> bool {
        pairs.take_while(|(a, b)| is_plain(a) && is_plain(b)).any(|(a, b)| a != b)
    }
    // The slash of `**/` may match nothing.
    differ(a.chars().zip(b.chars()), |c| !SPECIAL.contains(c))
        || differ(a.chars().rev().zip(b.chars().rev()), |c| !SPECIAL.contains(c) && *c != '/')
}
