using Ferrecs;

namespace TowerDefence;

/// <summary>Ships that patrol the coast, and the turrets that ride on them.</summary>
internal sealed class Fleet : IWorldModule
{
    /// <summary>The length of the coast.</summary>
    public const int Coast = 1000;

    /// <inheritdoc/>
    public void Import(World world)
    {
        world.Share<Gun>();
        Entity frigate = world.Spawn().Add<Abstract>().Add<Position>();
        Mount(world, frigate, new Offset(-30, 0), new Gun(Range: 300, Damage: 10, ReloadSteps: 8));
        Mount(world, frigate, new Offset(30, 0), new Gun(Range: 500, Damage: 30, ReloadSteps: 24));

        // Each instance gets turrets of its own, as children.
        world.Spawn().IsA(frigate).AddAll(new Offset(200, 100), new Patrol(3));
        world.Spawn().IsA(frigate).AddAll(new Offset(800, 200), new Patrol(-2));

        world.AddSystem("Patrol", Phase.FixedUpdate, world.Stream<Offset, Patrol>())
            .For(static (in SystemContext _, ref Offset offset, ref Patrol patrol) =>
            {
                offset.X += patrol.Speed;
                patrol.Speed *= offset.X is <= 0 or >= Coast ? -1 : 1;
            });

        Stream<Offset, Position> placed = world.Stream<Offset, Position>();
        world.AddSystem("Place", Phase.FixedUpdate, (in SystemContext _) => placed.Cascade(
            default,
            static (in Position parent, in Offset offset, ref Position position) =>
                position = new Position(parent.X + offset.X, parent.Y + offset.Y)));

        Query raiders = world.Query<Position, Hull>().Compile();
        world.AddSystem("Fire", Phase.FixedUpdate, world.Stream<Reload, Position, Gun>())
            .For((in SystemContext _, ref Reload reload, in Position turret, in Gun gun) =>
            {
                reload.Steps = Math.Max(0, reload.Steps - 1);
                if (reload.Steps == 0 && Nearest(raiders, turret, gun.Range) is { Alive: true } raider)
                {
                    raider.Emit(new Hit(gun.Damage));
                    reload.Steps = gun.ReloadSteps;
                }
            });
    }

    private static void Mount(World world, Entity ship, Offset offset, Gun gun) =>
        world.Spawn().Add<Abstract>().AddAll(offset, gun, new Position(), new Reload()).ChildOf(ship);

    private static Entity Nearest(Query raiders, Position turret, int range)
    {
        (Entity nearest, int least) = (default, range * range);
        foreach (EntityChunk chunk in raiders.Chunks())
        {
            ReadOnlySpan<Position> positions = chunk.Read<Position>();
            for (int row = 0; row < chunk.Count; row++)
            {
                (int x, int y) = (positions[row].X - turret.X, positions[row].Y - turret.Y);
                if (x * x + y * y < least)
                {
                    (nearest, least) = (chunk.Entities[row], x * x + y * y);
                }
            }
        }

        return nearest;
    }
}
