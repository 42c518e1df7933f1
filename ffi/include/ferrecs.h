/// Ferrecs 0.2.0: an archetype entity-component system, for C11 and C++ on 64-bit platforms. MIT licence.
/// Written by `cargo xtask codegen` from core/src/c/exports. Edit that instead. The manual is docs/c-api.md.
///
/// - A call that can fail gives a ferrecs_status, and ferrecs_last_error() has the text. A refused call changes nothing.
///   A call that gives a bool gives false for every failure.
/// - Handles, ids and entities are checked, so a null, stale or foreign one gives a status. A handle is no address.
/// - Every other pointer is null, or valid for the count or size that goes with it. Texts are UTF-8 and end in a zero.
/// - A result that comes through a pointer is zero unless the call got as far as making it.
/// - A call that lists writes as many items as `capacity` allows, and sets `count` to the number of all.
/// - A callback may call any function. It must return: no exception and no longjmp may leave it.
/// - Threads that use one world take turns. A callback runs on the thread whose call causes it.

#ifndef FERRECS_H
#define FERRECS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The version of this header, to compare with ferrecs_version().
#define FERRECS_VERSION "0.2.0"

/// The type of `FERRECS_DISABLED`.
#define FERRECS_TYPE_DISABLED 1

/// The type of `FERRECS_ABSTRACT`.
#define FERRECS_TYPE_ABSTRACT 2

/// The type of `FERRECS_IS_A`.
#define FERRECS_TYPE_IS_A 3

/// The type of every string tag.
#define FERRECS_TYPE_TAG 4

/// As a pair's target, it stands for every target: in terms, observers, `ferrecs_has` and `ferrecs_remove`.
#define FERRECS_ANY_TARGET 1

/// For `ferrecs_configure_relation`: adding a relation replaces the entity's last one of that type.
#define FERRECS_RELATION_EXCLUSIVE 1

/// For `ferrecs_configure_relation`: a target's death despawns the holders, instead of removing their relation.
#define FERRECS_RELATION_DESPAWN 2

/// A `bool`.
#define FERRECS_BOOL 1

/// One UTF-16 unit.
#define FERRECS_CHAR16 2

/// An `int8_t`.
#define FERRECS_I8 3

/// A `uint8_t`.
#define FERRECS_U8 4

/// An `int16_t`.
#define FERRECS_I16 5

/// A `uint16_t`.
#define FERRECS_U16 6

/// An `int32_t`.
#define FERRECS_I32 7

/// A `uint32_t`.
#define FERRECS_U32 8

/// An `int64_t`.
#define FERRECS_I64 9

/// A `uint64_t`.
#define FERRECS_U64 10

/// A `float`.
#define FERRECS_F32 11

/// A `double`.
#define FERRECS_F64 12

/// A `ferrecs_entity`, which loading points at the entity's new self.
#define FERRECS_ENTITY 13

/// A struct, which the member's `schema` describes.
#define FERRECS_STRUCT 14

/// For `ferrecs_schema.flags`: files leave the type out.
#define FERRECS_SCHEMA_TRANSIENT 1

/// For `ferrecs_duplicate`: the descendants are copied too.
#define FERRECS_DUPLICATE_DESCENDANTS 1

/// A field that is read. An entity may inherit it.
#define FERRECS_ACCESS_IN 1

/// A field that is written.
#define FERRECS_ACCESS_OUT 2

/// A field that is read and written.
#define FERRECS_ACCESS_INOUT 3

/// Like `IN`, but an entity matches without it, and the field is then null.
#define FERRECS_ACCESS_IN_OPTIONAL 4

/// Like `INOUT`, but an entity matches without it, and the field is then null.
#define FERRECS_ACCESS_INOUT_OPTIONAL 5

/// No field: an entity must have it.
#define FERRECS_ACCESS_FILTER 6

/// No field: an entity must lack it.
#define FERRECS_ACCESS_NOT 7

/// No field: an entity must have one of the components in such terms, and one of the string tags.
#define FERRECS_ACCESS_ANY 8

/// No field: entities with `FERRECS_DISABLED` or `FERRECS_ABSTRACT`, which queries skip otherwise, match too.
#define FERRECS_ACCESS_INCLUDE 9

/// No field: a loop visits only the rows in which one such term was added, or handed out for writing, since its last run.
#define FERRECS_ACCESS_CHANGED 10

/// No field: like `FERRECS_ACCESS_CHANGED`, and an alternative to it, but only an addition counts.
#define FERRECS_ACCESS_ADDED 11

/// The most fields that a query has.
#define FERRECS_MAX_FIELDS 16

/// A component has been added.
#define FERRECS_ON_ADD 1

/// A component has been added or overwritten, other than through a pointer.
#define FERRECS_ON_SET 2

/// A component is about to be removed, or its entity despawned.
#define FERRECS_ON_REMOVE 3

/// A value has been given to `ferrecs_emit`.
#define FERRECS_ON_EMIT 4

/// For a load: once the file has passed its checks, every entity is despawned first.
#define FERRECS_LOAD_REPLACE 1

/// For a load: what is unknown is an error. That is the default, and this flag overrides `FERRECS_LOAD_SKIP_UNKNOWN`.
#define FERRECS_LOAD_STRICT 2

/// For a load: the file is checked, and the world stays as it is.
#define FERRECS_LOAD_VALIDATE_ONLY 4

