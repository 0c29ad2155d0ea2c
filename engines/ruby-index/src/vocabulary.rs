//! The words that a project uses, as evidence for or against a name being a mistake.

use std::hash::{BuildHasher, Hash};

use rigor_ruby_syntax::{Expr, Name, SourceFile};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Longer strings are prose, not names.
const MAX_NAME_BYTES: usize = 64;

/// The words of one file.
#[derive(Default)]
pub struct Vocabulary {
    /// How often each method is called and each constant is read.
    uses: FxHashMap<Name, u32>,
    /// The symbols, and the strings that could be names, without a last `?`, `!` or `=`. They are kept
    /// as hashes, since a rare collision only keeps us quiet. Each has its count.
    mentions: FxHashMap<u32, u32>,
    /// The words that its SQL may give to the attributes of a record, as hashes.
    selected: FxHashSet<u32>,
    /// Whether it has SQL that gives a record attributes whose names it does not spell.
    selects_unnamed: bool,
    /// The names that the file tests for, with `respond_to?`, `defined?` and the like.
    tested: FxHashSet<Name>,
}

impl Vocabulary {
    pub fn of(file: &SourceFile) -> Self {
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
                        // `select(books: { title: :caption })`, and Arel's `as("caption")`.
                        let aliases = body[call.args].iter().filter(|&&it| {
                            name == "as"
                                || name == "select" && matches!(body[it], Expr::Hash { .. })
                        });
                        for alias in aliases.flat_map(|&it| body.subtree(it)) {
                            match &body[alias] {
                                Expr::Symbol(alias) => {
                                    _ = words.selected.insert(stem_hash(alias.as_str()))
                                }
                                other => words.select(other),
                            }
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
        if text.len() <= MAX_NAME_BYTES && !text.as_bytes().contains(&b' ') {
            let separator = text.as_bytes().windows(2).rposition(|it| it == b"::");
            let last_segment = separator.map(|at| &text[at + 2..]);
            for name in last_segment.into_iter().chain([text]) {
                *self.mentions.entry(stem_hash(name)).or_default() += 1;
            }
        }
    }

    fn select(&mut self, sql: &Expr) {
        match sql {
            Expr::String(text) => {
                self.selected.extend(sql_words(text).map(stem_hash));
                self.selects_unnamed |= text.matches('*').count() > text.matches("(*").count();
            }
            Expr::Hash { .. } | Expr::Call(_) | Expr::Constant { .. } | Expr::Variable(_) => {
                self.selects_unnamed = true
            }
            _ => {}
        }
    }

    /// SQL is put together in many ways, so any text may hold the `AS name` of a column.
    fn select_aliases(&mut self, text: &str) {
        let has_keyword = |at| text[..at].ends_with("AS") || text[..at].ends_with(" as");
        if memchr::memchr_iter(b' ', text.as_bytes()).any(has_keyword) {
            let pairs = sql_words(text).zip(sql_words(text).skip(1));
            let aliases = pairs.filter(|(word, _)| word.eq_ignore_ascii_case("as"));
            self.selected.extend(aliases.map(|(_, alias)| stem_hash(alias)));
        }
    }

    pub fn uses(&self, name: Name) -> bool {
        self.uses.contains_key(&name)
    }

    pub(crate) fn uses_any(&self, names: &FxHashSet<Name>) -> bool {
        match names.len() < self.uses.len() {
            true => names.iter().any(|&name| self.uses(name)),
            false => self.uses.keys().any(|name| names.contains(name)),
        }
    }

    /// How many symbols and strings spell the name.
    pub fn mentions(&self, name: Name) -> u32 {
        self.mentions.get(&stem_hash(name.as_str())).copied().unwrap_or(0)
    }

    pub fn selects_unnamed(&self) -> bool {
        self.selects_unnamed
    }

    pub fn tests_for(&self, name: Name) -> bool {
        self.tested.contains(&name)
    }
}

fn sql_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn stem_hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name.trim_start_matches('@').trim_end_matches(['?', '!', '='])) as u32
}

/// The words of a whole project.
#[derive(Clone, Default)]
pub struct Usage {
    uses: Counts<Name>,
    mentions: Counts<u32>,
    /// These count files.
    selected: Counts<u32>,
    tested: Counts<Name>,
}

impl Usage {
    pub fn add(&mut self, file: &Vocabulary) {
        self.change(file, 1);
    }

    pub fn remove(&mut self, file: &Vocabulary) {
        self.change(file, -1);
    }

    fn change(&mut self, file: &Vocabulary, sign: i32) {
        file.uses.iter().for_each(|(&name, &count)| self.uses.change(name, sign * count as i32));
        file.mentions
            .iter()
            .for_each(|(&word, &count)| self.mentions.change(word, sign * count as i32));
        file.selected.iter().for_each(|&word| self.selected.change(word, sign));
        file.tested.iter().for_each(|&name| self.tested.change(name, sign));
    }

    /// How often the project calls a method, or reads a constant, of this name.
    pub fn count(&self, name: Name) -> u32 {
        self.uses.of(&name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.uses.0.keys().map(|name| name.as_str())
    }

    /// How many symbols and strings spell the name.
    pub fn mentions(&self, name: Name) -> u32 {
        self.mentions.of(&stem_hash(name.as_str()))
    }

    /// Whether some SQL may give a record an attribute of this name.
    pub fn selects(&self, name: Name) -> bool {
        self.selected.of(&stem_hash(name.as_str())) > 0
    }

    /// Whether some file asks if the name is defined.
    pub fn tests_for(&self, name: Name) -> bool {
        self.tested.of(&name) > 0
    }
}

/// Holds no key whose count is zero.
#[derive(Clone)]
struct Counts<K>(FxHashMap<K, u32>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash> Counts<K> {
    fn change(&mut self, key: K, by: i32) {
        let count = self.0.entry(key).or_default();
        *count = count.saturating_add_signed(by);
        if *count == 0 {
            self.0.remove(&key);
        }
    }

    fn of(&self, key: &K) -> u32 {
        self.0.get(key).copied().unwrap_or(0)
    }
}
