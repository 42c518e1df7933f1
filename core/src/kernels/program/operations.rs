//! The operations of a vector program. None can fail, and each rounds as IEEE 754 says. A truth value is 0 or 1.

use super::{BLOCK, Isa};

/// The bits of a value that all rows share. A word is in the low half.
pub(super) type Scalar = u64;

/// What a value is for one row.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Kind {
    Word,
    Double,
}

impl Kind {
    const fn of<T>() -> Self {
        if size_of::<T>() == 8 { Self::Double } else { Self::Word }
    }

    /// The bytes of a register, which holds one value for each row of a block.
    pub(super) const fn register_size(self) -> usize {
        match self {
            Self::Word => 4 * BLOCK,
            Self::Double => 8 * BLOCK,
        }
    }
}

/// A chain has instructions of its own for the first group, so only the second is compiled for whole registers.
macro_rules! operations {
    (chained { $($chained:tt)+ } others { $($others:tt)+ }) => {
        operations!(@all $($chained)+ $($others)+);
        operations!(@registers $($others)+);
    };
    (@all $($name:ident($($input:ident: $type:ty),+) -> $result:ty = $value:expr;)+) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(super) enum Operation {
            $($name),+
        }

        impl Operation {
            pub(super) const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),+];

            /// The kinds of the inputs, and that of the result.
            pub(super) fn signature(self) -> (&'static [Kind], Kind) {
                match self {
                    $(Self::$name => (const { &[$(Kind::of::<$type>()),+] }, Kind::of::<$result>())),+
                }
            }

            /// Computes one value.
            pub(super) fn evaluate(self, inputs: [Scalar; 3]) -> Scalar {
                let mut output = [0; 8];
                match self {
                    $(Self::$name => {
                        let [$($input,)+ ..] = inputs;
                        $(let $input = <$type>::from_le_bytes(std::array::from_fn(|byte| $input.to_le_bytes()[byte]));)+
                        let value: $result = $value;
                        output[..size_of::<$result>()].copy_from_slice(&value.to_le_bytes());
                    })+
                }
                Scalar::from_le_bytes(output)
            }
        }
    };
    (@registers $($name:ident($($input:ident: $type:ty),+) -> $result:ty = $value:expr;)+) => {
        impl Operation {
            /// Computes a whole register.
            ///
            /// # Safety
            /// `output` is an aligned register of the result's kind, and each input that the signature has is the
            /// address of a block of initialised values of its kind.
            pub(super) unsafe fn apply(self, isa: Isa, output: *mut u8, inputs: [*mut u8; 3]) {
                match self {
                    $(Self::$name => {
                        let [$($input,)+ ..] = inputs;
                        isa.run(#[inline(always)] move || {
                            for row in 0..BLOCK {
                                // SAFETY: an input has `BLOCK` values, and any bits are a valid number.
                                $(let $input = unsafe { $input.cast::<$type>().add(row).read_unaligned() };)+
                                let value: $result = $value;
                                // SAFETY: the output has room for `BLOCK` values of the result's type.
                                unsafe { output.cast::<$result>().add(row).write(value) };
                            }
                        });
                    })+
                    _ => unreachable!("{self:?} is planned as part of a chain"),
                }
            }
        }
    };
}

/// IEEE 754's `minimum` or `maximum`: a NaN wins, and negative zero is below positive zero.
macro_rules! extreme {
    ($type:ty, $a:ident $beats:tt $b:ident, $merge:tt) => {{
        let (first, second) = (if $a $beats $b { $a } else { $b }, if $b $beats $a { $b } else { $a });
        let merged = <$type>::from_bits(first.to_bits() $merge second.to_bits());
        if $a.is_nan() | $b.is_nan() { $a + $b } else { merged }
    }};
}

/// Rounds toward zero, and gives zero unless the magnitude is below 2^31. A saturating cast is not vectorised.
macro_rules! truncate {
    ($a:ident) => {{
        let within = if $a.abs() < 2_147_483_648.0 { $a } else { 0.0 };
        // SAFETY: `within` is finite, and its whole part fits an `i32`.
        unsafe { within.to_int_unchecked() }
    }};
}

