//! The instructions of a chain, which pass a value on in the processor's registers, called the accumulator.

use super::Place;

/// What an instruction does with the accumulator `a`, its operand `b` and its mask `m`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Action {
    /// `a = b`
    Load,
    /// `b = a`
    Store,
    SqrtF32,
    AddF32,
    SubF32,
    /// `a = b - a`
    SubFromF32,
    MulF32,
    DivF32,
    /// `a = b / a`
    DivIntoF32,
    MinF32,
    MaxF32,
    Add,
    Sub,
    /// `a = b - a`
    SubFrom,
    And,
    Or,
    Xor,
    /// `m = a < b`, and the other comparisons alike.
    LessF32,
    GreaterF32,
    AtMostF32,
    AtLeastF32,
    EqualF32,
    Equal,
    LessI32,
    GreaterI32,
    /// `a = if a < b { a } else { b }`, and the next three alike.
    KeepIfLess,
    KeepIfGreater,
    ReplaceIfLess,
    ReplaceIfGreater,
    /// `a = a * b + other`, which rounds twice.
    MulAddF32,
    /// `a = a + b * other`, alike.
    AddProductF32,
    SubProductF32,
    /// `a = if m { a } else { b }`
    KeepIf,
    /// `a = if m { b } else { a }`
    ReplaceIf,
    /// `a = if m { a + b } else { a }`, and the next three alike.
    AddF32If,
    SubF32If,
    MulF32If,
    AddIf,
    /// `m = b & other`, where all three are masks.
    MaskAnd,
    /// `m = b & !other`
    MaskAndNot,
    MaskOr,
    /// Asks for bytes of a later block. It has their number in place of a mask.
    Prefetch,
    /// Starts the chain again for the next strip, if there is one.
    End,
}

impl Action {
    /// Whether it can load the accumulator first, which saves an instruction.
    pub(super) fn can_load(self) -> bool {
        (Self::AddF32 as u8..=Self::SubProductF32 as u8).contains(&(self as u8))
    }

    /// The action that gives the same result when the accumulator and the operand change places.
    pub(super) fn swapped(self) -> Option<Self> {
        use Action::*;
        const PAIRS: [[Action; 2]; 9] = [
            [SubF32, SubFromF32],
            [DivF32, DivIntoF32],
            [Sub, SubFrom],
            [LessF32, GreaterF32],
            [AtMostF32, AtLeastF32],
            [LessI32, GreaterI32],
            [KeepIf, ReplaceIf],
            [KeepIfLess, ReplaceIfGreater],
            [KeepIfGreater, ReplaceIfLess],
        ];
        match PAIRS.iter().find(|pair| pair.contains(&self)) {
            Some(pair) => Some(pair[usize::from(pair[0] == self)]),
            None => (!matches!(self, AddF32If | SubF32If | MulF32If | AddIf)).then_some(self),
        }
    }
}

/// Where a conditional action gets its `m` from. Comparing again costs less than storing and loading a mask.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Test {
    Mask,
    /// `a < limit`, and the next three alike.
    Less,
    Greater,
    AtMost,
    AtLeast,
    /// `other < limit`, and the next three alike.
    OtherLess,
    OtherGreater,
    OtherAtMost,
    OtherAtLeast,
}

impl Test {
    /// The test that stands for a comparison of floats, if there is one.
    pub(super) fn of(comparison: Action, is_of_other: bool) -> Option<Self> {
        let tests = match comparison {
            Action::LessF32 => [Self::Less, Self::OtherLess],
            Action::GreaterF32 => [Self::Greater, Self::OtherGreater],
            Action::AtMostF32 => [Self::AtMost, Self::OtherAtMost],
            Action::AtLeastF32 => [Self::AtLeast, Self::OtherAtLeast],
            _ => return None,
        };
        Some(tests[usize::from(is_of_other)])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) action: Action,
    /// Whether the operand is one word for all rows, which is in the file.
    pub(super) is_shared: bool,
    pub(super) operand: Place,
    pub(super) test: Test,
    /// The offset in the file of the mask, or of the test's limit, which is one word for all rows.
    pub(super) mask: u32,
    pub(super) other: Place,
}

impl Instruction {
    pub(super) fn new(action: Action, (operand, is_shared): (Place, bool)) -> Self {
        Self { action, is_shared, operand, test: Test::Mask, mask: 0, other: operand }
    }
}
