//! The words that a project uses, as evidence for or against a name being a mistake.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rigor_ruby_syntax::{Expr, Name, SourceFile};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Longer strings are prose, not names.
const MAX_NAME_BYTES: usize = 64;

/// The words of one file.
#[derive(Default)]
pub(crate) struct Vocabulary {
    /// How often each method is called and each constant is read.
    uses: FxHashMap<Name, u32>,
    /// The symbols, and the strings that could be names, without a last `?`, `!` or `=`. They are kept
    /// as hashes, since a rare collision only keeps us quiet.
    mentions: FxHashSet<u64>,
    /// The words that its SQL may give to the attributes of a record, as hashes.
    selected: FxHashSet<u64>,
    /// Whether it has SQL that gives a record attributes whose names it does not spell.
    pub(crate) selects_unnamed: bool,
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
                        if matches!(name, "select" | "reselect" | "find_by_sql" | "from") {
                            let parts = body[call.args].iter().flat_map(|&arg| body.subtree(arg));
                            parts.for_each(|part| words.select(&body[part]));
                        }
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
                    Expr::String(text) => {
                        words.mention(text);
                        words.select_aliases(text);
                    }
                    _ => {}
                }
            }
        }
        words
    }

    fn mention(&mut self, text: &str) {
        if text.len() <= MAX_NAME_BYTES && !text.contains(' ') {
            self.mentions.insert(stem_hash(text));
        }
    }

    fn select(&mut self, sql: &Expr) {
        match sql {
            Expr::String(text) => {
                self.selected.extend(sql_words(text).map(stem_hash));
                self.selects_unnamed |= text.matches('*').count() > text.matches("(*").count();
            }
            Expr::Symbol(name) => _ = self.selected.insert(stem_hash(name.as_str())),
            Expr::Call(_) | Expr::Constant { .. } | Expr::Variable(_) => {
                self.selects_unnamed = true
            }
            _ => {}
        }
    }

    /// SQL is put together in many ways, so any text may hold the `AS name` of a column.
    fn select_aliases(&mut self, text: &str) {
        if text.contains("AS ") || text.contains(" as ") {
            let pairs = sql_words(text).zip(sql_words(text).skip(1));
            let aliases = pairs.filter(|(word, _)| word.eq_ignore_ascii_case("as"));
            self.selected.extend(aliases.map(|(_, alias)| stem_hash(alias)));
        }
    }

    pub(crate) fn selects(&self, name: Name) -> bool {
        self.selected.contains(&stem_hash(name.as_str()))
    }

    pub(crate) fn uses(&self, name: Name) -> bool {
        self.uses.contains_key(&name)
    }

    pub(crate) fn mentions(&self, name: Name) -> bool {
        self.mentions.contains(&stem_hash(name.as_str()))
    }

    pub(crate) fn tests_for(&self, name: Name) -> bool {
        self.tested.contains(&name)
    }
}

fn sql_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn stem_hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name.trim_start_matches('@').trim_end_matches(['?', '!', '=']))
}

/// How often a whole project uses each name.
#[derive(Clone, Default)]
pub(crate) struct Usage(FxHashMap<Name, u32>);

impl Usage {
    pub(crate) fn add(&mut self, file: &Vocabulary) {
        for (&name, count) in &file.uses {
            *self.0.entry(name).or_default() += count;
        }
    }

    pub(crate) fn remove(&mut self, file: &Vocabulary) {
        for (&name, count) in &file.uses {
            if let Entry::Occupied(mut total) = self.0.entry(name) {
                *total.get_mut() -= count;
                if *total.get() == 0 {
                    total.remove();
                }
            }
        }
    }

    pub(crate) fn count(&self, name: Name) -> u32 {
        self.0.get(&name).copied().unwrap_or(0)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().map(|name| name.as_str())
    }
}

/// Names, grouped by length for the search of near misses.
pub(crate) struct Dictionary(Vec<Vec<&'static str>>);

impl Dictionary {
    pub(crate) fn of(names: impl Iterator<Item = &'static str>) -> Self {
        let mut groups = vec![Vec::new(); MAX_NAME_BYTES + 1];
        names
            .filter(|name| name.len() <= MAX_NAME_BYTES)
            .for_each(|name| groups[name.len()].push(name));
        Self(groups)
    }

    /// Those that are at most one byte longer or shorter.
    pub(crate) fn about(&self, length: usize) -> impl Iterator<Item = &'static str> {
        self.0.iter().skip(length.saturating_sub(1)).take(3).flatten().copied()
    }
}
