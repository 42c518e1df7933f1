using System.Runtime.CompilerServices;
using Ferrecs;

namespace Tour;

/// <summary>The parts that move entities between archetypes.</summary>
internal static class Structure
{
    public static string Relations()
    {
        using var world = new World();
        Entity bank = world.Spawn();
        Entity debtor = world.Spawn().Add(new Owes(500), bank).Add(new Owes(20), world.Spawn());
        int before = debtor.Get<Owes>(Match.Entity).Sum(debt => debt.Coins);

        bank.Despawn();
        return $"relations: owes {before}, then {debtor.Get<Owes>(Match.Entity).Sum(debt => debt.Coins)}";
    }

    public static string Objects()
    {
        using var world = new World();
        var pirates = new Faction("Pirates");
        Entity anne = world.Spawn().Add(new Caption("Anne")).Add(Link.With(pirates)).AddTag("Captain");
        world.Spawn().Add(new Caption("Horatio")).Add(Link.With(new Faction("Navy")));
        anne.Name = "Bonny";
        anne.Add<Burning>();
        GC.Collect();

        var crew = new List<string>();
        world.Query<Caption>().Has(Link.With(pirates)).Stream().For((ref Caption caption) => crew.Add(caption.Text));
        return $"objects: {crew.Single()}, captain: {world.GetEntityByName("Bonny").HasTag("Captain")}";
    }

    /// <summary>All three types take one byte, and only the tag may go without a column.</summary>
    public static string Bytes()
    {
        using var world = new World();
        Entity first = world.SpawnWith(new Grade(1), new Packed(2), new Burning());
        Entity second = world.SpawnWith(new Grade(3), new Packed(4), new Burning()).Add(new Health());
        bool shared = Unsafe.AreSame(ref first.Ref<Burning>(), ref second.Ref<Burning>());
        var values = new[] { first, second }.Select(
            entity => $"{entity.Read<Grade>().Value} {entity.Read<Packed>().Value}");
        return $"bytes: {string.Join(' ', values)}, a tag has no column: {shared}";
    }

    public static string Hierarchy()
    {
        using var world = new World();
        Entity ship = world.SpawnWith(new Speed(100), new Health());
        Entity turret = world.SpawnWith(new Speed(10), new Health()).ChildOf(ship);
        Entity barrel = world.SpawnWith(new Speed(1), new Health()).ChildOf(turret);
        world.Stream<Speed, Health>().Cascade(
            new Health(0),
            static (in Health above, in Speed own, ref Health sum) => sum.Points = above.Points + own.Value);
        int total = barrel.Read<Health>().Points;

        ship.Despawn();
        return $"hierarchy: {total}, then {world.Count} entities";
    }

    public static string Inheritance()
    {
        using var world = new World();
        world.Share<Speed>();
        Entity wolf = world.Spawn().Add<Abstract>().Add(new Speed(7)).Add(new Health(40));
        Entity alpha = world.Spawn().IsA(wolf).Write(new Health(90));
        world.Template().IsA(wolf).Spawn(5);

        wolf.Write(new Speed(9));
        int health = world.Query<Health>().IsA(wolf).Stream().Sum().Points;
        return $"inheritance: speed {alpha.Read<Speed>().Value}, health {health}";
    }

    public static string Batches()
    {
        using var world = new World();
        world.Template().Add<Burning>().Spawn(500);
        Query burning = world.Query<Burning>().Compile();
        burning.Batch(AddConflict.Replace).Remove<Burning>().Add(new Caption("ash")).Submit();

        Entity first = world.Query<Caption>().Compile()[0];
        bool namesType = false;
        try
        {
            first.Add(new Caption("twice"));
        }
        catch (InvalidOperationException exception)
        {
            namesType = exception.Message.Contains(nameof(Caption));
        }

        return $"batches: {burning.Count} of {world.Count} burn, an error names its type: {namesType}";
    }
}
