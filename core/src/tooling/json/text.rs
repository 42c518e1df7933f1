//! JSON strings whose content is UTF-16, where a surrogate may stand alone.

use std::borrow::Cow;
use std::io::Write;

use hifijson::escape::Lex as _;
use hifijson::str::{Error, LexWrite as _};
use hifijson::{Read as _, SliceLexer};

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
    let mut units = Vec::new();
    put_units(raw, &mut units, |units, unit| units.push(unit)).map(|()| units)
}

/// Hands each unit of a string, given with its quotes, to `put`. There are fewer of them than it has bytes.
pub(super) fn put_units<T>(raw: &str, out: &mut T, put: impl Fn(&mut T, u16)) -> Option<()> {
    let plain = |bytes: &mut &[u8], out: &mut &mut T| {
        str::from_utf8(bytes).map_err(Error::Utf8).map(|text| text.encode_utf16().for_each(|unit| put(out, unit)))
    };
    let escaped = |lexer: &mut SliceLexer, out: &mut &mut T| escaped_unit(lexer).map(|unit| put(out, unit));
    SliceLexer::new(raw.strip_prefix('"')?.as_bytes()).str_fold(out, plain, escaped).ok().map(drop)
}

/// Reads what follows a backslash.
pub(super) fn escaped_unit(lexer: &mut SliceLexer) -> Result<u16, Error> {
    Ok(match lexer.take_next().ok_or(Error::Eof)? {
        b'u' => lexer.hex()?,
        other => lexer.escape(other)? as u16,
    })
}

/// Like `units_of`, for a name. A lone surrogate becomes the replacement character.
#[inline]
pub(super) fn str_of(raw: &str) -> Option<Cow<'_, str>> {
    match unquoted(raw)? {
        inner if inner.bytes().all(|byte| byte != b'\\') => Some(inner.into()),
        _ => units_of(raw).map(|units| String::from_utf16_lossy(&units).into()),
    }
}

/// The start of a piece of input, fit to stand in a message.
pub(in crate::tooling) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let shown = text.chars().take(LENGTH).map(|char| if char.is_control() { ' ' } else { char });
    shown.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}
