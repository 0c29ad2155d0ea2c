//! Summarises many diagnostics, and guesses at their common causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rigor_ruby_analysis::{Analysis, Severity, is_active_support_method};

use crate::Finding;

/// Where a project's diagnostics are, and what may be behind them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Triage {
    /// The count for each rule, largest first. `None` is for files that cannot be read or parsed.
    pub rules: Vec<(Option<&'static str>, usize)>,
    /// The count for each file that has any, largest first.
    pub files: Vec<(String, usize)>,
    /// The likely causes, by id.
    pub hints: Vec<Hint>,
}

/// A likely cause of some diagnostics.
#[derive(Debug)]
#[non_exhaustive]
pub struct Hint {
    /// `H1` to `H7`.
    pub id: &'static str,
    /// How many diagnostics it accounts for. No diagnostic counts for two hints.
    pub count: usize,
    /// What was seen.
    pub message: String,
    /// What to do about it.
    pub action: &'static str,
}

/// A method that this many files miss is more likely defined out of sight than misspelt.
const PATCH_FILES: usize = 3;
/// This many diagnostics of one rule in one file probably share a cause.
const CLUSTER: usize = 8;
/// A rule that fires at most this often is not firing for a systematic reason.
const RARE: usize = 5;
/// How many examples a message gives.
const EXAMPLES: usize = 5;

const RELATION_METHODS: [&str; 16] = [
    "where",
    "joins",
    "left_joins",
    "includes",
    "preload",
    "eager_load",
    "order",
    "reorder",
    "limit",
    "offset",
    "distinct",
    "find_by",
    "find_each",
    "exists?",
    "update_all",
    "destroy_all",
];

impl Triage {
    /// Triages the `findings` of an analysis.
    pub fn new(findings: &[Finding<'_>], analysis: &Analysis) -> Self {
        // The narrower explanations choose first.
        let mut rest = Unexplained(findings.iter().collect());
        let hints = [
            rest.relations(),
            rest.active_support(),
            rest.patches(),
            rest.gems(analysis),
            rest.top_level_calls(),
            rest.clusters(),
            rest.rarities(),
        ];
        let mut hints: Vec<_> = hints.into_iter().flatten().collect();
        hints.sort_by_key(|hint| hint.id);
        Self {
            rules: ranked(findings.iter().map(Finding::rule_id)),
            files: ranked(findings.iter().map(|finding| finding.file.path.clone())),
            hints,
        }
    }
}

/// The findings that no hint accounts for yet.
struct Unexplained<'a>(Vec<&'a Finding<'a>>);

impl<'a> Unexplained<'a> {
    fn active_support(&mut self) -> Option<Hint> {
        let taken = self.take(|it| missing_method(it).is_some_and(is_active_support_method))?;
        Some(Hint {
            id: "H1",
            count: taken.len(),
            message: format!("ActiveSupport defines these missing methods: {}", calls(&taken)),
            action: "If the project uses ActiveSupport, add `activesupport` to its Gemfile or gemspec.",
        })
    }

    fn patches(&mut self) -> Option<Hint> {
        let missing = self.0.iter().filter(|it| missing_method(it).is_some());
        let places: BTreeSet<_> = missing.map(|it| (call(it), &it.file.key)).collect();
        let files = tally(places.into_iter().map(|(call, _)| call));
        let is_widespread = |it: &Finding<'_>| files.get(&call(it)) >= Some(&PATCH_FILES);
        let taken = self.take(|it| missing_method(it).is_some() && is_widespread(it))?;
        Some(Hint {
            id: "H2",
            count: taken.len(),
            message: format!(
                "Several files miss the same methods, which a patch may define: {}",
                calls(&taken)
            ),
            action: "List the file that defines them under `pre_eval`, or declare them in `sig/`.",
        })
    }

    fn gems(&mut self, analysis: &Analysis) -> Option<Hint> {
        let gems = analysis.unread_gems();
        let is_listed = |feature: &String| {
            gems.iter().any(|(gem, _)| gem.replace('-', "/") == *feature || gem == feature)
        };
        let features = analysis.unknown_requires().into_iter().filter(|it| !is_listed(it));
        let (named, unnamed) = gems.split_at(gems.partition_point(|(_, uses)| *uses > 0));
        let named = named.iter().map(|(gem, uses)| format!("{gem} ({uses})"));
        let all: Vec<_> =
            named.chain(features).chain(unnamed.iter().map(|it| it.0.into())).collect();
        if all.is_empty() {
            return None;
        }
        let taken = self.take(|it| it.rule_id() == Some("const.undefined"));
        Some(Hint {
            id: "H3",
            count: taken.map_or(0, |taken| taken.len()),
            message: format!(
                "Calls into these libraries are not checked. The most used come first: {}",
                examples(all.into_iter())
            ),
            action: "Run `bundle install`, so that Rigor can read them, or add RBS for them to `sig/`.",
        })
    }

