using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Immutable;
using System.Runtime.CompilerServices;
using System.Text;

namespace Ferrecs.Tests.Copying;

/// <summary>What a snapshot and a restore make of objects.</summary>
public sealed class GraphTests : WorldTest
{
    [Fact]
    public void What_was_one_object_is_one_across_entities_types_and_resources()
    {
        var purse = new Inventory { Gold = 1 };
        Entity[] entities =
            [World.SpawnWith(purse), World.SpawnWith(new Holder(purse)), World.SpawnWith(new Holder(new Inventory()))];
        World.SetResource(new List<Inventory> { purse, purse });
        using WorldSnapshot snapshot = World.Snapshot();

        for (int round = 0; round < 3; round++)
        {
            entities[0].Ref<Inventory>().Gold = 9;
            World.Restore(snapshot);

            Inventory restored = entities[0].Read<Inventory>();
            Assert.Equal(1, restored.Gold);
            Assert.All([entities[1].Read<Holder>().Target, .. World.Resource<List<Inventory>>()], other =>
                Assert.Same(restored, other));
            Assert.NotSame(restored, entities[2].Read<Holder>().Target);
        }
    }

    [Fact]
    public void A_ring_of_a_million_objects_needs_no_stack()
    {
        Node first = new(), last = first;
        for (int n = 1; n < 1_000_000; n++)
        {
            last = last.Next = new Node { Value = n };
        }

        last.Next = first;

        Node copy = RolledBack(first), walker = copy;
        for (int n = 0; n < 1_000_000; n++, walker = walker.Next!)
        {
            Assert.True(walker.Value == n);
        }

        Assert.Equal((true, false), (walker == copy, copy == first));
    }

    [Fact]
    public void Subclasses_comparers_and_unsaved_fields_survive()
    {
        Bag bag =
            RolledBack<Bag>(new Satchel(5) { Items = { ["Sword"] = 1 }, Cache = { 7 } }, bag => bag.Cache.Clear());

        Assert.Equal((5, 1, 7), (Assert.IsType<Satchel>(bag).Size, bag.Items["sword"], bag.Cache.Single()));
        Assert.Same(StringComparer.OrdinalIgnoreCase, bag.Items.Comparer);
    }

    [Fact]
    public void The_data_types_of_the_framework_roll_back()
    {
        var slots = new Slots();
        slots[2] = new Node { Value = 3 };
        (int, Node)? pair = (1, new Node { Value = 4 });
        var state =
            (Orders: new Queue<int>([7]), Seen: new byte[2, 2], Dice: new Random(1), Log: new StringBuilder("a"),
            Path: new LinkedList<int>([1, 2]), Slots: slots, Pair: pair,
            Boxed: (object)new Holder(new Node { Value = 5 }));

        state = RolledBack(state, old =>
        {
            (old.Seen[1, 1], old.Slots[2]!.Value, old.Pair!.Value.Item2.Value) = (9, 9, 9);
            ((Node)((Holder)old.Boxed).Target).Value = old.Orders.Dequeue() + old.Dice.Next();
            old.Log.Append('b');
            old.Path.RemoveFirst();
        });

        Assert.Equal((7, 0, new Random(1).Next(), "a"),
            (state.Orders.Peek(), state.Seen[1, 1], state.Dice.Next(), state.Log.ToString()));
        Assert.Equal((3, 4, 5),
            (state.Slots[2]!.Value, state.Pair!.Value.Item2.Value, ((Node)((Holder)state.Boxed).Target).Value));
        Assert.Same(state.Path, state.Path.First!.Next!.List);
    }

    [Fact]
    public void A_coroutine_goes_on_from_where_it_was()
    {
        static IEnumerator<int> Patrol(List<int> stops)
        {
            foreach (int stop in stops)
            {
                yield return stop;
            }
        }

        IEnumerator<int> patrol = Patrol([1, 2, 3]);
        patrol.MoveNext();

        patrol = RolledBack(patrol, old => old.MoveNext());

        Assert.Equal((true, 2), (patrol.MoveNext(), patrol.Current));
    }

    [Fact]
    public void Containers_that_hash_by_identity_find_the_copies()
    {
        Node[] keys = [.. Enumerable.Range(0, 40).Select(n => new Node { Value = n })];
        Dictionary<Node, int> map = keys.ToDictionary(key => key, key => key.Value);
        var state =
            (Keys: keys, Table: new Hashtable(map), Pairs: map.ToDictionary(pair => (1, pair.Key), pair => pair.Value),
            Sets: new IReadOnlySet<Node>[] { keys.ToHashSet(), keys.ToImmutableHashSet(), keys.ToFrozenSet() },
            Maps: new IReadOnlyDictionary<Node, int>[] { map, new ConcurrentDictionary<Node, int>(map),
                map.ToImmutableDictionary(), map.ToFrozenDictionary() });

        state = RolledBack(state);

        Assert.All(state.Keys, key =>
        {
            Assert.All(
                state.Sets, set => Assert.Equal((true, false), (set.Contains(key), set.Contains(keys[key.Value]))));
            Assert.All(state.Maps, found => Assert.Equal(key.Value, found[key]));
            Assert.Equal((key.Value, key.Value), ((int)state.Table[key]!, state.Pairs[(1, key)]));
        });
    }