/// For a load: an unknown component, field or resource is skipped, with a warning.
#define FERRECS_LOAD_SKIP_UNKNOWN 8

/// For a load: the world's resources stay as they are, whatever the file has.
#define FERRECS_LOAD_KEEP_RESOURCES 16

/// For a restore: observers hear of the removal of every old component, and then of the addition of every new one.
#define FERRECS_RESTORE_NOTIFY 1

/// For a restore from bytes: an unknown component, field or resource is skipped. By default it is an error.
#define FERRECS_RESTORE_SKIP_UNKNOWN 2

/// For `ferrecs_explorer_start`: requests may change the world.
#define FERRECS_EXPLORER_ALLOW_WRITES 1

/// The systems and observers that one import created.
typedef struct ferrecs_module ferrecs_module;

/// A registered observer.
typedef struct ferrecs_observer ferrecs_observer;

/// A compiled query. It sees entities and archetypes that appear later.
typedef struct ferrecs_query ferrecs_query;

/// The state of a world at one moment: all but its types, queries, systems and observers. It may outlive the world.
typedef struct ferrecs_snapshot ferrecs_snapshot;

/// A registered system.
typedef struct ferrecs_system ferrecs_system;

/// A set of entities and their components, from `ferrecs_world_new` or lent by a host.
typedef struct ferrecs_world ferrecs_world;

/// How a call ended. The numbers never change, and later releases may add more.
typedef int32_t ferrecs_status;

/// The name of one value of an enum.
typedef struct ferrecs_constant {
    /// Its name in files.
    const char *name;
    /// Its value. That of a `uint64_t` is given by its bits.
    int64_t value;
} ferrecs_constant;

/// One member of a struct. `FERRECS_MEMBER` and its kin fill it in.
typedef struct ferrecs_member {
    /// Its name in files.
    const char *name;
    /// One of `FERRECS_BOOL` to `FERRECS_STRUCT`. For an array, that of its elements.
    uint32_t kind;
    /// Its `offsetof`.
    uint32_t offset;
    /// Its `sizeof`, all elements included.
    uint32_t size;
    /// The number of elements, or zero if it is no array.
    uint32_t length;
    /// For `FERRECS_STRUCT`, what it is made of.
    const struct ferrecs_schema *schema;
    /// For an integer that is an enum, the names of its values. Otherwise null.
    const struct ferrecs_constant *constants;
    /// The number of constants.
    size_t constant_count;
    /// The name that it has in older files, or null.
    const char *formerly;
} ferrecs_member;

/// What a struct is made of. Members that are not listed are not saved.
typedef struct ferrecs_schema {
    /// The members.
    const struct ferrecs_member *members;
    /// The number of members.
    size_t member_count;
    /// A value from which a load takes the members that its file lacks, or null for zeros.
    const void *initial;
    /// The name that the type has in older files, or null.
    const char *formerly;
    /// `FERRECS_SCHEMA_` flags.
    uint32_t flags;
} ferrecs_schema;

/// A component, a relation or a string tag, in the world that gave it. Compare ids with `ferrecs_id_equal`.
typedef struct ferrecs_id {
    /// The type. Zero is none. Other than the built-in ones, these numbers differ from run to run.
    uint64_t type;
    /// A relation's target, as given to `ferrecs_pair`, or zero for a plain component. A tag's is private.
    uint64_t key;
} ferrecs_id;

/// A component with its value, for a spawn.
typedef struct ferrecs_value {
    /// The component.
    struct ferrecs_id id;
    /// The value, which is copied. It may be null if the size is zero.
    const void *data;
    /// The size of the value.
    size_t size;
} ferrecs_value;

/// An entity, with the same bits as in every other API. Zero is none. It stays dead once it is despawned.
typedef uint64_t ferrecs_entity;

/// One part of a query. `FERRECS_IN` and its kin fill it in.
typedef struct ferrecs_term {
    /// The component. A field with `FERRECS_ANY_TARGET` visits an entity once for each of its targets.
    struct ferrecs_id id;
    /// If it is not null, the name of the type, which then stands in for `id.type`.
    const char *name;
    /// With a name, the size of the type.
    uint32_t size;
    /// A `FERRECS_ACCESS_` constant.
    uint32_t access;
} ferrecs_term;

/// A loop over a query, and the chunk that it is at. A chunk is some entities whose components lie in arrays.
typedef struct ferrecs_iter {
    /// The world.
    struct ferrecs_world *world;
    /// The entity of each row.
    const ferrecs_entity *entities;
    /// The number of rows.
    uint32_t count;
    /// Why the loop could not begin or go on. After its end, the first failure among the changes that it queued.
    ferrecs_status status;
    /// In a system, the seconds that this run covers.
    double delta;
    /// Private.
    uint64_t ticket_;
    /// Private.
    uint64_t shared_;
    /// Private.
    void *fields_[FERRECS_MAX_FIELDS];
    /// Private.
    ferrecs_entity targets_[FERRECS_MAX_FIELDS];
} ferrecs_iter;

/// What an observer is told. Later releases may add members at the end.
typedef struct ferrecs_event {
    /// The world, which is locked.
    struct ferrecs_world *world;
    /// The entity that it happened to.
    ferrecs_entity entity;
    /// The component. For a relation, `id.key` is the target.
    struct ferrecs_id id;
    /// The value, which is good until the callback returns.
    const void *value;
    /// A `FERRECS_ON_` constant.
    uint32_t kind;
} ferrecs_event;

