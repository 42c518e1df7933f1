//! Edits of parts of a value. The core applies them to bytes, and hands those of any other value to its owner.

use super::reply::Refusal;
use crate::tooling::json::{Edit, Segment};
use crate::tooling::wire::Graph;
use crate::tooling::{Kind, Schemas, TypeId};

/// Changes a part of a value that has a size.
pub(super) fn apply(schemas: &Schemas, mut id: TypeId, edit: &Edit, mut bytes: &mut [u8]) -> Result<(), Refusal> {
    for segment in &edit.path {
        let (part, offset) = match (&schemas.get(id).kind, segment) {
            (Kind::Struct(fields), &Segment::Position(position)) => {
                (fields[position as usize].ty, fields[position as usize].offset)
            }
            (&Kind::FixedArray(element, _), Segment::Position(position)) => {
                (element, position * schemas.get(element).size.unwrap_or(0))
            }
            (&Kind::Nullable(value, offset), _) if bytes[0] != 0 => (value, offset),
            _ => return Err(Refusal::bad("The path leads through a value that is null. Give the whole of that.")),
        };
        (id, bytes) = (part, &mut bytes[offset as usize..]);
    }
    let value = Graph::parse(&edit.value).ok().filter(|graph| graph.count() == 0);
    let value = value.ok_or_else(|| Refusal::bad("The value is of an earlier version. Give one of today's."))?;
    bytes.iter_mut().zip(value.bytes).for_each(|(old, new)| *old = *new);
    Ok(())
}

/// The bytes of a `Task::Edit`.
pub(super) fn encode(edits: &[Edit]) -> Vec<u8> {
    let number = |number: usize| (number as u32).to_le_bytes();
    let mut bytes = number(edits.len()).to_vec();
    for Edit { path, value } in edits {
        bytes.extend(number(path.len()));
        for segment in path {
            let (position, key) = match segment {
                Segment::Position(position) => (*position, &[][..]),
                Segment::Key(key) => (0, &key[..]),
            };
            bytes.extend([&position.to_le_bytes(), &number(key.len()), key].concat());
        }
        bytes.extend([&number(value.len()), &value[..]].concat());
    }
    bytes
}
