//! A scene's `clock`: the time so far, whether the start phases have run, and how far each interval has got.

use super::document::Node;
use super::lookup;
use super::output::Output;
use super::problems::{Checked, Warnings};
use super::scalars::{self, integer_of};
use crate::runtime::{Timer, Times};
use crate::tooling::{Fault, Scalar};

pub(super) fn write(times: &Times, out: &mut Output) -> Result<(), Fault> {
    let seconds = |lead, value: f64, out: &mut Output| {
        out.put(lead);
        scalars::write(Scalar::F64, &value.to_le_bytes(), &mut out.bytes);
    };
    out.append(format!("{{ \"started\": {}, \"frame\": ", times.started).as_bytes())?;
    scalars::write_integer(times.clock.frame.into(), false, &mut out.bytes);
    seconds(", \"total\": ", times.clock.total, out);
    seconds(", \"leftover\": ", times.clock.leftover, out);
    for (position, timer) in times.timers.iter().enumerate() {
        out.put(if position == 0 { ", \"intervals\": { " } else { ", " });
        out.name(&timer.system)?;
        seconds(": { \"leftover\": ", timer.leftover, out);
        seconds(", \"sinceRun\": ", timer.since_run, out);
        out.put(" }");
    }
    out.append(if times.timers.is_empty() { b" }" } else { b" } }" })
}

fn seconds(node: Option<Node>) -> Checked<f64> {
    let Some(node) = node else { return Ok(0.0) };
    let value = node.raw().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.ok_or_else(|| node.mismatch("seconds that are not negative"))
}

/// The length of the fixed step is the program's choice, so a file has none.
pub(super) fn read(node: Node, warnings: &mut Warnings) -> Checked<Times> {
    let names = ["started", "frame", "total", "leftover", "intervals"];
    let [started, frame, total, leftover, intervals] = lookup::members((node, "the clock"), names, warnings)?;
    let mut times = Times::default();
    if let Some(started) = started {
        times.started = started.raw().parse().map_err(|_| started.mismatch("true or false"))?;
    }
    if let Some(frame) = frame {
        let count = integer_of(frame.raw()).filter(|count| (0..=i64::MAX.into()).contains(count));
        times.clock.frame = count.ok_or_else(|| frame.mismatch("a number of frames"))? as u64;
    }
    (times.clock.total, times.clock.leftover) = (seconds(total)?, seconds(leftover)?);
    for (name, node) in intervals.map(|all| all.members("the intervals")).transpose()?.into_iter().flatten() {
        let [leftover, since_run] = lookup::members((node, "an interval"), ["leftover", "sinceRun"], warnings)?;
        let (leftover, since_run) = (seconds(leftover)?, seconds(since_run)?);
        times.timers.push(Timer { system: name.name()?.into_owned(), leftover, since_run });
    }
    times.timers.sort_by(|a, b| a.system.cmp(&b.system));
    Ok(times)
}
