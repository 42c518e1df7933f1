/// Ferrecs for C++17: types and lambdas over ferrecs.h, which is all that it calls. MIT licence.
/// The manual is docs/cpp-api.md.
///
/// A refused call throws ferrecs::error. What a callback throws is thrown again by the call that caused the callback.

#ifndef FERRECS_HPP
#define FERRECS_HPP

#include <array>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "ferrecs.h"

namespace ferrecs {

/// A call was refused.
class error : public std::runtime_error {
public:
    error(ferrecs_status status, const char *text) : std::runtime_error(text), status_(status) {}

    /// One of the FERRECS_ERR_ constants.
    ferrecs_status status() const noexcept { return status_; }

private:
    ferrecs_status status_;
};

/// Marks an entity that queries skip, unless they name this or include it.
struct disabled {};
/// Marks a base for inheritance. Queries skip it, unless they name this or include it.
struct abstract {};

/// Specialise it to give a component `static constexpr const char *name`, `static constexpr ferrecs_schema schema`, or both.
template <class T> struct reflect {};
template <> struct reflect<disabled> { static constexpr const char *name = "Disabled"; };
template <> struct reflect<abstract> { static constexpr const char *name = "Abstract"; };

namespace detail {

/// What a callback has thrown on this thread, until the call that caused the callback returns.
inline thread_local std::exception_ptr thrown;

/// Makes a call. A callback that is running may have thrown before, so that is set aside meanwhile.
template <class Call> void checked(Call &&call) {
    std::exception_ptr earlier = std::exchange(thrown, nullptr);
    ferrecs_status status = call();
    std::exception_ptr own = std::exchange(thrown, std::move(earlier));
    if (status == FERRECS_OK) return;
    if (own) std::rethrow_exception(own);
    throw error(status, ferrecs_last_error());
}

template <class... Parameters, class... Arguments> void call(ferrecs_status (*function)(Parameters...), Arguments... arguments) {
    checked([&] { return function(arguments...); });
}

/// Makes a call whose last parameter takes the result.
template <class Result, class Function, class... Arguments> Result fetch(Function function, Arguments... arguments) {
    Result result{};
    call(function, arguments..., &result);
    return result;
}

/// Runs a callback's body, which nothing may leave.
template <class Body> ferrecs_status guarded(Body &&body) noexcept {
    try {
        body();
        return FERRECS_OK;
    } catch (...) {
        if (!thrown) thrown = std::current_exception();
        return FERRECS_ERR_CALLBACK;
    }
}

template <class T> void destroy(void *user) noexcept { delete static_cast<T *>(user); }

/// Frees a handle or a buffer, whatever the status: its world may be gone.
template <auto Free> struct freeing {
    template <class T> void operator()(T *handle) const noexcept {
        std::exception_ptr earlier = std::exchange(thrown, nullptr);
        Free(handle);
        thrown = std::move(earlier);
    }
};

template <class T> using buffer = std::unique_ptr<T, freeing<ferrecs_free>>;

/// A text for C, which would cut it short at a zero.
inline const char *text(const std::string &given) {
    if (given.find('\0') != std::string::npos) throw error(FERRECS_ERR_ARGUMENT, "the text holds a zero byte; remove it");
    return given.c_str();
}

template <class T> std::string compiler_name() {
#ifdef _MSC_VER
    std::string_view name = __FUNCSIG__;
    name = name.substr(0, name.rfind(">(")).substr(name.find("compiler_name<") + 14);
    for (std::string_view keyword : {"struct ", "class ", "enum ", "union "}) {
        if (name.substr(0, keyword.size()) == keyword) name.remove_prefix(keyword.size());
    }
    return std::string(name);
#else
    std::string_view name = __PRETTY_FUNCTION__;
    name = name.substr(name.find("T = ") + 4);
    return std::string(name.substr(0, name.find(';') == name.npos ? name.size() - 1 : name.find(';')));
#endif
}

template <class T, class = void> inline constexpr bool has_name = false;
template <class T> inline constexpr bool has_name<T, std::void_t<decltype(reflect<T>::name)>> = true;
template <class T, class = void> inline constexpr bool has_schema = false;
template <class T> inline constexpr bool has_schema<T, std::void_t<decltype(reflect<T>::schema)>> = true;

template <class T> inline constexpr size_t size_of = std::is_empty_v<T> ? 0 : sizeof(T);

/// The id of T, which is registered on first use. No two worlds have the same handle, so that is the cache's key.
template <class T> ferrecs_id id_of(ferrecs_world *world) {
    static_assert(std::is_trivially_copyable_v<T>, "a component must be trivially copyable, since it is moved as bytes");
    static_assert(std::is_same_v<T, std::remove_cv_t<T>>, "name a component without const");
    static thread_local std::pair<ferrecs_world *, ferrecs_id> last;
    if (last.first != world || !world) {
        std::string name;
        const ferrecs_schema *schema = nullptr;
        if constexpr (has_name<T>) name = reflect<T>::name; else name = compiler_name<T>();
        if constexpr (has_schema<T>) schema = &reflect<T>::schema;
        last = {world, fetch<ferrecs_id>(ferrecs_component, world, name.c_str(), size_of<T>, alignof(T), schema)};
    }
    return last.second;
}

inline ferrecs_id tag_of(ferrecs_world *world, const std::string &tag) { return fetch<ferrecs_id>(ferrecs_tag, world, text(tag)); }

/// The value at a row. A type without data has no column, so all its rows are one value.
template <class T> T &value_at(const void *column, size_t row) {
    if constexpr (std::is_empty_v<T>) {
        static std::remove_const_t<T> blank;
        return blank;
    } else {
        return static_cast<T *>(const_cast<void *>(column))[row];
    }
}

} // namespace detail

/// An entity of a world. It is a plain value, and may outlive both. A component stores its raw() instead.
class entity {
public:
    /// No entity.
    entity() = default;
    entity(ferrecs_world *world, ferrecs_entity raw) noexcept : world_(raw ? world : nullptr), raw_(raw) {}

