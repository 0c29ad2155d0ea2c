//! Reading a glob. Braces are expanded, so that each alternative is a plain row of steps.

use std::iter::Peekable;

use super::{Chars, Step};

const MAX_ALTERNATIVES: usize = 256;
const MAX_NESTING: usize = 16;

/// Over all alternatives: their characters, and those of them that follow a star. The search for an
/// overlap takes time and room in proportion to the second of one glob times the first of the other.
const MAX_EXPANDED: usize = 16_384;
const MAX_AFTER_STARS: usize = 1024;

type Input<'a> = Peekable<std::str::Chars<'a>>;

#[derive(Clone, PartialEq)]
enum Token {
    One(Chars),
    Star,
}

const SLASH: Token = Token::One(Chars::Just('/'));
const DOT: Token = Token::One(Chars::Just('.'));

pub(super) fn alternatives(pattern: &str) -> Result<Vec<Vec<Step>>, String> {
    let rows = rows(&mut pattern.chars().peekable(), 0)?;
    let after_star = |row: &Vec<Token>| row.iter().skip_while(|it| **it != Token::Star).count();
    for (size, limit, which) in [
        (rows.iter().map(Vec::len).sum::<usize>(), MAX_EXPANDED, ""),
        (rows.iter().map(after_star).sum(), MAX_AFTER_STARS, " after a `*`"),
    ] {
        if size > limit {
            return Err(format!(
                "written out, it has more than {limit} characters{which}; split it"
            ));
        }
    }
    rows.iter().map(|row| steps(row)).collect()
}

/// Reads up to the end, or inside braces up to a comma or the closing brace.
fn rows(input: &mut Input, depth: usize) -> Result<Vec<Vec<Token>>, String> {
    let mut rows = vec![Vec::new()];
    while let Some(c) = input.next_if(|c| depth == 0 || !matches!(c, ',' | '}')) {
        let token = match c {
            '*' => Token::Star,
            '?' => Token::One(Chars::IN_NAME),
            '[' => Token::One(class(input)?),
            '\\' => Token::One(Chars::Just(input.next().ok_or("it ends with a backslash")?)),
            '}' => return Err("a `}` has no `{`".into()),
            '{' => {
                let choices = choices(input, depth + 1)?;
                check_count(rows.len() * choices.len())?;
                let joined = |row: &Vec<_>| -> Vec<_> {
                    choices.iter().map(|choice| [&row[..], choice].concat()).collect()
                };
                rows = rows.iter().flat_map(joined).collect();
                continue;
            }
            c => Token::One(Chars::Just(c)),
        };
        rows.iter_mut().for_each(|row| row.push(token.clone()));
    }
    Ok(rows)
}

fn choices(input: &mut Input, depth: usize) -> Result<Vec<Vec<Token>>, String> {
    if depth > MAX_NESTING {
        return Err(format!("its braces nest more than {MAX_NESTING} deep"));
    }
    let mut choices = Vec::new();
    loop {
        choices.extend(rows(input, depth)?);
        check_count(choices.len())?;
        if input.next().ok_or("a `{` is never closed")? == '}' {
            return Ok(choices);
        }
    }
}

fn check_count(alternatives: usize) -> Result<(), String> {
    match alternatives {
        ..=MAX_ALTERNATIVES => Ok(()),
        _ => Err(format!("its braces give more than {MAX_ALTERNATIVES} alternatives")),
    }
}

fn class(input: &mut Input) -> Result<Chars, String> {
    const UNCLOSED: &str = "a `[` is never closed";
    let negated = input.next_if(|c| matches!(c, '!' | '^')).is_some();
    let mut ranges = Vec::new();
    loop {
        let low = input.next().ok_or(UNCLOSED)?;
        if low == ']' && !ranges.is_empty() {
            return Ok(Chars::Class { ranges, negated });
        }
        let mut ahead = input.clone();
        let is_range = ahead.next() == Some('-') && ahead.next() != Some(']');
        let high = if is_range { input.nth(1).ok_or(UNCLOSED)? } else { low };
        if high < low {
            return Err(format!("the range `{low}-{high}` runs backwards"));
        }
        ranges.push((low, high));
    }
}

fn steps(row: &[Token]) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let mut names = row.split(|token| *token == SLASH).peekable();
    while let Some(name) = names.next() {
        let is_last = names.peek().is_none();
        if name.is_empty() || name.len() <= 2 && name.iter().all(|token| *token == DOT) {
            return Err("one of its names is empty, `.` or `..`".into());
        } else if name == [Token::Star, Token::Star] {
            steps.extend((!is_last).then_some(Step::Optional(2)));
            steps.push(Step::Run(Chars::All));
        } else {
            steps.extend(name.iter().map(|token| match token {
                Token::One(chars) => Step::One(chars.clone()),
                Token::Star => Step::Run(Chars::IN_NAME),
            }));
        }
        steps.push(if is_last { Step::End } else { Step::One(Chars::Just('/')) });
    }
    Ok(steps)
}