    fn relations(&mut self) -> Option<Hint> {
        let taken = self.take(|it| {
            // `joins` and `includes` are also slips for Array's own methods.
            it.suggestion.is_none()
                && it.receiver.as_deref() == Some("Array")
                && missing_method(it).is_some_and(|name| RELATION_METHODS.contains(&name))
        })?;
        Some(Hint {
            id: "H4",
            count: taken.len(),
            message: format!("Query methods are called on arrays: {}", calls(&taken)),
            action: "If the value is an ActiveRecord relation, declare that in `sig/`. \
                     If it has been loaded into an array, move the query before that.",
        })
    }

    fn clusters(&mut self) -> Option<Hint> {
        let place = |it: &Finding<'_>| Some(format!("{} in {}", it.rule_id()?, it.file.path));
        let sizes = tally(self.0.iter().filter_map(|it| place(it)));
        let taken = self.take(|it| place(it).is_some_and(|place| sizes[&place] >= CLUSTER))?;
        let clusters = counted(taken.iter().filter_map(|it| place(it)));
        Some(Hint {
            id: "H5",
            count: taken.len(),
            message: format!("One rule fires many times in one file: {clusters}"),
            action: "Look for one cause in that file. To put it off, use `rigor baseline generate`.",
        })
    }

    fn rarities(&mut self) -> Option<Hint> {
        let counts = tally(self.0.iter().map(|it| it.rule_id()));
        let taken =
            self.take(|it| it.severity > Severity::Info && counts[&it.rule_id()] <= RARE)?;
        let places = taken.iter();
        let places = places.map(|it| format!("{}:{}", it.file.path, it.start.0));
        Some(Hint {
            id: "H6",
            count: taken.len(),
            message: format!(
                "Rules that rarely fire here point at likely bugs: {}",
                examples(places)
            ),
            action: "Read these first.",
        })
    }

    fn top_level_calls(&mut self) -> Option<Hint> {
        let taken = self.take(|it| it.rule_id() == Some("call.unresolved-toplevel"))?;
        let names = counted(taken.iter().filter_map(|it| it.method.clone()));
        Some(Hint {
            id: "H7",
            count: taken.len(),
            message: format!("Top-level calls resolve to no method that Rigor has read: {names}"),
            action: "List the file that defines them under `pre_eval`, or `exclude` the scripts \
                     that another program evaluates.",
        })
    }

    /// Removes and returns the findings that `fits`, if there are any.
    fn take(&mut self, fits: impl Fn(&Finding<'_>) -> bool) -> Option<Vec<&'a Finding<'a>>> {
        let taken: Vec<_> = self.0.extract_if(.., |finding| fits(finding)).collect();
        (!taken.is_empty()).then_some(taken)
    }
}

fn missing_method<'a>(finding: &'a Finding<'_>) -> Option<&'a str> {
    let is_missing = finding.rule_id()?.ends_with("undefined-method");
    finding.method.as_deref().filter(|_| is_missing)
}

fn call(finding: &Finding<'_>) -> String {
    let method = finding.method.as_deref().unwrap_or_default();
    match &finding.receiver {
        Some(receiver) => format!("{receiver}#{method}"),
        None => method.to_owned(),
    }
}

fn calls(findings: &[&Finding<'_>]) -> String {
    counted(findings.iter().map(|finding| call(finding)))
}

/// The commonest `names`, each with its count.
fn counted(names: impl Iterator<Item = String>) -> String {
    let ranking = ranked(names).into_iter();
    examples(ranking.map(|(name, count)| format!("{name} ({count})")))
}

pub(crate) fn examples(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(EXAMPLES);
    let list = items.take(EXAMPLES).collect::<Vec<_>>().join(", ");
    match more {
        0 => list,
        _ => format!("{list} and {more} more"),
    }
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

fn ranked<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<(K, usize)> {
    let mut ranking: Vec<_> = tally(keys).into_iter().collect();
    ranking.sort_by_key(|(_, count)| Reverse(*count));
    ranking
}
