//! Where the tokens of a text end.
//!
//! Plain strings and numbers, which are nearly all of a scene, are measured here. Every other value is left to
//! `serde_json`, so what passes is JSON, except that a key may hold control characters.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::text::units_of;

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// The eight bytes from `at` on, with zeros beyond the end.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    #[cold]
    fn padded(rest: &[u8]) -> u64 {
        rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(&word) => u64::from_le_bytes(word),
        None => padded(&bytes[at..]),
    }
}

/// The first byte from `at` on in which `stops` sets a bit. It has to stop at a zero.
#[inline(always)]
fn first_stop(bytes: &[u8], mut at: usize, stops: impl Fn(u64) -> u64) -> usize {
    loop {
        match stops(word_at(bytes, at)) {
            0 => at += 8,
            bits => return at + bits.trailing_zeros() as usize / 8,
        }
    }
}

/// Marks the first byte that is less than `limit`, and perhaps later ones.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES * 0x80)
}

/// Makes each byte that equals `byte` zero.
#[inline(always)]
fn unlike(word: u64, byte: u8) -> u64 {
    word ^ (ONES * u64::from(byte))
}

/// The first byte from `at` on that is no white space.
#[inline(always)]
pub(super) fn blank_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(b'!'..) => return at,
            Some(b' ') => at += 1,
            Some(b'\n' | b'\r' | b'\t') => at = first_stop(bytes, at + 1, |word| unlike(word, b' ')),
            _ => return at,
        }
    }
}

/// The end of the string that opens at `start`, unless it has an escape or a control character.
#[inline(always)]
fn plain_string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let stops = |word| below(unlike(word, b'"'), 1) | below(unlike(word, b'\\'), 1) | below(word, b' ');
    let stop = first_stop(bytes, start + 1, stops);
    (bytes.get(stop) == Some(&b'"')).then_some(stop + 1)
}

/// The end of the digits at `start`, if there are any.
#[inline(always)]
fn digits_end(bytes: &[u8], start: usize) -> Option<usize> {
    let stops = |word| (unlike(word, b'0').wrapping_add(ONES * (0x80 - 10)) | word) & (ONES * 0x80);
    Some(first_stop(bytes, start, stops)).filter(|&end| end > start)
}

/// The end of the number at `start`, unless it has an exponent.
#[inline(always)]
fn plain_number_end(bytes: &[u8], start: usize) -> Option<usize> {
    let first = start + usize::from(bytes[start] == b'-');
    let whole = digits_end(bytes, first).filter(|&end| end == first + 1 || bytes[first] != b'0')?;
    let end = if bytes.get(whole) == Some(&b'.') { digits_end(bytes, whole + 1)? } else { whole };
    (!matches!(bytes.get(end), Some(b'e' | b'E'))).then_some(end)
}

/// The end of the value at `start`, or none if that is not JSON.
#[inline(always)]
pub(super) fn value_end(text: &str, start: usize) -> Option<usize> {
    let plain = match text.as_bytes().get(start)? {
        b'"' => plain_string_end(text.as_bytes(), start),
        b'-' | b'0'..=b'9' => plain_number_end(text.as_bytes(), start),
        _ => None,
    };
    plain.or_else(|| Some(start + value_length(&text[start..])?))
}

#[inline(never)]
fn value_length(text: &str) -> Option<usize> {
    <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text)).ok().map(|value| value.get().len())
}

/// The end of the key at `start`, or none if no string is there.
#[inline(always)]
pub(super) fn key_end(text: &str, start: usize) -> Option<usize> {
    if *text.as_bytes().get(start)? != b'"' {
        return None;
    }
    plain_string_end(text.as_bytes(), start).or_else(|| Some(start + escaped_key_length(&text[start..])?))
}

#[cold]
fn escaped_key_length(text: &str) -> Option<usize> {
    let length = string_length(text.as_bytes());
    units_of(&text[..length]).map(|_| length)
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Every text of up to five of the characters, after each number of `fill`s that moves it across a word's end.
    fn texts(opening: &str, fill: &str, characters: &[char]) -> Vec<String> {
        let mut all = Vec::new();
        let mut longest: Vec<_> = [0, 5, 7, 14].map(|count| format!("{opening}{}", fill.repeat(count))).into();
        for _ in 0..5 {
            longest = longest.iter().flat_map(|text| characters.iter().map(move |c| format!("{text}{c}"))).collect();
            all.extend_from_slice(&longest);
        }
        all
    }

    #[test]
    fn values_end_where_serde_json_ends_them() {
        let numbers = texts("", "7", &['0', '9', '-', '.', 'e', '/', ':', '°']);
        let strings = texts("\"", "a", &['"', '\\', 'n', ' ', '\u{1f}', '#', '¢', '\u{71c}']);
        for text in numbers.iter().chain(&strings) {
            assert_eq!(value_end(text, 0), value_length(text), "{text:?}");
        }
    }

    #[test]
    fn only_the_white_space_of_json_is_skipped() {
        for text in texts("\n", " ", &[' ', '\t', '\r', '\n', '\u{c}', '\0', '!']) {
            let rest = text.trim_start_matches([' ', '\t', '\r', '\n']);
            assert_eq!(blank_end(text.as_bytes(), 0), text.len() - rest.len(), "{text:?}");
        }
    }
}
