using System.Text;

namespace Ferrecs.Tests.Scenes;

public sealed class RandomSceneTests : SceneTest
{
    private static readonly LoadOptions s_replace = new() { Replace = true };

    private static byte[] Sample => File.ReadAllBytes(Fixture.PathOf("scene-2.json"));

    [Fact]
    public void Random_worlds_survive_save_load_and_save_byte_for_byte()
    {
        World.AddAspect("talk", typeof(Says), typeof(Owes));
        for (int seed = 0; seed < 150; seed++)
        {
            using var original = new World(0);
            Populate(original, new Random(seed));
            string saved = original.ToJson();

            // One world takes them all, so its indices come back in no order.
            Assert.Empty(World.LoadJson(saved, s_replace).Warnings);

            Assert.Equal(saved, World.ToJson());
            Assert.Equal(original.Count, World.Count);
            Invariants.Check(World);
        }
    }

    [Fact]
    public void Every_truncation_is_refused()
    {
        byte[] whole = Sample;
        World.LoadJson(whole, s_replace);
        Assert.Equal(Encoding.UTF8.GetString(whole), World.ToJson());

        Assert.All(Enumerable.Range(0, whole.Length - 1), length => Assert.False(Loads(whole[..length])));
    }

    [Fact]
    public void A_mutated_file_loads_or_changes_nothing()
    {
        (byte[] whole, var random, int loaded) = (Sample, new Random(1), 0);
        World.LoadJson(whole);
        for (int round = 0; round < 4000; round++)
        {
            (int at, int from) = (random.Next(whole.Length), random.Next(whole.Length - 20));
            byte[] put =
                round % 3 == 0 ? [(byte)random.Next(256)] : whole[from..(from + random.Next(round % 3 == 1 ? 2 : 20))];
            loaded += Loads([.. whole[..at], .. put, .. whole[Math.Min(whole.Length, at + random.Next(3))..]]) ? 1 : 0;
        }

        Assert.InRange(loaded, 200, 3600);
    }

    private static void Populate(World world, Random random)
    {
        world.SetResource(new Pull(random.NextSingle()));
        List<Entity> all = [.. Enumerable.Range(0, 12).Select(_ => world.Spawn())];
        Entity[] bases = [world.Spawn().Add<Abstract>().Add(new Gait()), world.Spawn().Add<Abstract>()];
        bases[1].IsA(bases[0]);
        Entity Any() => all[random.Next(all.Count)];
        string Text() => new(
            [.. Enumerable.Range(0, random.Next(5)).Select(_ => (char)random.Next(random.Next(2) == 0 ? 128 : 65536))]);
        Action<Entity>[] steps =
        [
            entity => entity.Write(new Spot(BitConverter.Int32BitsToSingle(random.Next()), -random.NextSingle()))
                .SetEnabled<Spot>(random.Next(2) == 0),
            entity => entity.Write(new Vitals(random.Next(), Any())),
            entity => entity.Write(new Says(Text())),
            entity => entity.Write(new Says(Text()), Any()),
            entity => entity.Write(new Owes(random.Next() / 100m), Any()),
            entity => entity.Write(new Guards(), Any()),
            entity => entity.Write(new Pack { Motto = Text(), Wounded = [new(1, Any())], Members = [entity], Roles =
                { [Text()] = Any() } }),
            entity => entity.Write(all.Select(other => other.TryRead(out Pack? pack) ? pack : null).ToList()),
            entity => entity.AddTag("t" + Text()),
            entity => entity.Name = $"{Text()}{entity}",
            entity => entity.IsActive = false,
            entity => entity.IsA(bases[random.Next(2)]),
            entity => all.Add(world.Spawn().ChildOf(entity)),
            entity => entity.ChildOf(
                Any() is var parent && parent != entity && !entity.Descendants.Contains(parent) ? parent : bases[0]),
            entity =>
            {
                all.Add(world.Spawn());
                entity.Despawn();
                all.RemoveAll(other => !other.Alive);
            },
        ];
        for (int count = random.Next(120); count > 0; count--)
        {
            steps[random.Next(steps.Length)](Any());
        }
    }

    private bool Loads(byte[] bytes)
    {
        (string before, Entity[] entities) = (World.ToJson(), [.. World]);
        try
        {
            World.LoadJson(bytes, s_replace);
            Invariants.Check(World);
            return true;
        }
        catch (WorldFormatException refusal)
        {
            Assert.True(refusal is { Line: > 0, Column: > 0, Path: ['$', ..] }, refusal.Message);
            Assert.Equal(before, World.ToJson());
            Expect.InOrder(World, entities);
            return false;
        }
    }
}
