//! `CamelCase` and `snake_case`.

pub(crate) fn camelize(path: &str, acronyms: &[String]) -> String {
    let mut camel = String::with_capacity(path.len());
    for (depth, segment) in path.split('/').enumerate() {
        if depth > 0 {
            camel.push_str("::");
        }
        for (index, piece) in segment.split('_').enumerate() {
            // Only in the very first word do capitals survive.
            let is_first = depth == 0 && index == 0;
            let ends_word =
                |it: char| !it.is_ascii_alphanumeric() || (is_first && it.is_ascii_uppercase());
            let (word, rest) = piece.split_at(piece.find(ends_word).unwrap_or(piece.len()));
            let acronym = acronyms.iter().find(|it| it.eq_ignore_ascii_case(word));
            match acronym.filter(|_| !word.contains(char::is_uppercase)) {
                Some(acronym) => camel.push_str(acronym),
                None => {
                    camel.extend(word.chars().take(1).map(|it| it.to_ascii_uppercase()));
                    camel.extend(word.chars().skip(1).map(|it| it.to_ascii_lowercase()));
                }
            }
            camel.push_str(rest);
        }
    }
    camel
}

pub(crate) fn underscore(constant: &str, acronyms: &[String]) -> String {
    let text = lower_acronyms(&constant.replace("::", "/"), acronyms);
    let mut snake = String::with_capacity(text.len() + 4);
    let mut previous = ' ';
    for (at, letter) in text.char_indices() {
        let starts_word = letter.is_ascii_uppercase()
            && match previous {
                'a'..='z' | '0'..='9' => true,
                'A'..='Z' => starts_in_lowercase(&text[at + 1..]),
                _ => false,
            };
        snake.extend(starts_word.then_some('_'));
        snake.extend(if letter == '-' { '_' } else { letter }.to_lowercase());
        previous = letter;
    }
    snake
}

/// Makes each acronym a lowercase word of its own.
fn lower_acronyms(text: &str, acronyms: &[String]) -> String {
    let mut lowered = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let follows = |it: &&String| {
            !lowered.ends_with('_')
                && rest.strip_prefix(*it).is_some_and(|after| !starts_in_lowercase(after))
        };
        if let Some(acronym) = acronyms.iter().find(follows) {
            if lowered.ends_with(|it: char| it.is_ascii_alphanumeric()) {
                lowered.push('_');
            }
            lowered.push_str(&acronym.to_lowercase());
            rest = &rest[acronym.len()..];
        } else {
            lowered.push(letter);
            rest = &rest[letter.len_utf8()..];
        }
    }
    lowered
}

fn starts_in_lowercase(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_lowercase())
}