/// An observer's code. A status other than `FERRECS_OK` stops nothing, and is returned by the call that caused the
/// event.
typedef ferrecs_status (*ferrecs_observer_fn)(const struct ferrecs_event *event, void *user);

/// Cleans up the user data of a system or an observer. It runs exactly once: when that is freed, when its world is, or
/// at once if it cannot be created. It never runs while the callback does.
typedef void (*ferrecs_destructor)(void *user);

/// A stage of a frame: one of these constants, which are in the order of a frame, or from `ferrecs_phase_new`.
typedef uint32_t ferrecs_phase;

/// A system's code. It is called for each chunk, and must not move the iterator on. A status other than `FERRECS_OK`
/// ends the frame, and is returned by the call that ran it.
typedef ferrecs_status (*ferrecs_system_fn)(const struct ferrecs_iter *iter, void *user);

/// What a system's runs have taken, in seconds.
typedef struct ferrecs_stats {
    /// How often it has run.
    uint64_t runs;
    /// How many entities its last run visited.
    uint64_t entities;
    /// How long its last run took.
    double last;
    /// How long its longest run took.
    double max;
    /// How long all its runs took.
    double total;
} ferrecs_stats;

/// A world's time, in seconds.
typedef struct ferrecs_time {
    /// The length of all frames so far, a running one included.
    double total;
    /// The number of frames so far, a running one included.
    uint64_t frame;
    /// The length of a fixed step.
    double fixed_step;
    /// The fraction of a fixed step that has accumulated since the last one.
    double fixed_alpha;
    /// How many fixed steps one frame may run.
    uint32_t max_fixed_steps;
} ferrecs_time;

/// A module's code, which creates its systems and observers.
typedef ferrecs_status (*ferrecs_module_fn)(struct ferrecs_world *world, void *user);

/// How a scene is loaded. A limit of zero stands for its default.
typedef struct ferrecs_load_options {
    /// `FERRECS_LOAD_` flags.
    uint32_t flags;
    /// The most levels of objects and arrays. The default is 512.
    uint32_t max_depth;
    /// The most entities. The default is 16,777,216.
    uint32_t max_entities;
    /// The most bytes of text. The default is 256 MiB.
    uint64_t max_bytes;
} ferrecs_load_options;

/// What a load has done. Both pointers are for `ferrecs_free`, whatever the status.
typedef struct ferrecs_load_result {
    /// The new entities, in the order of the file.
    ferrecs_entity *entities;
    /// Their number.
    size_t entity_count;
    /// What was skipped, with a line for each, or null if nothing was.
    char *warnings;
} ferrecs_load_result;

/// The call succeeded.
#define FERRECS_OK 0

/// No error: `ferrecs_progress` has run its last frame.
#define FERRECS_QUIT 1

/// An argument is null, out of range, or makes no sense for this call.
#define FERRECS_ERR_ARGUMENT 2

/// A handle is null, freed, disposed or of another world.
#define FERRECS_ERR_HANDLE 3

/// The world has no component type with that id or name.
#define FERRECS_ERR_UNKNOWN 4

/// A size is not that of the component type.
#define FERRECS_ERR_SIZE 5

/// The entity is zero, despawned or of another world.
#define FERRECS_ERR_DEAD 6

/// The entity has the component already, or one call names it twice.
#define FERRECS_ERR_DUPLICATE 7

/// The entity lacks the component, or the world the resource.
#define FERRECS_ERR_MISSING 8

/// The call cannot be made inside a callback, an iterator or a lock.
#define FERRECS_ERR_LOCKED 9

/// Another entity, system or phase has the name.
#define FERRECS_ERR_NAME_TAKEN 10

/// Parents, bases, systems, modules or observers would go round in a circle.
#define FERRECS_ERR_CYCLE 11

/// The type has been stored, the base has instances, or the explorer is running, so it is too late for this.
#define FERRECS_ERR_IN_USE 12

/// There would be too many worlds, entities or component types.
#define FERRECS_ERR_LIMIT 13

/// Memory has run out.
#define FERRECS_ERR_MEMORY 14

/// A scene, a snapshot or a value is malformed.
#define FERRECS_ERR_FORMAT 15

/// A component type has no schema, or a snapshot is empty or of another world.
#define FERRECS_ERR_UNSUPPORTED 16

/// A file or a socket failed.
#define FERRECS_ERR_IO 17

/// A world that its host has lent cannot do this.
#define FERRECS_ERR_LENT 18

/// For a callback to return when no other status fits. Also, the host of a lent world failed to apply a change.
#define FERRECS_ERR_CALLBACK 19

/// The library stopped at a fault of its own. Please report it.
#define FERRECS_ERR_PANIC 20

/// First of the phases that run once, before the first frame.
#define FERRECS_PRE_START 0

/// Runs once, before the first frame.
#define FERRECS_START 1

/// Last of the phases that run once.
#define FERRECS_POST_START 2

/// First in every frame.
#define FERRECS_LOAD 3

/// After `FERRECS_LOAD`.
#define FERRECS_POST_LOAD 4

/// Before the fixed steps.
#define FERRECS_PRE_UPDATE 5

/// Runs once for each whole fixed step that has accumulated.
#define FERRECS_FIXED_UPDATE 6

/// After the fixed steps.
#define FERRECS_UPDATE 7

