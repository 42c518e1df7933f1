namespace Ferrecs.Tests.Observers;

public sealed class ChangeDetectionTests : WorldTest
{
    /// <summary>Ways to reach an entity that holds 1 and a tag, and what they give write access to.</summary>
    private static readonly Dictionary<string, (string Changed, Action<World, Entity> Touch)> Touches = new()
    {
        ["Ref"] = ("1", (_, entity) => entity.Ref<int>()),
        ["Ensure"] = ("1", (_, entity) => entity.Ensure(5)),
        ["Write"] = ("1", (_, entity) => entity.Write(1)),
        ["world.Get"] = ("1", (world, entity) => world.Get<int>(entity)),
        ["world.Set"] = ("1", (world, entity) => world.Set(entity, 1)),
        ["For"] = ("1 2", (world, _) => Tagged(world).For((ref int _) => { })),
        ["Job"] = ("1 2", (world, _) => Tagged(world).Job((ref int _) => { })),
        ["Raw"] = ("1 2", (world, _) => Tagged(world).Raw(_ => { })),
        ["Blit"] = ("1 1", (world, _) => Tagged(world).Blit(1)),
        ["kernel"] = ("1 2", (world, _) => Tagged(world).Clamp(0, 100)),
        ["replacing batch"] = ("1 1", (world, _) => Tagged(world).Batch(AddConflict.Replace).Add(1).Submit()),
        ["SetComponent"] = ("1", SetThroughBuffer),
        ["chunk.Write"] = ("1 2", (world, _) => TouchChunks(world, write: true)),
        ["ref parameter"] = ("1 2", (world, _) => Other(world).For((in SystemContext _, ref int _) => { }).Run(0)),
        ["filtered For"] = ("2", (world, _) => Tagged(world).Where((in int n) => n > 1).For((ref int _) => { })),
#pragma warning disable CS9198 // The package suppresses it.
        ["For that reads"] = ("", (world, _) => Tagged(world).For((in int _) => { })),
        ["Job that reads"] = ("", (world, _) => Tagged(world).Job((in int _) => { })),
#pragma warning restore CS9198
        ["another archetype"] = ("", (_, entity) => entity.Remove<Tag>()),
        ["in parameter"] = ("", (world, _) => Other(world).For((in SystemContext _, in int _) => { }).Run(0)),
        ["chunk.Read"] = ("", (world, _) => TouchChunks(world, write: false)),
        ["Read"] = ("", (_, entity) => entity.Read<int>()),
        ["TryRead"] = ("", (_, entity) => entity.TryRead(out int _)),
        ["another column"] = ("", (_, entity) => entity.Ref<Tag>()),
        ["despawn"] = ("", (_, entity) => entity.Despawn()),
    };

    private readonly List<int> _seen = [];
    private readonly SystemHandle _watcher;
    private readonly Entity _one;

    public ChangeDetectionTests()
    {
        _one = World.SpawnWith(1, new Tag());
        World.SpawnWith(2, new Tag());
        World.SpawnWith(3, 3f);
        _watcher = World.AddSystem("watch", Phase.Update, Numbers)
            .For((in SystemContext _, ref int number) => _seen.Add(number)).Changed<int>();
    }

    public static TheoryData<string> TouchNames => new(Touches.Keys);

    [Fact]
    public void A_system_that_throws_loses_no_rows()
    {
        List<int> seen = [];
        World.AddSystem("Sync", Phase.Update, Numbers)
            .For((in SystemContext c, in int n) => seen.Add(c.Time.Frame == 1 ? throw new IOException() : n))
            .Changed<int>();

        Assert.Throws<IOException>(() => World.Progress(0));
        World.Progress(0);
        World.Progress(0);

        Assert.Equal([1, 2, 3], seen.Order());
    }

    [Fact]
    public void The_first_run_sees_everything_and_an_idle_world_then_nothing()
    {
        Assert.Equal("1 2 3", Seen());
        Assert.Equal("", Seen());
        Assert.Equal("", Seen());
    }

    [Theory]
    [MemberData(nameof(TouchNames))]
    public void Exactly_the_rows_with_write_access_are_shown_once(string touch)
    {
        Seen();

        Touches[touch].Touch(World, _one);

        Assert.Equal((Touches[touch].Changed, ""), (Seen(), Seen()));
    }

    [Fact]
    public void A_new_component_is_a_change_which_follows_its_entity_to_another_archetype()
    {
        Seen();
        World.SpawnWith(4, 4f);
        Assert.Equal("4", Seen());

        _one.Write(1);
        _one.Remove<Tag>();
        Assert.Equal("1", Seen());

        World.Query<float>().Compile().Remove<float>();
        Assert.Equal("", Seen());
    }

    [Fact]
    public void Skipped_frames_lose_nothing()
    {
        Seen();
        _watcher.Enabled = false;
        _one.Write(1);
        Assert.Equal(("", ""), (Seen(), Seen()));

        _watcher.Enabled = true;

        Assert.Equal("1", Seen());
    }

    [Fact]
    public void Several_types_mean_any_of_them()
    {
        _watcher.Changed<float>();
        Seen();

        World.Stream<float>().Blit(0);
        Assert.Equal("3", Seen());

        _one.Write(1);
        Assert.Equal("1", Seen());
    }

    [Fact]
    public void Mutating_an_object_reached_by_reading_is_no_change()
    {
        _one.Add<Inventory>();
        _watcher.Changed<Inventory>();
        Seen();

        _one.Read<Inventory>().Gold++;

        Assert.Equal("", Seen());
    }

    [Fact]
    public void Hand_written_loops_compare_with_LastRun_or_an_earlier_stamp()
    {
        _watcher.Dispose();
        var counter = new Counter();
        List<int> rows = [];
        World.AddSystem("class", Phase.Update, counter);
        World.AddSystem("action", Phase.Update, (in SystemContext c) => rows.Add(ChangedRows(World, c.LastRun)));
        World.Progress(0);
        World.Progress(0);
        ulong stamp = World.NextStamp();
        Assert.Equal(0, ChangedRows(World, stamp));

        _one.Write(1);
        World.Progress(0);

        Expect.InOrder(rows, 3, 0, 2);
        Expect.InOrder(counter.Rows, 3, 0, 2);
        Assert.Equal(2, ChangedRows(World, stamp));
    }

    private static Stream<int> Tagged(World world) => world.Query<int>().Has<Tag>().Stream();

    private static SystemBuilder<int> Other(World world) =>
        world.AddSystem("other", world.AddPhase("by hand"), Tagged(world));

    private static void SetThroughBuffer(World world, Entity entity)
    {
        using var buffer = new CommandBuffer();
        buffer.SetComponent(entity, 1);
        buffer.Playback(world);
    }

    private static void TouchChunks(World world, bool write)
    {
        foreach (EntityChunk chunk in Tagged(world).Chunks())
        {
            _ = write ? chunk.Write<int>().Length : chunk.Read<int>().Length;
        }
    }

    private static int ChangedRows(World world, ulong since)
    {
        int rows = 0;
        foreach (EntityChunk chunk in world.Stream<int>().Chunks())
        {
            rows += chunk.Changed<int>(since) ? chunk.Count : 0;
        }

        return rows;
    }

    private string Seen()
    {
        _seen.Clear();
        World.Progress(0);
        return string.Join(' ', _seen.Order());
    }

    private sealed class Counter : UpdateSystemBase
    {
        public List<int> Rows { get; } = [];

        public override void Update(World world, FrameTime time) => Rows.Add(ChangedRows(world, LastRun));
    }
}
