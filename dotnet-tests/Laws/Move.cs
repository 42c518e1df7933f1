namespace Ferrecs.Tests.Laws;

/// <summary>Finds the entity of an id in the world that a move is made in.</summary>
internal delegate Entity Lookup(long id);

/// <summary>One call, which can be made in any world that has entities with its ids.</summary>
internal sealed record Move(string Text, Action<World, Lookup> Make)
{
    /// <summary>Picks a spawn, which is immediate under a lock too.</summary>
    public static Move Spawn(Random random, long[] cast, long id)
    {
        (int n, long other) = (random.Next(1, 100), cast.Length == 0 ? 0 : cast[random.Next(cast.Length)]);
        return random.Next(cast.Length == 0 ? 4 : 6) switch
        {
            0 => new($"spawn {id}", (w, _) => w.SpawnWith(new Id(id), new Life(100), new Cell(n % Game.Cells))),
            1 => new($"spawn {id} rich", (w, _) => w.SpawnWith(new Id(id), new Life(n), new Bounty(n), new Note("x"))),
            2 => new($"spawn {id} alight", (w, _) => w.SpawnWith(new Id(id), new Life(n), new Burning())),
            3 => new($"spawn {id} base", (w, _) => w.SpawnWith(new Id(id), new Abstract(), new Armour(n), new Cell(0))),
            4 => new($"spawn {id} hunting {other}", (w, e) =>
                w.Template().Add(new Id(id)).Add(new Bounty(n)).Add(new Hunts(n), e(other)).Spawn()),
            _ => new($"spawn {id} serving {other}", (w, e) =>
                w.Template().Add(new Id(id)).Add(new Life(n)).Add<Serves>(e(other)).Spawn()),
        };
    }

    /// <summary>Picks a change that a lock queues.</summary>
    public static Move Change(Random random, long[] cast)
    {
        (long a, long b) = (cast[random.Next(cast.Length)], cast[random.Next(cast.Length)]);
        (int n, string tag) = (random.Next(1, 100), $"tag {random.Next(2)}");
        Move[] moves =
        [
            new($"{a} hit {n}", (_, e) => e(a).Emit(new Hit(n))),
            new($"{a} hit {n / 4}", (_, e) => e(a).Emit(new Hit(n / 4))),
            new($"{a} write life {n}", (_, e) => e(a).Write(new Life(n))),
            new($"{a} set life {n}", (w, e) => w.Set(e(a), new Life(n))),
            new($"{a} write cell {n}", (_, e) => e(a).Write(new Cell(n % Game.Cells))),
            new($"{a} set cell {n}", (w, e) => w.Set(e(a), new Cell(n % Game.Cells))),
            new($"{a} write note {n}", (_, e) => e(a).Write(new Note($"{n}"))),
            new($"{a} set note {n}", (w, e) => w.Set(e(a), new Note($"{n}"))),
            new($"{a} write armour {n}", (_, e) => e(a).Write(new Armour(n))),
            new($"{a} add bounty {n}", (_, e) => e(a).Add(new Bounty(n))),
            new($"{a} remove bounty", (_, e) => e(a).Remove<Bounty>()),
            new($"{a} remove cell and bounty", (_, e) => e(a).RemoveAll<Cell, Bounty>(RemoveConflict.Allow)),
            new($"{a} add burning", (_, e) => e(a).Add<Burning>()),
            new($"{a} remove burning", (_, e) => e(a).Remove<Burning>()),
            new($"{a} remove stunned", (_, e) => e(a).Remove<Stunned>()),
            new($"{a} hunts {b}", (_, e) => e(a).Add(new Hunts(n), e(b))),
            new($"{a} stops hunting", (_, e) => e(a).Remove<Hunts>(Match.Entity)),
            new($"{a} serves {b}", (_, e) => e(a).Add<Serves>(e(b))),
            new($"{a} links {tag}", (_, e) => e(a).Add(Link.With(tag))),
            new($"{a} unlinks", (_, e) => e(a).Remove<string>(Match.Object)),
            new($"{a} gets {tag}", (_, e) => e(a).AddTag(tag)),
            new($"{a} active {n % 2 == 0}", (_, e) => SetActive(e(a), n % 2 == 0)),
            new($"{a} becomes a base", (_, e) => e(a).Add<Abstract>()),
            new($"{a} stops being a base", (_, e) => e(a).Remove<Abstract>()),
            new($"{a} is a {b}", (_, e) => e(a).IsA(e(b))),
            new($"{a} child of {b}", (_, e) => e(a).ChildOf(e(b))),
            new($"{a} regrows", (_, e) => e(a).AddBehavior<Regrowth>()),
            new($"{a} decays", (_, e) => e(a).AddBehavior<Decay>()),
            new($"{a} despawn", (_, e) => e(a).Despawn()),
            new($"{a} try despawn", (_, e) => e(a).TryDespawn()),
            new("despawn all stunned", (w, _) => w.DespawnAllWith<Stunned>()),
            new($"despawn all hunters of {b}", (w, e) => w.DespawnAllWith<Hunts>(e(b))),
            new("set all alight", (w, _) => w.Query<Life>().Not<Burning>().Compile().Add<Burning>()),
            new("put all out", (w, _) => w.Query<Burning>().Compile().Remove<Burning>()),
            new("drop all bounties", (w, _) => w.Query<Bounty>().Compile().Remove<Bounty>()),
            new($"buffer {a} {b} {n}", (w, e) => Buffer(w, e(a), e(b), n)),
        ];
        return moves[random.Next(moves.Length)];
    }

    private static void SetActive(Entity entity, bool active) => entity.IsActive = active;

    private static void Buffer(World world, Entity first, Entity second, int n)
    {
        using var buffer = new CommandBuffer();
        buffer.WriteComponent(first, new Life(n));
        buffer.AddComponent(second, new Burning());
        buffer.RemoveComponent<Bounty>(second);
        buffer.Playback(world);
    }
}
