//! Numbers and the other values without parts, between their bytes and their JSON.

use super::text::{str_of, units_of, write_str, write_text};
use super::{MAX_EXACT, formatted};
use crate::tooling::Scalar;

pub(super) fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("a schema's sizes were checked")
}

#[inline]
fn range_of(scalar: Scalar) -> (i128, i128) {
    let bits = scalar.size() * 8;
    match scalar {
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        _ => (0, (1 << bits) - 1),
    }
}

#[inline]
pub(super) fn integer_in(scalar: Scalar, bytes: &[u8]) -> i128 {
    match scalar {
        Scalar::I8 => i8::from_le_bytes(array(bytes)).into(),
        Scalar::U8 => bytes[0].into(),
        Scalar::I16 => i16::from_le_bytes(array(bytes)).into(),
        Scalar::U16 => u16::from_le_bytes(array(bytes)).into(),
        Scalar::I32 => i32::from_le_bytes(array(bytes)).into(),
        Scalar::U32 => u32::from_le_bytes(array(bytes)).into(),
        Scalar::I64 => i64::from_le_bytes(array(bytes)).into(),
        _ => u64::from_le_bytes(array(bytes)).into(),
    }
}

#[inline]
pub(super) fn write_integer(value: i128, quoted: bool, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    if quoted || value.abs() > MAX_EXACT {
        write_str(digits.format(value), out);
    } else {
        out.extend_from_slice(digits.format(value as i64).as_bytes());
    }
}

#[inline]
fn write_float<F: zmij::Float + Into<f64>>(value: F, out: &mut Vec<u8>) {
    match value.into() {
        f64::INFINITY => write_str("Infinity", out),
        f64::NEG_INFINITY => write_str("-Infinity", out),
        wide if wide.is_nan() => write_str("NaN", out),
        _ => {
            let mut buffer = zmij::Buffer::new();
            let digits = buffer.format_finite(value);
            out.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
        }
    }
}

/// Appends any scalar but an entity. Gives none if the bytes are no value of it.
#[inline]
pub(super) fn write(scalar: Scalar, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
    match scalar {
        Scalar::F32 => write_float(f32::from_le_bytes(array(bytes)), out),
        Scalar::F64 => write_float(f64::from_le_bytes(array(bytes)), out),
        Scalar::Bool => out.extend_from_slice(if bytes[0] == 0 { b"false" } else { b"true" }),
        Scalar::Char => write_text([u16::from_le_bytes(array(bytes))], out),
        _ if scalar.is_integer() => write_integer(integer_in(scalar, bytes), false, out),
        _ => write_str(&formatted::print(scalar, bytes)?, out),
    }
    Some(())
}

#[inline]
fn is_number(raw: &str) -> bool {
    raw.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

/// A whole number, bare or in a string. Other tools may have written it as `5.0` or `1e3`.
#[inline]
pub(super) fn integer_of(raw: &str) -> Option<i128> {
    if !is_number(raw) {
        return str_of(raw)?.parse().ok();
    }
    let exact = |value: &f64| value.fract() == 0.0 && value.abs() <= MAX_EXACT as f64;
    raw.parse::<i64>()
        .map(i128::from)
        .or_else(|_| raw.parse())
        .ok()
        .or_else(|| raw.parse().ok().filter(exact).map(|value| value as i128))
}

#[inline]
pub(super) fn put_integer(scalar: Scalar, value: i128, target: &mut [u8]) -> Option<()> {
    let (least, most) = range_of(scalar);
    (least..=most).contains(&value).then(|| target.copy_from_slice(&value.to_le_bytes()[..target.len()]))
}

#[inline]
fn float_of<F: std::str::FromStr + Into<f64> + Copy>(raw: &str) -> Option<F> {
    if is_number(raw) {
        return raw.parse().ok().filter(|&value: &F| value.into().is_finite());
    }
    let name = str_of(raw)?;
    ["NaN", "Infinity", "-Infinity"].into_iter().find(|known| known.eq_ignore_ascii_case(&name))?.parse().ok()
}

/// Reads any scalar but an entity into its bytes. Gives none if the token is no value of it.
#[inline]
pub(super) fn read(scalar: Scalar, raw: &str, target: &mut [u8]) -> Option<()> {
    match scalar {
        Scalar::F32 => target.copy_from_slice(&float_of::<f32>(raw)?.to_le_bytes()),
        Scalar::F64 => target.copy_from_slice(&float_of::<f64>(raw)?.to_le_bytes()),
        Scalar::Bool => target[0] = raw.parse::<bool>().ok()?.into(),
        Scalar::Char => target.copy_from_slice(&<[u16; 1]>::try_from(units_of(raw)?).ok()?[0].to_le_bytes()),
        Scalar::Decimal if is_number(raw) => formatted::parse(scalar, raw, target)?,
        _ if scalar.is_integer() => put_integer(scalar, integer_of(raw)?, target)?,
        _ => formatted::parse(scalar, &str_of(raw)?, target)?,
    }
    Some(())
}

/// What a value of the scalar looks like, for a message.
pub(super) fn expected(scalar: Scalar) -> String {
    const SPECIAL: &str = r#""NaN", "Infinity" or "-Infinity""#;
    match scalar {
        Scalar::Bool => "true or false".into(),
        Scalar::Char => "a string of one UTF-16 character".into(),
        Scalar::F32 => format!("a number within ±3.4e38, {SPECIAL}"),
        Scalar::F64 => format!("a number within ±1.7e308, {SPECIAL}"),
        Scalar::Entity => r#"an entity as "index:generation", or null"#.into(),
        Scalar::Guid => r#"a Guid such as "00112233-4455-6677-8899-aabbccddeeff""#.into(),
        Scalar::Decimal => r#"a decimal of at most 28 digits, such as "1.50""#.into(),
        Scalar::TimeSpan => r#"a TimeSpan such as "1.02:03:04.5""#.into(),
        Scalar::DateTime => r#"a DateTime such as "2030-01-31T12:00:00.5Z""#.into(),
        _ => format!("a whole number from {} to {}", range_of(scalar).0, range_of(scalar).1),
    }
}

/// Like `read`, but it keeps bytes that would be written in the same way as the new ones.
#[cold]
pub(super) fn read_over(scalar: Scalar, raw: &str, target: &mut [u8]) -> Option<()> {
    let written = |bytes: &[u8]| {
        let mut text = Vec::new();
        write(scalar, bytes, &mut text).map(|()| text)
    };
    let mut new = target.to_vec();
    read(scalar, raw, &mut new)?;
    if written(&new) != written(target) {
        target.copy_from_slice(&new);
    }
    Some(())
}
