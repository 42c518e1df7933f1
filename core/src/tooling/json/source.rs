//! From bytes as people save them to one pass of the parser, and from its failure to a message.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::locator::Locator;
use super::parser::{Checked, Parser, Problem};
use crate::tooling::{Fault, Malformed};

fn fault(malformed: Malformed) -> Fault {
    Fault::Format(malformed.into())
}

/// UTF-8 or UTF-16, told apart by a byte order mark, or by the zero that an ASCII character has in UTF-16.
fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let broken = |good: &str, encoding| {
        let message = format!("The text is not valid {encoding} from here on. Save it as UTF-8.");
        fault(Locator::new(good, good).describe(good.len(), message))
    };
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => return Err(broken("", "UTF-8 or UTF-16")),
        [0xff, 0xfe, rest @ ..] | rest @ [_, 0, ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, _, ..] => (rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let good = || rest.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            return str::from_utf8(rest).map(Cow::from).map_err(|_| broken(good(), "UTF-8"));
        }
    };
    let (pairs, odd) = units.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let whole =
        char::decode_utf16(pairs.iter().copied().map(unit)).all(|char| char.map(|char| text.push(char)).is_ok());
    if whole && odd.is_empty() { Ok(text.into()) } else { Err(broken(&text, "UTF-16")) }
}

/// Reads a document with `read`, and gives its result and its warnings. Most texts have no comments, so those are
/// only blanked out, for a second attempt, once the parser has stumbled.
pub(super) fn parse<T>(
    bytes: &[u8],
    settings: (u32, bool),
    read: impl for<'t> Fn(&mut Parser<'t>) -> Checked<T>,
) -> Result<(T, Vec<String>), Fault> {
    let original = text_of(bytes)?;
    let mut text = Cow::from(&*original);
    loop {
        let (mut parser, mut locator) = (Parser::new(&text, settings), Locator::new(&original, &text));
        match read(&mut parser).and_then(|value| parser.check_end().map(|()| value)).map_err(|problem| *problem) {
            Ok(value) => return Ok((value, parser.warnings(&mut locator))),
            Err(Problem::At(place, message)) => return Err(fault(locator.describe(place.0, message))),
            Err(Problem::Other(other)) => return Err(other),
            Err(Problem::Syntax) => {}
        }
        match matches!(text, Cow::Borrowed(_)).then(|| without_comments(&original)).flatten() {
            Some(blanked) => text = blanked.into(),
            None => return Err(fault(describe_syntax(&text, &mut locator))),
        }
    }
}

/// The text with blanks for its comments and trailing commas, if it has any.
fn without_comments(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    // Only a line feed would end a comment.
    bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    // What it cannot make sense of stays, for the parser to report.
    _ = json_strip_comments::strip_slice(&mut bytes);
    String::from_utf8(bytes).ok().filter(|blanked| blanked != text)
}

/// Has `serde_json` find the fault in a text that is not JSON.
fn describe_syntax(text: &str, locator: &mut Locator) -> Malformed {
    let error = serde_json::from_str::<IgnoredAny>(text).expect_err("the parser takes all that is JSON");
    if error.is_eof() {
        let message = if text.trim().is_empty() {
            "The input is empty. Give it a scene or a value in JSON."
        } else {
            "The text ends too early. Close every bracket, string and comment, or use a file that is complete."
        };
        return locator.describe(text.len(), message.into());
    }
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = (line_start + error.column()).saturating_sub(1).min(text.len());
    let remedy = match text.as_bytes().split_at(offset) {
        ([.., b'0'..=b'9', b','], [b'0'..=b'9', ..]) => "Write a decimal number with a point, not a comma.",
        (_, [b'\'' | 0xe2, ..]) => "Put names and strings in plain double quotes.",
        (_, [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..]) => "Put NaN and Infinity in double quotes.",
        _ if !text.contains(['{', '\n']) && text.ends_with(".json") => "To load a file, pass its path to LoadJsonFile.",
        (_, [b'`', ..]) => "Remove the Markdown fence around the JSON.",
        _ => "Correct the text here, or just before.",
    };
    let said = error.to_string();
    let cause = said.rsplit_once(" at line ").map_or(&*said, |(cause, _)| cause);
    locator.describe(offset, format!("This is not valid JSON: {cause}. {remedy}"))
}
