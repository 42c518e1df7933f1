//! A world that plays scripts, and is checked after every restore.

use ferrecs::host::{self, HostWorld};
use ferrecs::tooling::Fault;
use ferrecs::tooling::snapshot::Snapshot;
use ferrecs::tooling::wire::Graph;
use ferrecs::{Clause, Cleanup, Key, Query};

use crate::heap::Heap;
use crate::picture::{self, KINDS, Row, Seeded, Value, typed};
use crate::sample::{self, SCHEMAS};
use crate::steps::Steps;

pub struct Stage {
    pub host: HostWorld,
    pub heap: Heap,
    pub everyone: Query,
}

impl Stage {
    /// `first` chooses the order in which the types are ranked.
    pub fn new(first: u8) -> Self {
        let heap = Heap::default();
        let mut host = HostWorld::new(usize::from(first % 4) * 8, Box::new(heap.clone())).unwrap();
        sample::RESOURCES.iter().for_each(|&ty| _ = host.have_resource(ty, true).unwrap());
        let world = host.core();
        let aspect = world.add_aspect();
        world.own::<Value<12>>(aspect).unwrap();
        world.share::<Value<24>>().unwrap();
        world.configure_relation::<Value<0>>(Cleanup::Despawn, false).unwrap();
        world.configure_relation::<Value<6>>(Cleanup::Remove, true).unwrap();
        for kind in (0..KINDS).map(|step| first.wrapping_add(step)) {
            typed!(kind, T => world.query().term::<T>(Clause::Reads, Key::PLAIN).compile().unwrap());
        }
        let everyone = world.query().include_abstract().include_disabled().compile().unwrap();
        Self { host, heap, everyone }
    }

    /// Plays a script and unlocks the world. Returns false if it added an observer, which a restore does not undo.
    pub fn play(&mut self, script: &[u8]) -> bool {
        let (mut steps, world) = (Steps::new(script), self.host.core());
        steps.queries.push(self.everyone);
        while !steps.is_done() && world.len() < 200 {
            _ = steps.take(world);
        }
        while world.is_locked() {
            _ = world.unlock();
        }
        self.check();
        !steps.observes
    }

    pub fn capture(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        snapshot.capture(self.host.core()).unwrap();
        snapshot
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let graph = sample::graph(self.host.core());
        self.capture().to_bytes(&SCHEMAS, Graph::parse(&graph).unwrap()).unwrap()
    }

    pub fn picture(&mut self) -> Vec<Row> {
        picture::take(self.host.core(), self.everyone)
    }

    pub fn restore(&mut self, snapshot: &mut Snapshot) -> Result<(), Fault> {
        let outcome = snapshot.prepare(self.host.core(), &SCHEMAS).and_then(|()| {
            let keys: Vec<_> =
                (100..).zip(snapshot.links()).map(|(n, link)| link.key.unwrap_or(Key::link(n))).collect();
            snapshot.restore(self.host.core(), &SCHEMAS, &keys)
        });
        self.check();
        outcome
    }

    /// Restores bytes that may be anything. The world is sound afterwards, and unchanged if they are refused.
    pub fn try_bytes(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.try_loading(bytes, true)
    }

    pub fn try_loading(&mut self, bytes: &[u8], strict: bool) -> Result<(), Fault> {
        let mut snapshot = Snapshot::from_bytes(bytes)?;
        snapshot.set_strict(strict);
        let before = self.bytes();
        let outcome = self.restore(&mut snapshot);
        assert!(outcome.is_ok() || before == self.bytes(), "a refusal changed the world: {outcome:?}");
        outcome
    }

    /// Gives every component a value that `picture` accepts.
    pub fn mend_values(&mut self) {
        let world = self.host.core();
        for entity in world.entities(self.everyone).unwrap().collect::<Vec<_>>() {
            for key in world.components(entity).map(|id| id.key()).collect::<Vec<_>>() {
                for kind in 0..KINDS {
                    typed!(kind, T => _ = world.get_keyed_mut::<T>(entity, key).map(|value| *value = T::of(1)));
                }
            }
        }
    }

    fn check(&mut self) {
        self.heap.follow(self.host.journal());
        host::audit(self.host.core()).unwrap();
    }
}

/// Gives bytes the length and the checksum that a snapshot has, so that the checks behind those are reached.
pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len().max(20);
    bytes.resize(length, 0);
    bytes[8..16].copy_from_slice(&(length as u64).to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..length - 4]);
    bytes[length - 4..].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Saves the world of a script, damages the bytes as the start of `input` says, restores them over a second
/// world, and plays on there.
pub fn play_damaged(input: &[u8]) {
    let Some((&[first, count], rest)) = input.split_first_chunk() else { return };
    let Some((edits, script)) = rest.split_at_checked(usize::from(count % 8) * 4) else { return };
    let (mut source, mut target) = (Stage::new(first), Stage::new(first / 16));
    source.play(script);
    target.play(&script[script.len() * 3 / 4..]);
    let mut bytes = source.bytes();
    for &[low, high, how, byte] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        match how % 8 {
            0 => bytes.insert(at, byte),
            1 if bytes.len() > 1 => _ = bytes.remove(at),
            2 | 3 => bytes[at] = byte,
            4 => bytes[at] ^= 1 << (byte % 8),
            _ => bytes[at] = bytes[at].wrapping_add(byte % 5).wrapping_sub(2),
        }
    }
    let outcome = target.try_loading(&seal(bytes), edits.is_empty() || count < 128);
    assert!(outcome.is_ok() || !edits.is_empty(), "undamaged bytes were refused: {outcome:?}");
    if outcome.is_ok() {
        target.mend_values();
        target.play(&script[..script.len() / 2]);
        target.host.core().progress(0.5).unwrap();
        source.try_bytes(&target.bytes()).expect("what a world has saved can be read");
    }
}
