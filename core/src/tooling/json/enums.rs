//! Enums by the names of their values, which survive a change of their numbers.

use super::document::Node;
use super::problems::Checked;
use super::text::{excerpt, write_str};
use super::{lookup, scalars};
use crate::tooling::{Scalar, Type};

/// Appends the name of a value, the names of its flags, or else its number.
pub(super) fn write(ty: &Type, scalar: Scalar, bytes: &[u8], quoted: bool, out: &mut Vec<u8>) {
    let value = scalars::integer_in(scalar, bytes);
    match ty.enum_values().iter().find(|(_, bits)| *bits == value as i64) {
        Some((name, _)) => write_str(name, out),
        None => match ty.flags.then(|| flags_of(ty, value as i64)).flatten() {
            Some(names) => write_str(&names, out),
            None => scalars::write_integer(value, quoted, out),
        },
    }
}

/// The names of the flags that a value has, and then the bits that have none as a number.
fn flags_of(ty: &Type, value: i64) -> Option<String> {
    let mut within: Vec<_> = ty.enum_values().iter().filter(|(_, bits)| value & bits == *bits).collect();
    within.sort_by_key(|(_, bits)| (bits.count_ones(), *bits as u64));
    let mut rest = value;
    within.retain(|(_, bits)| {
        let adds = rest & bits != 0;
        rest &= !bits;
        adds
    });
    let names = within.iter().map(|(name, _)| name.clone()).chain((rest != 0).then(|| rest.to_string()));
    (!within.is_empty()).then(|| names.collect::<Vec<_>>().join(", "))
}

fn value_named(ty: &Type, node: Node, name: &str) -> Checked<Option<i64>> {
    let exact = |values: &[(String, i64)]| values.iter().find(|(other, _)| other == name).map(|named| named.1);
    let mut found = exact(ty.enum_values()).or_else(|| exact(&ty.former_values));
    for values in [ty.enum_values(), &ty.former_values] {
        if found.is_none() {
            found = lookup::find((node, name), values, |(name, _)| (name, &[]))?.map(|position| values[position].1);
        }
    }
    Ok(found)
}

pub(super) fn read(ty: &Type, scalar: Scalar, node: Node, target: &mut [u8]) -> Checked {
    if scalars::integer_of(node.raw()).and_then(|value| scalars::put_integer(scalar, value, target)).is_some() {
        return Ok(());
    }
    let unknown = || {
        let names = || ty.enum_values().iter().map(|(name, _)| &**name);
        let (all, nearest) = (excerpt(&names().collect::<Vec<_>>().join(", ")), lookup::nearest(node, names()));
        node.problem(format!(
            "Expected a name in {} ({all}) or {}, but found {}. {nearest}Correct the value or, if a member was \
             renamed, give it that former name.",
            ty.name,
            scalars::expected(scalar),
            node.shown()
        ))
    };
    let (text, mut value) = (node.name().map_err(|_| unknown())?, 0);
    // Bits without a name stand as a number among the names.
    let unused = 64 - 8 * scalar.size();
    let fits = |&bits: &i64| bits << unused >> unused == bits || (bits as u64) << unused >> unused == bits as u64;
    for name in text.split(|char| ty.flags && char == ',').map(str::trim) {
        let unnamed = || name.parse().ok().filter(|bits| ty.flags && text.contains(',') && fits(bits));
        value |= value_named(ty, node, name)?.or_else(unnamed).ok_or_else(unknown)?;
    }
    target.copy_from_slice(&value.to_le_bytes()[..target.len()]);
    Ok(())
}

/// As [`read`], but a number must be that of a member, or of several flags. An enum without members takes any.
pub(super) fn read_named(ty: &Type, scalar: Scalar, node: Node, target: &mut [u8]) -> Checked {
    read(ty, scalar, node, target)?;
    let (value, members) = (scalars::integer_in(scalar, target) as i64, ty.enum_values());
    let within = members.iter().map(|member| member.1).filter(|bits| value & bits == *bits);
    let is_named =
        if ty.flags { within.fold(0, |all, bits| all | bits) == value } else { members.iter().any(|m| m.1 == value) };
    if is_named || members.is_empty() {
        return Ok(());
    }
    let all = Vec::from_iter(members.iter().map(|(name, bits)| format!("{name} = {bits}"))).join(", ");
    Err(node.problem(format!("{} has no value {}. Choose from {}.", ty.name, node.shown(), excerpt(&all))))
}
