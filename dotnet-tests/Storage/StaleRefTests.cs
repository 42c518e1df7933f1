using System.Runtime.CompilerServices;

namespace Ferrecs.Tests.Storage;

/// <summary>A stale ref must keep pointing at memory that belongs to nobody else.</summary>
public sealed class StaleRefTests : WorldTest
{
    [Theory]
    [InlineData("growth")]
    [InlineData("GC")]
    [InlineData("Dispose")]
    public void A_ref_and_a_memory_kept_too_long_touch_no_other_data(string cause)
    {
        ref long stale = ref Abandoned(cause, out Memory<long> column);
        Heap.Compact();
        World.Template().Add(7L).Spawn(1000);
        long[][] bystanders = [.. Enumerable.Range(0, 200).Select(_ => GC.AllocateArray<long>(1024, pinned: true))];

        column.Span.Fill(-1);
        stale = -2;
        Heap.Compact();

        Assert.Equal((-1, -2), (column.Span[0], stale));
        Assert.All(bystanders, bystander => Assert.False(bystander.AsSpan().ContainsAnyExcept(0)));
        Expect.InOrder(World.Stream<long>().Visited().Distinct(), 7L);
    }

    [Fact]
    public void A_ref_left_behind_by_growth_never_reaches_another_archetypes_rows()
    {
        ref int stale = ref World.Spawn().Add(1).Ref<int>();
        World.Template().Add(1).Spawn(10_000);
        Entity[] targets = [.. Enumerable.Range(0, 50).Select(_ => World.Spawn())];
        Array.ForEach(targets, target => World.Spawn().Add(1, target));

        stale = -1;

        Expect.InOrder(World.Stream<int>(Match.Entity).Visited().Distinct(), 1);
    }

    [Fact]
    public void A_compacting_collection_in_the_middle_of_a_run_loses_no_write()
    {
        Entity[] entities = [World.SpawnWith(1, new Holder("a")), World.SpawnWith(2, new Holder("b"))];

        World.Stream<int, Holder>().For((in EntityRef self, ref int number, ref Holder holder) =>
        {
            self.Add(new Team($"team {number}"));
            Heap.Compact();
            holder = new Holder($"{holder.Target}{number++}");
        });
        Heap.Compact();

        Expect.InOrder(
            entities.Select(entity => $"{entity.Ref<int>()} {entity.Ref<Holder>().Target} {entity.Ref<Team>().Name}"),
            "2 a1 team 1", "3 b2 team 2");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ref long Abandoned(string cause, out Memory<long> column)
    {
        using var world = new World(0);
        using EntityTemplate template = world.Template().Add(1L).Spawn(1000);
        Memory<long> captured = default;
        world.Stream<long>().Raw(memory => captured = memory);
        column = captured;
        ref long last = ref world.All[999].Ref<long>();

        if (cause == "growth")
        {
            template.Spawn(100_000);
        }
        else if (cause == "GC")
        {
            world.DespawnAll();
            world.GC();
        }

        return ref last;
    }
}