    [Fact]
    public void Later_additions_fill_the_gaps_that_they_filled_the_first_time()
    {
        static int[] Play(HashSet<Node> set)
        {
            set.UnionWith([new Node { Value = 10 }, new Node { Value = 11 }, new Node { Value = 12 }]);
            return [.. set.Select(node => node.Value)];
        }

        HashSet<Node> set = [.. Enumerable.Range(0, 6).Select(n => new Node { Value = n })];
        set.RemoveWhere(node => node.Value is 1 or 3);
        int[] first = [];

        set = RolledBack(set, old => first = Play(old));

        Expect.InOrder(first, 0, 11, 2, 10, 4, 5, 12);
        Assert.Equal(first, Play(set));
    }

    [Fact]
    public void Assets_are_kept_by_reference()
    {
        World.RegisterAsset<IRegistered>();
        using var stream = new BufferedStream(Stream.Null);
        object[] assets =
        [
            new Mesh(), new SkinnedMesh(), new Registered(), new Snapshots.Sprite(), new Finalized(), new Handle(),
            new Godot.Texture(), new Team("fixed"), (Action)(() => { }), World, World.All, typeof(int), stream,
            new CancellationTokenSource(),
        ];

        (object[] kept, Skin skin) = RolledBack((assets, new Skin([1])), old => old.Item2.Pixels[0] = 2);

        Assert.NotSame(assets, kept);
        Assert.All(assets, (asset, n) => Assert.Same(asset, kept[n]));
        Assert.Equal(2, skin.Pixels[0]);
    }

    [Fact]
    public void A_linked_object_keeps_its_identity_inside_components()
    {
        var bank = new Inventory();
        Entity entity = World.Spawn().Add(new Holder(bank)).Add(Link.With(bank));

        World.Restore(World.Snapshot());

        Assert.Same(bank, entity.Read<Holder>().Target);
        Assert.True(entity.Has(bank));
    }

    [Fact]
    public void A_key_whose_hash_throws_leaves_the_world_as_it_was()
    {
        var moody = new Moody();
        Entity entity = World.SpawnWith(1, new HashSet<Moody> { moody });
        moody.Throws = true;
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Write(2);

        Assert.Throws<TimeoutException>(() => World.Restore(snapshot));

        Assert.Equal((2, true), (entity.Read<int>(), entity.Read<HashSet<Moody>>().Single() == moody));
    }

    [Fact]
    public void Bytes_are_made_from_the_snapshots_own_copies()
    {
        Entity entity = World.SpawnWith(new Inventory { Gold = 1 });
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Ref<Inventory>().Gold = 2;

        World.Restore(WorldSnapshot.FromBytes(snapshot.ToBytes()));

        Assert.Equal(1, entity.Read<Inventory>().Gold);
    }

    [Fact]
    public void Neither_a_snapshot_nor_its_world_keeps_an_original_alive()
    {
        WorldSnapshot? snapshot = null;
        WeakReference original = Heap.Track(held =>
        {
            World.SpawnWith(new Holder(new List<Inventory> { held }));
            World.Restore(snapshot = World.Snapshot());
        });

        Assert.False(Heap.Survives(original));
        snapshot!.Dispose();
    }

    private T RolledBack<T>(T value, Action<T>? change = null)
        where T : notnull
    {
        Entity entity = World.SpawnWith(value);
        using WorldSnapshot snapshot = World.Snapshot();
        change?.Invoke(value);
        World.Restore(snapshot);
        return entity.Read<T>();
    }

    private class Bag(int size)
    {
        [NonSerialized]
        public readonly List<int> Cache = [];

        public int Size => size;

        public Dictionary<string, int> Items { get; } = new(StringComparer.OrdinalIgnoreCase);
    }

    private sealed class Satchel(int size) : Bag(size);

    [InlineArray(3)]
    private struct Slots
    {
        private Node? _first;
    }

    private sealed class SkinnedMesh : Mesh;

    [Asset]
    private readonly record struct Skin(int[] Pixels);

    private interface IRegistered;

    private sealed class Registered : Node, IRegistered;

    private sealed class Finalized : Node
    {
        ~Finalized() => Value = 0;
    }

    private sealed class Handle : IDisposable
    {
        public nint Address { get; private set; } = 1;

        public void Dispose() => Address = 0;
    }
}

internal sealed class Moody
{
    public bool Throws { get; set; }

    public override int GetHashCode() => Throws ? throw new TimeoutException() : 0;
}

internal class Node
{
    public int Value { get; set; }

    public Node? Next { get; set; }
}

[Asset]
internal class Mesh
{
    public float[] Vertices { get; } = new float[3];
}