/// After `FERRECS_UPDATE`.
#define FERRECS_POST_UPDATE 8

/// Before `FERRECS_RENDER`.
#define FERRECS_PRE_RENDER 9

/// For drawing.
#define FERRECS_RENDER 10

/// Last in every frame.
#define FERRECS_POST_RENDER 11

/// As the anchor of a new phase: only `ferrecs_run_phase` runs it.
#define FERRECS_NO_PHASE 4294967295

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

extern void free(void *block);

/// The cause and the remedy of this thread's last failure, in UTF-8, or an empty text. It is good until the next one.
const char *ferrecs_last_error(void);

/// The library's version, such as "1.2.3".
const char *ferrecs_version(void);

/// Frees a text or bytes that a call has returned. Null is allowed.
void ferrecs_free(void *buffer);

/// Makes an empty world. It gives null if the process has 255 already.
struct ferrecs_world *ferrecs_world_new(void);

/// Frees a world with its queries, iterators, systems and observers. No observer fires. Its own callbacks may not.
ferrecs_status ferrecs_world_free(struct ferrecs_world *world);

/// Frees every empty archetype, and shrinks the columns that are less than half full. A locked world refuses.
ferrecs_status ferrecs_world_collect(struct ferrecs_world *world);

/// Gives the number of living entities.
ferrecs_status ferrecs_count(struct ferrecs_world *world, size_t *count);

/// Queues changes to entities until the matching `ferrecs_unlock`. Spawns, names, enabled bits and resources still take
/// effect at once. Locks nest. Iterators and callbacks lock the world too.
ferrecs_status ferrecs_lock(struct ferrecs_world *world);

/// Releases a `ferrecs_lock`. The world's last lock applies all queued changes in order, and gives the first failure.
ferrecs_status ferrecs_unlock(struct ferrecs_world *world);

/// Whether changes are being queued.
bool ferrecs_is_locked(struct ferrecs_world *world);

/// Registers a component type, whose values are moved as bytes. A size of zero makes one without data. `schema` may be
/// null, and is copied; JSON, snapshots as bytes and the explorer need it. A repeat gives the same id, and adds the
/// schema if there was none. In a lent world this is `ferrecs_component_find`. `id` may be null.
ferrecs_status ferrecs_component(struct ferrecs_world *world,
                                 const char *name,
                                 size_t size,
                                 size_t align,
                                 const struct ferrecs_schema *schema,
                                 struct ferrecs_id *id);

/// Finds a component type by name, and checks its size. A lent world has each host type without references, under
/// the name of its schema, its full name, or its short name if no other type has that.
ferrecs_status ferrecs_component_find(struct ferrecs_world *world,
                                      const char *name,
                                      size_t size,
                                      struct ferrecs_id *id);

/// Gives the id of a string tag, which is added, removed and queried like a component without data.
ferrecs_status ferrecs_tag(struct ferrecs_world *world, const char *name, struct ferrecs_id *id);

/// Gives the name of an id's type, or the text of a tag, for `ferrecs_free`.
ferrecs_status ferrecs_id_name(struct ferrecs_world *world, struct ferrecs_id id, char **name);

/// Makes instances read the type from their base, instead of getting a copy. Call it before any entity has the type.
ferrecs_status ferrecs_share(struct ferrecs_world *world, struct ferrecs_id id);

/// Keeps a type's plain components and relations out of archetypes, so that adding or removing one moves no row. A loop
/// that has such a field gets shorter chunks. Call it before any entity has the type, and before a query names it.
ferrecs_status ferrecs_make_sparse(struct ferrecs_world *world, struct ferrecs_id id);

/// Gives a type's relations some `FERRECS_RELATION_` flags. Call it before the first such relation.
ferrecs_status ferrecs_configure_relation(struct ferrecs_world *world, struct ferrecs_id id, uint32_t flags);

/// Spawns an entity that has the values. This happens at once, even in a locked world. `entity` may be null.
ferrecs_status ferrecs_spawn(struct ferrecs_world *world,
                             const struct ferrecs_value *values,
                             size_t value_count,
                             ferrecs_entity *entity);

/// Spawns `count` entities that all have the values. `entities` is null, or has room for `count`, and is written only
/// if they are spawned.
ferrecs_status ferrecs_spawn_many(struct ferrecs_world *world,
                                  const struct ferrecs_value *values,
                                  size_t value_count,
                                  size_t count,
                                  ferrecs_entity *entities);

/// Spawns a copy of an entity, without its name. `flags` are `FERRECS_DUPLICATE_` flags. `copy` may be null.
ferrecs_status ferrecs_duplicate(struct ferrecs_world *world,
                                 ferrecs_entity entity,
                                 uint32_t flags,
                                 ferrecs_entity *copy);

/// Despawns an entity and its descendants, and removes every relation to them. Under a lock it may be queued twice, and
/// changes that are queued after it are skipped.
ferrecs_status ferrecs_despawn(struct ferrecs_world *world, ferrecs_entity entity);

/// Whether the entity lives in this world.
bool ferrecs_is_alive(struct ferrecs_world *world, ferrecs_entity entity);

/// Adds a component, a relation or a tag that the entity lacks. Without data, `value` is null and `size` zero.
ferrecs_status ferrecs_add(struct ferrecs_world *world,
                           ferrecs_entity entity,
                           struct ferrecs_id id,
                           const void *value,
                           size_t size);

