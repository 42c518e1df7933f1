//! Sequences of calls to the C API, with stale handles and bad ids, and with further calls inside every callback.
//!
//! No call may panic, the world's invariants hold whenever it is unlocked, and each destructor runs once.

#![no_main]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use ferrecs::c::Handle;
use ferrecs::c::exports::components::*;
use ferrecs::c::exports::entities::*;
use ferrecs::c::exports::kin::*;
use ferrecs::c::exports::observers::*;
use ferrecs::c::exports::queries::*;
use ferrecs::c::exports::resources::*;
use ferrecs::c::exports::scenes::*;
use ferrecs::c::exports::schemas::*;
use ferrecs::c::exports::snapshots::*;
use ferrecs::c::exports::status::*;
use ferrecs::c::exports::systems::*;
use ferrecs::c::exports::worlds::*;

const NAMES: [&CStr; 4] = [c"Small", c"Large", c"Empty", c"Shared"];
const SIZES: [usize; 4] = [4, 24, 0, 8];
/// Duplicates and instances of trees grow exponentially.
const MOST_ENTITIES: usize = 200;

#[derive(Default)]
struct Program {
    input: RefCell<std::vec::IntoIter<u8>>,
    world: *mut ferrecs_world,
    snapshot: *mut ferrecs_snapshot,
    ids: Vec<(ferrecs_id, usize)>,
    entities: RefCell<Vec<ferrecs_entity>>,
    /// Of every kind, so that each call also gets those of the others.
    handles: RefCell<Vec<*mut c_void>>,
    iterators: RefCell<Vec<ferrecs_iter>>,
    undestroyed: Cell<i32>,
    depth: Cell<u32>,
}

fn checked(status: ferrecs_status) -> ferrecs_status {
    // SAFETY: the text is good until the next failure.
    assert_ne!(status, FERRECS_ERR_PANIC, "{:?}", unsafe { CStr::from_ptr(ferrecs_last_error()) });
    status
}

unsafe extern "C" fn on_call<T>(_: T, user: *mut c_void) -> ferrecs_status {
    // SAFETY: the program outlives its world.
    unsafe { &*user.cast::<Program>() }.nested()
}

unsafe extern "C" fn destroy(user: *mut c_void) {
    // SAFETY: the program outlives its world.
    let program = unsafe { &*user.cast::<Program>() };
    program.undestroyed.set(program.undestroyed.get() - 1);
    program.nested();
}

impl Program {
    fn byte(&self) -> usize {
        self.input.borrow_mut().next().map_or(0, usize::from)
    }

    fn pick<T: Copy + Default>(&self, from: &[T]) -> T {
        from.get(self.byte() % (from.len() + 1)).copied().unwrap_or_default()
    }

    fn entity(&self) -> ferrecs_entity {
        self.pick(&self.entities.borrow())
    }

    fn handle<T>(&self) -> *mut T {
        self.pick(&self.handles.borrow()).cast()
    }

