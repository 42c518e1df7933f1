using Ferrecs;

namespace Tour;

/// <summary>Copies of objects, which a build without a JIT makes from generated schemas.</summary>
internal static class Copies
{
    public static string Prefabs()
    {
        using World world = new(), other = new();
        Entity ship = world.Spawn().Add<Abstract>(), mast = world.Spawn().ChildOf(ship);
        var (rope, flag) = (new Rope(), new Flag());
        var rigging =
            new Rigging { Loads = { ["Main"] = [(mast, rope)] }, Spare = [rope], Flag = flag, Watch = { mast } };
        Array.ForEach([mast, ship], rigging.Shifts.Enqueue);
        Array.ForEach([new Rope(), rope], rigging.Coils.Push);
        rigging.Knots.Add(new Knot(ship));
        ship.Add(rigging).Add(new Lookout(1, mast));

        Entity one = world.Spawn();
        using (world.Lock())
        {
            one.IsA(world.Spawn().Add<Abstract>().IsA(ship));
        }

        using WorldSnapshot snapshot = world.Snapshot();
        one.Ref<Rigging>().Spare[0].Length++;
        one.Ref<Rigging>().Knots.Add(new Knot(mast));
        world.Restore(snapshot);
        one.AddBehavior<Helm>();
        one = world.Query<Rigging>().Compile().CopyTo(other)[one];

        (Rigging own, Entity ownMast) = (one.Read<Rigging>(), one.Children.Single());
        (Entity post, Rope ownRope) = own.Loads["main"].Single();
        bool pointsHome = post == ownMast && own.Watch.Contains(ownMast) && one.Read<Lookout>().Post == ownMast;
        pointsHome &= own.Shifts.SequenceEqual([ownMast, one]) && own.Knots.SequenceEqual([new Knot(one)]);
        bool isOneRope = ownRope == own.Spare[0] && ownRope == own.Coils.Peek() && ownRope != rope;
        return $"copies: point home: {pointsHome && one.Read<Helm>().Entity == one}, " +
            $"one rope of {ownRope.Length}: {isOneRope}, the same flag: {own.Flag == flag}";
    }
}

internal record struct Lookout(byte Shift, Entity Post);

internal sealed record Knot(Entity At);

internal sealed class Rope
{
    public int Length { get; set; } = 5;
}

[Asset]
internal sealed class Flag
{
    public int Colour { get; set; }
}

[Reflect]
internal sealed class Rigging
{
    public Dictionary<string, List<(Entity, Rope)>> Loads { get; } = new(StringComparer.OrdinalIgnoreCase);

    public HashSet<Entity> Watch { get; } = [];

    public Queue<Entity> Shifts { get; } = new();

    public Stack<Rope> Coils { get; } = new();

    public Rope[] Spare { get; init; } = [];

    public Flag? Flag { get; init; }

    [field: NonSerialized]
    public List<Knot> Knots { get; } = [];

    [field: NonSerialized]
    public List<System.Text.StringBuilder> Log { get; } = [new()];
}

[Reflect]
internal sealed class Helm : Behavior;
