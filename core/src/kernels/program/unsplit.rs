//! Finds bodies that do the same to each word of a row, such as `position += velocity * time`.
//!
//! Such a body runs on the columns as plain arrays of words, which saves splitting the rows into fields.

use std::collections::HashMap;

use super::check::{Body, Field, Value};

/// Rewrites the body for rows of one word if it can, and returns how many of its rows an original one now is.
pub(super) fn apply(body: &mut Body) -> usize {
    let Some(size) = uniform_size(body) else { return 1 };
    body.stores.retain(|(field, _)| field.offset == 0);
    body.sizes[1..].fill(4);
    // What is left depends only on the first words. The other loads would now be out of bounds.
    for value in &mut body.values {
        if let Value::Load(field @ Field { source: 1.., .. }) = value {
            field.offset = 0;
        }
    }
    size / 4
}

/// The size of all the columns in use, if each word of those that are written is the same function of its own kind.
fn uniform_size(body: &Body) -> Option<usize> {
    let size = body.sizes[body.stores.first().filter(|_| body.exit.is_none())?.0.source];
    let is_word = |field: Field| field.width == 4 && field.offset.is_multiple_of(4) && body.sizes[field.source] == size;

    // For each value: a number that values of one form share, and the offset of the words that it depends on.
    let mut numbers = HashMap::new();
    let mut forms: Vec<(usize, Option<usize>)> = Vec::new();
    for value in &body.values {
        let mut offsets = value.inputs().iter().filter_map(|&input| forms[input].1);
        let first = offsets.next();
        let (form, offset) = match *value {
            Value::Load(field) if field.source > 0 => {
                (Value::Load(Field { offset: 0, ..field }), Some(is_word(field).then_some(field.offset)?))
            }
            Value::Computed(_, _) if offsets.any(|other| Some(other) != first) => return None,
            Value::Computed(operation, inputs) => (Value::Computed(operation, inputs.map(|at| forms[at].0)), first),
            same => (same, None),
        };
        let next = numbers.len();
        forms.push((*numbers.entry(form).or_insert(next), offset));
    }

    let fits = |&(field, value): &(Field, usize)| {
        let alike =
            body.stores.iter().filter(|other| other.0.source == field.source && forms[other.1].0 == forms[value].0);
        is_word(field) && forms[value].1.is_none_or(|offset| offset == field.offset) && alike.count() * 4 == size
    };
    body.stores.iter().all(fits).then_some(size)
}
