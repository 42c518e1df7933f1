namespace Ferrecs.Tests.Commands;

/// <summary>Buffers with long stretches of commands of one shape.</summary>
public sealed class LongBufferTests : WorldTest
{
    private const int Count = 3_000;

    private readonly CommandBuffer _buffer = new();
    private readonly Entity[] _entities;

    public LongBufferTests() =>
        _entities = [.. Enumerable.Range(0, Count).Select(n => World.SpawnWith(new Position(n)))];

    [Fact]
    public void Each_command_keeps_its_own_value_and_those_of_dead_entities_are_skipped()
    {
        for (int n = 0; n < Count; n += 7)
        {
            _buffer.Despawn(_entities[n]);
        }

        Array.ForEach(_entities, entity => _buffer.AddComponent(entity, new Health(entity.Ref<Position>().Value)));
        Array.ForEach(_entities, entity => _buffer.AddComponent(entity, $"{entity.Ref<Position>().Value}"));
        Array.ForEach(_entities, entity => _buffer.SetComponent(entity, new Position(-entity.Ref<Position>().Value)));
        Array.ForEach(_entities[..1_000], _buffer.RemoveComponent<Health>);
        _buffer.Playback(World);

        Assert.All(_entities, (entity, n) =>
        {
            Assert.Equal(n % 7 != 0, entity.Alive);
            if (entity.Alive)
            {
                Assert.Equal((-n, $"{n}"), (entity.Ref<Position>().Value, entity.Ref<string>()));
                Assert.Equal(n < 1_000 ? null : n, entity.TryRead(out Health health) ? health.Value : (int?)null);
            }
        });
        Invariants.Check(World);
    }

    [Fact]
    public void A_failure_names_its_position_and_drops_only_what_follows()
    {
        _entities[2_000].Add(new Health(-1));
        Array.ForEach(_entities, entity => _buffer.AddComponent(entity, new Health(1)));

        var failure = Assert.Throws<InvalidOperationException>(() => _buffer.Playback(World));

        Assert.StartsWith("Command 2000 (add)", failure.Message, StringComparison.Ordinal);
        Assert.Equal(_entities[..2_001], _entities.Where(entity => entity.Has<Health>()));
    }

    [Fact]
    public void Every_placeholder_maps_to_its_own_spawn()
    {
        int[] placeholders = [.. Enumerable.Range(0, Count).Select(n => n % 500 == 0
            ? _buffer.Spawn().With(new Velocity(n)).PlaceholderId
            : _buffer.Spawn().With(new Velocity(n)).With(new Holder(this, n)).WithTag<Tag>().PlaceholderId)];
        _buffer.AddComponent(placeholders[1_234], new Health(1));

        Dictionary<int, Entity> spawned = _buffer.Flush(World);

        Assert.All(placeholders, (placeholder, n) =>
        {
            Entity entity = spawned[placeholder];
            Assert.Equal((n, n == 1_234), (entity.Ref<Velocity>().Value, entity.Has<Health>()));
            Assert.Equal(n % 500 == 0 ? 0 : n, entity.TryRead(out Holder holder) ? holder.Value : 0);
        });
    }
}