/// Like `ferrecs_add`, but it overwrites a component that is there. Under a lock it is queued either way.
ferrecs_status ferrecs_set(struct ferrecs_world *world,
                           ferrecs_entity entity,
                           struct ferrecs_id id,
                           const void *value,
                           size_t size);

/// Removes a component that the entity has.
ferrecs_status ferrecs_remove(struct ferrecs_world *world, ferrecs_entity entity, struct ferrecs_id id);

/// Whether the entity lives and has the component itself.
bool ferrecs_has(struct ferrecs_world *world, ferrecs_entity entity, struct ferrecs_id id);

/// Copies a component to `value`: the entity's own or, if the type is shared, its nearest base's.
ferrecs_status ferrecs_get(struct ferrecs_world *world,
                           ferrecs_entity entity,
                           struct ferrecs_id id,
                           void *value,
                           size_t size);

/// Points at the entity's own component, to write it in place. No observer hears of that. The pointer is good until the
/// world's next structural change; a lock holds those back.
ferrecs_status ferrecs_ref(struct ferrecs_world *world,
                           ferrecs_entity entity,
                           struct ferrecs_id id,
                           size_t size,
                           void **value);

/// Lists the entity's components, relations and tags. In a lent world, it lists only those that C has found by name.
ferrecs_status ferrecs_components(struct ferrecs_world *world,
                                  ferrecs_entity entity,
                                  struct ferrecs_id *list,
                                  size_t capacity,
                                  size_t *count);

/// Switches a plain component on or off. Queries do not look at this; to hide an entity, add `FERRECS_DISABLED`.
ferrecs_status ferrecs_set_enabled(struct ferrecs_world *world,
                                   ferrecs_entity entity,
                                   struct ferrecs_id id,
                                   bool enabled);

/// Whether the entity has a plain component that is not switched off.
bool ferrecs_is_enabled(struct ferrecs_world *world, ferrecs_entity entity, struct ferrecs_id id);

/// Gives an entity a name that no other has or, with null, none.
ferrecs_status ferrecs_set_name(struct ferrecs_world *world, ferrecs_entity entity, const char *name);

/// Gives the entity's name, for `ferrecs_free`, or null if it has none.
ferrecs_status ferrecs_get_name(struct ferrecs_world *world, ferrecs_entity entity, char **name);

/// Gives the root that has a name, or else the only entity that has it, or what a path leads to from there, or zero.
ferrecs_status ferrecs_find(struct ferrecs_world *world, const char *name, ferrecs_entity *entity);

/// Gives the descendant at a path such as "turret/barrel", or zero. An instance's part goes by the name of its base.
ferrecs_status ferrecs_lookup(struct ferrecs_world *world,
                              ferrecs_entity origin,
                              const char *path,
                              ferrecs_entity *entity);

/// Lists the targets of the entity's relations of one type.
ferrecs_status ferrecs_targets(struct ferrecs_world *world,
                               ferrecs_entity entity,
                               struct ferrecs_id id,
                               ferrecs_entity *list,
                               size_t capacity,
                               size_t *count);

/// Gives an entity a parent or, with zero, none. No row moves. Under a lock it is queued.
ferrecs_status ferrecs_set_parent(struct ferrecs_world *world, ferrecs_entity child, ferrecs_entity parent);

/// Gives the entity's parent, or zero.
ferrecs_status ferrecs_get_parent(struct ferrecs_world *world, ferrecs_entity entity, ferrecs_entity *parent);

/// Lists the entity's children, in the order in which they were attached.
ferrecs_status ferrecs_children(struct ferrecs_world *world,
                                ferrecs_entity entity,
                                ferrecs_entity *list,
                                size_t capacity,
                                size_t *count);

/// Lists all that is below the entity, each parent before its children.
ferrecs_status ferrecs_descendants(struct ferrecs_world *world,
                                   ferrecs_entity entity,
                                   ferrecs_entity *list,
                                   size_t capacity,
                                   size_t *count);

/// Makes an entity an instance of a base that has `FERRECS_ABSTRACT`. It gets copies of the components that it lacks,
/// other than shared ones, and an instance of each of the base's abstract descendants. Under a lock it is queued.
ferrecs_status ferrecs_set_base(struct ferrecs_world *world, ferrecs_entity entity, ferrecs_entity base);

/// Gives the entity's base, or zero.
ferrecs_status ferrecs_get_base(struct ferrecs_world *world, ferrecs_entity entity, ferrecs_entity *base);

/// Adds or overwrites the world's one value of a component type. This happens at once, even in a locked world.
ferrecs_status ferrecs_set_resource(struct ferrecs_world *world, struct ferrecs_id id, const void *value, size_t size);

/// Points at a resource, to read or write it. The pointer is good until the resource is removed, by a call
/// or by a restore.
ferrecs_status ferrecs_ref_resource(struct ferrecs_world *world, struct ferrecs_id id, size_t size, void **value);

/// Whether the world has the resource.
bool ferrecs_has_resource(struct ferrecs_world *world, struct ferrecs_id id);

/// Removes a resource that the world has.
ferrecs_status ferrecs_remove_resource(struct ferrecs_world *world, struct ferrecs_id id);

/// Compiles a query. The terms that are fields are numbered from zero, in their order.
ferrecs_status ferrecs_query_new(struct ferrecs_world *world,
                                 const struct ferrecs_term *terms,
                                 size_t term_count,
                                 struct ferrecs_query **query);