    ferrecs_entity raw() const noexcept { return raw_; }
    /// Whether it is an entity at all, alive or not.
    explicit operator bool() const noexcept { return raw_ != 0; }
    friend bool operator==(entity a, entity b) noexcept { return a.raw_ == b.raw_; }
    friend bool operator!=(entity a, entity b) noexcept { return a.raw_ != b.raw_; }

    bool alive() const noexcept { return ferrecs_is_alive(world_, raw_); }
    /// Despawns it with its descendants.
    void despawn() const { detail::call(ferrecs_despawn, world_, raw_); }
    /// Spawns a copy, given some FERRECS_DUPLICATE_ flags.
    entity duplicate(uint32_t flags = 0) const { return sibling(ferrecs_duplicate, flags); }

    /// Adds a component that it lacks or, given a target, a relation.
    template <class T> entity add(const T &value = T{}) const { return store(ferrecs_add, id<T>(), value); }
    template <class T> entity add(const T &value, entity target) const { return store(ferrecs_add, id<T>(target), value); }
    /// Adds or overwrites a component or, given a target, a relation.
    template <class T> entity set(const T &value) const { return store(ferrecs_set, id<T>(), value); }
    template <class T> entity set(const T &value, entity target) const { return store(ferrecs_set, id<T>(target), value); }
    /// Removes a component or, given a target, a relation.
    template <class T, class... Target> entity remove(Target... target) const { return act(ferrecs_remove, id<T>(target...)); }
    /// Whether it lives and has the component or relation itself.
    template <class T, class... Target> bool has(Target... target) const { return alive() && ferrecs_has(world_, raw_, id<T>(target...)); }

    /// A copy of its own value or, if the type is shared, of its base's.
    template <class T, class... Target> T get(Target... target) const {
        alignas(T) unsigned char value[sizeof(T)] = {};
        detail::call(ferrecs_get, world_, raw_, id<T>(target...), static_cast<void *>(value), detail::size_of<T>);
        return *std::launder(reinterpret_cast<T *>(value));
    }

    /// Its own value, which stays in place until the world's next structural change.
    template <class T, class... Target> T &ref(Target... target) const {
        return detail::value_at<T>(detail::fetch<void *>(ferrecs_ref, world_, raw_, id<T>(target...), detail::size_of<T>), 0);
    }

