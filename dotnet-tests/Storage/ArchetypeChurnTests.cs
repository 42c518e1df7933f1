namespace Ferrecs.Tests.Storage;

public sealed class ArchetypeChurnTests : WorldTest
{
    [Fact]
    public void A_stream_that_follows_changes_visits_what_a_new_one_does_in_the_same_order()
    {
        var random = new Random(1);
        Entity[] units = SpawnRange(60);
        Stream<int, Likes> kept = World.Stream<int, Likes>(Match.Plain, Match.Entity);
        for (int step = 0; step < 150; step++)
        {
            using (World.Lock())
            {
                for (int n = random.Next(6); n > 0; n--)
                {
                    (Entity unit, Entity target) = (units[random.Next(60)], units[random.Next(6)]);
                    _ = random.Next(3) switch
                    {
                        0 => unit.Write(new Likes(step), target),
                        1 => unit.Remove<Likes>(target, RemoveConflict.Allow),
                        _ => unit.Duplicate(),
                    };
                    AssertCurrent();
                }
            }

            if (step % 50 == 0)
            {
                World.GC();
            }

            AssertCurrent();
        }

        void AssertCurrent()
        {
            // A term on a new entity makes a query that has never been listed.
            Stream<int, Likes> fresh =
                World.Query<int, Likes>(Match.Plain, Match.Entity).Not<Tag>(World.Spawn()).Stream();
            Assert.Equal(Rows(fresh), Rows(kept));
        }

        static List<(int, Likes)> Rows(Stream<int, Likes> stream)
        {
            List<(int, Likes)> rows = [];
            stream.For((ref int number, ref Likes likes) => rows.Add((number, likes)));
            return rows;
        }
    }

    [Fact]
    public void A_new_archetype_costs_a_system_no_memory_for_the_others()
    {
        Entity[] units = SpawnRange(2000);
        Array.ForEach(units, unit => unit.Add<Likes>(unit));
        World.AddSystem("count", Phase.Update, Numbers).For(static (in SystemContext _, ref int n) => n++);
        World.Progress(0);

        long before = GC.GetAllocatedBytesForCurrentThread();
        foreach (Entity unit in units.AsSpan(0, 100))
        {
            unit.Add<Tag>();
            World.Progress(0);
        }

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 100 * 4000);
        Assert.Equal(Enumerable.Range(101, 2000), units.Select(unit => unit.Read<int>()));
    }

    [Fact]
    public void Many_relations_on_one_entity_leave_no_trail_of_columns()
    {
        Entity holder = World.Spawn();
        Entity[] targets = SpawnRange(1200);

        long before = GC.GetAllocatedBytesForCurrentThread();
        Array.ForEach(targets, target => holder.Add(new Likes(target.Read<int>()), target));

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 2 << 20);
        Assert.Equal(Enumerable.Range(0, 1200), holder.Get<Likes>(Match.Entity).Select(likes => likes.Value));
    }
}