/// Frees a query. Iterators and observers that use it go on.
ferrecs_status ferrecs_query_free(struct ferrecs_query *query);

/// Gives the number of entities that the query matches, changed or not.
ferrecs_status ferrecs_query_count(struct ferrecs_query *query, size_t *count);

/// Whether the entity lives and the query matches it.
bool ferrecs_query_contains(struct ferrecs_query *query, ferrecs_entity entity);

/// Despawns every entity that the query matches. A locked world refuses.
ferrecs_status ferrecs_query_despawn(struct ferrecs_query *query);

/// Despawns entities of the query until `limit` are left, of which each archetype keeps its share. A locked world
/// refuses.
ferrecs_status ferrecs_query_truncate(struct ferrecs_query *query, size_t limit);

/// Begins a loop, which locks the world until `ferrecs_iter_next` gives false or `ferrecs_iter_end` is called.
struct ferrecs_iter ferrecs_query_iter(struct ferrecs_query *query);

/// Goes on to the next chunk, which has at least one row. If there is none, it ends the loop and gives false.
bool ferrecs_iter_next(struct ferrecs_iter *iter);

/// Ends a loop early, and gives its `status`. For one that has ended, it does nothing else.
ferrecs_status ferrecs_iter_end(struct ferrecs_iter *iter);

/// A field of the chunk: an array of `count` values, or one value if it is shared. It is null if the field is absent or
/// does not exist, and good until the loop ends. Write only through `OUT` and `INOUT` fields.
void *ferrecs_field(const struct ferrecs_iter *iter, uint32_t field);

/// Whether a field is one value, which all of the chunk's entities inherit from their base.
bool ferrecs_field_is_shared(const struct ferrecs_iter *iter, uint32_t field);

/// The target of a field that is a relation, or else zero.
ferrecs_entity ferrecs_field_target(const struct ferrecs_iter *iter, uint32_t field);

/// Calls `callback` whenever `kind`, a `FERRECS_ON_` constant, happens to a component that `id` selects, on an entity
/// that `filter` matches at that moment. Observers run in the order of their creation, and never nest: their changes
/// are applied after they return. `filter`, `destroy` and `observer` may be null.
ferrecs_status ferrecs_observer_new(struct ferrecs_world *world,
                                    uint32_t kind,
                                    struct ferrecs_id id,
                                    struct ferrecs_query *filter,
                                    ferrecs_observer_fn callback,
                                    void *user,
                                    ferrecs_destructor destroy,
                                    struct ferrecs_observer **observer);

/// Removes an observer. Its own callback may do that.
ferrecs_status ferrecs_observer_free(struct ferrecs_observer *observer);

/// Stops or resumes an observer.
ferrecs_status ferrecs_observer_enable(struct ferrecs_observer *observer, bool enabled);

/// Hands a value of a component type to the observers of `FERRECS_ON_EMIT`. Under a lock it is queued.
ferrecs_status ferrecs_emit(struct ferrecs_world *world,
                            ferrecs_entity entity,
                            struct ferrecs_id id,
                            const void *value,
                            size_t size);

/// Adds a phase that runs after `anchor`, as often as that does.
ferrecs_status ferrecs_phase_new(struct ferrecs_world *world,
                                 const char *name,
                                 ferrecs_phase anchor,
                                 ferrecs_phase *phase);

/// Adds a system with a unique name. It runs with the world locked, and the next system sees its changes. Without terms
/// it is called once for each run, with no rows. `destroy` and `system` may be null.
ferrecs_status ferrecs_system_new(struct ferrecs_world *world,
                                  const char *name,
                                  ferrecs_phase phase,
                                  const struct ferrecs_term *terms,
                                  size_t term_count,
                                  ferrecs_system_fn callback,
                                  void *user,
                                  ferrecs_destructor destroy,
                                  struct ferrecs_system **system);

/// Removes a system, at once. Its own callback may do that.
ferrecs_status ferrecs_system_free(struct ferrecs_system *system);

/// Stops or resumes a system, at once.
ferrecs_status ferrecs_system_enable(struct ferrecs_system *system, bool enabled);

/// Makes `first` run before `second`, which is in the same phase. Otherwise systems run in the order of their creation.
ferrecs_status ferrecs_system_order(struct ferrecs_system *first, struct ferrecs_system *second);

/// Runs a system only when `seconds` have accumulated, at most once in a pass.
ferrecs_status ferrecs_system_every(struct ferrecs_system *system, double seconds);

/// Runs one system, whatever its interval. A locked world refuses.
ferrecs_status ferrecs_system_run(struct ferrecs_system *system, double seconds);

/// Gives what a system's runs have taken.
ferrecs_status ferrecs_system_stats(struct ferrecs_system *system, struct ferrecs_stats *stats);

/// Runs one frame of `seconds`. Once `ferrecs_quit` has been called, it gives `FERRECS_QUIT`. A locked world refuses.
ferrecs_status ferrecs_progress(struct ferrecs_world *world, double seconds);

/// Runs one phase, and those anchored to it, without advancing the clock. A locked world refuses.
ferrecs_status ferrecs_run_phase(struct ferrecs_world *world, ferrecs_phase phase, double seconds);

/// Lets the frame finish, and makes it the last.
ferrecs_status ferrecs_quit(struct ferrecs_world *world);

