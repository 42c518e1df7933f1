#pragma warning disable CA1852 // A field of a base class may hold a subclass.
namespace Ferrecs.Tests.Reflection.Specimens;

internal interface ISpell;

internal abstract class Effect
{
    public int Turns = 1;
}

internal sealed class Burn : Effect, ISpell
{
    public float Heat;
}

internal record struct Ward(int Armour) : ISpell;

internal enum Cantrip { Spark }

/// <summary>Only this type is marked, so all its subtypes have to be found.</summary>
[Reflect]
internal sealed class Caster
{
    public List<ISpell?> Spells = [];
    public Effect? Active;
    public Trinket? Charm;
    public object? Anything;
    public IReadOnlyList<int>? Slots;
    public IDictionary<string, int>? Costs;
    public Queue<int> Waiting = [];
    public Stack<string> Undo = [];
    public int[,] Grid = new int[0, 3];
    public string[,,][]? Deep;
    public Dictionary<(int, int), Ward> ByCell = [];
    public Dictionary<Effect, float> ByEffect = [];

    public static Caster Full()
    {
        var burn = new Burn { Heat = 2, Turns = 3 };
        return new Caster
        {
            Spells = [burn, new Ward(4), null],
            Active = burn,
            Charm = new Heirloom("ring", 9),
            Anything = 5,
            Slots = new List<int> { 1, 2 },
            Costs = new Dictionary<string, int> { ["$type"] = 1 },
            Waiting = new([1, 2]),
            Undo = new(["old", "new"]),
            Grid = new[,] { { 1, 2, 3 }, { 4, 5, 6 } },
            Deep = new string[1, 1, 2][] { { { ["a"], [] } } },
            ByCell = { [(1, -2)] = new Ward(7) },
            ByEffect = { [burn] = 0.5f },
        };
    }
}

[Reflect]
internal record struct Weapon(
    int Damage, float Accuracy = 0.9f, Mood? Mood = Mood.Glad, decimal Price = 1.50m, double Range = double.NaN)
{
    public int Charges = Damage + 2;
}

[Reflect]
internal sealed record Bag(int Size, string Label = "a \"sack\"", Goods Holds = Goods.Timber)
{
    public List<int> Items = [7];
    public int Free = Size;
}

/// <summary>Its constructor refuses the values that stand for missing ones.</summary>
[Reflect]
internal readonly struct Picky(int count, float scale = 2)
{
    public int Count { get; } = count > 0 ? count : throw new ArgumentOutOfRangeException(nameof(count));

    public float Scale { get; } = scale;
}

internal enum Goods { Stone, [Formerly("Wood", "Logs")] Timber }

[Flags]
internal enum Rights : byte { None = 0, Read = 1, [Formerly("Edit")] Write = 2, Both = 3, Admin = 64 }
