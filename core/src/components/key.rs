//! The key that tells apart several components of one type on one entity.

use std::fmt;

use crate::entity::Entity;

const LINK: u64 = 1 << 46;
/// Marks the number of a spawn in a command buffer, which stands for its entity until there is one.
pub(crate) const PLACEHOLDER: u64 = 1 << 45;
const ID_MASK: u64 = (1 << 44) - 1;

/// The encoding of a key, by the names that a host knows it by.
#[cfg(feature = "host")]
pub const KEY_BITS: &[(&str, u64)] = &[
    ("Plain", Key::PLAIN.0),
    ("Any", Key::ANY.0),
    ("AnyTarget", Key::ANY_TARGET.0),
    ("AnyRelation", Key::ANY_RELATION.0),
    ("AnyLink", Key::ANY_LINK.0),
    ("Link", LINK),
    ("Placeholder", PLACEHOLDER),
    ("Number", ID_MASK),
];

/// No key, a relation's target, a link's number, or a wildcard over those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Key(pub(crate) u64);

impl Key {
    /// The component that has no key.
    pub const PLAIN: Self = Self(0);
    /// A wildcard for every key, and for none.
    pub const ANY: Self = Self(1);
    /// A wildcard for every relation and link.
    pub const ANY_TARGET: Self = Self(2);
    /// A wildcard for every relation.
    pub const ANY_RELATION: Self = Self(3);
    /// A wildcard for every link.
    pub const ANY_LINK: Self = Self(4);

    /// The relation to `target`. Despawning the target removes it.
    pub const fn relation(target: Entity) -> Self {
        Self(target.to_raw())
    }

    /// The link to something outside the world, which the caller numbers.
    pub const fn link(number: u32) -> Self {
        Self(LINK | number as u64)
    }

    /// The target, if this is a relation.
    pub const fn target(self) -> Option<Entity> {
        let entity = Entity::from_bits(self.0);
        if entity.generation() == 0 { None } else { Some(entity) }
    }

    pub(crate) const fn placeholder(self) -> Option<usize> {
        if self.0 & !ID_MASK == PLACEHOLDER { Some((self.0 & ID_MASK) as usize) } else { None }
    }

    pub(crate) const fn is_link(self) -> bool {
        self.0 & !ID_MASK == LINK
    }

    pub(crate) const fn is_wildcard(self) -> bool {
        self.0.wrapping_sub(1) < Self::ANY_LINK.0
    }

    /// Whether this names one target, as opposed to none or a wildcard.
    pub(crate) const fn is_specific(self) -> bool {
        self.0 > Self::ANY_LINK.0
    }

    /// Whether this key is `other`, or a wildcard that stands for all that `other` does.
    pub(crate) fn selects(self, other: Self) -> bool {
        self == other
            || match self {
                Self::ANY => true,
                Self::ANY_TARGET => other != Self::PLAIN && other != Self::ANY,
                Self::ANY_RELATION => other.target().is_some(),
                Self::ANY_LINK => other.is_link(),
                _ => false,
            }
    }

    /// Sorts plain first, then relations by their target's index, then the rest by number.
    pub(crate) fn rank(self) -> u64 {
        match self.target() {
            Some(target) => (target.index() as u64 + 1) << 16 | u64::from(target.generation()),
            None if self == Self::PLAIN => 0,
            None => 1 << 63 | self.0,
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.target(), ["plain", "any", "any target", "any relation", "any link"].get(self.0 as usize)) {
            (Some(target), _) => target.fmt(f),
            (None, Some(name)) => f.write_str(name),
            (None, None) => write!(f, "link {}", self.0 & ID_MASK),
        }
    }
}
