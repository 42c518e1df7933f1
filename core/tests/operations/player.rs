//! Plays any bytes as calls on a world, and checks after each what must hold whatever the calls were.

use ferrecs::host::{self, HostWorld};
use ferrecs::{Cleanup, Error};

use crate::heap::Heap;
use crate::picture::{self, Value};
use crate::steps::Steps;

/// Beyond this, the checks would take longer than the search gains.
const MAX_ENTITIES: usize = 300;

pub fn play(script: &[u8]) {
    let (heap, mut steps) = (Heap::default(), Steps::new(script));
    let mut host = HostWorld::new(usize::from(steps.byte() % 4) * 8, Box::new(heap.clone())).unwrap();
    let world = host.core();
    let aspect = world.add_aspect();
    world.own::<Value<12>>(aspect).unwrap();
    world.share::<Value<24>>().unwrap();
    world.configure_relation::<Value<0>>(Cleanup::Despawn, false).unwrap();
    world.configure_relation::<Value<6>>(Cleanup::Remove, true).unwrap();
    let everyone = world.query().include_abstract().include_disabled().compile().unwrap();
    steps.queries.push(everyone);
    let mut before = picture::take(world, everyone);
    while !steps.is_done() && host.core().len() < MAX_ENTITIES {
        let dice = steps.byte();
        heap.allow((dice >= 200).then_some(dice % 8));
        let is_simple = !host.core().is_locked() && !steps.observes;
        let (name, outcome) = steps.take(host.core());
        heap.allow(None);
        heap.follow(host.journal());
        host::audit(host.core()).unwrap_or_else(|finding| panic!("after {name} gave {outcome:?}: {finding}"));
        let after = picture::take(host.core(), everyone);
        // A buffer keeps the commands before the one that fails, and a base its change if a variant cannot follow.
        if let Some(error) = outcome
            .err()
            .filter(|error| is_simple && !matches!(error, Error::Command { .. } | Error::VariantsBehind(_)))
        {
            assert!(before == after, "{name} failed, and changed the world: {error}");
        }
        before = after;
    }
}
