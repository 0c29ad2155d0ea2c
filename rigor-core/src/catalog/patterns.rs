//! Patterns over the names of tools, as in `--tools 'notes_{add,list},notes_tag_*'`.

use std::str::FromStr;

use glob::{Pattern, PatternError};

/// Any of some patterns.
#[derive(Debug, Clone, Default)]
pub(crate) struct Patterns(Vec<NamePattern>);

/// A shell's glob, with `{one,other}`.
#[derive(Debug, Clone)]
pub(crate) struct NamePattern {
    pub(crate) text: String,
    alternatives: Vec<Pattern>,
}

impl Patterns {
    pub(crate) fn union(all: &[Self]) -> Self {
        Self(all.iter().flat_map(Self::iter).cloned().collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &NamePattern> {
        self.0.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_match(&self, name: &str) -> bool {
        self.iter().any(|pattern| pattern.is_match(name))
    }
}

impl NamePattern {
    pub(crate) fn is_match(&self, name: &str) -> bool {
        self.alternatives.iter().any(|pattern| pattern.matches(name))
    }
}

impl FromStr for Patterns {
    type Err = &'static str;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let each = split(list).map(str::trim).map(|text| {
            let alternatives = expand(text)?.into_iter().map(|glob| Pattern::new(&glob));
            let alternatives = alternatives.collect::<Result<_, PatternError>>();
            Ok(NamePattern {
                text: text.to_owned(),
                alternatives: alternatives.map_err(|it| it.msg)?,
            })
        });
        each.collect::<Result<_, _>>().map(Self)
    }
}

/// Splits at each comma outside braces.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

/// The globs without braces that `text` stands for. The innermost braces go first.
fn expand(text: &str) -> Result<Vec<String>, &'static str> {
    let Some((before, rest)) = text.rsplit_once('{') else {
        return Ok(vec![text.to_owned()]);
    };
    let (choices, after) = rest.split_once('}').ok_or("a `{` is not closed")?;
    let each = choices.split(',').map(|choice| expand(&format!("{before}{choice}{after}")));
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_nest_and_keep_their_commas() {
        let patterns: Patterns = "a_{b,c{d,e}}, f_*".parse().unwrap();
        let names = ["a_b", "a_c", "a_cd", "a_ce", "f_", "f_g", "g_f_"];
        let matched: Vec<_> = names.into_iter().filter(|name| patterns.is_match(name)).collect();
        assert_eq!(matched, ["a_b", "a_cd", "a_ce", "f_", "f_g"]);
        assert!("a_{b".parse::<Patterns>().is_err() && "a_[b".parse::<Patterns>().is_err());
    }
}
