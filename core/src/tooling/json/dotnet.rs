//! The texts of .NET's `Guid`, `decimal`, `TimeSpan` and `DateTime`.

use rust_decimal::Decimal;
use time::Date;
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
            let ticks = i128::from(natural::<u32>(days)?) * i128::from(DAY) + i128::from(parse_clock(clock)?);
            target.copy_from_slice(&i64::try_from(if negative { -ticks } else { ticks }).ok()?.to_le_bytes());
        }
        _ => target.copy_from_slice(&parse_date_time(text)?.to_le_bytes()),
    }
    Some(())
}

/// A time with an offset, as other tools write it, becomes UTC.
fn parse_date_time(text: &str) -> Option<u64> {
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, "00:00:00"));
    let (clock, zone) = time.split_at(time.find(['Z', ' ', '+', '-']).unwrap_or(time.len()));
    let [year, month, day] = three(date, '-')?;
    let date = Date::from_calendar_date(natural(year)?, natural::<u8>(month)?.try_into().ok()?, natural(day)?).ok()?;
    let ticks = u64::try_from(date.to_julian_day() - FIRST_DAY).ok()? * DAY + parse_clock(clock)?;
    if let Some(kind) = KINDS.iter().position(|&suffix| suffix == zone) {
        return Some(ticks | (kind as u64) << TICK_BITS);
    }
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let offset = parse_clock(&format!("{hours}:{}:00", minutes.trim_start_matches(':')))?;
    let utc = if zone.starts_with('+') { ticks.checked_sub(offset)? } else { ticks + offset };
    Date::from_julian_day(FIRST_DAY + (utc / DAY) as i32).ok().map(|_| utc | 1 << TICK_BITS)
}

fn parse_clock(text: &str) -> Option<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let [hours, minutes, seconds] = three(whole, ':')?.map(natural::<u64>);
    let below = |part: Option<u64>, limit| part.filter(|&part| part < limit);
    let seconds = (below(hours, 24)? * 60 + below(minutes, 60)?) * 60 + below(seconds, 60)?;
    let unit = 10u64.pow(7usize.checked_sub(fraction.len())? as u32);
    Some(seconds * SECOND + natural::<u64>(fraction)? * unit)
}

fn three(text: &str, separator: char) -> Option<[&str; 3]> {
    text.splitn(3, separator).collect::<Vec<_>>().try_into().ok()
}

/// Digits alone, without a sign.
fn natural<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| !text.starts_with(['+', '-']))
}
