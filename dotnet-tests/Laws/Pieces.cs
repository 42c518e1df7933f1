namespace Ferrecs.Tests.Laws;

/// <summary>Names an entity in every world that plays a script, whatever its handle there.</summary>
internal record struct Id(long Value);

internal record struct Life(int Points);

internal record struct Cell(int X);

/// <summary>Instances read it from their base.</summary>
internal record struct Armour(int Points);

/// <summary>Its removal pays into the purse, and drops loot.</summary>
internal record struct Bounty(int Gold);

internal record struct Purse(int Gold);

internal record struct Note(string Text);

/// <summary>A relation.</summary>
internal record struct Hunts(int Zeal);

/// <summary>An exclusive relation, whose holder dies with its target.</summary>
internal record struct Serves;

internal record struct Stunned;

/// <summary>Its addition is a hit.</summary>
internal record struct Burning;

internal record struct Hit(int Damage);

internal sealed class Regrowth : Behavior
{
    public override void Update(FrameTime time)
    {
        if (Entity.TryRead(out Life life))
        {
            Entity.Ref<Life>().Points = life.Points * 9 / 8;
        }
    }
}

internal sealed class Decay : Behavior
{
    public override void FixedUpdate(FrameTime time) => Update(time);

    public override void Update(FrameTime time)
    {
        if (Entity.Has<Life>())
        {
            Entity.Ref<Life>().Points -= 3;
        }
    }
}
