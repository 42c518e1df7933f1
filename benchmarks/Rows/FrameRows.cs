namespace Ferrecs.Benchmarks;

/// <summary>
/// Whole frames of <see cref="Game"/>: a dozen different loops, with spawning, despawning, adding and removing.
/// </summary>
/// <remarks>
/// Ferrecs and fennecs make their changes inside the loops. Friflo and Frent list the entities and change them
/// afterwards.
/// </remarks>
internal sealed class FrameRows : IRowGroup
{
    private const string Median = "frame/median";
    private const string Tail = "frame/p99";
    private const string Collections = "frame/collections";
    private const string Allocation = "frame/allocation";

    private static readonly int[] Counts = [10_000];

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Median, "The median frame of a game with a dozen loops, in which 2.5% of the entities come, go or change",
            Counts, new Target(1, Contestant.BestPeer)) { Unit = "µs", Statistic = FrameStatistics.Median },
        new(Tail, "The 99th percentile of those frames", Counts, new Target(1, Contestant.BestPeer))
        {
            Unit = "µs", Statistic = FrameStatistics.Percentile99, IsCounted = false,
        },
        new(Collections, $"Garbage collections in {FrameStatistics.Frames:N0} of those frames", Counts, new Target(0))
        {
            Unit = "GCs", Statistic = FrameStatistics.Collections, IsCounted = false,
        },
        new(Allocation, "Managed bytes that each of those frames allocates", Counts, new Target(0))
        {
            Unit = "bytes", Statistic = FrameStatistics.Allocation, IsCounted = false,
        },
    ];

    [Entry(Median, Contestant.Ferrecs)]
    [Entry(Tail, Contestant.Ferrecs)]
    [Entry(Collections, Contestant.Ferrecs)]
    [Entry(Allocation, Contestant.Ferrecs)]
    private static Trial FerrecsGame(int count)
    {
        var scene = new FerrecsScene(0);
        var moving = scene.World.Stream<Position, Velocity>();
        var speeds = scene.World.Stream<Velocity>();
        var places = scene.World.Stream<Position>();
        var manas = scene.World.Stream<Mana>();
        var healing = scene.World.Stream<Health, Mana>();
        var burning = scene.World.Stream<Health, Damage, Armor>();
        var armored = scene.World.Stream<Armor, Health>();
        var labels = scene.World.Stream<Label>();
        var shots = scene.World.Stream<Score>();
        var fires = scene.World.Stream<Mana, Damage>();
        return Game.Start(scene, count, SpawnUnit,
            index => scene.World.SpawnWith(Position.Of(index), Velocity.Of(index), new Score(0)), Update);

        void SpawnUnit(int index)
        {
            var unit = scene.World.SpawnWith(
                Position.Of(index), Velocity.Of(index), new Health(100), Game.ManaOf(index), new Armor(0));
            if (Game.IsLabelled(index))
            {
                unit.Add(Label.Default);
            }
        }

        void Update()
        {
            moving.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            moving.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            speeds.For(static (ref v) => Game.Limit(ref v));
            places.For(static (ref p) => Game.Wrap(ref p));
            manas.For(static (ref mana) => Game.Charge(ref mana));
            healing.For(static (ref health, ref mana) => Game.Heal(ref health, ref mana));
            burning.For(static (ref health, ref damage, ref armor) => Game.Burn(ref health, ref damage, ref armor));
            armored.For(static (ref armor, ref health) => Game.Harden(ref armor, ref health));
            labels.For(static (ref label) => Game.Show(ref label));
            shots.For(static (in entity, ref age) =>
            {
                if (Game.Expires(ref age))
                {
                    entity.Despawn();
                }
            });
            manas.For(static (in entity, ref mana) =>
            {
                if (Game.Ignites(mana))
                {
                    entity.Add(new Damage(3));
                }
            });
            fires.For(static (in entity, ref mana, ref _) =>
            {
                if (Game.GoesOut(mana))
                {
                    entity.Remove<Damage>();
                }
            });
        }
    }

