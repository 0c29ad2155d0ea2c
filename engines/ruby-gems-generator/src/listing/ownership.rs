//! Whose a class is, when several gems open it.

use std::collections::{HashMap, HashSet};

use crate::survey::{Surveys, letters, prefixes};

/// Ruby does not tell defining a class from reopening it, so this goes by the names of files.
pub(super) struct Ownership<'a> {
    /// The [`letters`] of each gem's name and of its files.
    names: HashMap<&'a str, HashSet<String>>,
    /// For each constant, the strongest claim of a gem that opens it.
    strongest: HashMap<&'a str, usize>,
}

impl<'a> Ownership<'a> {
    pub(super) fn new(surveys: &'a Surveys) -> Self {
        let names = surveys.iter().map(|(gem, survey)| {
            (gem.as_str(), survey.features.iter().chain([gem]).map(|it| letters(it)).collect())
        });
        let mut ownership = Self { names: names.collect(), strongest: HashMap::new() };
        for (gem, survey) in surveys {
            for path in survey.constants.keys() {
                let claim = ownership.claim(gem, path);
                let strongest = ownership.strongest.entry(path).or_default();
                *strongest = claim.max(*strongest);
            }
        }
        ownership
    }

    /// Whether the gem or one of its files is named after the constant or a module around it.
    pub(super) fn is_named_after(&self, gem: &str, path: &str) -> bool {
        self.claim(gem, path) > 0
    }

    /// Whether another gem has a stronger claim to the constant.
    pub(super) fn is_of_another(&self, gem: &str, path: &str) -> bool {
        self.strongest.get(path).is_some_and(|&strongest| self.claim(gem, path) < strongest)
    }

    /// The length of the longest part of `path` that the gem has a file for.
    fn claim(&self, gem: &str, path: &str) -> usize {
        prefixes(path).rfind(|it| self.names[gem].contains(&letters(it))).map_or(0, str::len)
    }
}