    /// The targets of its relations of type T.
    template <class T> std::vector<entity> targets() const { return list(ferrecs_targets, id<T>()); }
    /// Switches a component on or off. Queries do not look at this.
    template <class T> entity enable(bool on = true) const { return act(ferrecs_set_enabled, id<T>(), on); }
    template <class T> bool enabled() const { return alive() && ferrecs_is_enabled(world_, raw_, id<T>()); }
    /// Hands a value to the observers of its type.
    template <class T> entity emit(const T &value) const { return store(ferrecs_emit, id<T>(), value); }

    /// Gives it a string tag, whether or not it has that.
    entity add_tag(const std::string &tag) const { return act(ferrecs_set, detail::tag_of(world_, tag), nullptr, size_t{0}); }
    entity remove_tag(const std::string &tag) const { return act(ferrecs_remove, detail::tag_of(world_, tag)); }
    bool has_tag(const std::string &tag) const { return alive() && ferrecs_has(world_, raw_, detail::tag_of(world_, tag)); }

    /// The descendant at a path such as "turret/barrel".
    entity lookup(const std::string &path) const { return sibling(ferrecs_lookup, detail::text(path)); }
    /// Gives it a name that none of its siblings has, or none.
    entity set_name(const std::optional<std::string> &name) const { return act(ferrecs_set_name, name ? detail::text(*name) : nullptr); }
    std::optional<std::string> name() const {
        detail::buffer<char> name(detail::fetch<char *>(ferrecs_get_name, world_, raw_));
        return name ? std::optional<std::string>(name.get()) : std::nullopt;
    }

    /// Gives it a parent or, given no entity, none.
    entity child_of(entity parent) const { return act(ferrecs_set_parent, parent.raw_); }
    entity parent() const { return sibling(ferrecs_get_parent); }
    std::vector<entity> children() const { return list(ferrecs_children); }
    /// All that is below it, each parent before its children.
    std::vector<entity> descendants() const { return list(ferrecs_descendants); }
    /// Makes it an instance of an abstract base.
    entity is_a(entity base) const { return act(ferrecs_set_base, base.raw_); }
    entity base() const { return sibling(ferrecs_get_base); }

private:
    template <class T> ferrecs_id id() const { return detail::id_of<T>(world_); }
    template <class T> ferrecs_id id(entity target) const { return ferrecs_pair(id<T>(), target.raw_); }

    template <class Function, class... Arguments> entity act(Function function, Arguments... arguments) const {
        detail::call(function, world_, raw_, arguments...);
        return *this;
    }

    template <class Function, class T> entity store(Function function, ferrecs_id id, const T &value) const {
        return act(function, id, static_cast<const void *>(std::addressof(value)), detail::size_of<T>);
    }

    template <class Function, class... Arguments> entity sibling(Function function, Arguments... arguments) const {
        return {world_, detail::fetch<ferrecs_entity>(function, world_, raw_, arguments...)};
    }

    template <class Function, class... Arguments> std::vector<entity> list(Function function, Arguments... arguments) const {
        std::vector<ferrecs_entity> found;
        size_t count = 16;
        do {
            found.resize(count);
            count = detail::fetch<size_t>(function, world_, raw_, arguments..., found.data(), found.size());
        } while (count > found.size());
        std::vector<entity> entities;
        for (size_t n = 0; n < count; n++) entities.emplace_back(world_, found[n]);
        return entities;
    }

