using Ferrecs;

namespace TowerDefence;

/// <summary>Launches waves of raiders, each wave larger than the last, and sails them to the harbour.</summary>
internal sealed class Raiders : IWorldModule
{
    private const int Waves = 6;
    private const int Horizon = 1200;

    /// <inheritdoc/>
    public void Import(World world)
    {
        world.Share<Breed>();
        Entity sloop = world.Spawn().Add<Abstract>().Add(new Breed(Speed: 8, Bounty: 10)).Add(new Hull(20));
        Entity galleon = world.Spawn().Add<Abstract>().Add(new Breed(Speed: 4, Bounty: 50)).Add(new Hull(120));

        world.AddSystem("Launch", Phase.FixedUpdate, (in SystemContext _) =>
        {
            ref Score score = ref world.Resource<Score>();
            if (score.Waves < Waves)
            {
                score.Waves++;
                Launch(world, sloop, 3 * score.Waves);
                Launch(world, galleon, score.Waves / 2);
            }
        }).Every(2);

        world.AddSystem("Sail", Phase.FixedUpdate, world.Stream<Position, Breed>())
            .For(static (in SystemContext context, ref Position position, in Breed breed) =>
            {
                position.Y -= breed.Speed;
                if (position.Y <= 0)
                {
                    context.Entity.Despawn();
                }
            });

        Query afloat = world.Query<Hull>().Compile();
        world.AddSystem("End", Phase.PostUpdate, (in SystemContext _) =>
        {
            if (world.ReadResource<Score>().Waves == Waves && afloat.IsEmpty)
            {
                world.Quit();
            }
        });
    }

    private static void Launch(World world, Entity kind, int count) => world.Template().IsA(kind).Needs<Position>()
        .Spawn(count, index => new Position(X: (2 * index + 1) * Fleet.Coast / (2 * count), Y: Horizon + 10 * index));
}
