//! JSON strings whose content is UTF-16, where a surrogate may stand alone.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;

use serde::de::{Deserializer, Visitor};

/// Appends a JSON string.
pub fn write_text(units: impl IntoIterator<Item = u16>, out: &mut Vec<u8>) {
    out.push(b'"');
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(quoted @ ('"' | '\\')) => out.extend([b'\\', quoted as u8]),
            Ok('\n') => out.extend(b"\\n"),
            Ok('\r') => out.extend(b"\\r"),
            Ok('\t') => out.extend(b"\\t"),
            Ok(control @ ..' ') => _ = write!(out, "\\u{:04x}", u32::from(control)),
            Ok(plain) => out.extend(plain.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(lone) => _ = write!(out, "\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    out.push(b'"');
}

#[inline]
pub(super) fn write_str(text: &str, out: &mut Vec<u8>) {
    if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        return write_text(text.encode_utf16(), out);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

/// What stands between the quotes, if `raw` is a string.
#[inline]
pub(super) fn unquoted(raw: &str) -> Option<&str> {
    raw.strip_prefix('"')?.strip_suffix('"')
}

/// The content of a string, given with its quotes.
pub(super) fn units_of(raw: &str) -> Option<Vec<u16>> {
    let inner = unquoted(raw)?;
    if !inner.contains('\\') {
        return Some(inner.encode_utf16().collect());
    }
    serde_json::Deserializer::from_str(raw).deserialize_bytes(Units).ok()
}

/// Like `units_of`, for a name. A lone surrogate becomes the replacement character.
#[inline]
pub(super) fn str_of(raw: &str) -> Option<Cow<'_, str>> {
    match unquoted(raw)? {
        inner if inner.bytes().all(|byte| byte != b'\\') => Some(inner.into()),
        _ => units_of(raw).map(|units| String::from_utf16_lossy(&units).into()),
    }
}

/// Takes a string as the parser gives it in bytes: UTF-8, with three bytes for a lone surrogate.
struct Units;

impl Visitor<'_> for Units {
    type Value = Vec<u16>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u16>, E> {
        let (mut units, mut stray) = (Vec::with_capacity(bytes.len()), Vec::new());
        for chunk in bytes.utf8_chunks() {
            units.extend(chunk.valid().encode_utf16());
            stray.extend(chunk.invalid().iter().map(|&byte| u16::from(byte)));
            if let [high, middle, low] = stray[..] {
                units.push(high << 12 | (middle & 0x3f) << 6 | low & 0x3f);
                stray.clear();
            }
        }
        Ok(units)
    }
}

/// The start of a piece of input, fit to stand in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let shown = text.chars().take(LENGTH).map(|char| if char.is_control() { ' ' } else { char });
    shown.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}
