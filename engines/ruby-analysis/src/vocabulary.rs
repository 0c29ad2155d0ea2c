//! The words that a project uses, as evidence for or against a name being a mistake.

use rigor_ruby_syntax::{Expr, Name, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer strings are prose, not names.
const MAX_NAME_BYTES: usize = 64;

/// The words of one file.
#[derive(Default)]
pub(crate) struct Vocabulary {
    /// How often each method is called and each constant is read.
    uses: FxHashMap<Name, u32>,
    /// The symbols, and the strings that could be names, without a last `?`, `!` or `=`.
    mentions: FxHashSet<Box<str>>,
    /// The names that the file tests for, with `respond_to?`, `defined?` and the like.
    tested: FxHashSet<Name>,
}

impl Vocabulary {
    pub(crate) fn of(file: &SourceFile) -> Self {
        let mut words = Self::default();
        for body in &file.bodies {
            let mut passed_as_blocks = Vec::new();
            for (_, expr) in body.exprs() {
                match expr {
                    Expr::Call(call) => {
                        *words.uses.entry(call.name).or_default() += 1;
                        let name = call.name.as_str();
                        if name == "respond_to?" || name.ends_with("_defined?") {
                            words.tested.extend(body[call.args].first().and_then(
                                |&arg| match &body[arg] {
                                    Expr::Symbol(name) => Some(*name),
                                    Expr::String(text) => Some(Name::new(text)),
                                    _ => None,
                                },
                            ));
                        }
                    }
                    Expr::Constant { name, .. } => *words.uses.entry(*name).or_default() += 1,
                    Expr::BlockPass(symbol) => passed_as_blocks.push(*symbol),
                    Expr::Defined(tested) => {
                        words.tested.extend(body.subtree(*tested).filter_map(|id| {
                            match &body[id] {
                                Expr::Call(call) => Some(call.name),
                                Expr::Constant { name, .. } => Some(*name),
                                _ => None,
                            }
                        }))
                    }
                    _ => {}
                }
            }
            for (id, expr) in body.exprs() {
                match expr {
                    Expr::Symbol(name) if passed_as_blocks.binary_search(&id).is_ok() => {
                        *words.uses.entry(*name).or_default() += 1
                    }
                    Expr::Symbol(name) => words.mention(name.as_str()),
                    Expr::String(text) => words.mention(text),
                    _ => {}
                }
            }
        }
        words
    }

    fn mention(&mut self, text: &str) {
        let stem = stem(text);
        if stem.len() <= MAX_NAME_BYTES
            && stem.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !self.mentions.contains(stem)
        {
            self.mentions.insert(stem.into());
        }
    }

    pub(crate) fn uses(&self, name: Name) -> u32 {
        self.uses.get(&name).copied().unwrap_or(0)
    }

    pub(crate) fn used_names(&self) -> impl Iterator<Item = &'static str> {
        self.uses.keys().map(|name| name.as_str())
    }

    pub(crate) fn mentions(&self, name: Name) -> bool {
        self.mentions.contains(stem(name.as_str()))
    }

    pub(crate) fn tests_for(&self, name: Name) -> bool {
        self.tested.contains(&name)
    }
}

fn stem(name: &str) -> &str {
    name.trim_start_matches('@').trim_end_matches(['?', '!', '='])
}
