using System.Numerics;
using System.Runtime.CompilerServices;
using Ferrecs;

namespace Tour;

/// <summary>The parts that need schemas, which a trimmed build has only from the generator.</summary>
internal static class Saves
{
    public static string Scenes()
    {
        using var world = new World();
        Entity captain = world.Spawn().Add(new Rank(3)).Add<Aboard>();
        var hold = new Hold("Revenge", captain);
        hold.Stow("aft", new Crate("rum", Size.Large, new Vector2(1, 2)));
        hold.Slots[1] = "parrot";
        world.Spawn().Add(hold);
        world.SetResource(new Voyage());

        using var other = new World();
        other.LoadJson(world.ToJson());
        Hold loaded = other.Query<Hold>().Compile()[0].Ref<Hold>();
        return $"scenes: {loaded}, {other.ReadResource<Voyage>().Days.Value} " +
            $"days, the same file: {other.ToJson() == world.ToJson()}";
    }

    public static string Graphs()
    {
        TypeSchema.AddSurrogate((Version version) => version.ToString(), text => Version.Parse(text));
        TypeSchema.AddMigration(1, (OldWage old) => new Wage(old.Weekly / 7));
        var cook = new Cook();
        var crew = new Crew(new List<IHand> { cook, cook }, new[,] { { 1, 2 } }, new([Size.Large]), new Version(1, 2));
        crew = WorldJson.Deserialize<Crew>(WorldJson.Serialize(crew).Replace("\"Large\"", "\"Big\""));
        Wage wage = WorldJson.Deserialize<Wage>("""{ "Weekly": 70 }""");
        return $"graphs: one cook: {crew.Hands[0] is Cook && crew.Hands[0] == crew.Hands[1]}, {crew.Bunks[0, 1]}, " +
            $"{crew.Orders.Peek()}, {crew.Charter}, {wage}, {WorldJson.Deserialize<Crew>("{}").Rations} rations";
    }

    /// <summary>Reflection saves an unmarked type. A build that has none must say what to do instead.</summary>
    public static string Unmarked()
    {
        bool reflects = !AppContext.TryGetSwitch("Ferrecs.RuntimeReflection", out bool on) || on;
        using var world = new World();
        world.Spawn().Add(new Hit(4));
        try
        {
            return $"unmarked: as documented: {world.ToJson().Contains("Damage") && reflects}";
        }
        catch (NotSupportedException exception)
        {
            return $"unmarked: as documented: " +
                $"{exception.Message.Contains("Tour.Hit") && exception.Message.Contains("[Reflect]") && !reflects}";
        }
    }
}

[Reflect]
internal record struct Rank(int Value);

[Reflect]
internal record struct Aboard;

[Reflect]
internal sealed class Voyage
{
    public Counter<int> Days { get; } = new(12);

    public DateTime? Landfall { get; set; } = DateTime.UnixEpoch;
}

internal record struct Counter<T>(T Value);

internal enum Size
{
    Small,
    [Formerly("Big")]
    Large,
}

internal interface IHand;

internal sealed class Cook : IHand;

[Reflect]
internal sealed record Crew(
    IReadOnlyList<IHand> Hands, int[,] Bunks, Queue<Size> Orders, Version Charter, int Rations = 3);

[Reflect(Version = 2)]
internal record struct Wage(int Daily);

[Reflect]
internal record struct OldWage(int Weekly);

internal sealed record Crate(string Goods, Size Size, Vector2 Place);

[InlineArray(2)]
internal struct Slots
{
    private string? _first;
}

[Reflect("Hold")]
internal sealed class Hold(string ship, Entity keeper)
{
    public Slots Slots;
    private readonly Dictionary<string, List<Crate>> _decks = [];
    private readonly HashSet<Entity> _keepers = [keeper];

    public void Stow(string deck, Crate crate) => _decks[deck] = [crate];

    public override string ToString() =>
        $"{ship} has {_decks["aft"][0]} and a {Slots[1]}, kept by rank {_keepers.Single().Ref<Rank>().Value}";
}
