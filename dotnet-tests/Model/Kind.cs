using Ferrecs.CRUD;

namespace Ferrecs.Tests.Model;

/// <summary>A component type, with the generic calls that operations need when they pick a type at random.</summary>
internal abstract class Kind(Type type, string aspect)
{
    public static readonly Kind Number = new Typed<int>("main", seed => seed);
    public static readonly Kind Mark = new Typed<Tag>("main", _ => default);
    public static readonly Kind Text = new Typed<string>("main", seed => $"#{seed}");
    public static readonly Kind Squad = new Typed<Team>("main", seed => new Team($"#{seed}"));
    public static readonly Kind Place = new Typed<Position>("hot", seed => new Position(seed));
    public static readonly Kind Chill = new Typed<Frozen>("hot", _ => default);
    public static readonly Kind Cargo = new Typed<Holder>("hot", seed => new Holder($"#{seed}", seed));
    public static readonly Kind Octet = new Typed<byte>("cold", seed => (byte)seed);
    public static readonly Kind Price = new Typed<decimal>("cold", seed => seed / 8m);

    /// <summary>As a relation, it takes its holder along when the target dies.</summary>
    public static readonly Kind Leash = new Typed<Likes>("hot", seed => new Likes(seed));

    /// <summary>As a relation, it is exclusive.</summary>
    public static readonly Kind Seat = new Typed<Velocity>("main", seed => new Velocity(seed));

    /// <summary>Instances read it from their base. It is only used as a plain component.</summary>
    public static readonly Kind Shared = new Typed<Health>("cold", seed => new Health(seed));

    public static readonly Kind[] All =
        [Number, Mark, Text, Squad, Place, Chill, Cargo, Octet, Price, Leash, Seat, Shared];

    public Type Type => type;

    public string Aspect => aspect;

    public abstract object Value(int seed);

    /// <summary>Adds to an entity, a template or a batch.</summary>
    public abstract void Add<TSelf>(IAddRemove<TSelf> subject, Slot slot, object value);

    public abstract void Remove<TSelf>(IAddRemove<TSelf> subject, Match match);

    public abstract void RemoveIfPresent(Entity entity, Match match);

    public abstract object Read(Entity entity, Match match);

    public abstract void Write(Entity entity, Match match, object value);

    public abstract void AddOrOverwrite(Entity entity, Match match, object value);

    public abstract bool IsEnabled(Entity entity);

    public abstract void SetEnabled(Entity entity, bool enabled);

    /// <summary>Reports all three events under every key.</summary>
    public abstract ObserverHandle[] Observe(World world, Action<Event> report);

    public abstract void With(EntityCommands spawn, object value);

    public abstract void RecordAdd(CommandBuffer buffer, Subject subject, object value);

    public abstract void RecordSet(CommandBuffer buffer, Subject subject, object value);

    public abstract void RecordWrite(CommandBuffer buffer, Subject subject, object value);

    public abstract void RecordRemove(CommandBuffer buffer, Subject subject);

    public abstract void RecordRelate(CommandBuffer buffer, Subject subject, object value, Subject target);

    public abstract void RecordUnrelate(CommandBuffer buffer, Subject subject, Subject target);

    public abstract void AddTerm(QueryBuilder builder, Clause clause, Match match);

    public abstract void Blit(World world, Match match, object value);

    public abstract void DespawnAllWith(World world, Match match);

    /// <summary>What <c>For</c> visits under every key.</summary>
    public abstract List<(Entity Entity, object Value)> Rows(World world);

    public override string ToString() => type.Name;

    private sealed class Typed<T>(string owner, Func<int, T> make) : Kind(typeof(T), owner)
        where T : notnull
    {
        public override object Value(int seed) => make(seed);

        public override void Add<TSelf>(IAddRemove<TSelf> subject, Slot slot, object value) => _ = slot switch
        {
            { Linked: Team linked } => subject.Add(Link.With(linked)),
            { Target: Entity target } => subject.Add((T)value, target),
            _ => subject.Add((T)value),
        };

        public override void Remove<TSelf>(IAddRemove<TSelf> subject, Match match) => subject.Remove<T>(match);

        public override void RemoveIfPresent(Entity entity, Match match) =>
            entity.Remove<T>(match, RemoveConflict.Allow);

        public override object Read(Entity entity, Match match) => entity.Ref<T>(match);

        public override void Write(Entity entity, Match match, object value) => entity.Ref<T>(match) = (T)value;

        public override void AddOrOverwrite(Entity entity, Match match, object value) => entity.Write((T)value, match);

        public override bool IsEnabled(Entity entity) => entity.IsEnabled<T>();

        public override void SetEnabled(Entity entity, bool enabled) => entity.SetEnabled<T>(enabled);

        public override ObserverHandle[] Observe(World world, Action<Event> report)
        {
            return
            [
                world.OnAdd(Reporting(Trigger.Add), match: Match.Any),
                world.OnSet(Reporting(Trigger.Set), match: Match.Any),
                world.OnRemove(Reporting(Trigger.Remove), match: Match.Any),
            ];

            ObserverAction<T> Reporting(Trigger trigger) =>
                (Entity entity, Entity target, in T value) => report(new Event(trigger, entity, this, target, value));
        }

        public override void With(EntityCommands spawn, object value) => spawn.With((T)value);

        public override void RecordAdd(CommandBuffer buffer, Subject subject, object value) =>
            subject.Either(entity => buffer.AddComponent(entity, (T)value), id => buffer.AddComponent(id, (T)value));

        public override void RecordSet(CommandBuffer buffer, Subject subject, object value) =>
            subject.Either(entity => buffer.SetComponent(entity, (T)value), id => buffer.SetComponent(id, (T)value));

        public override void RecordWrite(CommandBuffer buffer, Subject subject, object value) =>
            buffer.WriteComponent(subject.Target, (T)value);

        public override void RecordRemove(CommandBuffer buffer, Subject subject) =>
            subject.Either(buffer.RemoveComponent<T>, buffer.RemoveComponent<T>);

        public override void RecordRelate(CommandBuffer buffer, Subject subject, object value, Subject target) =>
            buffer.AddRelation(subject.Target, (T)value, target.Target);

        public override void RecordUnrelate(CommandBuffer buffer, Subject subject, Subject target) =>
            buffer.RemoveRelation<T>(subject.Target, target.Target);

        public override void AddTerm(QueryBuilder builder, Clause clause, Match match) => _ = clause switch
        {
            Clause.Has => builder.Has<T>(match),
            Clause.Not => builder.Not<T>(match),
            _ => builder.Any<T>(match),
        };

        public override void Blit(World world, Match match, object value) =>
            world.Stream<T>(match).Blit((T)value, match);

        public override void DespawnAllWith(World world, Match match) => world.DespawnAllWith<T>(match);

        public override List<(Entity Entity, object Value)> Rows(World world)
        {
            List<(Entity, object)> rows = [];
            world.Stream<T>(Match.Any).For((in EntityRef self, ref T value) => rows.Add((self.Entity, value)));
            return rows;
        }
    }
}