#if PEERS
    [Entry(Median, Contestant.Friflo)]
    [Entry(Tail, Contestant.Friflo)]
    [Entry(Collections, Contestant.Friflo)]
    [Entry(Allocation, Contestant.Friflo)]
    private static Trial FrifloGame(int count)
    {
        var scene = new FrifloScene(0);
        var moving = scene.Store.Query<Position, Velocity>();
        var speeds = scene.Store.Query<Velocity>();
        var places = scene.Store.Query<Position>();
        var manas = scene.Store.Query<Mana>();
        var healing = scene.Store.Query<Health, Mana>();
        var burning = scene.Store.Query<Health, Damage, Armor>();
        var armored = scene.Store.Query<Armor, Health>();
        var labels = scene.Store.Query<Label>();
        var shots = scene.Store.Query<Score>();
        var fires = scene.Store.Query<Mana, Damage>();
        var listed = new List<Friflo.Engine.ECS.Entity>();
        return Game.Start(scene, count, SpawnUnit,
            index => scene.Store.CreateEntity(Position.Of(index), Velocity.Of(index), new Score(0)), Update);

        void SpawnUnit(int index)
        {
            var unit = scene.Store.CreateEntity(
                Position.Of(index), Velocity.Of(index), new Health(100), Game.ManaOf(index), new Armor(0));
            if (Game.IsLabelled(index))
            {
                unit.AddComponent(Label.Default);
            }
        }

        void Update()
        {
            moving.ForEachEntity(static (ref p, ref v, _) => Motion.Drift(ref p, ref v, Motion.Dt));
            moving.ForEachEntity(static (ref p, ref v, _) => Motion.Pull(ref p, ref v, Motion.Dt));
            speeds.ForEachEntity(static (ref v, _) => Game.Limit(ref v));
            places.ForEachEntity(static (ref p, _) => Game.Wrap(ref p));
            manas.ForEachEntity(static (ref mana, _) => Game.Charge(ref mana));
            healing.ForEachEntity(static (ref health, ref mana, _) => Game.Heal(ref health, ref mana));
            burning.ForEachEntity(
                static (ref health, ref damage, ref armor, _) => Game.Burn(ref health, ref damage, ref armor));
            armored.ForEachEntity(static (ref armor, ref health, _) => Game.Harden(ref armor, ref health));
            labels.ForEachEntity(static (ref label, _) => Game.Show(ref label));
            shots.ForEachEntity((ref age, entity) =>
            {
                if (Game.Expires(ref age))
                {
                    listed.Add(entity);
                }
            });
            Game.Drain(listed, static entity => entity.DeleteEntity());
            manas.ForEachEntity((ref mana, entity) =>
            {
                if (Game.Ignites(mana))
                {
                    listed.Add(entity);
                }
            });
            Game.Drain(listed, static entity => entity.AddComponent(new Damage(3)));
            fires.ForEachEntity((ref mana, ref _, entity) =>
            {
                if (Game.GoesOut(mana))
                {
                    listed.Add(entity);
                }
            });
            Game.Drain(listed, static entity => entity.RemoveComponent<Damage>());
        }
    }

    [Entry(Median, Contestant.Frent)]
    [Entry(Tail, Contestant.Frent)]
    [Entry(Collections, Contestant.Frent)]
    [Entry(Allocation, Contestant.Frent)]
    private static Trial FrentGame(int count)
    {
        var scene = new FrentScene(0);
        var moving = scene.World.Query<Position, Velocity>();
        var speeds = scene.World.Query<Velocity>();
        var places = scene.World.Query<Position>();
        var manas = scene.World.Query<Mana>();
        var healing = scene.World.Query<Health, Mana>();
        var burning = scene.World.Query<Health, Damage, Armor>();
        var armored = scene.World.Query<Armor, Health>();
        var labels = scene.World.Query<Label>();
        var shots = scene.World.Query<Score>();
        var fires = scene.World.Query<Mana, Damage>();
        var listed = new List<Frent.Entity>();
        return Game.Start(scene, count, SpawnUnit,
            index => scene.World.Create(Position.Of(index), Velocity.Of(index), new Score(0)), Update);

        void SpawnUnit(int index)
        {
            var unit = scene.World.Create(
                Position.Of(index), Velocity.Of(index), new Health(100), Game.ManaOf(index), new Armor(0));
            if (Game.IsLabelled(index))
            {
                unit.Add(Label.Default);
            }
        }

        void Update()
        {
            moving.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            moving.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            speeds.Delegate<Velocity>(static (ref v) => Game.Limit(ref v));
            places.Delegate<Position>(static (ref p) => Game.Wrap(ref p));
            manas.Delegate<Mana>(static (ref mana) => Game.Charge(ref mana));
            healing.Delegate<Health, Mana>(static (ref health, ref mana) => Game.Heal(ref health, ref mana));
            burning.Delegate<Health, Damage, Armor>(
                static (ref health, ref damage, ref armor) => Game.Burn(ref health, ref damage, ref armor));
            armored.Delegate<Armor, Health>(static (ref armor, ref health) => Game.Harden(ref armor, ref health));
            labels.Delegate<Label>(static (ref label) => Game.Show(ref label));

            foreach (var (entity, age) in shots.EnumerateWithEntities<Score>())
            {
                if (Game.Expires(ref age.Value))
                {
                    listed.Add(entity);
                }
            }

            Game.Drain(listed, static entity => entity.Delete());
            foreach (var (entity, mana) in manas.EnumerateWithEntities<Mana>())
            {
                if (Game.Ignites(mana.Value))
                {
                    listed.Add(entity);
                }
            }

            Game.Drain(listed, static entity => entity.Add(new Damage(3)));
            foreach (var (entity, mana, _) in fires.EnumerateWithEntities<Mana, Damage>())
            {
                if (Game.GoesOut(mana.Value))
                {
                    listed.Add(entity);
                }
            }

            Game.Drain(listed, static entity => entity.Remove<Damage>());
        }
    }

    [Entry(Median, Contestant.Fennecs)]
    [Entry(Tail, Contestant.Fennecs)]
    [Entry(Collections, Contestant.Fennecs)]
    [Entry(Allocation, Contestant.Fennecs)]
    private static Trial FennecsGame(int count)
    {
        var scene = new FennecsScene(0);
        var moving = scene.World.Stream<Position, Velocity>();
        var speeds = scene.World.Stream<Velocity>();
        var places = scene.World.Stream<Position>();
        var manas = scene.World.Stream<Mana>();
        var healing = scene.World.Stream<Health, Mana>();
        var burning = scene.World.Stream<Health, Damage, Armor>();
        var armored = scene.World.Stream<Armor, Health>();
        var labels = scene.World.Stream<Label>();
        var shots = scene.World.Stream<Score>();
        var fires = scene.World.Stream<Mana, Damage>();
        var fired = scene.World.Template().Needs<Position>().Needs<Velocity>().Needs<Score>();
        return Game.Start(scene, count, SpawnUnit,
            index => fired.Spawn(Position.Of(index), Velocity.Of(index), new Score(0)), Update);

        void SpawnUnit(int index)
        {
            var unit = scene.World.Spawn().Add(Position.Of(index)).Add(Velocity.Of(index)).Add(new Health(100))
                .Add(Game.ManaOf(index)).Add(new Armor(0));
            if (Game.IsLabelled(index))
            {
                unit.Add(Label.Default);
            }
        }

        void Update()
        {
            moving.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            moving.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            speeds.For(static (ref v) => Game.Limit(ref v));
            places.For(static (ref p) => Game.Wrap(ref p));
            manas.For(static (ref mana) => Game.Charge(ref mana));
            healing.For(static (ref health, ref mana) => Game.Heal(ref health, ref mana));
            burning.For(static (ref health, ref damage, ref armor) => Game.Burn(ref health, ref damage, ref armor));
            armored.For(static (ref armor, ref health) => Game.Harden(ref armor, ref health));
            labels.For(static (ref label) => Game.Show(ref label));
            shots.For(static (in entity, ref age) =>
            {
                if (Game.Expires(ref age))
                {
                    entity.Despawn();
                }
            });
            manas.For(static (in entity, ref mana) =>
            {
                if (Game.Ignites(mana))
                {
                    entity.Add(new Damage(3));
                }
            });
            fires.For(static (in entity, ref mana, ref _) =>
            {
                if (Game.GoesOut(mana))
                {
                    entity.Remove<Damage>();
                }
            });
        }
    }
#endif
}
