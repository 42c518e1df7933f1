using TowerDefence;

namespace Ferrecs.Tests.Samples;

public sealed class TowerDefenceTests
{
    [Theory]
    [InlineData(32)]
    [InlineData(60)]
    [InlineData(144)]
    public void The_battle_has_the_same_end_at_any_frame_rate(int framesPerSecond)
    {
        using var battle = new Battle();
        int framesLeft = 60 * framesPerSecond;

        while (battle.Play(1.0 / framesPerSecond))
        {
            Assert.True(--framesLeft > 0, "The battle lasts more than a minute.");
        }

        Assert.Equal(new Score(Waves: 6, Launched: 72, Sunk: 43, Landed: 29, Shots: 113, Gold: 630), battle.Score);
        Assert.Equal(0, battle.World.Stream<Hull>().Count);
        Expect.InAnyOrder(
            battle.World.Stream<TowerDefence.Position, Reload>().Select(turret => (turret.Item2.X, turret.Item2.Y)),
            (230, 100), (290, 100), (546, 200), (606, 200));
    }
}
