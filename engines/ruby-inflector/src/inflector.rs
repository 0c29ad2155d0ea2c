//! The default rules, with an application's own laid over them.

use crate::defaults::{self, Ending};
use crate::rule::{Rule, strip_ending};
use crate::{Inflection, Pattern, RuleKind, case};

/// Active Support's inflector for English. Collect or extend one with an application's
/// [`Inflection`]s, in the order in which they are declared.
#[derive(Clone, Debug)]
pub struct Inflector {
    plurals: Rules,
    singulars: Rules,
    uncountables: Vec<String>,
    acronyms: Vec<String>,
    is_exact: bool,
}

#[derive(Clone, Debug, Default)]
struct Rules {
    /// The last one that matches wins.
    own: Vec<Rule>,
    defaults: &'static [Ending],
}

impl Inflector {
    /// `post` to `posts`.
    pub fn pluralize(&self, word: &str) -> String {
        self.inflect(word, &self.plurals)
    }

    /// `posts` to `post`.
    pub fn singularize(&self, word: &str) -> String {
        self.inflect(word, &self.singulars)
    }

    /// `admin/blog_post` to `Admin::BlogPost`.
    pub fn camelize(&self, path: &str) -> String {
        case::camelize(path, &self.acronyms)
    }

    /// `Admin::BlogPost` to `admin/blog_post`.
    pub fn underscore(&self, constant: &str) -> String {
        case::underscore(constant, &self.acronyms)
    }

    /// Whether every inflection was understood. If not, Rails may form any name differently.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn inflect(&self, word: &str, rules: &Rules) -> String {
        if word.is_empty() || self.is_uncountable(word) {
            return word.to_owned();
        }
        let own = rules.own.iter().rev().find_map(|rule| rule.apply(word));
        own.or_else(|| rules.defaults.iter().find_map(|ending| ending.apply(word)))
            .unwrap_or_else(|| word.to_owned())
    }

    /// An underscore does not end a word here: the plural of `gold_fish` is `gold_fishes`.
    fn is_uncountable(&self, word: &str) -> bool {
        let mut before = self.uncountables.iter().filter_map(|it| strip_ending(word, it));
        before.any(|text| !text.ends_with(|it: char| it.is_alphanumeric() || it == '_'))
    }

    fn add(&mut self, inflection: Inflection) {
        match inflection {
            Inflection::Plural(pattern, replacement) => {
                let rule = self.substitution(&pattern, &replacement);
                self.plurals.own.extend(rule);
            }
            Inflection::Singular(pattern, replacement) => {
                let rule = self.substitution(&pattern, &replacement);
                self.singulars.own.extend(rule);
            }
            Inflection::Irregular(one, many) => {
                self.uncountables.retain(|word| *word != one && *word != many);
                for from in [&one, &many] {
                    let rule = |to: &str| Rule::Irregular { from: from.clone(), to: to.into() };
                    self.plurals.own.push(rule(&many));
                    self.singulars.own.push(rule(&one));
                }
            }
            Inflection::Uncountable(word) => self.uncountables.push(word.to_lowercase()),
            Inflection::Acronym(word) if word.is_empty() => {}
            Inflection::Acronym(word) => {
                match self.acronyms.iter_mut().find(|it| it.eq_ignore_ascii_case(&word)) {
                    Some(earlier) => *earlier = word,
                    None => self.acronyms.push(word),
                }
            }
            Inflection::Clear(RuleKind::Plurals) => self.plurals = Rules::default(),
            Inflection::Clear(RuleKind::Singulars) => self.singulars = Rules::default(),
            Inflection::Clear(RuleKind::Uncountables) => self.uncountables.clear(),
            Inflection::Clear(RuleKind::Acronyms) => self.acronyms.clear(),
            Inflection::Unknown => self.is_exact = false,
        }
    }

    /// Makes a rule, and makes the words that it names countable.
    fn substitution(&mut self, pattern: &Pattern, replacement: &str) -> Option<Rule> {
        self.uncountables.retain(|word| {
            word != replacement && !matches!(pattern, Pattern::Text(text) if text == word)
        });
        let rule = Rule::substitution(pattern, replacement);
        self.is_exact &= rule.is_some();
        rule
    }
}

impl Default for Inflector {
    fn default() -> Self {
        Self {
            plurals: Rules { own: Vec::new(), defaults: defaults::PLURALS },
            singulars: Rules { own: Vec::new(), defaults: defaults::SINGULARS },
            uncountables: defaults::UNCOUNTABLE.iter().map(|&word| word.into()).collect(),
            acronyms: Vec::new(),
            is_exact: true,
        }
    }
}

impl Extend<Inflection> for Inflector {
    fn extend<I: IntoIterator<Item = Inflection>>(&mut self, inflections: I) {
        inflections.into_iter().for_each(|inflection| self.add(inflection));
    }
}

impl FromIterator<Inflection> for Inflector {
    fn from_iter<I: IntoIterator<Item = Inflection>>(inflections: I) -> Self {
        let mut inflector = Self::default();
        inflector.extend(inflections);
        inflector
    }
}
