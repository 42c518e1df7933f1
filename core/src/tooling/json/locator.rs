//! From a place in a text to its line, column and path. Reading keeps only places, which costs it nothing.

use super::text::{excerpt, str_of};
use crate::tooling::Malformed;

/// Where a value starts. The parser shows where a scalar or a key is, but not where a bracket is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// The start of a token, or the end of the last one before the value.
    pub from: usize,
    /// How many brackets open, or nulls stand, between there and the value.
    pub skipped: u32,
}

enum Step {
    /// The range of a member's key, which is empty before there is one.
    Member(usize, usize),
    Element(usize),
}

/// Walks a text once, forwards.
pub(super) struct Locator<'a> {
    /// The text as it was given.
    original: &'a str,
    /// The same with blanks for its comments.
    text: &'a str,
    walked: usize,
    path: Vec<Step>,
    counted: usize,
    line: u32,
    column: u32,
}

/// The length of the string at the start of `text`, quotes included.
pub(super) fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'"' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

/// The offset of the first bracket that opens more than `limit` levels.
pub(super) fn too_deep(text: &str, limit: u32) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        match bytes[at] {
            b'"' => at += string_length(&bytes[at..]) - 1,
            b'[' | b'{' if depth == limit => return Some(at),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}

impl<'a> Locator<'a> {
    pub fn new(original: &'a str, text: &'a str) -> Self {
        Self { original, text, walked: 0, path: Vec::new(), counted: 0, line: 1, column: 1 }
    }

    fn offset_of(&self, place: Place) -> usize {
        let starts = self.text.bytes().enumerate().skip(place.from).filter(|(_, byte)| !b" \t\r\n:,]}".contains(byte));
        let mut starts = starts.filter(|(_, byte)| place.skipped == 0 || !b"ul".contains(byte));
        starts.nth(place.skipped as usize).map_or(self.text.len(), |(offset, _)| offset)
    }

    /// Places must come in their order in the text.
    pub fn describe(&mut self, place: Place, message: String) -> Malformed {
        self.describe_offset(self.offset_of(place), message)
    }

    pub fn describe_offset(&mut self, offset: usize, message: String) -> Malformed {
        self.count_to(offset);
        self.walk_to(offset);
        let mut path = String::from("$");
        for step in &self.path {
            path += &match *step {
                Step::Element(index) => format!("[{index}]"),
                Step::Member(start, end) => match str_of(&self.text[start..end]) {
                    Some(key) if key.chars().all(|char| char.is_alphanumeric() || char == '_') => {
                        format!(".{}", excerpt(&key))
                    }
                    Some(key) => format!("[\"{}\"]", excerpt(&key)),
                    None => continue,
                },
            };
        }
        Malformed { message, path, line: self.line, column: self.column }
    }

    fn count_to(&mut self, offset: usize) {
        let bytes = self.original.as_bytes();
        for at in self.counted..offset.min(bytes.len()) {
            let ends_line = bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            let starts_character = bytes[at] & 0xc0 != 0x80;
            self.line = self.line.saturating_add(ends_line.into());
            self.column = if ends_line { 1 } else { self.column.saturating_add(starts_character.into()) };
        }
        self.counted = self.counted.max(offset);
    }

    /// Takes in what lies before `offset`, and a key that starts there.
    fn walk_to(&mut self, offset: usize) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.walked).filter(|&&byte| self.walked < offset + usize::from(byte == b'"'))
        {
            let start = self.walked;
            self.walked += if byte == b'"' { string_length(&bytes[start..]) } else { 1 };
            match (byte, self.path.last_mut()) {
                (b'{', _) => self.path.push(Step::Member(0, 0)),
                (b'[', _) => self.path.push(Step::Element(0)),
                (b'}' | b']', _) => _ = self.path.pop(),
                (b',', Some(Step::Element(index))) => *index += 1,
                (b',', Some(step)) => *step = Step::Member(0, 0),
                (b'"', Some(step @ Step::Member(0, 0))) => *step = Step::Member(start, self.walked),
                _ => {}
            }
        }
    }
}
