//! Cuts a stream into the bodies of its frames, and finds the next frame after a broken one.

use std::io::{self, BufRead, Read};
use std::mem;

const MAX_BODY_MEBIBYTES: usize = 64;

/// No more of a line than this is needed to see whether it ends in a length.
const TAIL_BYTES: usize = 64;
const CHUNK_BYTES: u64 = 8 << 10;

const LENGTH_HEADER: &[u8] = b"content-length:";

pub(super) struct Frames<R> {
    input: R,
    /// The end of the last body. If that body's length was overstated, the next header starts here.
    tail: Vec<u8>,
}

pub(super) enum Frame {
    Body(Vec<u8>),
    /// What was wrong with a header. Its body is passed over in the search for the next one.
    Broken(String),
}

impl<R: BufRead> Frames<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, tail: Vec::new() }
    }

    /// `None` at the end of input.
    pub(super) fn next(&mut self) -> io::Result<Option<Frame>> {
        let (mut length, mut has_text) = (None, false);
        // Unless it ends in a length, what is left of the last body is no part of this header.
        let mut line = mem::take(&mut self.tail);
        let mut carried = line.len();
        if line.ends_with(b"\n") {
            length = announced_length(&line);
            line.clear();
            carried = 0;
        }
        loop {
            if (&mut self.input).take(CHUNK_BYTES).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            let is_blank = line[mem::take(&mut carried)..].trim_ascii().is_empty();
            has_text |= !is_blank;
            if !line.ends_with(b"\n") {
                line = tail_of(&line);
                continue;
            }
            match (announced_length(&line), length) {
                (Some(announced), _) => length = Some(announced),
                _ if !is_blank || (!has_text && length.is_none()) => {}
                (None, Some(length)) if length <= MAX_BODY_MEBIBYTES << 20 => {
                    return self.body(length);
                }
                (None, Some(_)) => {
                    let problem = format!("a message may be at most {MAX_BODY_MEBIBYTES} MiB");
                    return Ok(Some(Frame::Broken(problem)));
                }
                (None, None) => {
                    return Ok(Some(Frame::Broken("a header has no valid Content-Length".into())));
                }
            }
            line.clear();
        }
    }

    /// JSON has no line that ends in a length, so such a line is the next frame's and ends the body.
    fn body(&mut self, length: usize) -> io::Result<Option<Frame>> {
        let mut body = Vec::new();
        while body.len() < length && announced_length(&body).is_none() {
            if (&mut self.input).take((length - body.len()) as u64).read_until(b'\n', &mut body)?
                == 0
            {
                return Ok(None);
            }
        }
        self.tail = tail_of(&body);
        Ok(Some(Frame::Body(body)))
    }
}

fn tail_of(bytes: &[u8]) -> Vec<u8> {
    bytes[bytes.len().saturating_sub(TAIL_BYTES)..].to_vec()
}

/// The length at the end of a whole line. The rest of a body that was understated may come before.
fn announced_length(line: &[u8]) -> Option<usize> {
    let line = line.strip_suffix(b"\n")?;
    let line = &line[line.len().saturating_sub(TAIL_BYTES)..];
    let value = line.iter().rposition(|&byte| byte == b':')? + 1;
    let name = &line[value.checked_sub(LENGTH_HEADER.len())?..value];
    let length = str::from_utf8(&line[value..]).ok()?.trim_matches([' ', '\t', '\r']).parse().ok();
    length.filter(|_| name.eq_ignore_ascii_case(LENGTH_HEADER))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bodies(stream: &str) -> Vec<String> {
        let mut frames = Frames::new(stream.as_bytes());
        let each = std::iter::from_fn(|| frames.next().unwrap()).map(|frame| match frame {
            Frame::Body(body) => String::from_utf8(body).unwrap(),
            Frame::Broken(_) => "broken".to_owned(),
        });
        each.collect()
    }

    #[test]
    fn a_wrong_length_costs_only_its_own_frame() {
        let body = r#"{"text": "Content-Length: 1\r\n\r\n"}"#;
        for length in 0..200 {
            let stream =
                format!("Content-Length: {length}\r\n\r\n{body}Content-Length: 2\r\n\r\n[]");
            assert_eq!(bodies(&stream)[1..], ["[]"], "{length}");
        }
    }

    #[test]
    fn headers_may_vary() {
        let stream =
            "\r\nContent-Type: a\r\ncontent-length:1\n\n1\nCONTENT-LENGTH: 2\r\nA: b\r\n\r\n2\n";
        assert_eq!(bodies(&stream.repeat(2)), ["1", "2\n", "1", "2\n"]);
    }

    #[test]
    fn a_broken_header_is_passed_over_with_its_body() {
        let body = "x".repeat(3 * CHUNK_BYTES as usize - 5);
        for header in
            ["Content-Length: many", "Content-Length: -1", "hello", "Content-Length: 99999999999"]
        {
            let stream = format!("{header}\r\n\r\n{body}Content-Length: 2\r\n\r\n[]");
            assert_eq!(bodies(&stream), ["broken", "[]"], "{header}");
        }
    }
}
