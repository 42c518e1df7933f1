namespace Ferrecs.Samples.Colony;

/// <summary>Turns the herds, moves everything, and puts the spears in their owners' hands.</summary>
internal sealed class Motion : IWorldModule
{
    /// <inheritdoc/>
    public void Import(World world)
    {
        world.AddSystem("Roam", Phase.PostUpdate, world.Query<Pace>().Has<Herd>())
            .For(static (in SystemContext _, ref Pace pace) => pace = new Pace(
                pace.X * Rules.TurnCosine - pace.Y * Rules.TurnSine,
                pace.X * Rules.TurnSine + pace.Y * Rules.TurnCosine));

        world.AddSystem("Move", Phase.PostUpdate, world.Stream<Place, Pace>())
            .For(static (in SystemContext _, ref Place place, in Pace pace) =>
                place = new Place(place.X + pace.X, place.Y + pace.Y));

        var carried = world.Stream<Offset, Place>();
        world.AddSystem("Carry", Phase.PostUpdate, (in SystemContext _) => carried.Cascade(
            default,
            static (in Place owner, in Offset offset, ref Place place) =>
                place = new Place(owner.X + offset.X, owner.Y + offset.Y)));
    }
}