    ferrecs_world *world_ = nullptr;
    ferrecs_entity raw_ = 0;
};

/// As a lambda's parameter, the world's resource of type T, which may be const.
template <class T> class res {
public:
    explicit res(T &value) noexcept : value_(&value) {}
    T &operator*() const noexcept { return *value_; }
    T *operator->() const noexcept { return value_; }

private:
    T *value_;
};

/// As a system's parameter, the time that its run covers.
struct delta {
    double seconds;
};

namespace detail {

/// What one parameter of a lambda asks for, and its value for each row of a chunk. By default it is a component.
template <class Parameter> struct parameter {
    using Value = std::remove_pointer_t<std::remove_reference_t<Parameter>>;
    static constexpr bool is_field = true, optional = std::is_pointer_v<Parameter>;
    static constexpr bool writes = !std::is_const_v<Value> && (optional || std::is_lvalue_reference_v<Parameter>);

    static void ask(ferrecs_world *world, std::vector<ferrecs_term> &terms) {
        ferrecs_id id = id_of<std::remove_const_t<Value>>(world);
        if (optional) terms.push_back(writes ? FERRECS_INOUT_OPTIONAL(id) : FERRECS_IN_OPTIONAL(id));
        else terms.push_back(writes ? FERRECS_INOUT(id) : FERRECS_IN(id));
    }

    parameter(const ferrecs_iter &it, uint32_t field)
        : column(ferrecs_field(&it, field)), shared(!writes && ferrecs_field_is_shared(&it, field)) {}

    template <bool AnyShared> Parameter at(size_t row) const {
        size_t position = AnyShared && shared ? 0 : row;
        if constexpr (optional) return column ? std::addressof(value_at<Value>(column, position)) : nullptr;
        else return value_at<Value>(column, position);
    }

    void *column;
    bool shared;
};

struct no_field {
    static constexpr bool is_field = false, shared = false;
    static void ask(ferrecs_world *, std::vector<ferrecs_term> &) {}
};

template <> struct parameter<entity> : no_field {
    parameter(const ferrecs_iter &it, uint32_t) : world(it.world), entities(it.entities) {}
    template <bool> entity at(size_t row) const { return {world, entities[row]}; }
    ferrecs_world *world;
    const ferrecs_entity *entities;
};

template <> struct parameter<delta> : no_field {
    parameter(const ferrecs_iter &it, uint32_t) : seconds(it.delta) {}
    template <bool> delta at(size_t) const { return {seconds}; }
    double seconds;
};

template <class T> struct parameter<res<T>> : no_field {
    parameter(const ferrecs_iter &it, uint32_t)
        : value(fetch<void *>(ferrecs_ref_resource, it.world, id_of<std::remove_const_t<T>>(it.world), size_of<T>)) {}
    template <bool> res<T> at(size_t) const { return res<T>(value_at<T>(value, 0)); }
    void *value;
};

template <> struct parameter<const entity &> : parameter<entity> { using parameter<entity>::parameter; };
template <> struct parameter<const delta &> : parameter<delta> { using parameter<delta>::parameter; };
template <class T> struct parameter<const res<T> &> : parameter<res<T>> { using parameter<res<T>>::parameter; };

/// The terms and the loop of a lambda that has these parameters.
template <class... Parameters> struct signature {
    /// Whether there is anything to visit, as opposed to only resources and time.
    static constexpr bool has_rows = (... || (parameter<Parameters>::is_field || std::is_same_v<std::decay_t<Parameters>, entity>));

    static std::vector<ferrecs_term> terms(ferrecs_world *world, std::vector<ferrecs_term> filters) {
        (parameter<Parameters>::ask(world, filters), ...);
        (void)world;
        return filters;
    }

    template <class Action> static void visit(const ferrecs_iter &it, size_t count, Action &action) {
        [[maybe_unused]] auto number = [next = 0u](bool is_field) mutable { return is_field ? next++ : 0u; };
        std::tuple<parameter<Parameters>...> all{parameter<Parameters>(it, number(parameter<Parameters>::is_field))...};
        std::apply([&](const auto... each) {
            // Without the test for inherited values, the usual loop can be vectorised.
            if ((... || each.shared)) for (size_t row = 0; row < count; row++) action(each.template at<true>(row)...);
            else for (size_t row = 0; row < count; row++) action(each.template at<false>(row)...);
        }, all);
    }
};

template <class R, class... P> signature<P...> signature_from(R (*)(P...));
template <class R, class C, class... P> signature<P...> signature_from(R (C::*)(P...));
template <class R, class C, class... P> signature<P...> signature_from(R (C::*)(P...) const);
template <class Action> auto signature_from(const Action &) -> decltype(signature_from(&Action::operator()));
template <class Action> using signature_of = decltype(signature_from(std::declval<Action>()));

/// The terms that a lambda's parameters cannot express.
template <class Self> class filters {
public:
    /// Requires a component or, given a target, a relation.
    template <class T, class... Target> Self &with(Target... target) { return term(FERRECS_FILTER(id<T>(target...))); }
    /// Excludes a component or, given a target, a relation.
    template <class T, class... Target> Self &without(Target... target) { return term(FERRECS_NOT(id<T>(target...))); }
    Self &with_tag(const std::string &tag) { return term(FERRECS_FILTER(tag_of(world_, tag))); }
    Self &without_tag(const std::string &tag) { return term(FERRECS_NOT(tag_of(world_, tag))); }
    /// Requires that `base` is the entity's base, or that one's, and so on.
    Self &is_a(entity base) { return term(FERRECS_FILTER(FERRECS_IS_A(base.raw()))); }
    /// Lets entities match that are `disabled` or `abstract`.
    template <class T> Self &include() { return term(FERRECS_INCLUDE(id<T>())); }
    /// Visits only the chunks in which T was handed out for writing since the last run.
    template <class T> Self &changed() { return term(FERRECS_CHANGED(id<T>())); }
    template <class T> Self &added() { return term(FERRECS_ADDED(id<T>())); }

    /// Adds any term that is no field.
    Self &term(ferrecs_term added) {
        if (added.access <= FERRECS_ACCESS_INOUT_OPTIONAL) throw error(FERRECS_ERR_ARGUMENT, "the term is a field; make it a parameter of the lambda");
        terms_.push_back(added);
        return static_cast<Self &>(*this);
    }

protected:
    explicit filters(ferrecs_world *world) : world_(world) {}

    template <class T> ferrecs_id id() const { return id_of<T>(world_); }
    template <class T> ferrecs_id id(entity target) const { return ferrecs_pair(id<T>(), target.raw()); }

    ferrecs_world *world_;
    std::vector<ferrecs_term> terms_;
};

} // namespace detail

/// Some filters, and the compiled query for each lambda that they were used with. Keep it to compile only once.
class query : public detail::filters<query> {
public:
    explicit query(ferrecs_world *world) : filters(world) {}