/// Sets the length of a fixed step, and how many one frame may run. They start as 1/60 and 8.
ferrecs_status ferrecs_set_fixed_step(struct ferrecs_world *world, double seconds, uint32_t max_steps);

/// Gives the world's time.
ferrecs_status ferrecs_get_time(struct ferrecs_world *world, struct ferrecs_time *time);

/// Calls `setup`, unless the world has imported this name. The systems and observers that it creates belong to the
/// module. If it fails they are freed, and the import may be tried again. `imported` may be null.
ferrecs_status ferrecs_import(struct ferrecs_world *world,
                              const char *name,
                              ferrecs_module_fn setup,
                              void *user,
                              struct ferrecs_module **imported);

/// Stops or resumes a module's own systems and observers, without touching their flags.
ferrecs_status ferrecs_module_enable(struct ferrecs_module *imported, bool enabled);

/// Gives a scene of the whole world and its resources, for `ferrecs_free`. A locked world refuses.
ferrecs_status ferrecs_to_json(struct ferrecs_world *world, char **json);

/// Gives a scene of some entities with their descendants and bases, for `ferrecs_free`. A locked world refuses.
ferrecs_status ferrecs_entities_to_json(struct ferrecs_world *world,
                                        const ferrecs_entity *entities,
                                        size_t entity_count,
                                        char **json);

/// Writes `ferrecs_to_json`'s scene to a file. If that fails or is cut short, the old file stays whole.
ferrecs_status ferrecs_save_json(struct ferrecs_world *world, const char *path);

/// Adds a scene's entities and sets its resources: all, or none. Its types have to be registered, with schemas. The
/// text of a failure has the line, the column and the path. A locked world refuses. `options` and `result` may be null.
ferrecs_status ferrecs_load_json(struct ferrecs_world *world,
                                 const void *json,
                                 size_t size,
                                 const struct ferrecs_load_options *options,
                                 struct ferrecs_load_result *result);

/// Like `ferrecs_load_json`, from a file.
ferrecs_status ferrecs_load_json_file(struct ferrecs_world *world,
                                      const char *path,
                                      const struct ferrecs_load_options *options,
                                      struct ferrecs_load_result *result);

/// Gives the JSON of one value of a component type, for `ferrecs_free`.
ferrecs_status ferrecs_value_to_json(struct ferrecs_world *world,
                                     struct ferrecs_id id,
                                     const void *value,
                                     size_t size,
                                     char **json);

/// Reads one value of a component type from JSON. If that fails, `value` stays as it is.
ferrecs_status ferrecs_value_from_json(struct ferrecs_world *world,
                                       struct ferrecs_id id,
                                       const char *json,
                                       void *value,
                                       size_t size);

/// Makes an empty snapshot, for `ferrecs_snapshot_take`.
ferrecs_status ferrecs_snapshot_new(struct ferrecs_snapshot **snapshot);

/// Makes a snapshot from its bytes, which it checks and copies. It can be restored in any world that has its types.
ferrecs_status ferrecs_snapshot_from_bytes(const void *bytes, size_t size, struct ferrecs_snapshot **snapshot);

/// Frees a snapshot.
ferrecs_status ferrecs_snapshot_free(struct ferrecs_snapshot *snapshot);

/// Puts the world's state into a snapshot, whose memory it reuses. It needs no schemas. A locked world refuses.
ferrecs_status ferrecs_snapshot_take(struct ferrecs_world *world, struct ferrecs_snapshot *snapshot);

/// Replaces the world's state with that of one of its snapshots, or of one from bytes. Entities from before the
/// snapshot live again, and later ones must be forgotten. `flags` are `FERRECS_RESTORE_` flags. A locked world refuses.
ferrecs_status ferrecs_snapshot_restore(struct ferrecs_world *world, struct ferrecs_snapshot *snapshot, uint32_t flags);

/// Gives a snapshot's bytes, for `ferrecs_free`. Each of its types must have had a schema when it was taken.
ferrecs_status ferrecs_snapshot_to_bytes(struct ferrecs_snapshot *snapshot, void **bytes, size_t *size);

/// Writes those bytes to a file. If that fails or is cut short, the old file stays whole.
ferrecs_status ferrecs_snapshot_save(struct ferrecs_snapshot *snapshot, const char *path);

/// Starts the world's explorer. `bind` is an IP address, or null for 127.0.0.1; one beyond loopback needs a `token`,
/// which is null otherwise. A `port` of zero is any free one. `address` is null, or gets the page's, for
/// `ferrecs_free`. Requests are answered at the start of `ferrecs_progress`, and in `ferrecs_explorer_poll`.
ferrecs_status ferrecs_explorer_start(struct ferrecs_world *world,
                                      const char *bind,
                                      uint16_t port,
                                      const char *token,
                                      uint32_t flags,
                                      char **address);

/// Answers the explorer's requests for up to 4 ms, if the world has one. A locked world refuses.
ferrecs_status ferrecs_explorer_poll(struct ferrecs_world *world);

