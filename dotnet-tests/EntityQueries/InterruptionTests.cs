using System.Numerics;

namespace Ferrecs.Tests.EntityQueries;

/// <summary>A query that is changed after a terminal has checked it, and before that has scanned.</summary>
public sealed class InterruptionTests : WorldTest
{
    [Fact]
    public void A_terminal_scans_the_area_that_it_has_checked()
    {
        World.UsePosition<Vector2>();
        World.Template().Add(new Vector2(1, 1)).Spawn(32);
        var link = new Meddler();
        EntityQuery query = World.Query().Not(Link.With(link)).WithinRadius(Vector2.Zero, 2);
        link.OnHash = () => query.WithinRadius(new Vector3(9), 1);

        Assert.Equal(32, query.Count());
        Expect.Invalid(() => query.Count(), "3D");
    }

    [Fact]
    public void A_filter_that_comes_during_one_terminal_applies_to_the_next()
    {
        SpawnRange(4);
        var link = new Meddler();
        EntityQuery query = World.Query().Not(Link.With(link));
        link.OnHash = () => query.With<int>(number => number == 0);

        Assert.Equal((4, 1), (query.Count(), query.Count()));
    }
}
