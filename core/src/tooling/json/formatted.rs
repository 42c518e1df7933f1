//! The texts of GUIDs, decimals, time spans and dates.

use rust_decimal::Decimal;
use time::format_description::BorrowedFormatItem;
use time::macros::format_description;
use time::parsing::Parsed;
use time::{Date, Time, UtcOffset};
use uuid::Uuid;

use super::scalars::array;
use crate::tooling::Scalar;

const SECOND: u64 = 10_000_000;
const DAY: u64 = 86_400 * SECOND;
/// The Julian day of 0001-01-01, where ticks begin.
const FIRST_DAY: i32 = 1_721_426;
const TICK_BITS: u32 = 62;
/// What follows a time of each `DateTimeKind`. The last is a local time in the hour that occurs twice.
const KINDS: [&str; 4] = ["", "Z", " local", " local dst"];
const CLOCK: &[BorrowedFormatItem] =
    format_description!(version = 2, "[hour padding:none]:[minute]:[second][optional [.[subsecond]]]");

/// Gives none if the bytes are no value of the scalar.
pub(super) fn print(scalar: Scalar, bytes: &[u8]) -> Option<String> {
    let low = u64::from_le_bytes(array(bytes));
    Some(match scalar {
        Scalar::Guid => Uuid::from_bytes_le(array(bytes)).to_string(),
        Scalar::Decimal => {
            let (flags, high) = (low as u32, i128::from(low >> 32));
            let digits = high << 64 | i128::from(u64::from_le_bytes(array(&bytes[8..])));
            let magnitude = Decimal::try_from_i128_with_scale(digits, flags >> 16 & 0xff).ok()?;
            format!("{}{magnitude}", if flags >> 31 == 1 { "-" } else { "" })
        }
        Scalar::TimeSpan => {
            let (sign, ticks) = (if (low as i64) < 0 { "-" } else { "" }, (low as i64).unsigned_abs());
            let days = if ticks < DAY { String::new() } else { format!("{}.", ticks / DAY) };
            format!("{sign}{days}{}", print_clock(ticks % DAY))
        }
        _ => {
            let ticks = low & ((1 << TICK_BITS) - 1);
            let (year, month, day) = Date::from_julian_day(FIRST_DAY + (ticks / DAY) as i32).ok()?.to_calendar_date();
            let (clock, kind) = (print_clock(ticks % DAY), KINDS[(low >> TICK_BITS) as usize]);
            format!("{year:04}-{:02}-{day:02}T{clock}{kind}", month as u8)
        }
    })
}

fn print_clock(ticks: u64) -> String {
    let (seconds, fraction) = (ticks / SECOND, format!(".{:07}", ticks % SECOND));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Gives none if the text is no value of the scalar.
pub(super) fn parse(scalar: Scalar, text: &str, target: &mut [u8]) -> Option<()> {
    let (negative, magnitude) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    match scalar {
        Scalar::Guid => target.copy_from_slice(&Uuid::try_parse(text).ok()?.to_bytes_le()),
        Scalar::Decimal => {
            let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
            let digits = i128::try_from(natural::<u128>(&[whole, fraction].concat())?).ok()?;
            let value = Decimal::try_from_i128_with_scale(digits, fraction.len().try_into().ok()?).ok()?;
            let flags = u32::from(negative) << 31 | value.scale() << 16;
            let words = [&flags.to_le_bytes()[..], &digits.to_le_bytes()[8..12], &digits.to_le_bytes()[..8]];
            target.copy_from_slice(&words.concat());
        }
        Scalar::TimeSpan => {
            let (days, clock) =
                magnitude.split_once('.').filter(|(days, _)| !days.contains(':')).unwrap_or(("0", magnitude));
            let clock = ticks_of(Time::parse(clock, CLOCK).ok()?)?;
            let ticks = i128::from(natural::<u32>(days)?) * i128::from(DAY) + i128::from(clock);
            target.copy_from_slice(&i64::try_from(if negative { -ticks } else { ticks }).ok()?.to_le_bytes());
        }
        _ => target.copy_from_slice(&parse_date_time(text)?.to_le_bytes()),
    }
    Some(())
}

/// A time with an offset, as other tools write it, becomes UTC.
fn parse_date_time(text: &str) -> Option<u64> {
    let mut parsed = Parsed::new().with_hour_24(0)?;
    let rest = parsed.parse_items(text.as_bytes(), format_description!("[year]-[month]-[day]")).ok()?;
    let zone = match rest {
        [] => rest,
        [b'T' | b' ', clock @ ..] => parsed.parse_items(clock, CLOCK).ok()?,
        _ => return None,
    };
    let days = u64::try_from(Date::try_from(parsed).ok()?.to_julian_day() - FIRST_DAY).ok()?;
    let ticks = days * DAY + ticks_of(Time::try_from(parsed).ok()?)?;
    if let Some(kind) = KINDS.iter().position(|suffix| suffix.as_bytes() == zone) {
        return Some(ticks | (kind as u64) << TICK_BITS);
    }
    let form = format_description!(version = 2, "[offset_hour sign:mandatory][optional [:]][offset_minute]");
    let offset = UtcOffset::parse(str::from_utf8(zone).ok()?, form).ok()?;
    let utc = ticks.checked_add_signed(-i64::from(offset.whole_seconds()) * SECOND as i64)?;
    Date::from_julian_day(FIRST_DAY + (utc / DAY) as i32).ok().map(|_| utc | 1 << TICK_BITS)
}

/// Gives none for a time that is finer than a tick.
fn ticks_of(time: Time) -> Option<u64> {
    let nanoseconds = (time - Time::MIDNIGHT).whole_nanoseconds() as u64;
    nanoseconds.is_multiple_of(100).then_some(nanoseconds / 100)
}

/// Digits alone, without a sign.
fn natural<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| !text.starts_with(['+', '-']))
}
