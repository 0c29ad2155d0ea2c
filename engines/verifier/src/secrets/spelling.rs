//! The ways in which a program may write a secret down.
//!
//! Escapes are too many to list, so they are undone in the text that is searched. Base64 and hex are
//! few, so the secret is encoded.

use std::iter;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::Value;

/// How many layers of escapes are undone, as for a URL in JSON in JSON.
const LAYERS: usize = 4;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// The bytes with which an escape or a line break starts.
const INTRODUCERS: &[u8] = b"\\%&\r\n";
const ENTITIES: [(&str, char); 5] =
    [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\'')];

/// What to search for.
pub(super) fn spellings(secret: &str) -> Vec<Vec<u8>> {
    let quoted = Value::from(secret).to_string();
    let in_url = percent_encode(secret.as_bytes(), RESERVED).to_string();
    let hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
    let texts = [secret, &quoted[1..quoted.len() - 1], &in_url];
    let encoded = texts.into_iter().flat_map(in_base64).chain([hex.to_uppercase(), hex]);
    // What looks like an escape in the secret itself is undone with the rest of the text.
    let plain = [secret, &secret.replace(' ', "+"), &in_url].map(|text| text.as_bytes().to_vec());
    let layers = |text| iter::successors(Some(text), |it: &Vec<u8>| unescape(it)).take(LAYERS + 1);
    plain.into_iter().flat_map(layers).chain(encoded.map(String::into_bytes)).collect()
}

/// Where in `text` any of `spellings` is, escaped or not. The places are in order, and apart.
pub(super) fn find(spellings: &AhoCorasick, text: &[u8]) -> Vec<Range<usize>> {
    find_under(spellings, text, LAYERS)
}

fn find_under(spellings: &AhoCorasick, text: &[u8], layers: usize) -> Vec<Range<usize>> {
    let mut places: Vec<_> = spellings.find_iter(text).map(|found| found.range()).collect();
    if layers > 0
        && let Some(plainer) = unescape(text)
    {
        let mut sources = unescaped_bytes(text).map(|(source, _)| source);
        let mut passed = 0;
        for place in find_under(spellings, &plainer, layers - 1) {
            let own = sources.by_ref().skip(place.start - passed).take(place.len());
            places.extend(own.reduce(|first, last| first.start..last.end));
            passed = place.end;
        }
    }
    places.sort_by_key(|place| place.start);
    places.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    places
}

/// The characters that depend on `text` alone, after 0, 1 or 2 other bytes and in both alphabets.
fn in_base64(text: &str) -> impl Iterator<Item = String> {
    (0..3_usize).flat_map(move |before| {
        let bytes = [&[0; 2][..before], text.as_bytes()].concat();
        let own = (before * 8).div_ceil(6)..bytes.len() * 8 / 6;
        [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|it| it.encode(&bytes)[own.clone()].to_owned())
    })
}

/// `text` with one layer of escapes undone, if it has any.
fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    let may_have_escapes = INTRODUCERS.iter().any(|byte| text.contains(byte));
    let plainer = may_have_escapes.then(|| unescaped_bytes(text).map(|(_, byte)| byte).collect());
    plainer.filter(|plainer| plainer != text)
}

/// Each byte that `text` stands for, with the part of `text` that spells it.
fn unescaped_bytes(text: &[u8]) -> impl Iterator<Item = (Range<usize>, u8)> {
    let mut at = 0;
    let pieces = iter::from_fn(move || {
        let (rest, mut bytes) = (&text[at..], [0; 4]);
        let (length, count) = match (*rest.first()?, character(rest)) {
            // Base64 is wrapped into lines.
            (b'\r' | b'\n', _) => (1, 0),
            (_, Some((length, meant))) => (length, meant.encode_utf8(&mut bytes).len()),
            (first, None) => {
                let (length, meant) = byte(rest).unwrap_or((1, first));
                bytes[0] = meant;
                (length, 1)
            }
        };
        let source = at..at + length;
        at = source.end;
        Some(bytes.into_iter().take(count).map(move |byte| (source.clone(), byte)))
    });
    pieces.flatten()
}

/// The length and meaning of a `%2F` or `\x2F` at the start of `text`.
fn byte(text: &[u8]) -> Option<(usize, u8)> {
    let (length, digits) = match text {
        [b'%', digits @ ..] => (3, digits),
        [b'\\', b'x', digits @ ..] => (4, digits),
        _ => return None,
    };
    Some((length, number(digits.get(..2)?, 16)? as u8))
}

/// The length and meaning of an escape of JSON, a shell or XML at the start of `text`.
fn character(text: &[u8]) -> Option<(usize, char)> {
    match text {
        [b'\\', b'u', ..] => {
            let unit = |at: usize| number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16);
            let units = [0, 6].into_iter().map_while(unit).map(|unit| unit as u16);
            let meant = char::decode_utf16(units).next()?.ok()?;
            Some((6 * meant.len_utf16(), meant))
        }
        [b'\\', b'n', ..] => Some((2, '\n')),
        [b'\\', b'r', ..] => Some((2, '\r')),
        [b'\\', b't', ..] => Some((2, '\t')),
        [b'\\', b'b', ..] => Some((2, '\x08')),
        [b'\\', b'f', ..] => Some((2, '\x0c')),
        [b'\\', sign, ..] if sign.is_ascii_punctuation() || *sign == b' ' => {
            Some((2, char::from(*sign)))
        }
        [b'&', b'#', rest @ ..] => {
            let end = rest.iter().take(8).position(|byte| *byte == b';')?;
            let code = match &rest[..end] {
                [b'x' | b'X', digits @ ..] => number(digits, 16),
                digits => number(digits, 10),
            };
            Some((end + 3, char::from_u32(code?)?))
        }
        [b'&', ..] => {
            let (name, meant) =
                ENTITIES.iter().find(|(name, _)| text.starts_with(name.as_bytes()))?;
            Some((name.len(), *meant))
        }
        _ => None,
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.iter().try_fold(0, |sum, digit| Some(sum * radix + char::from(*digit).to_digit(radix)?))
}
