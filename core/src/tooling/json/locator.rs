//! From an offset in a text to its line, column and path. Reading keeps only offsets, which costs it nothing.

use super::scanner::string_length;
use super::text::{excerpt, str_of};
use crate::tooling::Malformed;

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

impl<'a> Locator<'a> {
    pub fn new(original: &'a str, text: &'a str) -> Self {
        Self { original, text, walked: 0, path: Vec::new(), counted: 0, line: 1, column: 1 }
    }

    /// Offsets must come in their order in the text.
    pub fn describe(&mut self, offset: usize, message: String) -> Malformed {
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
