//! Active Support's English rules, which it has promised never to change.

use self::Place::{End, EndNotAfter, Start, Whole};
use crate::rule::strip_ending;

pub(crate) const UNCOUNTABLE: &[&str] = &[
    "equipment",
    "fish",
    "information",
    "jeans",
    "money",
    "police",
    "rice",
    "series",
    "sheep",
    "species",
];

/// The plural endings. The first that matches wins.
#[rustfmt::skip]
pub(crate) const PLURALS: &[Ending] = &[
    Ending(End, &["z"], &["ombie", "ombies"], "ombies"),
    Ending(End, &["m"], &["ove", "oves"], "oves"),
    Ending(End, &["s"], &["ex", "exes"], "exes"),
    Ending(End, &["c"], &["hild", "hildren"], "hildren"),
    Ending(End, &["m"], &["an", "en"], "en"),
    Ending(End, &["p"], &["erson", "eople"], "eople"),
    Ending(End, &["quiz"], &[""], "zes"),
    Ending(Whole, &["oxen"], &[""], ""),
    Ending(Whole, &["ox"], &[""], "en"),
    Ending(Whole, &["m", "l"], &["ouse", "ice"], "ice"),
    Ending(End, &["matr", "vert", "ind"], &["ix", "ex"], "ices"),
    Ending(End, &["x", "ch", "ss", "sh"], &[""], "es"),
    Ending(End, &["qu"], &["y"], "ies"),
    Ending(EndNotAfter("aeiouy"), &[""], &["y"], "ies"),
    Ending(EndNotAfter("f"), &[""], &["fe"], "ves"),
    Ending(End, &["l", "r"], &["f"], "ves"),
    Ending(End, &[""], &["sis"], "ses"),
    Ending(End, &["t", "i"], &["um", "a"], "a"),
    Ending(End, &["buffal", "tomat"], &["o"], "oes"),
    Ending(End, &["bu"], &["s"], "ses"),
    Ending(End, &["alias", "status"], &[""], "es"),
    Ending(End, &["octop", "vir"], &["us", "i"], "i"),
    Ending(Whole, &["ax", "test"], &["is"], "es"),
    Ending(End, &[""], &["s", ""], "s"),
];

/// The singular endings. The first that matches wins.
#[rustfmt::skip]
pub(crate) const SINGULARS: &[Ending] = &[
    Ending(End, &["z"], &["ombie", "ombies"], "ombie"),
    Ending(End, &["m"], &["ove", "oves"], "ove"),
    Ending(End, &["s"], &["ex", "exes"], "ex"),
    Ending(End, &["c"], &["hild", "hildren"], "hild"),
    Ending(End, &["m"], &["an", "en"], "an"),
    Ending(End, &["p"], &["erson", "eople"], "erson"),
    Ending(End, &["database"], &["s"], ""),
    Ending(End, &["quiz"], &["zes"], ""),
    Ending(End, &["matr"], &["ices"], "ix"),
    Ending(End, &["vert", "ind"], &["ices"], "ex"),
    Ending(Start, &["ox"], &["en"], ""),
    Ending(End, &["alias", "status", "bus"], &["es", ""], ""),
    Ending(End, &["octop", "vir"], &["us", "i"], "us"),
    Ending(Whole, &["a"], &["xis", "xes"], "xis"),
    Ending(End, &["cris", "test"], &["is", "es"], "is"),
    Ending(End, &["shoe"], &["s"], ""),
    Ending(Whole, &["m", "l"], &["ice"], "ouse"),
    Ending(End, &["o", "x", "ch", "ss", "sh"], &["es"], ""),
    Ending(End, &["m"], &["ovies"], "ovie"),
    Ending(End, &["s"], &["eries"], "eries"),
    Ending(End, &["qu"], &["ies"], "y"),
    Ending(EndNotAfter("aeiouy"), &[""], &["ies"], "y"),
    Ending(End, &["l", "r"], &["ves"], "f"),
    Ending(End, &["tive", "hive"], &["s"], ""),
    Ending(EndNotAfter("f"), &[""], &["ves"], "fe"),
    Ending(End, &["analy", "ba", "diagno", "progno", "synop", "the"], &["sis", "ses"], "sis"),
    Ending(End, &["t", "i"], &["a"], "um"),
    Ending(End, &["n"], &["ews"], "ews"),
    Ending(End, &["ss"], &[""], ""),
    Ending(End, &[""], &["s"], ""),
];

/// Where in a word to look; the stems, which stay; their endings, which go; and what replaces those.
#[derive(Debug)]
pub(crate) struct Ending(Place, &'static [&'static str], &'static [&'static str], &'static str);

#[derive(Debug)]
enum Place {
    Start,
    Whole,
    End,
    /// At the end, after a character that is not one of these.
    EndNotAfter(&'static str),
}

impl Ending {
    pub(crate) fn apply(&self, word: &str) -> Option<String> {
        let Self(place, stems, endings, replacement) = self;
        endings.iter().find_map(|ending| {
            stems.iter().find_map(|stem| {
                let (head, tail) = match place {
                    Start => word.split_at_checked(stem.len() + ending.len())?,
                    _ => (word, ""),
                };
                let kept = strip_ending(head, ending)?;
                place
                    .may_follow(strip_ending(kept, stem)?)
                    .then(|| [kept, replacement, tail].concat())
            })
        })
    }
}

impl Place {
    fn may_follow(&self, text: &str) -> bool {
        match self {
            Start | Whole => text.is_empty(),
            End => true,
            EndNotAfter(these) => {
                text.ends_with(|it: char| !these.contains(it.to_ascii_lowercase()))
            }
        }
    }
}