    /// Calls `action` for each entity that has what its parameters ask for. The world is locked meanwhile.
    template <class Action> void each(Action action) {
        using Signature = detail::signature_of<Action>;
        ferrecs_query *compiled = compile<Signature>();
        detail::checked([&] {
            ferrecs_iter it = ferrecs_query_iter(compiled);
            ferrecs_status visited = FERRECS_OK;
            while (visited == FERRECS_OK && ferrecs_iter_next(&it)) visited = detail::guarded([&] { Signature::visit(it, it.count, action); });
            ferrecs_status ended = ferrecs_iter_end(&it);
            return visited == FERRECS_OK ? ended : visited;
        });
    }

    /// The number of entities that pass the filters.
    size_t count() { return detail::fetch<size_t>(ferrecs_query_count, raw()); }
    bool contains(entity candidate) { return ferrecs_query_contains(raw(), candidate.raw()); }
    /// Despawns every entity that passes the filters.
    void despawn() { detail::call(ferrecs_query_despawn, raw()); }
    void truncate(std::size_t limit) { detail::call(ferrecs_query_truncate, raw(), limit); }
    /// The query of the filters alone, which this object and its copies own.
    ferrecs_query *raw() { return compile<detail::signature<>>(); }

private:
    struct compiled_for {
        const void *signature;
        size_t filter_count;
        std::shared_ptr<ferrecs_query> handle;
    };

    template <class Signature> ferrecs_query *compile() {
        static char key;
        for (const compiled_for &known : compiled_) {
            if (known.signature == &key && known.filter_count == terms_.size()) return known.handle.get();
        }
        std::vector<ferrecs_term> terms = Signature::terms(world_, terms_);
        ferrecs_query *made = detail::fetch<ferrecs_query *>(ferrecs_query_new, world_, terms.data(), terms.size());
        compiled_.push_back({&key, terms_.size(), std::shared_ptr<ferrecs_query>(made, detail::freeing<ferrecs_query_free>())});
        return made;
    }

    std::vector<compiled_for> compiled_;
};

/// A system, which its world owns. This handle may outlive both.
class system_handle {
public:
    explicit system_handle(ferrecs_system *raw = nullptr) noexcept : raw_(raw) {}

    ferrecs_system *raw() const noexcept { return raw_; }
    system_handle after(system_handle other) const { return detail::call(ferrecs_system_order, other.raw_, raw_), *this; }
    system_handle before(system_handle other) const { return other.after(*this), *this; }
    /// Runs it only when `seconds` have accumulated.
    system_handle every(double seconds) const { return detail::call(ferrecs_system_every, raw_, seconds), *this; }
    system_handle enable(bool on = true) const { return detail::call(ferrecs_system_enable, raw_, on), *this; }
    /// Runs it once, whatever its interval.
    void run(double seconds) const { detail::call(ferrecs_system_run, raw_, seconds); }
    ferrecs_stats stats() const { return detail::fetch<ferrecs_stats>(ferrecs_system_stats, raw_); }
    /// Removes it, and destroys its lambda.
    void remove() const { detail::call(ferrecs_system_free, raw_); }

private:
    ferrecs_system *raw_;
};

/// A system that has yet to get its lambda.
class system_builder : public detail::filters<system_builder> {
public:
    system_builder(ferrecs_world *world, std::string name, ferrecs_phase phase) : filters(world), name_(std::move(name)), phase_(phase) {}