    fn id(&self) -> (ferrecs_id, usize) {
        let (id, size) = self.pick(&self.ids);
        match self.byte() {
            0..160 => (id, size),
            160..230 => (ferrecs_id { key: self.entity(), ..id }, size),
            230..250 => (ferrecs_id { key: FERRECS_ANY_TARGET, ..id }, size),
            _ => (ferrecs_id { r#type: self.byte() as u64, key: 1 << (self.byte() % 64) }, self.byte() % 32),
        }
    }

    fn terms(&self) -> Vec<ferrecs_term> {
        let term = |_| ferrecs_term { id: self.id().0, name: null(), size: 0, access: self.byte() as u32 % 11 };
        (0..self.byte() % 4).map(term).collect()
    }

    fn user(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    fn keep<T>(&self, destructors: i32, make: impl FnOnce(*mut *mut T) -> ferrecs_status) -> ferrecs_status {
        self.undestroyed.set(self.undestroyed.get() + destructors);
        let mut made = null_mut();
        let status = make(&raw mut made);
        self.handles.borrow_mut().extend((!made.is_null()).then_some(made.cast()));
        status
    }

    fn keep_entity(&self, make: impl FnOnce(*mut ferrecs_entity) -> ferrecs_status) -> ferrecs_status {
        let mut made = 0;
        let status = make(&raw mut made);
        self.entities.borrow_mut().extend((made != 0).then_some(made));
        status
    }

    fn nested(&self) -> ferrecs_status {
        self.depth.set(self.depth.get() + 1);
        let calls = if self.depth.get() < 8 { self.byte() % 4 } else { 0 };
        let status = (0..calls).fold(FERRECS_OK, |_, _| self.step());
        self.depth.set(self.depth.get() - 1);
        status
    }

    fn step(&self) -> ferrecs_status {
        let (w, mut buffer, mut count) = (self.world, [self.byte() as u64; 4], 0);
        let (value, flag, name) =
            (buffer.as_mut_ptr().cast::<c_void>(), buffer[0] % 2 == 1, NAMES[buffer[0] as usize % 4].as_ptr());
        let (operation, e, (id, size)) = (self.byte() % 40, self.entity(), self.id());
        // SAFETY: only handles, ids and sizes are bad. Every pointer is good for up to 32 bytes, or for its count.
        checked(unsafe {
            ferrecs_count(w, &raw mut count);
            match operation {
                0..=4 if count > MOST_ENTITIES => FERRECS_OK,
                0 => self.keep_entity(|made| ferrecs_spawn(w, null(), 0, made)),
                1 => self.keep_entity(|made| ferrecs_spawn(w, &ferrecs_value { id, data: value, size }, 1, made)),
                2 => ferrecs_spawn_many(w, &ferrecs_value { id, data: value, size }, 1, self.byte(), null_mut()),
                3 => self.keep_entity(|made| ferrecs_duplicate(w, e, flag.into(), made)),
                4 => ferrecs_set_base(w, e, self.entity()),
                5 => ferrecs_despawn(w, e),
                6 => ferrecs_add(w, e, id, value, size),
                7 | 8 => ferrecs_set(w, e, id, value, size),
                9 => ferrecs_remove(w, e, id),
                10 => ferrecs_get(w, e, id, value, size),
                11 => ferrecs_set_parent(w, e, self.entity()),
                12 => ferrecs_set_enabled(w, e, id, flag),
                13 => ferrecs_set_name(w, e, name),
                14 => ferrecs_emit(w, e, id, value, size),
                15 => ferrecs_lock(w),
                16 | 17 => ferrecs_unlock(w),
                18 => {
                    let terms = self.terms();
                    self.keep(0, |made| ferrecs_query_new(w, terms.as_ptr(), terms.len(), made))
                }
                19 => ferrecs_query_free(self.handle()),
                20 => ferrecs_query_despawn(self.handle()),
                21 => {
                    let iterator = ferrecs_query_iter(self.handle());
                    self.iterators.borrow_mut().push(iterator);
                    iterator.status
                }
                22 | 23 => self.move_iterator(flag),
                24 => {
                    let (terms, phase) = (self.terms(), self.byte() as u32 % 14);
                    let (first, length, user) = (terms.as_ptr(), terms.len(), self.user());
                    self.keep(1, |made| {
                        ferrecs_system_new(w, name, phase, first, length, Some(on_call), user, Some(destroy), made)
                    })
                }
                25 => {
                    let (kind, filter) = (self.byte() as u32 % 5, if flag { self.handle() } else { null_mut() });
                    self.keep(1, |made| {
                        ferrecs_observer_new(w, kind, id, filter, Some(on_call), self.user(), Some(destroy), made)
                    })
                }
                26 if flag => ferrecs_system_free(self.handle()),
                26 => ferrecs_observer_free(self.handle()),
                27 => ferrecs_progress(w, 0.02),
                28 if flag => ferrecs_system_run(self.handle(), 1.0),
                28 => ferrecs_system_order(self.handle(), self.handle()),
                29 => self.keep(0, |made| ferrecs_import(w, name, Some(on_call), self.user(), made)),
                30 => ferrecs_module_enable(self.handle(), flag),
                31 => ferrecs_set_resource(w, id, value, size),
                32 => ferrecs_remove_resource(w, id),
                33 => ferrecs_configure_relation(w, id, self.byte() as u32 % 4),
                34 => ferrecs_world_collect(w),
                35 => ferrecs_snapshot_take(w, self.snapshot),
                36 => ferrecs_snapshot_restore(w, self.snapshot, flag.into()),
                37 if count <= MOST_ENTITIES => self.reload(flag),
                38 if self.depth.get() > 0 => ferrecs_world_free(w),
                _ => ferrecs_descendants(w, e, value.cast(), 4, &raw mut count),
            }
        })
    }

    /// Moves a copy, so that the one which is kept goes stale.
    fn move_iterator(&self, ends: bool) -> ferrecs_status {
        let picked = self.iterators.borrow().iter().rev().nth(self.byte() % 4).copied();
        let Some(mut iterator) = picked else { return FERRECS_OK };
        // SAFETY: the iterator is a local, and a chunk has `count` entities.
        unsafe {
            if ends {
                ferrecs_iter_end(&raw mut iterator);
            } else if ferrecs_iter_next(&raw mut iterator) {
                assert!(ferrecs_is_alive(self.world, *iterator.entities.add(iterator.count as usize - 1)));
            }
        }
        iterator.status
    }

    fn reload(&self, replace: bool) -> ferrecs_status {
        // Beside its own entities, a scene finds its names taken, which a strict load refuses.
        let flags = if replace { FERRECS_LOAD_REPLACE } else { FERRECS_LOAD_SKIP_UNKNOWN };
        let (mut json, options) = (null_mut(), ferrecs_load_options { flags, ..Default::default() });
        // SAFETY: the text is the library's, and is freed once.
        unsafe {
            if checked(ferrecs_to_json(self.world, &raw mut json)) != FERRECS_OK {
                return FERRECS_OK;
            }
            let status =
                ferrecs_load_json(self.world, json.cast(), CStr::from_ptr(json).count_bytes(), &options, null_mut());
            assert_ne!(
                status,
                FERRECS_ERR_FORMAT,
                "{:?} in {:?}",
                CStr::from_ptr(ferrecs_last_error()),
                CStr::from_ptr(json)
            );
            ferrecs_free(json.cast());
            status
        }
    }

    fn audit(&self) {
        let audited = Handle(self.world.addr() as u64)
            .read(|context| Ok(if context.world.is_locked() { Ok(()) } else { ferrecs::host::audit(context.world) }));
        assert_eq!(audited.unwrap_or(Ok(())), Ok(()));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (input, world) = (RefCell::new(Vec::from(input).into_iter()), ferrecs_world_new());
    let mut program = Program { input, world, ..Program::default() };
    let (schema, mut id) = (
        ferrecs_schema { members: null(), member_count: 0, initial: null(), formerly: null(), flags: 0 },
        ferrecs_id::default(),
    );
    // SAFETY: every pointer is to a local or a constant.
    unsafe {
        for (name, size) in NAMES.into_iter().zip(SIZES) {
            assert_eq!(ferrecs_component(world, name.as_ptr(), size, 4, &schema, &raw mut id), FERRECS_OK);
            program.ids.push((id, size));
        }
        assert_eq!(ferrecs_share(world, id), FERRECS_OK);
        assert_eq!(ferrecs_tag(world, c"Tag".as_ptr(), &raw mut id), FERRECS_OK);
        assert_eq!(ferrecs_snapshot_new(&raw mut program.snapshot), FERRECS_OK);
    }
    let built_in =
        [FERRECS_TYPE_DISABLED, FERRECS_TYPE_ABSTRACT, FERRECS_TYPE_IS_A].map(|r#type| ferrecs_id { r#type, key: 0 });
    program.ids.extend(built_in.into_iter().chain([id]).map(|id| (id, 0)));

    while program.input.borrow().len() > 0 {
        program.step();
        program.audit();
    }
    // A destructor may have freed the world already.
    assert!(matches!(ferrecs_world_free(world), FERRECS_OK | FERRECS_ERR_HANDLE));
    assert_eq!((ferrecs_snapshot_free(program.snapshot), program.undestroyed.get()), (FERRECS_OK, 0));
});
