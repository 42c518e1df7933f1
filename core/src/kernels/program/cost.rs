//! Estimates for how many rows a plan is faster than a scalar loop. Times are nanoseconds on a core of about 3 GHz.

use super::instruction::Action;
use super::plan::{Plan, Stage};
use super::{BLOCK, Isa};
use crate::kernels::isa::Level;

/// A plan that does not pay for this many rows gains too little for any.
const MOST_ROWS: usize = 2048;

/// Entering a program and leaving it, from a host.
const CALL: f32 = 50.0;

/// What a stage takes.
#[derive(Default)]
struct Cost {
    /// For each block, in vectors of 16 words.
    block: f32,
    /// For each row.
    row: f32,
    /// What an optimised scalar loop takes for the same work on one row, if it predicts each branch.
    scalar: f32,
}

/// The fewest rows from which on the plan is the faster. One row of the caller's is `pieces` rows of the plan's.
pub(super) fn fewest_rows(plan: &Plan, pieces: usize, isa: Isa, scalar_is_optimized: bool) -> Option<usize> {
    let mut total = Cost::default();
    for stage in &plan.stages {
        let costs = match *stage {
            Stage::Chain(ref chain, _) => chain.iter().map(|instruction| of_action(instruction.action)).collect(),
            Stage::Compute { .. } => vec![Cost { block: 16.0, row: 0.0, scalar: 0.15 }],
            Stage::Split { words, .. } | Stage::Merge { words, .. } => {
                vec![Cost { block: 11.0 * words as f32, row: 0.0, scalar: 0.05 * words as f32 }]
            }
            Stage::Gather { .. } | Stage::Scatter { .. } => vec![Cost { block: 0.0, row: 0.35, scalar: 0.08 }],
            Stage::Exit { .. } => vec![Cost { block: 8.0, ..Cost::default() }],
        };
        for Cost { block, row, scalar } in costs {
            total = Cost { block: total.block + block, row: total.row + row, scalar: total.scalar + scalar };
        }
    }
    let width = match isa.level() {
        Level::Baseline if cfg!(target_arch = "aarch64") => 2.0,
        Level::Baseline => 3.0,
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => 1.25,
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => 1.0,
    };
    let copies = plan.columns.iter().filter(|column| column.copy.is_some());
    let fixed = CALL + copies.map(|column| 3.0 * column.stride as f32).sum::<f32>();
    // A host has short vectors of its own, so it takes less for each further piece.
    let scalar = if scalar_is_optimized {
        0.15 + total.scalar * (pieces as f32).sqrt()
    } else {
        3.0 + 15.0 * total.scalar * pieces as f32
    };
    let is_slower = |&rows: &usize| {
        let blocks = (rows * pieces).div_ceil(BLOCK) as f32;
        fixed + blocks * total.block * width + rows as f32 * total.row > rows as f32 * scalar
    };
    Some((0..2 * MOST_ROWS).rfind(is_slower)? + 1).filter(|&rows| rows <= MOST_ROWS)
}

fn of_action(action: Action) -> Cost {
    let (block, scalar) = match action {
        Action::Load | Action::Store => (4.0, 0.02),
        Action::SqrtF32 | Action::DivF32 | Action::DivIntoF32 => (18.0, 0.5),
        Action::MinF32 | Action::MaxF32 => (10.0, 0.2),
        Action::MulAddF32 | Action::AddProductF32 | Action::SubProductF32 => (6.0, 0.14),
        _ => (4.0, 0.06),
    };
    Cost { block, row: 0.0, scalar }
}
