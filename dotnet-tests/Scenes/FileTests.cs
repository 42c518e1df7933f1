namespace Ferrecs.Tests.Scenes;

public sealed class FileTests : SceneTest, IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory();

    private string Save => Path.Combine(_folder.FullName, "jeu sauvé.json");

    void IDisposable.Dispose()
    {
        _folder.Delete(recursive: true);
        Dispose();
    }

    [Fact]
    public void A_saved_file_loads_and_leaves_nothing_beside_it()
    {
        File.WriteAllText(Save, "old");
        World.Spawn().Add(new Says("é"));

        World.SaveJson(Save);

        Assert.Equal(System.Text.Encoding.UTF8.GetBytes(World.ToJson()), File.ReadAllBytes(Save));
        Assert.Equal(new Says("é"), World.LoadJsonFile(Save).Entities[0].Read<Says>());
        Assert.Single(_folder.GetFileSystemInfos());
    }

    [Fact]
    public void A_save_never_writes_into_the_old_file()
    {
        File.WriteAllText(Save, "old");
        using var reader = new StreamReader(
            new FileStream(Save, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));

        World.SaveJson(Save);

        Assert.Equal(("old", World.ToJson()), (reader.ReadToEnd(), File.ReadAllText(Save)));
    }

    [Fact]
    public void A_save_that_fails_leaves_the_old_file()
    {
        File.WriteAllText(Save, "old");
        World.Spawn().Add(new Says("fine"));
        World.Spawn().Add((Action)(() => { }));

        Assert.Throws<NotSupportedException>(() => World.SaveJson(Save));

        Assert.Equal("old", File.ReadAllText(Save));
        Assert.Single(_folder.GetFileSystemInfos());
    }

    [Fact]
    public void A_path_that_does_not_work_is_named()
    {
        string nowhere = Path.Combine(_folder.FullName, "missing", "save.json");
        string folder = _folder.CreateSubdirectory("folder").FullName;

        Expect.Throws<IOException>(() => World.SaveJson(nowhere), nowhere);
        Expect.Throws<IOException>(() => World.SaveJson(folder), folder);
        Expect.Throws<IOException>(() => World.LoadJsonFile(folder), folder);
        Expect.Throws<FileNotFoundException>(() => World.LoadJsonFile(nowhere), nowhere);
        Assert.Single(_folder.GetFileSystemInfos());
    }

    [Fact]
    public void A_file_past_the_limit_is_refused_unread()
    {
        using (FileStream file = File.Create(Save))
        {
            file.SetLength(257 << 20);
        }

        Refused(world => world.LoadJsonFile(Save), "MaxBytes");
    }

    [Fact]
    public void The_file_of_version_2_opens_whole()
    {
        IReadOnlyList<Entity> loaded =
            World.LoadJsonFile(Fixture.PathOf("scene-2.json"), new LoadOptions { Replace = true }).Entities;

        (Pack pack, Camp camp) = (World.Resource<Pack>(), loaded[1].Read<Camp>());
        Assert.Equal(
            ("first", pack, pack, true), (pack.Motto, pack.Rival!.Rival, camp.Guest, loaded[0].Has(Link.With(pack))));
        Assert.Equal(
            (new Spot(1, 2), "all", 4, 9), (camp.Things[0], camp.Things[1], camp.Tiles[1, 1], camp.Threat[loaded[0]]));
        Assert.Equal((1, "top", true, Duty.Cook | Duty.Watch),
            (camp.Line.Peek(), camp.Pile.Peek(), camp.Words.Contains("FIRE"), camp.Duties));
        Assert.Equal((loaded[0], new Vitals(12, loaded[0]), new Owes(2.50m)),
            (loaded[1].Parent, loaded[1].Read<Vitals>(), loaded[1].Read<Owes>(loaded[0])));
        Assert.Contains("\"started\": true, \"frame\": 90, \"total\": 1.5, \"leftover\": 0.005", World.ToJson(),
            StringComparison.Ordinal);
    }

    [Fact]
    public void The_file_of_version_1_opens_whole()
    {
        LoadResult result = World.LoadJsonFile(Fixture.PathOf("scene-1.json"));

        (Entity wolf, Entity den, Entity cub, Entity sleeper) =
            (result.Entities[0], result.Entities[1], result.Entities[2], result.Entities[3]);
        Assert.Equal((4, new Pull(-9.81f)), (World.Count, World.Resource<Pull>()));
        Assert.Equal(("wolf", true, new Gait { Speed = 7, Mood = Mood.Angry }),
            (wolf.Name, wolf.Has<Abstract>(), wolf.Read<Gait>()));
        Assert.Equal("den \ud800", den.Name);
        Expect.InAnyOrder(den.Tags, "Dark", "Lair");
        Expect.InOrder(den.Children, cub, sleeper);
        Assert.Equal((wolf, new Vitals(12, den), false, false),
            (cub.Base, cub.Read<Vitals>(), cub.IsEnabled<Spot>(), sleeper.IsActive));
        Assert.Equal((new Spot(float.NaN, float.NegativeInfinity), true, new Owes(2.50m)),
            (cub.Read<Spot>(), cub.Has<Guards>(den), cub.Read<Owes>(sleeper)));
        Pack pack = den.Read<Pack>();
        Assert.Equal(("a\n\"b\"", cub, sleeper, cub, "rival"),
            (pack.Motto, pack.Wounded![0].LastAttacker, pack.Members.Single(), pack.Roles["lead"], pack.Rival!.Motto));
        Everything all = sleeper.Read<Everything>();
        var scalars = new Everything
        {
            Flag = true,
            Letter = 'é',
            Tiny = -128,
            Small = 65535,
            Large = long.MinValue,
            Huge = ulong.MaxValue,
            Precise = 0.1,
            Where = new(1, -0f, 1e20f),
            Key = new Guid("00112233-4455-6677-8899-aabbccddeeff"),
            Lasts = new TimeSpan(1, 2, 3, 4, 500),
            When = new DateTime(2030, 1, 31, 12, 0, 1, DateTimeKind.Utc),
            Perhaps = 0,
            Nowhere = null,
            Remark = new Says(null),
        };
        Assert.Equal(scalars, all with { Bytes = null, ByNumber = null, ByMood = null });
        Assert.Equal(((byte)255, (Mood)9, "calm", DateTimeKind.Utc),
            (all.Bytes![1], all.ByNumber![-1], all.ByMood![Mood.Calm], all.When.Kind));
    }
}
