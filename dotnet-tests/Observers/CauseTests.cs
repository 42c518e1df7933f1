namespace Ferrecs.Tests.Observers;

public sealed class CauseTests : WorldTest
{
    /// <summary>Changes to an entity that holds the number 1, or to an empty one, with the events they cause.</summary>
    private static readonly Dictionary<string, (string Events, Action<World, Entity, Entity> Change)> Causes = new()
    {
        ["Add"] = ("+2 =2", (_, _, empty) => empty.Add(2)),
        ["AddAll"] = ("+2 =2", (_, _, empty) => empty.AddAll(2, 3f)),
        ["untyped Set"] = ("+2 =2", (_, _, empty) => empty.Set(2)),
        ["Write that adds"] = ("+2 =2", (_, _, empty) => empty.Write(2)),
        ["SpawnWith"] = ("+2 =2", (world, _, _) => world.SpawnWith(2, 3f)),
        ["template"] = ("+2 =2", (world, _, _) => world.Template().Add(2).Spawn()),
        ["Duplicate"] = ("+1 =1", (_, one, _) => one.Duplicate()),
        ["batch"] = ("+2 =2", (world, _, _) => world.Query().Not<int>().Compile().Add(2)),
        ["buffered spawn"] = ("+2 =2", (world, _, _) => Play(world, buffer => buffer.Spawn().With(3).With(2))),
        ["buffered add"] = ("+2 =2", (world, _, empty) => Play(world, buffer => buffer.AddComponent(empty, 2))),
        ["Write"] = ("=2", (_, one, _) => one.Write(2)),
        ["world.Set"] = ("=2", (world, one, _) => world.Set(one, 2)),
        ["SetComponent"] = ("=2", (world, one, _) => Play(world, buffer => buffer.SetComponent(one, 2))),
        ["WriteComponent"] = ("=2", (world, one, _) => Play(world, buffer => buffer.WriteComponent(one, 2))),
        ["Blit"] = ("=2", (world, _, _) => world.Stream<int>().Blit(2)),
        ["replacing batch"] = ("=2", (world, _, _) => world.Stream<int>().Batch(AddConflict.Replace).Add(2).Submit()),
        ["preserving batch"] = ("", (world, _, _) => world.Stream<int>().Batch(AddConflict.Preserve).Add(2).Submit()),
        ["ref"] = ("", (_, one, _) => one.Ref<int>() = 2),
        ["runner"] = ("", (world, _, _) => world.Stream<int>().For((ref int number) => number++)),
        ["span"] = ("", (world, _, _) => world.Stream<int>().Raw(column => column.Span.Fill(2))),
        ["move"] = ("", (_, one, _) => one.Add<Tag>().AddTag("tag").Remove<Tag>()),
        ["Remove"] = ("-1", (_, one, _) => one.Remove<int>()),
        ["RemoveAll"] = ("-1", (_, one, _) => one.RemoveAll<int, float>(RemoveConflict.Allow)),
        ["bulk Remove"] = ("-1", (world, _, _) => world.Stream<int>().Query.Remove<int>()),
        ["buffered remove"] = ("-1", (world, one, _) => Play(world, buffer => buffer.RemoveComponent<int>(one))),
        ["Despawn"] = ("-1", (_, one, _) => one.Despawn()),
        ["TryDespawn"] = ("-1", (_, one, _) => one.TryDespawn()),
        ["Stream.Despawn"] = ("-1", (world, _, _) => world.Stream<int>().Despawn()),
        ["DespawnAllWith"] = ("-1", (world, _, _) => world.DespawnAllWith<int>()),
        ["DespawnAll"] = ("-1", (world, _, _) => world.DespawnAll()),
        ["parent's despawn"] = ("-1", (_, one, empty) => DespawnAsParent(empty, one)),
    };

    public static TheoryData<string> Names => new(Causes.Keys);

    [Theory]
    [MemberData(nameof(Names))]
    public void Each_cause_fires_its_events_at_once_or_by_the_unlock(string cause)
    {
        Assert.Equal(Causes[cause].Events, Events(cause, locked: false, secondAspect: false));
        Assert.Equal(Causes[cause].Events, Events(cause, locked: true, secondAspect: false));
    }

    [Theory]
    [MemberData(nameof(Names))]
    public void A_type_in_a_second_aspect_fires_the_same_events(string cause) =>
        Assert.Equal(Causes[cause].Events, Events(cause, locked: false, secondAspect: true));

