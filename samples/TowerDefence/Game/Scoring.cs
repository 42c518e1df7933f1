using Ferrecs;

namespace TowerDefence;

/// <summary>Applies hits and keeps the score, with observers alone.</summary>
internal sealed class Scoring : IWorldModule
{
    /// <inheritdoc/>
    public void Import(World world)
    {
        world.On((Entity raider, Entity _, in Hit hit) =>
        {
            world.Resource<Score>().Shots++;
            if ((raider.Ref<Hull>().Points -= hit.Damage) <= 0)
            {
                // Two turrets may finish off one raider in the same step.
                raider.TryDespawn();
            }
        });

        world.OnAdd((Entity _, Entity _, in Hull _) => world.Resource<Score>().Launched++);

        world.OnRemove((Entity raider, Entity _, in Hull hull) =>
        {
            ref Score score = ref world.Resource<Score>();
            if (hull.Points > 0)
            {
                score.Landed++;
            }
            else
            {
                score.Sunk++;
                score.Gold += raider.Read<Breed>().Bounty;
            }
        });
    }
}
