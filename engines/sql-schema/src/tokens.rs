//! The tokens of a statement, and how to find its parts.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// A keyword, a number, or a name without quotes.
    Word(&'a str),
    /// A name or a string, without its quotes.
    Quoted(String),
    Mark(char),
}

/// Whether the token is one of these words, unquoted.
pub(crate) fn is_any(token: &Token, words: &[&str]) -> bool {
    matches!(token, Token::Word(it) if words.iter().any(|word| it.eq_ignore_ascii_case(word)))
}

/// What follows these words, if the tokens start with them.
pub(crate) fn strip<'a>(tokens: &'a [Token<'a>], words: &[&str]) -> Option<&'a [Token<'a>]> {
    let (start, rest) = tokens.split_at_checked(words.len())?;
    start.iter().zip(words).all(|(token, word)| is_any(token, &[word])).then_some(rest)
}

/// The tokens, without these words if they start with them.
pub(crate) fn skip<'a>(tokens: &'a [Token<'a>], words: &[&str]) -> &'a [Token<'a>] {
    strip(tokens, words).unwrap_or(tokens)
}

/// What follows the first place outside all brackets where these words stand in a row.
pub(crate) fn after<'a>(tokens: &'a [Token<'a>], words: &[&str]) -> Option<&'a [Token<'a>]> {
    outermost(tokens).find_map(|index| strip(&tokens[index..], words))
}

/// The items between the commas that are outside all brackets.
pub(crate) fn items<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    let commas = outermost(tokens).filter(|&index| tokens[index] == Token::Mark(','));
    let items = commas.chain([tokens.len()]).scan(0, |start, end| {
        let item = &tokens[*start..end];
        *start = end + 1;
        Some(item)
    });
    items.filter(|item| !item.is_empty())
}

/// What the parentheses at the start hold, and what follows them.
pub(crate) fn parenthesized<'a>(
    tokens: &'a [Token<'a>],
) -> Option<(&'a [Token<'a>], &'a [Token<'a>])> {
    let [Token::Mark('('), ..] = tokens else { return None };
    let end = outermost(tokens).nth(1)?;
    Some((&tokens[1..end], &tokens[end + 1..]))
}

/// The indices of the tokens that no brackets hold. The outermost brackets are among them.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    (0..tokens.len()).filter(move |&index| {
        depth = depth.saturating_sub(matches!(tokens[index], Token::Mark(')' | ']')).into());
        let is_outermost = depth == 0;
        depth += usize::from(matches!(tokens[index], Token::Mark('(' | '[')));
        is_outermost
    })
}