    /// Adds the system. Without filters, a lambda that asks for no component and no entity is called once for each run.
    template <class Action> system_handle each(Action action) {
        using Signature = detail::signature_of<Action>;
        std::vector<ferrecs_term> terms = Signature::terms(world_, terms_);
        if (terms.empty() && Signature::has_rows) terms.push_back(FERRECS_NOT(FERRECS_DISABLED));
        ferrecs_system_fn callback = [](const ferrecs_iter *it, void *user) {
            return detail::guarded([&] { Signature::visit(*it, it->entities ? it->count : 1, *static_cast<Action *>(user)); });
        };
        const char *name = detail::text(name_);
        void *user = new Action(std::move(action));
        return system_handle(detail::fetch<ferrecs_system *>(
            ferrecs_system_new, world_, name, phase_, terms.data(), terms.size(), callback, user, detail::destroy<Action>));
    }

private:
    std::string name_;
    ferrecs_phase phase_;
};

/// An observer, which its world owns. This handle may outlive both.
class observer_handle {
public:
    explicit observer_handle(ferrecs_observer *raw = nullptr) noexcept : raw_(raw) {}

    ferrecs_observer *raw() const noexcept { return raw_; }
    void enable(bool on = true) const { detail::call(ferrecs_observer_enable, raw_, on); }
    /// Removes it, and destroys its lambda.
    void remove() const { detail::call(ferrecs_observer_free, raw_); }

private:
    ferrecs_observer *raw_;
};

/// The systems and observers that one import created.
class module_handle {
public:
    explicit module_handle(ferrecs_module *raw = nullptr) noexcept : raw_(raw) {}

    ferrecs_module *raw() const noexcept { return raw_; }
    void enable(bool on = true) const { detail::call(ferrecs_module_enable, raw_, on); }

private:
    ferrecs_module *raw_;
};

/// The state of a world at one moment.
class snapshot {
public:
    /// An empty one, for world_ref::capture.
    snapshot() : raw_(detail::fetch<ferrecs_snapshot *>(ferrecs_snapshot_new)) {}
    /// One from what to_bytes() gave.
    snapshot(const void *bytes, size_t size) : raw_(detail::fetch<ferrecs_snapshot *>(ferrecs_snapshot_from_bytes, bytes, size)) {}

    ferrecs_snapshot *raw() const noexcept { return raw_.get(); }
    void save(const std::string &path) const { detail::call(ferrecs_snapshot_save, raw(), detail::text(path)); }

    std::vector<unsigned char> to_bytes() const {
        void *bytes = nullptr;
        size_t size = detail::fetch<size_t>(ferrecs_snapshot_to_bytes, raw(), &bytes);
        detail::buffer<unsigned char> owned(static_cast<unsigned char *>(bytes));
        return {owned.get(), owned.get() + size};
    }

private:
    std::unique_ptr<ferrecs_snapshot, detail::freeing<ferrecs_snapshot_free>> raw_;
};

/// What a load has done.
struct load_result {
    /// The new entities, in the order of the file.
    std::vector<entity> entities;
    /// What was skipped, with a line for each.
    std::string warnings;
};

/// A world that somebody else owns, such as one that C# has lent.
class world_ref {
public:
    explicit world_ref(ferrecs_world *raw) noexcept : raw_(raw) {}

    ferrecs_world *raw() const noexcept { return raw_; }
    /// The id of a component for ferrecs.h. Every function registers the types that it is given, as this does.
    template <class T> ferrecs_id component() const { return detail::id_of<T>(raw_); }
    /// Makes instances read T from their base.
    template <class T> void share() const { detail::call(ferrecs_share, raw_, component<T>()); }
    /// Keeps T out of archetypes.
    template <class T> void make_sparse() const { detail::call(ferrecs_make_sparse, raw_, component<T>()); }
    /// Gives the relations of type T some FERRECS_RELATION_ flags.
    template <class T> void configure_relation(uint32_t flags) const { detail::call(ferrecs_configure_relation, raw_, component<T>(), flags); }

