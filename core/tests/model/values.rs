//! Components of several sizes, each made from one seed so that a byte out of place shows.

use std::array::from_fn;
use std::fmt::Debug;

use ferrecs::Component;

pub trait Value: Component + PartialEq + Debug {
    fn of(seed: u8) -> Self;
}

macro_rules! values {
    ($($(#[$layout:meta])* $name:ident [$element:ty; $length:literal])+) => {
        $(
            #[derive(Clone, Copy, PartialEq, Debug)]
            $(#[$layout])*
            pub struct $name([$element; $length]);

            impl Value for $name {
                fn of(seed: u8) -> Self {
                    Self(from_fn(|n| <$element>::MAX / 255 * <$element>::from(seed.wrapping_add(n as u8))))
                }
            }
        )+

        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum Kind { $($name),+ }

        pub const KINDS: &[Kind] = &[$(Kind::$name),+];
    };
}

values! {
    Byte [u8; 1]
    Word [u32; 1]
    Triple [u32; 3]
    Wide [u64; 5]
    #[repr(align(64))]
    Aligned [u16; 9]
    Tag [u8; 0]
}

impl Kind {
    /// Whether the second aspect owns the type.
    pub fn is_aside(self) -> bool {
        matches!(self, Self::Triple | Self::Aligned)
    }
}

/// Evaluates `$body` with `$ty` standing for the type of `$kind`.
macro_rules! typed {
    ($kind:expr, $ty:ident => $body:expr) => {
        typed!($kind, $ty => $body, Byte Word Triple Wide Aligned Tag)
    };
    ($kind:expr, $ty:ident => $body:expr, $($name:ident)+) => {
        match $kind {
            $(crate::values::Kind::$name => {
                type $ty = crate::values::$name;
                $body
            })+
        }
    };
}
pub(crate) use typed;
