//! The baseline: known diagnostics, counted by file and rule, that do not fail a check.

mod file;
mod format;
mod notes;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

pub(crate) use format::recognises;
use notes::Notes;
use regex_lite::Regex;

use crate::Finding;
use crate::yaml::Comment;

pub(crate) const FILE_NAME: &str = ".rigor-baseline.yml";

/// A list of buckets. It displays as the text of a baseline file.
#[derive(Debug, Clone, Default)]
pub struct Baseline {
    buckets: Vec<Bucket>,
    notes: Notes,
    last_comments: Vec<Comment>,
    has_crlf: bool,
}

/// How many diagnostics of one rule a file may have.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Bucket {
    /// The path relative to the project's root.
    pub file: String,
    /// The rule's id.
    pub rule: String,
    /// How many diagnostics are known.
    pub count: usize,
    pattern: Option<Regex>,
    notes: Notes,
}

/// A bucket, and what is in it today.
#[derive(Debug)]
#[non_exhaustive]
pub struct Drift<'a> {
    /// The bucket as recorded.
    pub bucket: &'a Bucket,
    /// How many diagnostics fall into it. `None` if its file cannot be read or parsed.
    pub actual: Option<usize>,
}

/// What the diagnostics of one bucket have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchMode {
    /// Their file and rule.
    Rule,
    /// Their file, rule and message.
    Message,
}