/// Stops the world's explorer, if it has one. Freeing the world does that too.
ferrecs_status ferrecs_explorer_stop(struct ferrecs_world *world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#ifdef __cplusplus
#define FERRECS_ALIGNOF_(T) alignof(T)
#else
#define FERRECS_ALIGNOF_(T) _Alignof(T)
#endif

static inline ferrecs_id ferrecs_id_(uint64_t type, uint64_t key) {
    ferrecs_id id = {type, key};
    return id;
}

static inline ferrecs_id ferrecs_id_named_(ferrecs_world *world, const char *name, size_t size) {
    ferrecs_id id;
    ferrecs_component_find(world, name, size, &id);
    return id;
}

static inline ferrecs_term ferrecs_term_(uint32_t access, ferrecs_id id, const char *name, size_t size) {
    ferrecs_term term = {id, name, (uint32_t)size, access};
    return term;
}

/// The relation of a component's type to `target`, which may be FERRECS_ANY_TARGET. Zero is a dead target.
static inline ferrecs_id ferrecs_pair(ferrecs_id component, ferrecs_entity target) {
    return ferrecs_id_(component.type, target ? target : UINT64_MAX);
}

/// Whether two ids stand for the same component.
static inline bool ferrecs_id_equal(ferrecs_id a, ferrecs_id b) { return a.type == b.type && a.key == b.key; }

/// Marks an entity that queries skip, unless they name this or include it.
#define FERRECS_DISABLED ferrecs_id_(FERRECS_TYPE_DISABLED, 0)
/// Marks a base for inheritance. Queries skip it, unless they name this or include it.
#define FERRECS_ABSTRACT ferrecs_id_(FERRECS_TYPE_ABSTRACT, 0)
/// For terms that are no fields, and for ferrecs_has: `base` is the entity's base, or that one's, and so on.
#define FERRECS_IS_A(base) ferrecs_pair(ferrecs_id_(FERRECS_TYPE_IS_A, 0), (base))

/// Registers the type T under its name in C, and gives the status. `schema` may be null.
#define FERRECS_COMPONENT(world, T, schema) ferrecs_component((world), #T, sizeof(T), FERRECS_ALIGNOF_(T), (schema), NULL)
/// Looks up the id of the type T by its name. It is zero, which every call refuses, if the world has no such type.
#define FERRECS_ID(world, T) ferrecs_id_named_((world), #T, sizeof(T))

/// Terms, each with the FERRECS_ACCESS_ constant of its name.
#define FERRECS_IN(id) ferrecs_term_(FERRECS_ACCESS_IN, (id), NULL, 0)
#define FERRECS_OUT(id) ferrecs_term_(FERRECS_ACCESS_OUT, (id), NULL, 0)
#define FERRECS_INOUT(id) ferrecs_term_(FERRECS_ACCESS_INOUT, (id), NULL, 0)
#define FERRECS_IN_OPTIONAL(id) ferrecs_term_(FERRECS_ACCESS_IN_OPTIONAL, (id), NULL, 0)
#define FERRECS_INOUT_OPTIONAL(id) ferrecs_term_(FERRECS_ACCESS_INOUT_OPTIONAL, (id), NULL, 0)
#define FERRECS_FILTER(id) ferrecs_term_(FERRECS_ACCESS_FILTER, (id), NULL, 0)
#define FERRECS_NOT(id) ferrecs_term_(FERRECS_ACCESS_NOT, (id), NULL, 0)
#define FERRECS_ANY(id) ferrecs_term_(FERRECS_ACCESS_ANY, (id), NULL, 0)
#define FERRECS_INCLUDE(id) ferrecs_term_(FERRECS_ACCESS_INCLUDE, (id), NULL, 0)
#define FERRECS_CHANGED(id) ferrecs_term_(FERRECS_ACCESS_CHANGED, (id), NULL, 0)
#define FERRECS_ADDED(id) ferrecs_term_(FERRECS_ACCESS_ADDED, (id), NULL, 0)
/// A term by its C type alone, as in FERRECS_TERM(INOUT, Heat).
#define FERRECS_TERM(access, T) ferrecs_term_(FERRECS_ACCESS_##access, ferrecs_id_(0, 0), #T, sizeof(T))

#define FERRECS_LENGTH_(array) (sizeof(array) / sizeof((array)[0]))
#define FERRECS_MEMBER_(T, member, kind, length, schema, constants, constant_count) \
    {#member, (kind), offsetof(T, member), sizeof(((T *)0)->member), (length), (schema), (constants), (constant_count), NULL}

/// Initialises a ferrecs_member, as in FERRECS_MEMBER(Heat, value, FERRECS_F32).
#define FERRECS_MEMBER(T, member, kind) FERRECS_MEMBER_(T, member, kind, 0, NULL, NULL, 0)
/// The same for an array whose elements have that kind.
#define FERRECS_ARRAY_MEMBER(T, member, kind) \
    FERRECS_MEMBER_(T, member, kind, FERRECS_LENGTH_(((T *)0)->member), NULL, NULL, 0)
/// The same for a struct, given a pointer to its schema.
#define FERRECS_STRUCT_MEMBER(T, member, schema) FERRECS_MEMBER_(T, member, FERRECS_STRUCT, 0, schema, NULL, 0)
/// The same for an enum, given an integer kind and an array of ferrecs_constant.
#define FERRECS_ENUM_MEMBER(T, member, kind, constants) \
    FERRECS_MEMBER_(T, member, kind, 0, NULL, constants, FERRECS_LENGTH_(constants))
/// Initialises a ferrecs_schema from an array of ferrecs_member.
#define FERRECS_SCHEMA(members) {(members), FERRECS_LENGTH_(members), NULL, NULL, 0}

#endif // FERRECS_H
