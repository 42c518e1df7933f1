namespace Ferrecs.Samples.Colony;

/// <summary>The hunters' AI: a state is a tag, and the prey and the camp are relations.</summary>
/// <param name="sparse">
/// Whether the relations are sparse. Otherwise each pair of prey and camp has its archetypes.
/// </param>
internal sealed class Hunt(bool sparse = true) : IWorldModule
{
    /// <summary>Ends a chase with a blow.</summary>
    public static void Strike(in SystemContext c, Entity prey, Hunter hunter, Skill skill)
    {
        prey.Emit(new Strike(skill.Damage));
        c.Entity.Ref<Pack>() = new Pack(Meat: skill.Damage, Hides: 1);
        c.Entity.Remove<Chasing>().Add<Hauling>();
        if (Rules.IsGored(hunter.Number, c.Time.Frame) && !c.Entity.Has<Bleeding>())
        {
            c.Entity.Add(new Bleeding(Rules.EffectFrames));
        }
    }

    /// <summary>Ends a haul with a meal.</summary>
    public static void Deliver(in SystemContext c, Entity camp, ref Pack pack, bool isFed)
    {
        camp.Emit(new Delivery(pack));
        pack = default;
        c.Entity.Remove<Hauling>().Add<Idle>();
        if (!isFed)
        {
            c.Entity.Add(new Fed(Rules.EffectFrames));
        }
    }

    /// <inheritdoc/>
    public void Import(World world)
    {
        if (sparse)
        {
            // The same as [Sparse] on the two types.
            world.MakeSparse<Hunts>();
            world.MakeSparse<MemberOf>();
        }

        ComponentIndex<Camp, int> camps = world.CreateIndex(static (Camp camp) => camp.Number);
        ComponentIndex<Herd, int> herds = world.CreateIndex(static (Herd herd) => herd.Number);

        world.AddSystem("Enlist", Phase.PreUpdate, world.Query<Hunter>().Has<Newborn>())
            .For((in SystemContext c, in Hunter hunter) =>
                c.Entity.Remove<Newborn>().Add<Idle>().Add<MemberOf>(camps[hunter.Number / Rules.HuntersPerCamp][0]));

        world.AddSystem("Pick", Phase.PreUpdate, world.Query<Hunter>().Has<Idle>())
            .For((in SystemContext c, in Hunter hunter) =>
                c.Entity.Remove<Idle>().Add<Chasing>().Add<Hunts>(herds[Rules.PreyOf(hunter.Number, c.Time.Frame)][0]));

        world.AddSystem("Chase", Phase.PreUpdate, world.Query<Pace, Place, Skill, Hunter, Fed>().Has<Chasing>())
            .Optional<Fed>()
            .For(static (in SystemContext c, ref Pace pace, in Place place, in Skill skill, in Hunter hunter,
                in Fed fed) =>
            {
                Entity prey = c.Entity.Target<Hunts>();
                if (!prey.Alive)
                {
                    c.Entity.Remove<Chasing>().Add<Idle>();
                }
                else if ((pace = Rules.Towards(prey.Read<Place>(), place, skill, c.Has(in fed))) == default)
                {
                    c.Entity.Remove<Hunts>(prey);
                    Strike(c, prey, hunter, skill);
                }
            });

        world.AddSystem("Haul", Phase.PreUpdate, world.Query<Pace, Pack, Place, Skill, Fed>().Has<Hauling>())
            .Optional<Fed>()
            .For(
                static (in SystemContext c, ref Pace pace, ref Pack pack, in Place place, in Skill skill, in Fed fed) =>
            {
                Entity camp = c.Entity.Target<MemberOf>();
                if ((pace = Rules.Towards(camp.Read<Place>(), place, skill, c.Has(in fed))) == default)
                {
                    Deliver(c, camp, ref pack, c.Has(in fed));
                }
            });
    }
}
