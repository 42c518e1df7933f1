using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.EntityQueries;

public sealed class AgreementTests : WorldTest
{
    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    public void Cached_one_shot_indexed_and_brute_force_results_agree_under_random_changes(int seed)
    {
        var random = new Random(seed);
        World.UsePosition<Vector2>();
        List<Entity> living = [];
        using SpatialIndex index = World.CreateSpatialIndex(10);
        var cached = World.CreateCachedQuery<int>().WithAnyTag("0", "1").WithoutTag("2").WithoutBehavior<Brain>()
            .OnlyEnabled()
            .WithComponentFilter<int>(n => n % 5 != 0).WithinRadius(Vector2.Zero, 0)
            .WithinBounds(new Rectangle(5, 5, 90, 80)).Build();
        int total = 0;

        for (int step = 0; step < 1500; step++)
        {
            Change(random, living);
            Vector2 center = Place(random);
            cached.SetRadius(center, 50);
            index.Rebuild();
            EntityQuery query = World.Query().With<int>(n => n % 5 != 0).WithAnyTag("0", "1").WithoutTag("2")
                .WithoutBehavior<Brain>()
                .OnlyEnabled().WithinRadius(center, 50).WithinBounds(new Rectangle(5, 5, 90, 80));
            Entity[] expected = [.. living.Where(entity => Qualifies(entity, center))];
            List<Entity> visited = [];
            cached.ForEach((Entity entity, ref int _) => visited.Add(entity));

            Expect.InAnyOrder(visited, expected);
            Assert.Equal(visited, cached.Execute());
            Assert.Equal(visited, query.Execute());
            Assert.Equal((expected.Length, expected.Length), (cached.Count(), query.Count()));
            Expect.InAnyOrder(query.UseIndex(index).Execute(), expected);
            total += expected.Length;
        }

        Assert.True(total > 1500, $"Only {total} matches were compared.");
    }

    private static Vector2 Place(Random random) => new(random.Next(100), random.Next(100));

    private static bool Qualifies(Entity entity, Vector2 center) =>
        entity.IsActive && entity.IsEnabled<int>() && entity.Ref<int>() % 5 != 0 && !entity.HasBehavior<Brain>()
        && (entity.HasTag("0") || entity.HasTag("1")) && !entity.HasTag("2") && entity.Has<Vector2>()
        && entity.Ref<Vector2>() is { X: >= 5 and <= 95, Y: >= 5 and <= 85 } at &&
            Vector2.DistanceSquared(at, center) <= 2500;

    private void Change(Random random, List<Entity> living)
    {
        if (living.Count == 0 || random.Next(6) == 0)
        {
            living.Add(World.Spawn().Add(random.Next()).Add(Place(random)).AddTag($"{random.Next(4)}"));
        }

        Entity entity = living[random.Next(living.Count)];
        Action[] changes =
        [
            () => entity.AddTag($"{random.Next(4)}"),
            () => entity.RemoveTag($"{random.Next(4)}"),
            () => entity.IsActive = random.Next(3) > 0,
            () => entity.SetEnabled<int>(random.Next(3) > 0),
            () => entity.Ensure<Vector2>() = Place(random),
            () => entity.Ref<int>()++,
            () => entity.Remove<Vector2>(Match.Plain, RemoveConflict.Allow),
            () => _ = entity.Has<CleverBrain>() ? entity.Remove<CleverBrain>() : entity.AddBehavior<CleverBrain>(),
            () => living.Remove(entity.TryDespawn() ? entity : default),
            World.GC,
        ];
        changes[random.Next(changes.Length)]();
    }
}
