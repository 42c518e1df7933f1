using System.Numerics;
using System.Runtime.CompilerServices;

// Their own namespace keeps these short names from the other tests' types.
namespace Ferrecs.Tests.Scenes;

[Reflect("Vitals", Formerly = ["Hp"])]
internal record struct Vitals([field: Formerly("Points")] int Current, Entity LastAttacker = default);

[Reflect("Spot")]
internal record struct Spot(float X, float Y);

[Reflect("Pull")]
internal record struct Pull(float Y);

[Reflect("Guards")]
internal readonly record struct Guards;

[Reflect("Owes")]
internal record struct Owes(decimal Amount);

[Reflect("Says")]
internal record struct Says(string? Text);

[Reflect("Gait")]
internal record struct Gait()
{
    public int Speed { get; set; } = 5;

    public Mood Mood { get; set; } = Mood.Calm;
}

internal enum Mood : short
{
    Angry = -1,
    Calm = 3,
}

[Reflect("Pack")]
internal sealed class Pack
{
    public string Motto { get; set; } = "together";

    public List<Vitals>? Wounded { get; set; }

    public HashSet<Entity> Members { get; set; } = [];

    public Dictionary<string, Entity> Roles { get; set; } = [];

    public Pack? Rival { get; set; }
}

[InlineArray(3)]
internal struct Triple
{
    private int _first;
}

[Reflect("Everything")]
internal record struct Everything
{
    public bool Flag;
    public char Letter;
    public sbyte Tiny;
    public ushort Small;
    public long Large;
    public ulong Huge;
    public double Precise;
    public Vector3 Where;
    public Guid Key;
    public TimeSpan Lasts;
    public DateTime When;
    public int? Perhaps;
    public Spot? Nowhere;
    public byte[]? Bytes;
    public Dictionary<int, Mood>? ByNumber;
    public Dictionary<Mood, string?>? ByMood;
    public Says? Remark;
}

[Flags]
internal enum Duty
{
    Cook = 1,
    Watch = 4,
}

[Reflect("Camp", Version = 2)]
internal sealed record Camp(
    Pack Guest, object[] Things, int[,] Tiles, Dictionary<Entity, int> Threat, Queue<int> Line, Stack<string> Pile,
        HashSet<string> Words, Duty Duties);

[Reflect("Scratch", Transient = true)]
internal record struct Scratch(Action Callback);

[Reflect("Fussy")]
internal sealed class Fussy
{
    [ThreadStatic]
    private static int s_patience;

    public Fussy() => Patience = Patience == 1 ? throw new TimeoutException("fussy") : Patience - 1;

    /// <summary>The constructor call, counted from 1, that throws.</summary>
    public static int Patience { get => s_patience; set => s_patience = value; }

    public Entity Friend { get; set; }
}

public abstract class SceneTest : WorldTest
{
    static SceneTest() => _ = (
        TypeSchema.Of<Vitals>(), TypeSchema.Of<Spot>(), TypeSchema.Of<Pull>(), TypeSchema.Of<Guards>(),
        TypeSchema.Of<Owes>(), TypeSchema.Of<Says>(),
        TypeSchema.Of<Gait>(), TypeSchema.Of<Pack>(), TypeSchema.Of<Everything>(), TypeSchema.Of<Scratch>(),
            TypeSchema.Of<Fussy>(),
        TypeSchema.Of<Camp>());

    private protected static LoadOptions Lenient { get; } = new() { Strict = false };

    private protected static string SceneOf(string entities) =>
        $$"""{ "format": "ferrecs.scene", "version": 1, "entities": [{{entities}}] }""";

    private protected static string Holding(string components) => SceneOf($$"""{ "components": { {{components}} } }""");

    private protected Entity LoadOne(string components) => Assert.Single(World.LoadJson(Holding(components)).Entities);

    /// <summary>Asserts that the load fails and leaves no trace, not even in the next entity's id.</summary>
    private protected static WorldFormatException Refused(string json, params string[] fragments) =>
        Refused(world => world.LoadJson(json, new LoadOptions { Replace = true }), fragments);

    private protected static WorldFormatException Refused(Action<World> load, params string[] fragments)
    {
        using var world = new World(0);
        world.Spawn().Add(new Spot(1, 2)).Name = "kept";
        string before = world.ToJson();

        WorldFormatException refusal = Expect.Throws<WorldFormatException>(() => load(world), fragments);

        Assert.Equal(before, world.ToJson());
        Assert.Equal("E-00000002:00001", world.Spawn().ToString());
        return refusal;
    }
}