impl Baseline {
    /// This baseline, changed to hide exactly `findings`. A file that cannot be read or parsed
    /// keeps the buckets that it has.
    ///
    /// Buckets that stay keep their order, and a new one goes before the first that sorts after it.
    pub fn regenerated(&self, findings: &[Finding<'_>], mode: MatchMode) -> Self {
        let mut new: BTreeMap<_, _> = tally(findings, mode).map(|it| (it.id(), it)).collect();
        let is_broken = broken_files(findings);
        let mut recounted = self.buckets.clone();
        for old in &mut recounted {
            let today = new.remove(&old.id()).map_or(0, |bucket| bucket.count);
            old.count = if is_broken(&old.file) { old.count.max(today) } else { today };
        }
        let (mut new, mut buckets) = (new.into_values().peekable(), Vec::new());
        for old in recounted {
            buckets.extend(std::iter::from_fn(|| new.next_if(|it| it.id() < old.id())));
            buckets.push(old);
        }
        self.with(buckets.into_iter().chain(new))
    }

    /// The buckets, in the file's order.
    pub fn buckets(&self) -> &[Bucket] {
        &self.buckets
    }

    /// The sum of the buckets' counts.
    pub fn total(&self) -> usize {
        let counts = self.buckets.iter().map(|bucket| bucket.count);
        counts.fold(0, usize::saturating_add)
    }

    /// How many of `findings` belong to no bucket.
    pub fn unrecorded(&self, findings: &[Finding<'_>]) -> usize {
        self.homes(findings).iter().filter(|it| it.is_none()).count()
    }

    /// Removes the findings of each bucket that is within its count, and says how many those were.
    ///
    /// A bucket over its count shows whole, since nothing tells which of its findings are new.
    pub fn apply(&self, findings: &mut Vec<Finding<'_>>) -> usize {
        let homes = self.homes(findings);
        let actual = self.counts(&homes);
        let is_known = |home: usize| actual[home] <= self.buckets[home].count;
        let mut hidden = homes.iter().map(|home| home.is_some_and(is_known));
        findings.retain(|_| hidden.next() != Some(true));
        homes.len() - findings.len()
    }

    /// Each bucket, beside the number of `findings` in it.
    pub fn drift(&self, findings: &[Finding<'_>]) -> Vec<Drift<'_>> {
        let is_broken = broken_files(findings);
        let counts = self.counts(&self.homes(findings));
        let drift = self.buckets.iter().zip(counts).map(|(bucket, count)| Drift {
            bucket,
            actual: (!is_broken(&bucket.file)).then_some(count),
        });
        drift.collect()
    }

    /// This baseline with each count lowered to today's, and without the buckets that are empty.
    pub fn pruned(&self, findings: &[Finding<'_>]) -> Self {
        let lowered = self.drift(findings).into_iter().map(|drift| Bucket {
            count: drift.bucket.count.min(drift.actual.unwrap_or(usize::MAX)),
            ..drift.bucket.clone()
        });
        self.with(lowered)
    }

    /// This file with those of `buckets` that are not empty.
    fn with(&self, buckets: impl IntoIterator<Item = Bucket>) -> Self {
        let (mut kept, mut comments) = (Vec::new(), Vec::new());
        for mut bucket in buckets {
            if bucket.count == 0 {
                comments.extend(bucket.notes.orphaned());
            } else {
                bucket.notes.prepend(notes::FIRST_KEY, comments.drain(..));
                kept.push(bucket);
            }
        }
        comments.extend_from_slice(&self.last_comments);
        Self { buckets: kept, notes: self.notes.clone(), last_comments: comments, ..*self }
    }

    /// The index of each finding's bucket: the first whose pattern matches, else the one with none.
    fn homes(&self, findings: &[Finding<'_>]) -> Vec<Option<usize>> {
        let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, bucket) in self.buckets.iter().enumerate() {
            let key = (bucket.file.as_str(), bucket.rule.as_str());
            candidates.entry(key).or_default().push(index);
        }
        let home = |finding: &Finding<'_>| {
            let candidates = candidates.get(&(finding.file.key.as_str(), finding.rule_id()?))?;
            let pattern = |index: &usize| self.buckets[*index].pattern.as_ref();
            let message = &finding.message;
            let mut matching = candidates.iter().copied();
            let matched = matching.find(|it| pattern(it).is_some_and(|it| it.is_match(message)));
            matched.or_else(|| candidates.iter().copied().find(|it| pattern(it).is_none()))
        };
        findings.iter().map(home).collect()
    }

    fn counts(&self, homes: &[Option<usize>]) -> Vec<usize> {
        let mut counts = vec![0; self.buckets.len()];
        for home in homes.iter().flatten() {
            counts[*home] += 1;
        }
        counts
    }
}

impl Bucket {
    /// The regular expression that the bucket's messages match, if it has one.
    pub fn message(&self) -> Option<&str> {
        self.pattern.as_ref().map(Regex::as_str)
    }

    /// What sets it apart from the other buckets, and sorts it among them.
    fn id(&self) -> (String, String, Option<String>) {
        (self.file.clone(), self.rule.clone(), self.message().map(str::to_owned))
    }
}

/// A bucket for each kind of finding that a baseline can hide.
fn tally(findings: &[Finding<'_>], mode: MatchMode) -> impl Iterator<Item = Bucket> {
    let mut counts = HashMap::new();
    for finding in findings {
        if let Some(rule) = finding.rule_id() {
            let message = (mode == MatchMode::Message).then_some(&finding.message);
            *counts.entry((&finding.file.key, rule, message)).or_default() += 1;
        }
    }
    let exactly = |text: &String| Regex::new(&format!("^{}$", regex_lite::escape(text))).ok();
    counts.into_iter().map(move |((file, rule, message), count)| Bucket {
        file: file.clone(),
        rule: rule.to_owned(),
        count,
        pattern: message.and_then(exactly),
        notes: Notes::default(),
    })
}

/// Tells whether a file, or a folder above it, could not be read or parsed.
fn broken_files(findings: &[Finding<'_>]) -> impl Fn(&str) -> bool {
    let broken = findings.iter().filter(|it| it.rule.is_none());
    let broken: HashSet<_> = broken.map(|finding| Path::new(&finding.file.key)).collect();
    move |file| Path::new(file).ancestors().any(|it| broken.contains(it))
}
