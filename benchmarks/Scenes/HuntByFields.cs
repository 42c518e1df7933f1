using Ferrecs.Samples.Colony;

namespace Ferrecs.Benchmarks;

/// <summary>The colony's <see cref="Hunt"/>, with its prey and camp in <see cref="Entity"/> fields.</summary>
internal sealed class HuntByFields : IWorldModule
{
    /// <inheritdoc/>
    public void Import(World world)
    {
        ComponentIndex<Camp, int> camps = world.CreateIndex(static (Camp camp) => camp.Number);
        ComponentIndex<Herd, int> herds = world.CreateIndex(static (Herd herd) => herd.Number);

        world.AddSystem("Enlist", Phase.PreUpdate, world.Query<Hunter>().Has<Newborn>())
            .For((in SystemContext c, in Hunter hunter) => c.Entity.Remove<Newborn>().Add<Idle>()
                .Add(new Ties(Prey: default, camps[hunter.Number / Rules.HuntersPerCamp][0])));

        world.AddSystem("Pick", Phase.PreUpdate, world.Query<Ties, Hunter>().Has<Idle>())
            .For((in SystemContext c, ref Ties ties, in Hunter hunter) =>
            {
                ties.Prey = herds[Rules.PreyOf(hunter.Number, c.Time.Frame)][0];
                c.Entity.Remove<Idle>().Add<Chasing>();
            });

        world.AddSystem("Chase", Phase.PreUpdate, world.Query<Pace, Place, Skill, Hunter, Ties, Fed>().Has<Chasing>())
            .Optional<Fed>()
            .For(static (
                in SystemContext c, ref Pace pace, in Place place, in Skill skill, in Hunter hunter, in Ties ties,
                in Fed fed) =>
            {
                if (!ties.Prey.Alive)
                {
                    c.Entity.Remove<Chasing>().Add<Idle>();
                }
                else if ((pace = Rules.Towards(ties.Prey.Read<Place>(), place, skill, c.Has(in fed))) == default)
                {
                    Hunt.Strike(c, ties.Prey, hunter, skill);
                }
            });

        world.AddSystem("Haul", Phase.PreUpdate, world.Query<Pace, Pack, Place, Skill, Ties, Fed>().Has<Hauling>())
            .Optional<Fed>()
            .For(static (
                in SystemContext c, ref Pace pace, ref Pack pack, in Place place, in Skill skill, in Ties ties,
                in Fed fed) =>
            {
                if ((pace = Rules.Towards(ties.Camp.Read<Place>(), place, skill, c.Has(in fed))) == default)
                {
                    Hunt.Deliver(c, ties.Camp, ref pack, c.Has(in fed));
                }
            });
    }

    private record struct Ties(Entity Prey, Entity Camp);
}
