//! Component types whose values show damage, and all that can be read of a world.

use ferrecs::{ComponentId, ComponentType, Entity, Query, World};

/// `N` copies of one byte.
#[derive(Clone, Copy)]
pub struct Value<const N: usize>(pub [u8; N]);

pub trait Seeded: ferrecs::Component {
    fn of(seed: u8) -> Self;

    /// Panics if the value is not one that `of` gave.
    fn seed(&self) -> u8 {
        0
    }
}

impl<const N: usize> Seeded for Value<N> {
    fn of(seed: u8) -> Self {
        Self([seed; N])
    }

    fn seed(&self) -> u8 {
        assert!(self.0.iter().all(|&byte| byte == self.0[0]), "a value is torn: {:?}", self.0);
        self.0.first().copied().unwrap_or(0)
    }
}

impl Seeded for ferrecs::Abstract {
    fn of(_: u8) -> Self {
        Self
    }
}

impl Seeded for ferrecs::Disabled {
    fn of(_: u8) -> Self {
        Self
    }
}

pub const KINDS: u8 = 8;

/// Evaluates `$body` with `$T` as the type that `$kind` chooses.
macro_rules! typed {
    ($kind:expr, $T:ident => $body:expr) => {
        typed!(@ $kind, $T, $body, 0 Value<0>, 1 Value<1>, 2 Value<6>, 3 Value<12>, 4 Value<24>, 5 Value<70>,
            6 ferrecs::Abstract, 7 ferrecs::Disabled)
    };
    (@ $kind:expr, $T:ident, $body:expr, $($number:literal $type:ty),+) => {
        match $kind % crate::picture::KINDS {
            $($number => {
                #[allow(unused_imports, reason = "two of the types are the library's")]
                use crate::picture::Value;
                type $T = $type;
                $body
            })+
            _ => unreachable!(),
        }
    };
}
pub(crate) use typed;

#[derive(PartialEq, Debug)]
pub struct Row {
    entity: Entity,
    components: Vec<(ComponentId, u8, bool)>,
    kin: (Option<Entity>, Option<Entity>, Vec<Entity>),
    name: Option<String>,
}

/// Reads everything about the entities of `everyone`, in the order of their handles.
pub fn take(world: &mut World, everyone: Query) -> Vec<Row> {
    let mut entities: Vec<_> = world.entities(everyone).unwrap().collect();
    assert_eq!(entities.len(), world.len());
    entities.sort_by_key(|entity| entity.to_raw());
    let types: Vec<_> = (0..KINDS).map(|kind| typed!(kind, T => ComponentType::of::<T>().unwrap())).collect();
    let row = |entity| {
        let read = |id: ComponentId| {
            let kind = types.iter().position(|&ty| ty == id.component_type()).unwrap() as u8;
            typed!(kind, T => (id, world.get_keyed::<T>(entity, id.key()).unwrap().seed(), world.is_enabled::<T>(entity)))
        };
        let kin = (world.parent(entity), world.base(entity), world.children(entity).collect());
        Row { entity, components: world.components(entity).map(read).collect(), kin, name: world.name(entity) }
    };
    entities.into_iter().map(row).collect()
}