    /// Spawns an entity straight into the archetype of the components.
    template <class... Ts> entity spawn(const Ts &...components) const {
        std::array<ferrecs_value, sizeof...(Ts)> values{{{component<Ts>(), std::addressof(components), detail::size_of<Ts>}...}};
        return at(detail::fetch<ferrecs_entity>(ferrecs_spawn, raw_, values.data(), values.size()));
    }

    /// Spawns `count` entities that all have the components.
    template <class... Ts> void spawn_many(size_t count, const Ts &...components) const {
        std::array<ferrecs_value, sizeof...(Ts)> values{{{component<Ts>(), std::addressof(components), detail::size_of<Ts>}...}};
        detail::call(ferrecs_spawn_many, raw_, values.data(), values.size(), count, nullptr);
    }

    /// The entity with these bits.
    entity at(ferrecs_entity bits) const noexcept { return {raw_, bits}; }
    /// The entity that has the name, or none.
    entity find(const std::string &name) const { return at(detail::fetch<ferrecs_entity>(ferrecs_find, raw_, detail::text(name))); }
    size_t count() const { return detail::fetch<size_t>(ferrecs_count, raw_); }
    /// Frees empty archetypes and shrinks columns.
    void collect() const { detail::call(ferrecs_world_collect, raw_); }

    /// Runs `action` with the world locked, and then applies the changes that it has queued.
    template <class Action> void deferred(Action action) const {
        detail::call(ferrecs_lock, raw_);
        detail::checked([&] {
            ferrecs_status ran = detail::guarded(action), unlocked = ferrecs_unlock(raw_);
            return ran == FERRECS_OK ? unlocked : ran;
        });
    }

    template <class T> void set_resource(const T &value) const {
        detail::call(ferrecs_set_resource, raw_, component<T>(), static_cast<const void *>(std::addressof(value)), detail::size_of<T>);
    }

    /// A resource, which stays in place until it is removed.
    template <class T> T &resource() const {
        return detail::value_at<T>(detail::fetch<void *>(ferrecs_ref_resource, raw_, component<T>(), detail::size_of<T>), 0);
    }

    template <class T> bool has_resource() const { return ferrecs_has_resource(raw_, component<T>()); }
    template <class T> void remove_resource() const { detail::call(ferrecs_remove_resource, raw_, component<T>()); }

    /// Starts a query.
    ferrecs::query query() const { return ferrecs::query(raw_); }
    /// Starts a system.
    system_builder system(std::string name, ferrecs_phase phase = FERRECS_UPDATE) const { return {raw_, std::move(name), phase}; }

    /// Calls `action` whenever `kind`, a FERRECS_ON_ constant, happens to a T on an entity that `filter` matches. It
    /// takes (entity, const T &) or, to hear of relations instead, (entity, entity target, const T &).
    template <class T, class Action> observer_handle observe(uint32_t kind, Action action, ferrecs_query *filter = nullptr) const {
        constexpr bool relations = std::is_invocable_v<Action &, entity, entity, const T &>;
        ferrecs_observer_fn callback = [](const ferrecs_event *event, void *user) {
            return detail::guarded([&] {
                const T &value = detail::value_at<const T>(event->value, 0);
                Action &observer = *static_cast<Action *>(user);
                if constexpr (relations) observer(entity(event->world, event->entity), entity(event->world, event->id.key), value);
                else observer(entity(event->world, event->entity), value);
            });
        };
        ferrecs_id id = relations ? ferrecs_pair(component<T>(), FERRECS_ANY_TARGET) : component<T>();
        void *user = new Action(std::move(action));
        return observer_handle(detail::fetch<ferrecs_observer *>(ferrecs_observer_new, raw_, kind, id, filter, callback, user, detail::destroy<Action>));
    }

    /// Calls `setup` with the world, unless that has imported this name.
    template <class Setup> module_handle import_module(const std::string &name, Setup setup) const {
        ferrecs_module_fn callback = [](ferrecs_world *raw, void *user) {
            return detail::guarded([&] { (*static_cast<Setup *>(user))(world_ref(raw)); });
        };
        return module_handle(detail::fetch<ferrecs_module *>(ferrecs_import, raw_, detail::text(name), callback, static_cast<void *>(&setup)));
    }

