//! The process-wide table of component types and their layouts.
//!
//! It holds names and sizes, never a pointer into a host, so it may outlive the code that filled it.

use std::any::{TypeId, type_name};
use std::fmt;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::error::{Error, Result};

/// The most component types that a process registers.
pub const MAX_TYPES: usize = u16::MAX as usize;

/// Marks an entity that queries skip unless they name this or ask to include it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Disabled;

/// Marks a base for inheritance. Queries skip it unless they name this or ask to include it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Abstract;

/// How a type's values are stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Layout {
    /// The type has no data, and so no column.
    Empty,
    /// The core moves the values as bytes.
    Bytes {
        /// The distance between two values.
        size: u32,
        /// The alignment that the first value needs.
        align: u32,
    },
    /// Only the host may touch the values. The core tells it which rows to move.
    Managed,
    /// A managed value that belongs to one entity: it is never copied, and the host hears when it comes and goes.
    Behavior,
}

impl Layout {
    /// Whether only the host may touch the values.
    pub(crate) const fn is_managed(self) -> bool {
        matches!(self, Self::Managed | Self::Behavior)
    }
}

/// A component type, as all worlds of the process know it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(transparent)]
pub struct ComponentType(pub(crate) u16);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Rust(TypeId),
    #[cfg(feature = "host")]
    Host(u32, Layout, bool),
}

static BY_IDENTITY: LazyLock<DashMap<Identity, ComponentType>> = LazyLock::new(|| {
    let known =
        [(TypeId::of::<Disabled>(), ComponentType::DISABLED), (TypeId::of::<Abstract>(), ComponentType::ABSTRACT)];
    known.into_iter().map(|(id, ty)| (Identity::Rust(id), ty)).collect()
});

/// A bit for each type that is sparse in every world.
static SPARSE: [AtomicU64; MAX_TYPES.div_ceil(64)] = [const { AtomicU64::new(0) }; MAX_TYPES.div_ceil(64)];

const SHORTCUT_BUCKETS: usize = 256;

/// The first few Rust types of each hash, which are found without a lock.
static SHORTCUTS: [[OnceLock<(TypeId, ComponentType)>; 4]; SHORTCUT_BUCKETS] =
    [const { [const { OnceLock::new() }; 4] }; SHORTCUT_BUCKETS];

static TYPES: LazyLock<RwLock<Vec<(&str, Layout)>>> = LazyLock::new(|| {
    RwLock::new(vec![
        ("entities", Layout::Bytes { size: 8, align: 8 }),
        ("records", Layout::Bytes { size: 12, align: 4 }),
        ("archetype states", Layout::Bytes { size: 8, align: 4 }),
        ("hierarchy nodes", Layout::Bytes { size: 20, align: 4 }),
        ("enabled bits", Layout::Bytes { size: 8, align: 8 }),
        ("sparse heads", Layout::Bytes { size: 4, align: 4 }),
        ("sparse entries", Layout::Bytes { size: 32, align: 8 }),
        ("name", Layout::Empty),
        ("parent", Layout::Empty),
        ("tag", Layout::Empty),
        ("Disabled", Layout::Empty),
        ("Abstract", Layout::Empty),
        ("base", Layout::Empty),
    ])
});

/// The layouts of the first types, which every new archetype asks for, and which are found here without a lock.
static LAYOUTS: [OnceLock<Layout>; 1024] = [const { OnceLock::new() }; 1024];

impl ComponentType {
    /// The column of an archetype's entity handles. No component has this type, so 0 can mean "none".
    pub(crate) const ENTITIES: Self = Self(0);
    pub(crate) const RECORDS: Self = Self(1);
    pub(crate) const STATES: Self = Self(2);
    pub(crate) const NODES: Self = Self(3);
    pub(crate) const BITS: Self = Self(4);
    pub(crate) const HEADS: Self = Self(5);
    pub(crate) const ENTRIES: Self = Self(6);
    /// An item of a spawn that is never stored: its value is the entity's name, in UTF-16.
    pub(crate) const NAME: Self = Self(7);
    /// An item that is never stored: its key is the entity's parent.
    pub(crate) const PARENT: Self = Self(8);
    /// A string tag. Its key is a link, whose number stands for the string.
    pub(crate) const TAG: Self = Self(9);
    pub(crate) const DISABLED: Self = Self(10);
    pub(crate) const ABSTRACT: Self = Self(11);
    /// The exclusive relation from an instance to its base.
    pub(crate) const BASE: Self = Self(12);

    /// Whether an entity has it in every aspect that it is a member of. No aspect can own such a type.
    pub(crate) const fn is_universal(self) -> bool {
        self.0 >= Self::NAME.0 && self.0 <= Self::BASE.0
    }

    /// The type of `T`, registered on first use.
    #[inline]
    pub fn of<T: super::Component>() -> Result<Self> {
        let id = TypeId::of::<T>();
        let bucket = &SHORTCUTS[FxBuildHasher.hash_one(id) as usize % SHORTCUT_BUCKETS];
        match bucket.iter().map_while(OnceLock::get).find(|known| known.0 == id) {
            Some(&(_, ty)) => Ok(ty),
            None => Self::register::<T>(bucket),
        }
    }

    #[cold]
    fn register<T: super::Component>(bucket: &[OnceLock<(TypeId, Self)>]) -> Result<Self> {
        let layout = match u32::try_from(size_of::<T>()).map_err(|_| Error::OutOfMemory)? {
            0 => Layout::Empty,
            size => Layout::Bytes { size, align: align_of::<T>() as u32 },
        };
        let known = (TypeId::of::<T>(), Self::intern(Identity::Rust(TypeId::of::<T>()), type_name::<T>(), layout)?);
        _ = bucket.iter().find(|entry| *entry.get_or_init(|| known) == known);
        Ok(known.1)
    }

    /// The type that a host calls `number`. A reloaded host counts from the start and gets the same types.
    #[cfg(feature = "host")]
    pub(crate) fn of_host(number: u32, layout: Layout, is_sparse: bool) -> Result<Self> {
        let ty = Self::intern(Identity::Host(number, layout, is_sparse), "a host type", layout)?;
        SPARSE[ty.index() / 64].fetch_or(u64::from(is_sparse) << (ty.index() % 64), Ordering::Relaxed);
        Ok(ty)
    }

    /// Whether its host has registered it as sparse.
    #[inline]
    pub(super) fn is_always_sparse(self) -> bool {
        SPARSE[self.index() / 64].load(Ordering::Relaxed) >> (self.index() % 64) & 1 != 0
    }

    fn intern(identity: Identity, name: &'static str, layout: Layout) -> Result<Self> {
        if let Some(known) = BY_IDENTITY.get(&identity) {
            return Ok(*known);
        }
        let entry = BY_IDENTITY.entry(identity).or_try_insert_with(|| {
            let mut types = TYPES.write().unwrap_or_else(PoisonError::into_inner);
            let ty = Self(u16::try_from(types.len()).map_err(|_| Error::TooManyTypes)?);
            types.push((name, layout));
            Ok(ty)
        })?;
        Ok(*entry)
    }

    pub(crate) fn layout(self) -> Layout {
        let look_up = || TYPES.read().unwrap_or_else(PoisonError::into_inner)[self.index()].1;
        LAYOUTS.get(self.index()).map_or_else(look_up, |known| *known.get_or_init(look_up))
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = TYPES.read().unwrap_or_else(PoisonError::into_inner)[self.index()].0;
        f.write_str(name)
    }
}
