//! From bytes as people save them to a document, and from a failure to a message with its line, column and path.

use super::document::{Document, Node, Stop};
use super::options::{LoadOptions, MAX_LEVELS};
use super::problems::{Checked, Place, Problem, Warnings};
use crate::error::Error;
use crate::tooling::{Fault, Malformed, files};

/// Counts the lines of a text, forwards.
struct Lines<'t> {
    text: &'t [u8],
    counted: usize,
    line: u32,
    column: u32,
}

impl<'t> Lines<'t> {
    fn new(text: &'t str) -> Self {
        Self { text: text.as_bytes(), counted: 0, line: 1, column: 1 }
    }

    /// Offsets must come in their order in the text.
    fn describe(&mut self, offset: usize, path: String, message: String) -> Malformed {
        for at in std::mem::replace(&mut self.counted, offset)..offset {
            let byte = self.text[at];
            let ends_line = byte == b'\n' || (byte == b'\r' && self.text.get(at + 1) != Some(&b'\n'));
            let starts_character = byte & 0xc0 != 0x80;
            self.line += u32::from(ends_line);
            self.column = if ends_line { 1 } else { self.column + u32::from(starts_character) };
        }
        Malformed { message, path, line: self.line, column: self.column }
    }
}

/// Reads a document with `read`, and gives its result and its warnings.
pub(super) fn parse<T>(
    bytes: &[u8],
    options: &LoadOptions,
    read: impl FnOnce(Node, &mut Warnings) -> Checked<T>,
) -> Result<(T, Vec<String>), Fault> {
    files::check_size(bytes.len() as u64, options.text_limit())?;
    let (text, encoding, is_broken) = encoding_rs::UTF_8.decode(bytes);
    let broken = is_broken.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let text = &text[..broken.unwrap_or(text.len()).min(u32::MAX as usize)];
    let max_depth = options.max_depth.min(MAX_LEVELS);
    let ((document, stop), mut lines) = (Document::parse(text, max_depth), Lines::new(text));
    let refusal = match stop {
        _ if is_broken => {
            Some((text.len(), format!("The text is not valid {} from here on. Save it as UTF-8.", encoding.name())))
        }
        Some((Stop::OutOfMemory, _)) => return Err(Error::OutOfMemory.into()),
        Some((Stop::TooDeep, offset)) => {
            let remedy = format!("Flatten it, or raise MaxDepth, which goes up to {MAX_LEVELS}.");
            Some((offset, format!("This is nested more than {max_depth} levels deep. {remedy}")))
        }
        Some((Stop::Syntax(error), offset)) => Some((offset, describe_syntax(text, offset, &error))),
        None => None,
    };
    if let Some((offset, message)) = refusal {
        return Err(Fault::Format(lines.describe(offset, document.last_path(), message).into()));
    }
    let mut describe = |Place(index, offset), message| lines.describe(offset, document.path(index), message);
    let mut warnings = Warnings::new(options.strict);
    match read(document.root(), &mut warnings).map_err(|problem| *problem) {
        Ok(value) => Ok((value, warnings.into_texts(|place, message| describe(place, message).to_string()))),
        Err(Problem::At(place, message)) => Err(Fault::Format(describe(place, message).into())),
        Err(Problem::Other(other)) => Err(other),
    }
}

fn describe_syntax(text: &str, offset: usize, error: &hifijson::Error) -> String {
    let remedy = match text.as_bytes().split_at(offset) {
        _ if text.trim().is_empty() => return "The input is empty. Give it a scene or a value in JSON.".into(),
        (_, []) => {
            return "The text ends too early. Close every bracket, string and comment, or use a file that is complete."
                .into();
        }
        (_, [0, ..]) => "This looks like UTF-32, or UTF-16 without a byte order mark. Save it as UTF-8.",
        ([.., b'0'..=b'9', b','], [b'0'..=b'9', ..]) => "Write a decimal number with a point, not a comma.",
        ([.., b'0'], [b'0'..=b'9', ..]) => "Write the number without zeros before it.",
        (_, [b'\'' | 0xe2, ..]) => "Put names and strings in plain double quotes.",
        (_, [0xc2, 0xa0, ..]) => "Replace the no-break space with a plain one.",
        (_, [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..]) => "Put NaN and Infinity in double quotes.",
        _ if !text.contains(['{', '\n']) && text.ends_with(".json") => "To load a file, pass its path to LoadJsonFile.",
        (_, [b'`', ..]) => "Remove the Markdown fence around the JSON.",
        _ => "Correct the text here, or just before.",
    };
    format!("This is not valid JSON: {error}. {remedy}")
}

/// The value of a member.
#[cfg(feature = "explorer")]
pub(in crate::tooling) struct Member {
    pub json: String,
    /// Its content, if it is a string of whole characters.
    pub text: Option<String>,
}

/// The members of an object, by their names.
#[cfg(feature = "explorer")]
pub(in crate::tooling) fn members_of(bytes: &[u8]) -> Result<std::collections::BTreeMap<String, Member>, Fault> {
    let member = |(key, value): (Node, Node)| {
        let text = super::text::units_of(value.raw()).and_then(|units| String::from_utf16(&units).ok());
        Ok((key.name()?.into_owned(), Member { json: value.raw().into(), text }))
    };
    parse(bytes, &LoadOptions::default(), |root, _| root.members("the body")?.map(member).collect()).map(|read| read.0)
}
