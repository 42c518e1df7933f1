using System.Numerics;

namespace Ferrecs.Tests.Snapshots;

/// <summary>The file of format version 1 has to open for ever, so neither it nor the types here may change.</summary>
/// <remarks>Adding a surrogate or a migration renews the process's schemas, so these tests run alone.</remarks>
[Collection(nameof(RunsAlone))]
public sealed class FixtureTests : SnapshotTest
{
    internal enum Mood : short
    {
        Calm,
        Angry = -3,
    }

    internal static byte[] Version1 => File.ReadAllBytes(Fixture.PathOf("snapshot-v1.frcs"));

    /// <summary>Sets a world up as the saved one was.</summary>
    internal static void SetUp(World world)
    {
        world.AddAspect("hot", typeof(Place));
        world.Share<Vigour>();
        _ = (TypeSchema.Of<Loot>(), TypeSchema.Of<Diary>(), TypeSchema.Of<Guards>(), TypeSchema.Of<Howl>());
    }

    [Fact]
    public void A_file_of_version_1_opens()
    {
        List<(long, double, float)> runs = [];
        SetUp(World);
        World.AddSystem("start", Phase.Start, (in SystemContext _) => runs.Add(default));
        World.AddSystem("slow", Phase.Update,
            (in SystemContext c) => runs.Add((c.Time.Frame, c.Time.Total, c.Time.Delta))).Every(1);

        Restore(World, Version1);

        (Entity wolf, Entity den, Entity grey) =
            (World.GetEntityByName("wolf"), World.GetEntityByName("den \ud800"), World.GetEntityByName("grey"));
        Entity cub = den.Children.First();
        Expect.InOrder(den.Children, cub, grey);
        Expect.InAnyOrder(den.Tags, "lair", "dämp");
        Assert.Equal((4, wolf, 40, true), (World.Count, grey.Base, grey.Read<Vigour>().Points, wolf.Has<Abstract>()));
        Assert.Equal((false, false, true), (cub.IsActive, grey.IsEnabled<Place>(), grey.Has<Guards>(den)));
        Assert.Equal(new Vector3(1, -0f, 3.5f), grey.Read<Place>().At);
        Assert.Equal(
            new Loot(true, 'é', Mood.Angry, cub, 7, null, -12.5m, new DateTime(2020, 2, 29, 1, 2, 3, DateTimeKind.Utc),
                TimeSpan.FromHours(1), new Guid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)),
            den.Read<Loot>());
        Diary diary = World.Resource<Diary>();
        Assert.Equal(
            ("first", grey, 3, null), (diary.Title, diary.Seen!.Single(), diary.Counts!["moons"], diary.Next!.Title));
        Assert.Equal((2, "den"), (World.Resource<Vigour>().Points, den.Ref<Diary>().Title));
        byte[] upgraded = BytesOf(World);
        Restore(World, upgraded);
        Assert.Equal(upgraded, BytesOf(World));
        Assert.Equal(("E-00000005:00002", 0.5, 0.5f), (World.Spawn().ToString(), World.FixedStep, World.FixedAlpha));
        World.Progress(0.25);
        Expect.InOrder(runs, (2, 1, 1));
        Assert.Equal((1, 1), (grey.Ref<Howl>().Starts, den.Ref<Howl>().Starts));
    }

    [Fact]
    public void The_layout_hash_is_what_the_manual_says()
    {
        uint number = Crc32([4, 0, 0, 0, 7]);
        uint vigour = Crc32([4, 0, 0, 0, 32, 6, 0, 0, 0, .. "Points"u8, 0, 0, 0, 0, .. BitConverter.GetBytes(number)]);

        Assert.True(Version1.AsSpan().IndexOf([.. "v1.Vigour"u8, .. BitConverter.GetBytes(vigour)]) > 0);
    }

    [Fact]
    public void A_type_that_has_changed_since_version_1_needs_a_migration()
    {
        SetUp(World);
        World.Share<Stamina>();
        byte[] bytes = Renamed(Version1, "v1.Vigour", "v1.Energy");
        Expect.Throws<WorldFormatException>(() => Restore(World, bytes), "v1.Energy has changed", "migration");

        TypeSchema.AddMigration<Vigour, Stamina>(1, old => new Stamina(old.Points / 100f));
        Restore(World, bytes);

        Assert.Equal(0.4f, World.GetEntityByName("grey").Read<Stamina>().Share);
        Assert.Equal(0.02f, World.Resource<Stamina>().Share);
    }

    [Reflect("v1.Energy", Version = 2)]
    internal record struct Stamina(float Share);

    [Reflect("v1.Vigour")]
    internal record struct Vigour(int Points);

    [Reflect("v1.Place")]
    internal record struct Place(Vector3 At);

    [Reflect("v1.Guards")]
    internal record struct Guards;

    [Reflect("v1.Loot")]
    internal record struct Loot(bool Cursed, char Rune, Mood Mood, Entity Owner, int? Charges, long? Uses,
        decimal Price, DateTime Found, TimeSpan Lasts, Guid Id);

    [Reflect("v1.Diary")]
    internal sealed class Diary
    {
        public string? Title { get; set; }

        public List<Entity>? Seen { get; set; }

        public Dictionary<string, int>? Counts { get; set; }

        public Diary? Next { get; set; }
    }

    [Reflect("v1.Howl")]
    internal sealed class Howl : Behavior
    {
        public int Starts { get; set; }

        public override void OnStart() => Starts++;
    }
}
