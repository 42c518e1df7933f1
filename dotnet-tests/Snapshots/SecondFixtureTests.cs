namespace Ferrecs.Tests.Snapshots;

/// <summary>
/// The files of versions 2 and 3 have to open for ever, so neither they nor the types here may change.
/// </summary>
/// <remarks>Adding a surrogate or a migration renews the process's schemas, so these tests run alone.</remarks>
[Collection(nameof(RunsAlone))]
public sealed class SecondFixtureTests : SnapshotTest
{
    static SecondFixtureTests()
    {
        TypeSchema.AddSurrogate<Texture, string>(texture => texture.Path, path => new Texture(path));
        TypeSchema.AddSurrogate<Handle, string>(
            handle => new string('#', (int)handle.Slot), text => new Handle(text?.Length ?? 0));
    }

    [Flags]
    [Reflect("v2.Element")]
    internal enum Element : byte
    {
        Fire = 1,
        Frost = 2,
    }

    [Reflect("v2.IAbility")]
    internal interface IAbility;

    internal static byte[] Version2 => File.ReadAllBytes(Fixture.PathOf("snapshot-v2.frcs"));

    internal static byte[] Version3 => File.ReadAllBytes(Fixture.PathOf("snapshot-v3.frcs"));

    /// <summary>Sets a world up as the saved one was, and gives what its system sees.</summary>
    internal static List<int> SetUp(World world)
    {
        List<int> seen = [];
        _ = (TypeSchema.Of<Book>(), TypeSchema.Of<Skin>(), TypeSchema.Of<Guild>());
        world.AddAspect("vitals", typeof(Vigour), typeof(Ward));
        world.AddSystem("bars", Phase.Render, world.Stream<Vigour>())
            .For((in SystemContext _, in Vigour vigour) => seen.Add(vigour.Points)).Changed<Vigour>();
        return seen;
    }

    /// <summary>The same, with systems that see the additions and the removals of a sparse type.</summary>
    internal static List<int> SetUpVersion3(World world)
    {
        List<int> seen = SetUp(world);
        world.AddSystem("cursed", Phase.Render, world.Stream<Curse>())
            .For((in SystemContext _, in Curse curse) => seen.Add(curse.Strength)).Added<Curse>();
        world.AddSystem("freed", Phase.Render, (in SystemContext c) =>
            seen.AddRange(
                c.Removed<Curse>().ToArray().Select(entity => entity.TryRead(out Ward ward) ? -ward.Charges ?? 0 : 0)));
        return seen;
    }

    [Fact]
    public void The_writer_gives_the_bytes_of_version_3()
    {
        SetUpVersion3(World);
        var (guild, fur) = (new Guild { Name = "mages" }, new Texture("fur.png"));
        Entity mage = World.SpawnWith(new Vigour(40));
        Entity imp = World.SpawnWith(new Vigour(7), new Ward(1), new Handle(12), new Skin(fur));
        var spell = new Spell { Element = Element.Fire | Element.Frost };
        var book = new Book
        {
            Abilities = [spell, new Dash(2.5f), null, spell],
            Orders = new([1, 2]),
            Undo = new(["a", "b"]),
            Map = new short[,] { { 1, 2, 3 }, { 4, 5, 6 } },
            Grudges = new() { [imp] = guild },
            Words = new(StringComparer.OrdinalIgnoreCase) { "Lux" },
            Cover = fur,
        };
        (spell.Book, mage.Name, imp.Name) = (book, "mage", "imp");
        mage.Add(book).Add(Link.With(guild)).AddTag("wise").Add(Link.With("wise"));
        imp.ChildOf(mage).Add(Link.With(guild)).Add(Link.With("tamed"));
        World.SetResource(guild);
        World.SetResource(new Handle(3));
        Entity ghost = World.SpawnWith(new Ward(2), new Curse(1));
        mage.Add(new Curse(2), imp).Add(new Curse(3), ghost);
        World.Progress(0.25);
        ghost.Remove<Curse>();
        imp.Add(new Curse(4));
        imp.Ref<Vigour>().Points++;
        World.Spawn().Add(new Dash(1)).Despawn();
        World.GC();

        Assert.Equal(Version3, BytesOf(World));
    }

    [Fact]
    public void A_file_of_version_3_opens()
    {
        List<int> seen = SetUpVersion3(World);

        Restore(World, Version3);

        (Entity mage, Entity imp) = (World.GetEntityByName("mage"), World.GetEntityByName("imp"));
        Assert.Equal([2, 3], mage.Get<Curse>(Match.Entity).Select(curse => curse.Strength));
        Assert.Equal(2, mage.Read<Curse>(imp).Strength);
        Assert.Equal(Version3, BytesOf(World));
        World.Progress(0);
        Assert.Equal([8, 4, -2], seen);
    }

    [Fact]
    public void A_file_of_version_2_opens()
    {
        List<int> seen = SetUp(World);

        Restore(World, Version2);

        (Entity mage, Entity imp) = (World.GetEntityByName("mage"), World.GetEntityByName("imp"));
        (Book book, Guild guild) = (mage.Read<Book>(), World.Resource<Guild>());
        var spell = Assert.IsType<Spell>(book.Abilities![0]);
        Assert.Equal([spell, new Dash(2.5f), null, spell], book.Abilities);
        Assert.Equal((book, Element.Fire | Element.Frost, "mages"), (spell.Book, spell.Element, guild.Name));
        Assert.Equal((1, "b", true), (book.Orders!.Peek(), book.Undo!.Peek(), book.Words!.Contains("LUX")));
        Assert.Equal(new short[,] { { 1, 2, 3 }, { 4, 5, 6 } }, book.Map);
        Assert.Same(guild, book.Grudges![imp]);
        Assert.Same(book.Cover, imp.Read<Skin>().Texture);
        Assert.Equal("fur.png", book.Cover!.Path);
        Assert.Equal((new Handle(12), new Handle(3)), (imp.Read<Handle>(), World.Resource<Handle>()));
        Assert.Equal(2, World.Query<Guild>(Match.Link(guild)).Compile().Count);
        Assert.True(mage.HasTag("wise") && mage.Has(Link.With("wise")) && imp.Has(Link.With("tamed")));
        World.Progress(0);
        Assert.Equal([8], seen);
    }

    [Reflect("v2.Vigour")]
    internal record struct Vigour(int Points);

    [Reflect("v3.Curse"), Sparse]
    internal record struct Curse(int Strength);

    [Reflect("v2.Ward")]
    internal record struct Ward(int? Charges);

    [Reflect("v2.Handle")]
    internal record struct Handle(nint Slot);

    [Reflect("v2.Skin")]
    internal record struct Skin(Texture Texture);

    [Reflect("v2.Dash")]
    internal record struct Dash(float Distance) : IAbility;

    [Reflect("v2.Texture")]
    internal sealed class Texture(string path)
    {
        public string Path => path;
    }

    [Reflect("v2.Guild")]
    internal sealed class Guild
    {
        public string? Name { get; set; }
    }

    [Reflect("v2.Spell")]
    internal sealed class Spell : IAbility
    {
        public Element Element { get; set; }

        public Book? Book { get; set; }
    }

    [Reflect("v2.Book")]
    internal sealed class Book
    {
        public List<IAbility?>? Abilities { get; set; }

        public Queue<int>? Orders { get; set; }

        public Stack<string>? Undo { get; set; }

        public short[,]? Map { get; set; }

        public Dictionary<Entity, Guild>? Grudges { get; set; }

        public HashSet<string>? Words { get; set; }

        public Texture? Cover { get; set; }
    }
}