    /// Adds a phase that runs after `anchor`, as often as that does.
    ferrecs_phase add_phase(const std::string &name, ferrecs_phase anchor = FERRECS_NO_PHASE) const {
        return detail::fetch<ferrecs_phase>(ferrecs_phase_new, raw_, detail::text(name), anchor);
    }

    /// Runs one frame. Gives false once quit() has been called.
    bool progress(double seconds) const {
        ferrecs_status status = FERRECS_OK;
        detail::checked([&] { return (status = ferrecs_progress(raw_, seconds)) == FERRECS_QUIT ? FERRECS_OK : status; });
        return status == FERRECS_OK;
    }

    void run_phase(ferrecs_phase phase, double seconds) const { detail::call(ferrecs_run_phase, raw_, phase, seconds); }
    /// Lets the frame finish, and makes it the last.
    void quit() const { detail::call(ferrecs_quit, raw_); }
    void set_fixed_step(double seconds, uint32_t max_steps = 8) const { detail::call(ferrecs_set_fixed_step, raw_, seconds, max_steps); }
    ferrecs_time time() const { return detail::fetch<ferrecs_time>(ferrecs_get_time, raw_); }

    /// A scene of the whole world.
    std::string to_json() const { return detail::buffer<char>(detail::fetch<char *>(ferrecs_to_json, raw_)).get(); }
    void save_json(const std::string &path) const { detail::call(ferrecs_save_json, raw_, detail::text(path)); }
    /// Adds a scene's entities. Its types have to be known to this world, as by component<T>().
    load_result load_json(std::string_view json, const ferrecs_load_options &options = {}) const {
        return load(ferrecs_load_json, static_cast<const void *>(json.data()), json.size(), &options);
    }
    load_result load_json_file(const std::string &path, const ferrecs_load_options &options = {}) const {
        return load(ferrecs_load_json_file, detail::text(path), &options);
    }

    /// Puts the world's state into a snapshot, whose memory it reuses.
    void capture(snapshot &into) const { detail::call(ferrecs_snapshot_take, raw_, into.raw()); }
    /// Replaces the world's state, given some FERRECS_RESTORE_ flags.
    void restore(const snapshot &from, uint32_t flags = 0) const { detail::call(ferrecs_snapshot_restore, raw_, from.raw(), flags); }

    /// Starts the explorer, given some FERRECS_EXPLORER_ flags, and gives the address of its page.
    std::string start_explorer(uint16_t port = 4040, uint32_t flags = 0, const char *bind = nullptr, const char *token = nullptr) const {
        return detail::buffer<char>(detail::fetch<char *>(ferrecs_explorer_start, raw_, bind, port, token, flags)).get();
    }
    void poll_explorer() const { detail::call(ferrecs_explorer_poll, raw_); }
    void stop_explorer() const { detail::call(ferrecs_explorer_stop, raw_); }

protected:
    ferrecs_world *raw_;

private:
    template <class Function, class... Arguments> load_result load(Function function, Arguments... arguments) const {
        ferrecs_load_result loaded{};
        detail::buffer<ferrecs_entity> entities;
        detail::buffer<char> warnings;
        detail::checked([&] {
            ferrecs_status status = function(raw_, arguments..., &loaded);
            entities.reset(loaded.entities), warnings.reset(loaded.warnings);
            return status;
        });
        load_result result{{}, warnings ? warnings.get() : ""};
        for (size_t n = 0; n < loaded.entity_count; n++) result.entities.push_back(at(loaded.entities[n]));
        return result;
    }
};

/// A world that is freed with this object, which its own callbacks must not destroy.
class world : public world_ref {
public:
    world() : world_ref(ferrecs_world_new()) {
        if (!raw_) throw error(FERRECS_ERR_LIMIT, ferrecs_last_error());
    }

    world(world &&other) noexcept : world_ref(std::exchange(other.raw_, nullptr)) {}

    world &operator=(world &&other) noexcept {
        world old(std::move(other));
        std::swap(raw_, old.raw_);
        return *this;
    }

    ~world() {
        if (raw_) ferrecs_world_free(raw_);
    }
};

} // namespace ferrecs

#endif // FERRECS_HPP
