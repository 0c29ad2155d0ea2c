//! Which gem a `require` loads.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::built_in;
use crate::survey::{Survey, Surveys, letters};

/// The gem of each file, or of the folder that stands for it.
///
/// A look-up tries a file and then its folders, but never a top folder. So the files of
/// `rack/attack/` take one entry, unless another gem has that folder too.
pub(crate) fn providers(surveys: &Surveys) -> BTreeMap<String, String> {
    let mut claims = BTreeMap::<&str, Vec<&str>>::new();
    for (gem, survey) in surveys {
        for feature in survey.features.iter().filter(|it| is_required_by_users(it)) {
            for path in [Some(feature.as_str()), folder(feature, gem, survey)].into_iter().flatten()
            {
                claims.entry(path).or_default().push(gem);
            }
        }
    }
    let mut providers = BTreeMap::<String, String>::new();
    for (path, gems) in claims {
        let has_file = |gem: &str| surveys[gem].features.contains(path);
        let likeness = |gem: &str| {
            let (gem, path) = (letters(gem), letters(path));
            (gem.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count(), Reverse(gem.len()))
        };
        let best = gems.into_iter().max_by_key(|gem| (has_file(gem), likeness(gem)));
        let folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        let implied = folders.filter(|it| it.contains('/')).find_map(|it| providers.get(it));
        if let Some(best) = best.filter(|best| implied.is_none_or(|gem| gem != best)) {
            providers.insert(path.to_owned(), best.to_owned());
        }
    }
    providers
}

fn is_required_by_users(feature: &str) -> bool {
    !feature.contains(' ') && !feature.split('/').any(|it| it == "generators")
}

/// The folder two levels down that has the feature, if the gem may claim all that is in it.
fn folder<'a>(feature: &'a str, gem: &str, survey: &Survey) -> Option<&'a str> {
    let mut folders = feature.match_indices('/').map(|(end, _)| &feature[..end]);
    let (top, folder) = (folders.next()?, folders.next()?);
    let is_own = |it: &str| survey.features.contains(it) || letters(it) == letters(gem);
    ((is_own(top) || is_own(folder)) && !built_in::is_feature(folder)).then_some(folder)
}
