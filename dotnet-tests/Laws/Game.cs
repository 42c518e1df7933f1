namespace Ferrecs.Tests.Laws;

/// <summary>
/// A world with observers that make changes, which checks as it goes that events balance and indexes are current.
/// </summary>
internal sealed class Game : IDisposable
{
    public const int Cells = 4;

    private readonly HashSet<(Entity, Type, Entity)> _announced = [];
    private readonly List<string> _faults = [];

    private static readonly Action<World>[] Sparsenings =
    [
        world => world.MakeSparse<Life>(), world => world.MakeSparse<Cell>(), world => world.MakeSparse<Armour>(),
        world => world.MakeSparse<Bounty>(), world => world.MakeSparse<Note>(), world => world.MakeSparse<Hunts>(),
        world => world.MakeSparse<Serves>(), world => world.MakeSparse<Stunned>(), world => world.MakeSparse<Burning>(),
        world => world.MakeSparse<string>(), world => world.MakeSparse<Regrowth>(),
    ];

    /// <summary>
    /// Each bit of <paramref name="sparse"/> makes one type sparse. Without rules, no observer changes anything.
    /// </summary>
    public Game(bool aspects = false, int capacity = 0, int sparse = 0, bool rules = true)
    {
        World = new World(capacity);
        Sparsenings.Where((_, bit) => (sparse >> bit & 1) != 0).ToList().ForEach(make => make(World));
        if (aspects)
        {
            World.AddAspect("vitals", typeof(Life), typeof(Burning), typeof(Hunts));
            World.AddAspect("goods", typeof(Bounty), typeof(Armour), typeof(Serves));
        }

        World.Share<Armour>();
        World.ConfigureRelation<Serves>(RelationCleanup.Despawn, exclusive: true);
        Watch<Life>();
        Watch<Cell>();
        Watch<Bounty>();
        Watch<Note>();
        Watch<Hunts>();
        Watch<Serves>();
        Watch<Stunned>();
        Watch<Burning>();
        if (rules)
        {
            AddRules();
        }

        Occupants = World.CreateIndex((Cell cell) => cell.X);
        World.SpawnWith(new Id(0), new Purse(0)).Name = "player";
    }

    public World World { get; }

    public ComponentIndex<Cell, int> Occupants { get; }

    /// <summary>Every event, and whatever else a test wants to compare, in order.</summary>
    public List<string> Log { get; } = [];

    private Entity Player => World.GetEntityByName("player");

    /// <summary>Half of the games have aspects, and two thirds have sparse types.</summary>
    public static Game LaidOutBy(int seed, int capacity = 0, bool rules = true) =>
        new(aspects: seed % 2 == 0, capacity, sparse: seed % 3 == 0 ? 0 : new Random(seed).Next(), rules);

    public void Dispose() => World.Dispose();

    /// <summary>The entities that scripts may pick, by their ids. An instance's part has the id of its base.</summary>
    public SortedDictionary<long, Entity> Cast() =>
        new(World.GroupBy(IdOf).Where(all => all.Key > 0 && all.Count() == 1)
            .ToDictionary(all => all.Key, all => all.Single()));

    /// <summary>All that is known of each entity, with no trace of handles or of the order of rows.</summary>
    public string Picture()
    {
        Check();
        return string.Join('\n', World.Select(Describe).Order(StringComparer.Ordinal));
    }

    /// <summary>Takes the present state as announced, after a silent restore.</summary>
    public void Restart()
    {
        Log.Clear();
        _announced.Clear();
        _announced.UnionWith(Observed());
    }

    public void Check()
    {
        Invariants.Check(World);
        CheckIndex();
        Assert.Empty(_faults);
        Assert.Empty(_announced.Except(Observed()));
        Assert.Empty(Observed().Except(_announced));
    }

    public static long IdOf(Entity entity) => entity.TryRead(out Id id) ? id.Value : -1;

    private static string Describe(Entity entity) =>
        $"{IdOf(entity)} in {IdOf(entity.Parent)} is {IdOf(entity.Base)} [{string.Join(' ', entity.Tags.Order())}] "
        + string.Join(' ', entity.Components.Select(Describe).Order(StringComparer.Ordinal))
        + (entity.Has<Cell>() && !entity.IsEnabled<Cell>() ? " off" : "");

    private static string Describe(Component component) =>
        $"{(component.Box.Value is Behavior ? component.Type.Name : component.Box.Value)}"
        + (component.isRelation ? $">{IdOf(component.targetEntity)}" : "");

    private IEnumerable<(Entity, Type, Entity)> Observed()
    {
        Type[] types =
        [
            typeof(Life), typeof(Cell), typeof(Bounty), typeof(Note), typeof(Hunts), typeof(Serves), typeof(Stunned),
            typeof(Burning),
        ];
        return
            from entity in World.ToList()
            where !entity.Has<Abstract>()
            from held in entity.Components
            where types.Contains(held.Type)
            select (entity, held.Type, held.isRelation ? held.targetEntity : default);
    }

    private void AddRules()
    {
        World.On((Entity victim, Entity _, in Hit hit) => Hurt(victim, hit.Damage));
        World.On((Entity victim, Entity _, in Hit hit) => Hurt(victim, hit.Damage / 10));
        World.OnAdd((Entity victim, Entity _, in Burning _) => victim.Emit(new Hit(30)));
        World.OnSet((Entity entity, Entity _, in Life life) =>
        {
            if (life.Points <= 0)
            {
                entity.TryDespawn();
            }
            else if (life.Points < 40 && !entity.Has<Stunned>())
            {
                entity.Add<Stunned>();
            }
        });
        World.OnRemove((Entity entity, Entity _, in Bounty bounty) =>
        {
            Player.Write(new Purse(Player.Read<Purse>().Gold + bounty.Gold));
            entity.Remove<Note>(Match.Plain, RemoveConflict.Allow);
            EntityTemplate loot = World.Template().Add(new Cell(bounty.Gold % Cells)).Add(new Note("loot"));
            (bounty.Gold % 2 == 0 ? loot.ChildOf(entity) : loot.Add(new Hunts(1), entity)).Spawn();
        });

        static void Hurt(Entity victim, int damage)
        {
            if (victim.TryRead(out Life life))
            {
                victim.Write(new Life(life.Points - damage));
            }
        }
    }

    private void Watch<T>()
        where T : notnull
    {
        World.OnAdd(Hearing('+', _announced.Add), match: Match.Any);
        World.OnSet(Hearing('=', _announced.Contains), match: Match.Any);
        World.OnRemove(Hearing('-', _announced.Remove), match: Match.Any);

        ObserverAction<T> Hearing(char sign, Func<(Entity, Type, Entity), bool> isDue) =>
            (Entity entity, Entity target, in T value) =>
            {
                Log.Add($"{sign} {IdOf(entity)} {value} {IdOf(target)}");
                if (!isDue((entity, typeof(T), target)))
                {
                    _faults.Add($"out of turn: {Log[^1]}");
                }

                CheckIndex();
            };
    }

    private void CheckIndex()
    {
        for (int x = 0; x < Cells; x++)
        {
            IEnumerable<Entity> scanned = World.Where(entity =>
                entity.TryRead(out Cell cell) && cell.X == x && !entity.Has<Abstract>());
            if (!scanned.Order().SequenceEqual(Occupants[x].ToArray()))
            {
                _faults.Add($"the index of cell {x} is stale after {Log.LastOrDefault()}");
            }
        }
    }
}