operations! {
    chained {
        AddF32(a: f32, b: f32) -> f32 = a + b;
        SubF32(a: f32, b: f32) -> f32 = a - b;
        MulF32(a: f32, b: f32) -> f32 = a * b;
        DivF32(a: f32, b: f32) -> f32 = a / b;
        MinF32(a: f32, b: f32) -> f32 = extreme!(f32, a < b, |);
        MaxF32(a: f32, b: f32) -> f32 = extreme!(f32, a > b, &);
        NegF32(a: f32) -> f32 = -a;
        AbsF32(a: f32) -> f32 = a.abs();
        SqrtF32(a: f32) -> f32 = a.sqrt();
        EqualF32(a: f32, b: f32) -> u32 = u32::from(a == b);
        LessF32(a: f32, b: f32) -> u32 = u32::from(a < b);
        AtMostF32(a: f32, b: f32) -> u32 = u32::from(a <= b);
        Add(a: u32, b: u32) -> u32 = a.wrapping_add(b);
        Sub(a: u32, b: u32) -> u32 = a.wrapping_sub(b);
        And(a: u32, b: u32) -> u32 = a & b;
        Or(a: u32, b: u32) -> u32 = a | b;
        Xor(a: u32, b: u32) -> u32 = a ^ b;
        Equal(a: u32, b: u32) -> u32 = u32::from(a == b);
        LessI32(a: i32, b: i32) -> u32 = u32::from(a < b);
        Select(condition: u32, a: u32, b: u32) -> u32 = if condition != 0 { a } else { b };
    }
    others {
        FloorF32(a: f32) -> f32 = a.floor();
        CeilingF32(a: f32) -> f32 = a.ceil();
        TruncateF32(a: f32) -> f32 = a.trunc();
        RoundF32(a: f32) -> f32 = a.round_ties_even();

        AddF64(a: f64, b: f64) -> f64 = a + b;
        SubF64(a: f64, b: f64) -> f64 = a - b;
        MulF64(a: f64, b: f64) -> f64 = a * b;
        DivF64(a: f64, b: f64) -> f64 = a / b;
        MinF64(a: f64, b: f64) -> f64 = extreme!(f64, a < b, |);
        MaxF64(a: f64, b: f64) -> f64 = extreme!(f64, a > b, &);
        NegF64(a: f64) -> f64 = -a;
        AbsF64(a: f64) -> f64 = a.abs();
        SqrtF64(a: f64) -> f64 = a.sqrt();
        FloorF64(a: f64) -> f64 = a.floor();
        CeilingF64(a: f64) -> f64 = a.ceil();
        TruncateF64(a: f64) -> f64 = a.trunc();
        RoundF64(a: f64) -> f64 = a.round_ties_even();
        EqualF64(a: f64, b: f64) -> u32 = u32::from(a == b);
        LessF64(a: f64, b: f64) -> u32 = u32::from(a < b);
        AtMostF64(a: f64, b: f64) -> u32 = u32::from(a <= b);

        Mul(a: u32, b: u32) -> u32 = a.wrapping_mul(b);
        ShiftLeft(a: u32, b: u32) -> u32 = a.wrapping_shl(b);
        ShiftRightI32(a: i32, b: u32) -> i32 = a.wrapping_shr(b);
        ShiftRightU32(a: u32, b: u32) -> u32 = a.wrapping_shr(b);
        LessU32(a: u32, b: u32) -> u32 = u32::from(a < b);
        // An `if` here is compiled to a choice between two addresses, which is not vectorised.
        SelectF64(condition: u32, a: u64, b: u64) -> u64 = b ^ ((a ^ b) & u64::from(condition != 0).wrapping_neg());

        I32ToF32(a: i32) -> f32 = a as f32;
        I32ToF64(a: i32) -> f64 = f64::from(a);
        U32ToF64(a: u32) -> f64 = f64::from(a);
        F32ToF64(a: f32) -> f64 = f64::from(a);
        F64ToF32(a: f64) -> f32 = a as f32;
        F32ToI32(a: f32) -> i32 = truncate!(a);
        F64ToI32(a: f64) -> i32 = truncate!(a);
    }
}
