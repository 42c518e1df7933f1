//! The types of the exports' signatures, which tell `cargo xtask codegen` what C# method to write around each.
//!
//! | In an export | In its C# method |
//! |---|---|
//! | `&mut NativeWorld` | Nothing: the method is one of `WorldAccess`, which holds the world's guard |
//! | A reference or pointer to another opaque type, `Address` or `Owned<T>` | `nint` |
//! | `&T`, `&mut T` | `in T`, `out T` |
//! | `&Span<T>`, `&mut Span<T>` | `ReadOnlySpan<T>`, `Span<T>`, pinned for the call |
//! | `&mut Listing<T>` | The result, if it is last and there is no other; else an `out` span |
//! | `RawEntity`, `Token`, `Flag`, `Index`, `Code<E>` | `Entity`, `ComponentType`, `bool`, `int`, the enum `E` |
//! | `-> Code<Status>` | With a world, a `bool`, and the failure is thrown after the guard. Without, a throw |

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use interoptopus::inventory::{Inventory, TypeId};
use interoptopus::lang::types::{Type, TypeInfo, TypeKind};

/// An entity's bits, which may be zero or anything else.
pub type RawEntity = u64;
/// The core's number for a component type.
pub type Token = u32;
/// Zero or one.
pub type Flag = u32;
/// A position or a count, below 2^31.
pub type Index = u32;
/// Where an object of this library is. It comes from `hand_out`, and goes back as an [`Owned`].
pub type Address = usize;
/// The number of a member of `E`.
pub type Code<E> = <E as Numbered>::Number;

/// Lets [`Code`] name an enum and still be a plain number.
pub trait Numbered {
    /// Always `u32`.
    type Number;
}

impl<E> Numbered for E {
    type Number = u32;
}

/// The two words of a span or a listing.
#[repr(C)]
#[doc(alias = "shared layout")]
struct RawSpan {
    first: *mut c_void,
    length: usize,
}

/// Values of the caller's. Only the generated C# makes one, from a span that it keeps pinned during the call.
#[repr(transparent)]
pub struct Span<T>(RawSpan, PhantomData<T>);

impl<T> Span<T> {
    /// The values, unless they are those of a null string or array.
    pub fn optional(&self) -> Option<&[T]> {
        (!self.0.first.is_null()).then_some(self)
    }
}

impl<T> Deref for Span<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: a span that is not empty has the address and the length of a pinned C# span of the same type.
        if self.0.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0.first.cast(), self.0.length) } }
    }
}

impl<T> DerefMut for Span<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let RawSpan { first, length } = self.0;
        // SAFETY: as in `deref`, and an export that takes `&mut Span` is given a span that C# may write.
        if length == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(first.cast(), length) } }
    }
}

/// Values that an export shows its caller. They stay in place until the next call on their owner.
#[repr(transparent)]
pub struct Listing<T>(RawSpan, PhantomData<T>);

impl<T> Listing<T> {
    /// Shows these values. A listing that shows none is null.
    #[inline(always)]
    pub fn show(&mut self, values: *const [T]) {
        self.0 = RawSpan { first: values.cast_mut().cast(), length: values.len() };
    }
}

/// Gives the caller an object.
pub fn hand_out<T>(object: T) -> Address {
    Box::into_raw(Box::new(object)) as Address
}

/// An object that the caller gives back. Only its one owner in C# passes its address, and only once.
#[repr(transparent)]
pub struct Owned<T>(pub Box<T>);

/// A struct of the core's, whose C# twin is generated from it.
#[repr(transparent)]
pub struct Shared<T>(pub T);

macro_rules! passed_as {
    ($($name:ident: $number:ty),+) => {$(
        // SAFETY: an `Owned` is one address. Exports take the others only behind references, which have no layout.
        unsafe impl<T> TypeInfo for $name<T> {
            const WIRE_SAFE: bool = false;
            const RAW_SAFE: bool = true;
            const ASYNC_SAFE: bool = false;
            const SERVICE_SAFE: bool = false;
            const SERVICE_CTOR_SAFE: bool = false;

            fn id() -> TypeId {
                <$number>::id()
            }

            fn kind() -> TypeKind {
                <$number>::kind()
            }

            fn ty() -> Type {
                <$number>::ty()
            }

            fn register(inventory: &mut impl Inventory) {
                <$number>::register(inventory);
            }
        }
    )+};
}

passed_as!(Span: u8, Listing: u8, Shared: u8, Owned: usize);
