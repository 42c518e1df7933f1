using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs;
using Fireflies;
using Godot;

namespace Engines.Tests;

public sealed class GodotTests : IDisposable
{
    private const string Meadow = "res://Levels/meadow.json";

    private readonly List<FakeNode> _nodes = [];
    private readonly Night _night;

    public GodotTests()
    {
        _night = new Night(Instantiate);
        Play(Read(Meadow));
    }

    private FakeNode[] InTree => [.. _nodes.Where(node => node.Frees == 0)];

    private int Drawn => _night.InstanceBuffer().Length / Instance.Floats;

    public void Dispose() => _night.World.Dispose();

    [Fact]
    public void An_instance_has_the_order_of_floats_that_a_MultiMesh_reads()
    {
        Instance[] column = [Instance.Of(new Transform2D(new(1, 2), new(3, 4), new(5, 6)), new Color(7, 8, 9, 10))];

        Assert.Equal([1, 3, 0, 5, 2, 4, 0, 6, 7, 8, 9, 10], MemoryMarshal.Cast<Instance, float>(column).ToArray());
        Assert.Equal(Instance.Floats * sizeof(float), Unsafe.SizeOf<Instance>());
    }

    [Fact]
    public void The_buffer_is_the_column_itself_and_has_every_firefly()
    {
        Entity firefly = _night.World.Query<Instance>().Compile()[7].Add("of another archetype");

        firefly.Ref<Instance>().Color = new Color(0.125f, 0, 0);
        ReadOnlySpan<float> buffer = _night.InstanceBuffer();
        firefly.Ref<Instance>().Color = new Color(0.375f, 0, 0);

        Assert.Equal(0.375f, buffer[7 * Instance.Floats + 8]);
        Assert.Equal(10_000, Drawn);
    }

    [Fact]
    public void Fireflies_move_and_stay_near_their_lantern()
    {
        Entity firefly = InTree[0].Entity.Children.First();
        Vector2 start = firefly.Read<Instance>().Origin;
        for (int frame = 0; frame < 100; frame++)
        {
            _night.World.Progress(0.05);
        }

        Assert.NotEqual(start, firefly.Read<Instance>().Origin);
        Assert.InRange(firefly.Read<Instance>().Origin.DistanceTo(InTree[0].Position), 0, 260);
    }

    [Fact]
    public void Each_lantern_has_one_node_that_follows_it()
    {
        InTree[1].Entity.Ref<Position>().Value = new Vector2(5, 6);
        _night.World.Progress(0);

        Assert.Equal([new(260, 380), new(5, 6), new Vector2(900, 400)], _nodes.Select(node => node.Position));
    }

    [Fact]
    public void Despawning_a_lantern_frees_its_node_and_its_fireflies()
    {
        _nodes[1].Entity.Despawn();

        Assert.Equal([0, 1, 0], _nodes.Select(node => node.Frees));
        Assert.Equal(6000, Drawn);
    }

    [Fact]
    public void Loading_brings_back_what_was_saved_with_new_nodes()
    {
        _nodes[0].Entity.Despawn();
        float[] saved = _night.InstanceBuffer().ToArray();
        byte[] file = System.Text.Encoding.UTF8.GetBytes(_night.World.ToJson());
        Play(Read(_night.World.ReadResource<Level>().Next));

        _night.Load(file);

        Assert.Equal(saved.Order(), _night.InstanceBuffer().ToArray().Order());
        _night.World.Progress(0);
        Assert.Equal([new(580, 260), new Vector2(900, 400)], InTree.Select(node => node.Position));
        Assert.Equal([4000, 3000], InTree.Select(node => node.Entity.Children.Count()));
        Assert.Equal("res://Levels/marsh.json", _night.World.ReadResource<Level>().Next);
    }

    [Fact]
    public void Restoring_the_bytes_of_a_snapshot_replaces_the_nodes()
    {
        using WorldSnapshot taken = _night.World.Snapshot();
        using WorldSnapshot saved = WorldSnapshot.FromBytes(taken.ToBytes());
        _nodes[0].Entity.Despawn();

        _night.World.Restore(saved, notify: true);
        _night.World.Progress(0);

        Assert.Equal([1, 1, 1, 0, 0, 0], _nodes.Select(node => node.Frees));
        Assert.Equal(10_000, Drawn);
    }

    [Fact]
    public void Changing_level_and_quitting_free_every_node_once()
    {
        foreach (int lanterns in (int[])[2, 3, 2, 3])
        {
            Play(Read(_night.World.ReadResource<Level>().Next));
            Assert.Equal(lanterns, InTree.Length);
            Assert.All(InTree, node => Assert.Same(node, node.Entity.Read<Shown>().Node));
        }

        _night.Load(Read(Meadow));
        Play(Read(Meadow));
        _night.Dispose();

        Assert.Equal(Enumerable.Repeat(1, 16), _nodes.Select(node => node.Frees));
    }

    [Fact]
    public void A_damaged_file_leaves_the_level_and_its_nodes_alone()
    {
        Assert.Throws<WorldFormatException>(() => _night.Load(Read(Meadow).AsSpan(..^20)));

        Assert.Equal([0, 0, 0], _nodes.Select(node => node.Frees));
        Assert.Equal(10_000, Drawn);
    }

    [Fact]
    public void With_every_lantern_out_the_buffer_is_empty()
    {
        _nodes.ForEach(node => node.Entity.Despawn());
        _night.World.Progress(0.1);

        Assert.Equal(0, Drawn);
    }

    private static string PathOf(string resource) =>
        Path.Combine(AppContext.BaseDirectory, resource.Replace("://", "/", StringComparison.Ordinal));

    private static byte[] Read(string resource) => File.ReadAllBytes(PathOf(resource));

    private void Play(byte[] json)
    {
        _night.Load(json);
        _night.World.Progress(0.02);
    }

    private FakeNode Instantiate(string scene, Entity entity)
    {
        Assert.True(File.Exists(PathOf(scene)), $"{scene} is not in the project.");
        _nodes.Add(new FakeNode { Entity = entity });
        return _nodes[^1];
    }

    private sealed class FakeNode : IEntityNode
    {
        public Entity Entity { get; set; }

        public Vector2 Position { get; set; }

        public int Frees { get; private set; }

        public void QueueFree() => Frees++;
    }
}
