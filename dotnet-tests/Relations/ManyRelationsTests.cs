namespace Ferrecs.Tests.Relations;

/// <summary>An entity with hundreds of relations changes its archetype in place, and nothing may tell.</summary>
public sealed class ManyRelationsTests : WorldTest
{
    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    public void Reads_queries_events_and_snapshots_agree_with_a_dictionary(int seed)
    {
        var random = new Random(seed);
        Entity[] targets = SpawnRange(400);
        Entity[] holders = [World.SpawnWith(new Position(1)), World.SpawnWith(new Position(2))];
        Dictionary<(Entity Holder, Entity Target), int> model = [];
        int balance = 0;
        World.OnAdd((Entity _, Entity _, in Likes likes) => balance += likes.Value, match: Match.Entity);
        World.OnRemove((Entity _, Entity _, in Likes likes) => balance -= likes.Value, match: Match.Entity);
        Stream<Likes> all = World.Stream<Likes>(Match.Entity);
        Stream<Position, Likes> ofOne = World.Stream<Position, Likes>(Match.Plain, targets[7]);
        Query without = World.Query<Position>().Not<Likes>(targets[7]).Compile();

        // The holders are alike at first, so they meet in one archetype and part again.
        Array.ForEach(targets[..300], target => Array.ForEach(holders, holder => Toggle(holder, target)));
        for (int step = 0; step < 300; step++)
        {
            int n = random.Next(4) == 0 ? 7 : random.Next(targets.Length);
            switch (random.Next(8))
            {
                case 0 when n != 7:
                    targets[n].Despawn();
                    Array.ForEach(holders, holder => model.Remove((holder, targets[n])));
                    targets[n] = World.Spawn();
                    break;
                case 1:
                    using (World.Lock())
                    {
                        Toggle(holders[0], targets[n]);
                    }

                    break;
                case 2:
                    using (WorldSnapshot snapshot = World.Snapshot())
                    {
                        int before = balance;
                        holders[1].Add(new Likes(1), World.Spawn());
                        World.Restore(snapshot);
                        balance = before;
                    }

                    break;
                default:
                    Toggle(holders[random.Next(2)], targets[n]);
                    break;
            }

            Invariants.Check(World);
            Assert.Equal((model.Values.Sum(), model.Values.Sum()), (all.Sum(row => row.Item2.Value), balance));
            int visited = 0;
            ofOne.For((in EntityRef holder, ref Position _, ref Likes likes) =>
                visited += likes.Value == model[((Entity)holder, targets[7])] ? 1 : 100);
            Assert.Equal((holders.Count(holder => model.ContainsKey((holder, targets[7]))), 2),
                (visited, visited + without.Count));
            Assert.Equal(holders.Where(holder => model.ContainsKey((holder, targets[n]))), targets[n].Sources<Likes>());
            Assert.All(holders, holder => Assert.Equal(
                model.GetValueOrDefault((holder, targets[n])),
                holder.Has<Likes>(targets[n]) ? holder.Read<Likes>(targets[n]).Value : 0));
        }

        Assert.All(model, pair => Assert.Equal(pair.Value, pair.Key.Holder.Ref<Likes>(pair.Key.Target).Value));
        Assert.Equal([1, 2], holders.Select(holder => holder.Read<Position>().Value));

        void Toggle(Entity holder, Entity target)
        {
            if (model.Remove((holder, target)))
            {
                holder.Remove<Likes>(target);
            }
            else
            {
                holder.Add(new Likes(model[(holder, target)] = random.Next(1, 1000)), target);
            }
        }
    }

    [Fact]
    public void Objects_and_tags_stay_with_their_targets()
    {
        (Entity[] targets, Entity holder) = (SpawnRange(500), World.Spawn());
        foreach (Entity target in Enumerable.Reverse(targets))
        {
            holder.Add(new Team($"{target.Read<int>()}"), target).Add<Tag>(target);
        }

        Array.ForEach(targets[100..200], target => target.Despawn());
        Array.ForEach(targets[200..300], target => holder.Remove<Team>(target));

        Assert.Equal(targets[..100].Concat(targets[300..]).Select(target => $"{target.Read<int>()}"),
            holder.Get<Team>(Match.Entity).Select(team => team.Name));
        Assert.Equal(400, holder.Get<Tag>(Match.Entity).Length);
        Invariants.Check(World);
    }

    [Fact]
    public void A_walk_that_a_change_in_place_interrupts_is_refused()
    {
        (Entity[] targets, Entity holder) = (SpawnRange(200), World.Spawn());
        Array.ForEach(targets[1..], target => holder.Add(new Likes(1), target));

        Assert.Throws<InvalidOperationException>(() =>
        {
            foreach (var row in World.Stream<Likes>(Match.Entity))
            {
                _ = holder.Has<Likes>(targets[0]) ? holder : holder.Add(new Likes(2), targets[0]);
            }
        });
    }
}