    [Fact]
    public void Ensure_IsA_and_Truncate_fire_but_disposing_the_world_does_not()
    {
        Entity prototype = World.Spawn().Add<Abstract>().Add(2);
        EventLog log = new EventLog().Watch<int>(World);
        Entity entity = World.Spawn();

        entity.Ensure(1);
        entity.Ensure(9);
        World.Spawn().IsA(prototype);
        Assert.Equal("+1 =1 +2 =2", log.Take());

        entity.Despawn();
        Numbers.Truncate(0);
        World.Dispose();
        Assert.Equal("-1 -2", log.Take());
    }

    [Fact]
    public void A_relations_events_carry_its_target_through_to_the_cleanup()
    {
        (Entity holder, Entity first, Entity second) = (World.Spawn(), World.Spawn(), World.Spawn());
        List<(Entity, Entity, int)> added = [], removed = [];
        World.OnAdd((Entity self, Entity target, in int value) => added.Add((self, target, value)), match: Match.Any);
        World.OnRemove(
            (Entity self, Entity target, in int value) => removed.Add((self, target, value)), match: Match.Entity);
        (EventLog plain, EventLog one) = (new EventLog().Watch<int>(World), new EventLog().Watch<int>(World, second));

        holder.Add(0).Add(1, first).Add(2, second).Remove<int>();
        second.Despawn();
        holder.Despawn();

        Expect.InOrder(added, (holder, default, 0), (holder, first, 1), (holder, second, 2));
        Expect.InOrder(removed, (holder, second, 2), (holder, first, 1));
        Assert.Equal(("+0 =0 -0", "+2 =2 -2"), (plain.Take(), one.Take()));
    }

    [Fact]
    public void Classes_and_links_fire_with_their_instances()
    {
        EventLog log = new EventLog().Watch<string>(World, Match.Any);

        World.Spawn().Add("a").Write("b").Add(Link.With("c")).Remove<string>(Match.Object).Despawn();

        Assert.Equal("+a =a =b +c =c -c -b", log.Take());
    }

    [Fact]
    public void A_bulk_change_fires_every_removal_before_it_and_every_addition_after_it()
    {
        SpawnNumbers(1, 2, 3);
        EventLog log = new EventLog().Watch<int>(World).Watch<string>(World);
        Stream<string> texts = World.Stream<string>();
        List<int> converted = [];
        World.OnRemove((Entity _, Entity _, in int _) => converted.Add(texts.Count));
        World.OnAdd((Entity _, Entity _, in string _) => converted.Add(texts.Count));

        World.Query<int>().Not<string>().Compile().Batch().Add("x").Remove<int>().Submit();

        Assert.Matches(@"^-1 -2 -3 \+x( [+=]x){4} =x$", log.Take());
        Expect.InOrder(converted, 0, 0, 0, 3, 3, 3);
    }

    [Fact]
    public void A_bulk_spawn_fires_in_row_order_once_all_values_are_stored()
    {
        List<(int, int)> seen = [];
        World.OnAdd((Entity _, Entity _, in int number) => seen.Add((number, Numbers.Visited().Sum())));

        World.Template().Needs<int>().Spawn(3, index => index + 1);

        Expect.InOrder(seen, (1, 6), (2, 6), (3, 6));
    }

    [Fact]
    public void Refused_and_skipped_changes_fire_nothing()
    {
        Entity entity = World.Spawn().Add(1), empty = World.Spawn();
        EventLog log = new EventLog().Watch<int>(World).Watch<string>(World);

        Expect.EachThrows<InvalidOperationException>(
            () => entity.AddAll("text", 2), () => entity.RemoveAll<int, string>(), () => empty.Remove<int>());
        empty.Remove<int>(Match.Plain, RemoveConflict.Allow);

        Assert.Equal("", log.Take());
    }

    private static string Events(string cause, bool locked, bool secondAspect)
    {
        using var world = new World();
        (secondAspect ? world.AddAspect("hot") : world.Main).Owns<int>().Owns<Frozen>();
        (Entity one, Entity empty) = (world.Spawn().Add(1), world.Spawn().Add<Frozen>());
        EventLog log = new EventLog().Watch<int>(world);
        using (locked ? world.Lock() : default)
        {
            Causes[cause].Change(world, one, empty);
        }

        return log.Take();
    }

    private static void Play(World world, Action<CommandBuffer> record)
    {
        using var buffer = new CommandBuffer();
        record(buffer);
        buffer.Playback(world);
    }

    private static void DespawnAsParent(Entity parent, Entity child)
    {
        child.ChildOf(parent);
        parent.Despawn();
    }
}
