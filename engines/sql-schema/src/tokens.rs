//! Finds the parts of a statement.

use sqlparser::tokenizer::Token;

/// Whether the token is one of these words, unquoted.
pub(crate) fn is_any(token: &Token, words: &[&str]) -> bool {
    matches!(token, Token::Word(it) if it.quote_style.is_none()
        && words.iter().any(|word| it.value.eq_ignore_ascii_case(word)))
}

/// What follows these words, if the tokens start with them.
pub(crate) fn strip<'a>(tokens: &'a [Token], words: &[&str]) -> Option<&'a [Token]> {
    let (start, rest) = tokens.split_at_checked(words.len())?;
    start.iter().zip(words).all(|(token, word)| is_any(token, &[word])).then_some(rest)
}

/// The tokens, without these words if they start with them.
pub(crate) fn skip<'a>(tokens: &'a [Token], words: &[&str]) -> &'a [Token] {
    strip(tokens, words).unwrap_or(tokens)
}

/// What follows the first place outside all brackets where these words stand in a row.
pub(crate) fn after<'a>(tokens: &'a [Token], words: &[&str]) -> Option<&'a [Token]> {
    outermost(tokens).find_map(|index| strip(&tokens[index..], words))
}

/// The items between the commas that are outside all brackets.
pub(crate) fn items(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let commas = outermost(tokens).filter(|&index| tokens[index] == Token::Comma);
    let items = commas.chain([tokens.len()]).scan(0, |start, end| {
        let item = &tokens[*start..end];
        *start = end + 1;
        Some(item)
    });
    items.filter(|item| !item.is_empty())
}

/// What the parentheses at the start hold, and what follows them.
pub(crate) fn parenthesized(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let [Token::LParen, ..] = tokens else { return None };
    let end = outermost(tokens).nth(1)?;
    Some((&tokens[1..end], &tokens[end + 1..]))
}

/// The indices of the tokens that no brackets hold. The outermost brackets are among them.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    (0..tokens.len()).filter(move |&index| {
        depth =
            depth.saturating_sub(matches!(tokens[index], Token::RParen | Token::RBracket).into());
        let is_outermost = depth == 0;
        depth += usize::from(matches!(tokens[index], Token::LParen | Token::LBracket));
        is_outermost
    })
}
