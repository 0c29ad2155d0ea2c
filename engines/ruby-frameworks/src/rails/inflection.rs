//! English plurals, as far as Rails derives the names of tables, classes and methods from them.
//!
//! A project may add rules of its own, so a name that is not found this way proves nothing.

/// Singular and plural endings. The first pair that matches wins, in either direction.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str)] = &[
    ("person", "people"), ("child", "children"), ("man", "men"), ("mouse", "mice"),
    ("quiz", "quizzes"), ("index", "indices"), ("matrix", "matrices"), ("vertex", "vertices"),
    ("medium", "media"), ("datum", "data"), ("analysis", "analyses"), ("diagnosis", "diagnoses"),
    ("crisis", "crises"), ("thesis", "theses"), ("axis", "axes"), ("status", "statuses"),
    ("alias", "aliases"), ("bus", "buses"), ("movie", "movies"), ("cache", "caches"),
    ("news", "news"), ("series", "series"), ("species", "species"), ("equipment", "equipment"),
    ("information", "information"), ("money", "money"), ("fish", "fish"), ("sheep", "sheep"),
    ("life", "lives"), ("wife", "wives"), ("knife", "knives"), ("lf", "lves"), ("rf", "rves"),
    ("ay", "ays"), ("ey", "eys"), ("oy", "oys"), ("y", "ies"),
    ("x", "xes"), ("ch", "ches"), ("sh", "shes"), ("ss", "sses"), ("", "s"),
];

pub(crate) fn plural(word: &str) -> String {
    let regular = ENDINGS.iter().find_map(|(one, many)| Some((word.strip_suffix(one)?, many)));
    match regular {
        Some((stem, &"s")) if stem.ends_with('s') => word.to_owned(),
        Some((stem, ending)) => format!("{stem}{ending}"),
        None => word.to_owned(),
    }
}

pub(crate) fn singular(word: &str) -> String {
    let regular = ENDINGS.iter().find_map(|(one, many)| Some((word.strip_suffix(many)?, one)));
    regular.map_or_else(|| word.to_owned(), |(stem, ending)| format!("{stem}{ending}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_leads_to_the_other() {
        for (one, many) in [
            ("user", "users"),
            ("category", "categories"),
            ("survey", "surveys"),
            ("issue_status", "issue_statuses"),
            ("address", "addresses"),
            ("box", "boxes"),
            ("sales_person", "sales_people"),
            ("news", "news"),
            ("response", "responses"),
        ] {
            assert_eq!((plural(one), singular(many)), (many.to_owned(), one.to_owned()));
        }
    }
}
