//! Works out what is constant in a body. This removes the exits that no row can take, as for a clamp to fixed limits.

use super::check::{Body, Value};
use super::operations::{Kind, Operation};

const ZERO: Value = Value::Constant(Kind::Word, 0);
const ONE_F32: Value = Value::Constant(Kind::Word, 1_f32.to_bits() as u64);

pub(super) fn apply(body: &mut Body) {
    for index in 0..body.values.len() {
        let value = body.values[index];
        let Value::Computed(operation, inputs) = value else { continue };
        let [a, b, c] = inputs.map(|input| body.values[input]);
        let bits = |input: usize| if let Value::Constant(_, bits) = body.values[input] { Some(bits) } else { None };
        body.values[index] = match operation {
            _ if value.inputs().iter().all(|&input| bits(input).is_some()) => {
                Value::Constant(value.kind(), operation.evaluate(inputs.map(|input| bits(input).unwrap_or(0))))
            }
            Operation::And if a == ZERO || b == ZERO => ZERO,
            Operation::Or if a == ZERO => b,
            Operation::Or if b == ZERO => a,
            Operation::MulF32 if b == ONE_F32 => a,
            Operation::Select if b == c => b,
            _ => value,
        };
    }
    body.exit = body.exit.filter(|&exit| body.values[exit] != ZERO);
}
