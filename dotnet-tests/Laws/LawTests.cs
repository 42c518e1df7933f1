using static Ferrecs.Tests.Laws.Game;

namespace Ferrecs.Tests.Laws;

/// <summary>
/// Each test plays one random script in two ways. <see cref="Game"/> checks events and indexes throughout.
/// </summary>
public sealed class LawTests
{
    private const int Rounds = 12;

    public static TheoryData<int> Batches => new(Enumerable.Range(1, 8));

    [Theory]
    [MemberData(nameof(Batches))]
    public void Queued_changes_have_the_events_and_the_result_of_direct_ones(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game direct = LaidOutBy(seed), locked = LaidOutBy(seed);
            Compare(new Play(seed, direct), locked, underLock: true, () =>
            {
                Assert.Equal(direct.Log, locked.Log);
                Assert.Equal(direct.Picture(), locked.Picture());
                Assert.Equal(direct.World.Stream<Id>().ToList().Select(row => row.Item2),
                    locked.World.Stream<Id>().ToList().Select(row => row.Item2));
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void Aspects_and_sparse_types_change_no_result_but_the_order(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game plain = new(), split = LaidOutBy(seed);
            Compare(new Play(seed, plain), split, underLock: seed % 4 < 2, () =>
            {
                Assert.Equal(plain.Picture(), split.Picture());
                Assert.Equal(Armoured(plain), Armoured(split));
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void Reading_a_world_changes_nothing_in_it(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game quiet = LaidOutBy(seed), read = LaidOutBy(seed);
            ReadAll(read);
            Compare(new Play(seed, quiet), read, underLock: false, () =>
            {
                ReadAll(read);
                Assert.Equal(quiet.Log, read.Log);
                Assert.Equal(BytesOf(quiet), BytesOf(read));
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void Frames_replay_exactly_after_a_restore_in_memory_or_from_bytes(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game game = WithSystems(LaidOutBy(seed)), peer = WithSystems(LaidOutBy(seed, capacity: 999));
            var play = new Play(seed, game);
            play.Explain(() =>
            {
                Frames(play, game, seed % 5);
                using WorldSnapshot start = game.World.Snapshot();
                using WorldSnapshot sent = WorldSnapshot.FromBytes(start.ToBytes());
                game.Restart();
                List<List<Move>> inputs = Frames(play, game, 4);
                (List<string> log, byte[] bytes) = ([.. game.Log], BytesOf(game));

                Frames(play, game, 3);
                ReadAll(game);
                Replay(game, start);
                Replay(peer, sent);

                void Replay(Game again, WorldSnapshot snapshot)
                {
                    again.World.Restore(snapshot);
                    again.Restart();
                    foreach (List<Move>[] frame in inputs.Chunk(2))
                    {
                        Array.ForEach(frame, moves => Play.Make(again, moves));
                        again.World.Progress(0.02);
                    }

                    again.Check();
                    Assert.Equal(log, again.Log);
                    Assert.Equal(bytes, BytesOf(again));
                }
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void A_snapshot_opens_whichever_types_are_sparse(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game game = WithSystems(LaidOutBy(seed)), other = WithSystems(LaidOutBy(seed + 2));
            var play = new Play(seed, game);
            play.Explain(() =>
            {
                Frames(play, game, 5);
                using WorldSnapshot sent = WorldSnapshot.FromBytes(BytesOf(game));

                other.World.Restore(sent);
                other.Restart();

                Assert.Equal(game.Picture(), other.Picture());
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void A_scene_and_a_copy_between_worlds_are_whole_in_any_layout(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game game = WithSystems(LaidOutBy(seed));
            using Game loaded = LaidOutBy(seed + 1, rules: false), copied = LaidOutBy(seed + 2, rules: false);
            var play = new Play(seed, game);
            play.Explain(() =>
            {
                Frames(play, game, 8);
                game.World.Where(entity => entity.Has<Cell>() && IdOf(entity) % 3 == 0).ToList()
                    .ForEach(entity => entity.SetEnabled<Cell>(false));

                loaded.World.LoadJson(game.World.ToJson(), new LoadOptions { Replace = true });
                copied.World.DespawnAll();
                game.World.All.CopyTo(copied.World);

                Assert.Equal(game.Picture(), loaded.Picture());
                Assert.Equal(game.Picture(), copied.Picture());
            });
        }
    }

    [Theory]
    [MemberData(nameof(Batches))]
    public void Every_kind_of_loop_writes_the_rows_that_a_scan_finds(int batch)
    {
        foreach (int seed in Play.SeedsOf(batch))
        {
            using Game scanned = new(), looped = new(sparse: new Random(seed).Next());
            (Play play, Random random) = (new(seed, scanned), new(seed));
            Compare(play, looped, underLock: seed % 4 < 2, () =>
            {
                foreach (Sweep sweep in Sweep.All.Where(_ => random.Next(3) == 0))
                {
                    play.History.Add(sweep.Name);
                    sweep.Scan(scanned.World);
                    sweep.Loop(looped.World);
                    Assert.Equal(scanned.Picture(), looped.Picture());
                }
            });
        }
    }

    private static void Compare(Play play, Game other, bool underLock, Action check) => play.Explain(() =>
    {
        for (int round = 0; round < Rounds; round++)
        {
            Play.Make(other, play.Spawns());
            List<Move> changes = play.Changes();
            using (underLock ? other.World.Lock() : default)
            {
                Play.Make(other, changes);
            }

            check();
        }
    });

    private static List<List<Move>> Frames(Play play, Game game, int count)
    {
        List<List<Move>> inputs = [];
        while (count-- > 0)
        {
            inputs.Add(play.Spawns());
            inputs.Add(play.Changes());
            game.World.Progress(0.02);
        }

        return inputs;
    }

    /// <summary>Systems that log all that they see, in the order in which they see it.</summary>
    private static Game WithSystems(Game game)
    {
        World world = game.World;
        world.AddSystem("Shoot", Phase.Update, world.Stream<Cell>()).For((in SystemContext c, in Cell cell) =>
        {
            ReadOnlySpan<Entity> next = game.Occupants[(cell.X + 1) % Cells];
            game.Log.Add($"shoot {IdOf(c.Entity)} {(next.IsEmpty ? 0 : IdOf(next[0].Emit(new Hit(3))))}");
            if (c.Entity.Has<Stunned>() && c.Time.Frame % 2 == 0)
            {
                world.Template().Add(cell).Add(new Note("loot")).Spawn(12);
            }
        });
        world.AddSystem("Tidy", Phase.Update, world.Stream<Note>()).For((in SystemContext c, in Note note) =>
            _ = note.Text == "loot" && c.Entity.TryDespawn()).Every(0.03);
        world.AddSystem("Show", Phase.Render, world.Stream<Id>())
            .For((in SystemContext c, in Id id) => game.Log.Add($"show {id.Value}")).Changed<Life>().Every(0.05);
        world.AddSystem("Weigh", Phase.Render, world.Stream<Armour>())
            .For((in SystemContext c, in Armour _) => game.Log.Add($"weigh {IdOf(c.Entity)}")).Changed<Armour>();
        world.AddSystem("Greet", Phase.Render, world.Stream<Id>())
            .For((in SystemContext c, in Id id) => game.Log.Add($"greet {id.Value}")).Added<Bounty>().Every(0.05);
        world.AddSystem("Mourn", Phase.Render, (in SystemContext c) =>
            game.Log.Add($"mourn {string.Join(' ', c.Removed<Life>().ToArray().Select(IdOf))}")).Every(0.05);
        return game;
    }

    private static List<(long, int)> Armoured(Game game)
    {
        List<(long, int)> seen = [];
        using SystemHandle system = game.World.AddSystem("Read", Phase.Update, game.World.Stream<Armour>())
            .For((in SystemContext c, in Armour armour) => seen.Add((IdOf(c.Entity), armour.Points)));
        system.Run(0);
        seen.Sort();
        return seen;
    }

    private static byte[] BytesOf(Game game)
    {
        using WorldSnapshot snapshot = game.World.Snapshot();
        return snapshot.ToBytes();
    }

    private static void ReadAll(Game game)
    {
        World world = game.World;
        ulong stamp = world.NextStamp();
        _ = world.Query<Stunned>().Not<Note>().Compile().Count + world.Stream<Serves>(Match.Any).ToList().Count;
        _ = world.Query().With<Bounty>(bounty => bounty.Gold > 50).Count() + world.Stream<Decay>().Count;
        foreach (EntityChunk chunk in world.Stream<Cell>().Chunks())
        {
            _ = chunk.Changed<Cell>(stamp);
        }

        _ = game.Picture();
        world.Restore(world.Snapshot());
    }
}
