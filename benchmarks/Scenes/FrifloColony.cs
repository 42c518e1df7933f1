#if PEERS
using Ferrecs.Samples.Colony;
using FrifloEntity = Friflo.Engine.ECS.Entity;

namespace Ferrecs.Benchmarks;

/// <summary>
/// The colony sample in Friflo.Engine.ECS. Targets are link components, and changes go through a command buffer.
/// Events are direct calls and prefabs are code, which is its fastest way.
/// </summary>
internal sealed class FrifloColony : IScene
{
    private readonly EntityStore _store = new() { ShrinkRatioThreshold = double.MaxValue };
    private readonly Friflo.Engine.ECS.CommandBuffer _commands;
    private readonly FrifloEntity[] _camps, _herds;
    private readonly List<FrifloEntity> _dead = [];
    private readonly ArchetypeQuery<Of<Hunter>> _newborn, _idle;
    private readonly ArchetypeQuery<Of<Pace>, Of<Place>, Of<Skill>, Of<Hunter>> _chasing;
    private readonly ArchetypeQuery<Of<Pace>, Of<Place>, Of<Skill>, Of<Pack>, Home> _hauling;
    private readonly ArchetypeQuery<Of<Bleeding>, Hearts> _bleeding;
    private readonly ArchetypeQuery<Of<Fed>> _fed;
    private readonly ArchetypeQuery<Hearts> _mortal;
    private readonly ArchetypeQuery<Of<Pace>, Of<Herd>> _roaming;
    private readonly ArchetypeQuery<Of<Place>, Of<Pace>> _moving;
    private readonly ArchetypeQuery<Of<Place>, Of<Offset>> _carried;
    private Census _census;
    private long _frame;

    /// <summary>Sets up the colony.</summary>
    public FrifloColony(int hunters)
    {
        _commands = _store.GetCommandBuffer();
        _commands.ReuseBuffer = true;
        _newborn = _store.Query<Of<Hunter>>().AllTags(Tags.Get<Is<Newborn>>());
        _idle = _store.Query<Of<Hunter>>().AllTags(Tags.Get<Is<Idle>>());
        _chasing = _store.Query<Of<Pace>, Of<Place>, Of<Skill>, Of<Hunter>>().AllTags(Tags.Get<Is<Chasing>>());
        _hauling = _store.Query<Of<Pace>, Of<Place>, Of<Skill>, Of<Pack>, Home>().AllTags(Tags.Get<Is<Hauling>>());
        (_bleeding, _fed, _mortal) =
            (_store.Query<Of<Bleeding>, Hearts>(), _store.Query<Of<Fed>>(), _store.Query<Hearts>());
        (_roaming, _moving) = (_store.Query<Of<Pace>, Of<Herd>>(), _store.Query<Of<Place>, Of<Pace>>());
        _carried = _store.Query<Of<Place>, Of<Offset>>();

        int camps = hunters / Rules.HuntersPerCamp;
        _camps = [.. Enumerable.Range(0, camps).Select(
            n => _store.CreateEntity(Wrap(Rules.PlaceOfCamp(n)), Wrap(new Pack())))];
        _herds = [.. Enumerable.Range(0, camps * Rules.HerdsPerCamp).Select(SpawnHerd)];
        for (int number = 0; number < hunters; number++)
        {
            SpawnHunter(number);
        }
    }

    /// <summary>Plays one frame.</summary>
    public void Play()
    {
        _frame++;
        foreach (Action<FrifloColony> system in Systems)
        {
            system(this);
            _commands.Playback();
        }
    }

    /// <inheritdoc/>
    public long Checksum() => ColonyRows.Digest(
        _census,
        _store.Query<Of<Place>>().Entities.Select(entity => entity.GetComponent<Of<Place>>().Value),
        _store.Query<Of<Pack>>().Entities.Select(entity => entity.GetComponent<Of<Pack>>().Value));

    /// <inheritdoc/>
    public void Dispose()
    {
    }

    private static Action<FrifloColony>[] Systems { get; } =
    [
        game => game.Enlist(), game => game.Pick(), game => game.Chase(), game => game.Haul(), game => game.Bleed(),
        game => game.Digest(), game => game.Replace(), game => game.Move(),
    ];

    private static Of<T> Wrap<T>(T value) where T : struct => new() { Value = value };

    private void Enlist()
    {
        foreach (var (hunters, entities) in _newborn.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                Switch<Newborn, Idle>(entities[row]);
                _commands.AddComponent(
                    entities[row], new Home { Camp = _camps[hunters[row].Value.Number / Rules.HuntersPerCamp] });
            }
        }
    }

    private void Pick()
    {
        foreach (var (hunters, entities) in _idle.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                Switch<Idle, Chasing>(entities[row]);
                _commands.AddComponent(
                    entities[row], new Prey { Herd = _herds[Rules.PreyOf(hunters[row].Value.Number, _frame)] });
            }
        }
    }

    private void Chase()
    {
        foreach (var (paces, places, skills, hunters, entities) in _chasing.Chunks)
        {
            bool isFed = entities.Archetype.ComponentTypes.Has<Of<Fed>>();
            for (int row = 0; row < entities.Length; row++)
            {
                FrifloEntity entity = entities.EntityAt(row);
                if (!entity.TryGetComponent(out Prey prey))
                {
                    Switch<Chasing, Idle>(entity.Id);
                    continue;
                }

                Place goal = prey.Herd.GetComponent<Of<Place>>().Value;
                if ((paces[row].Value = Rules.Towards(goal, places[row].Value, skills[row].Value, isFed)) == default)
                {
                    Strike(entity, prey.Herd, hunters[row].Value, skills[row].Value);
                }
            }
        }
    }

    private void Strike(FrifloEntity entity, FrifloEntity prey, Hunter hunter, Skill skill)
    {
        prey.GetComponent<Hearts>().Points -= skill.Damage;
        entity.GetComponent<Of<Pack>>().Value = new Pack(Meat: skill.Damage, Hides: 1);
        _commands.RemoveComponent<Prey>(entity.Id);
        Switch<Chasing, Hauling>(entity.Id);
        if (Rules.IsGored(hunter.Number, _frame) && !entity.HasComponent<Of<Bleeding>>())
        {
            _commands.AddComponent(entity.Id, Wrap(new Bleeding(Rules.EffectFrames)));
        }
    }

    private void Haul()
    {
        foreach (var (paces, places, skills, packs, homes, entities) in _hauling.Chunks)
        {
            bool isFed = entities.Archetype.ComponentTypes.Has<Of<Fed>>();
            for (int row = 0; row < entities.Length; row++)
            {
                Place goal = homes[row].Camp.GetComponent<Of<Place>>().Value;
                if ((paces[row].Value = Rules.Towards(goal, places[row].Value, skills[row].Value, isFed)) != default)
                {
                    continue;
                }

                ref Pack store = ref homes[row].Camp.GetComponent<Of<Pack>>().Value;
                store = new Pack(store.Meat + packs[row].Value.Meat, store.Hides + packs[row].Value.Hides);
                packs[row] = default;
                _census.Deliveries++;
                Switch<Hauling, Idle>(entities[row]);
                if (!isFed)
                {
                    _commands.AddComponent(entities[row], Wrap(new Fed(Rules.EffectFrames)));
                }
            }
        }
    }

    private void Bleed()
    {
        foreach (var (wounds, hearts, entities) in _bleeding.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                hearts[row].Points--;
                if (--wounds[row].Value.Frames == 0)
                {
                    _commands.RemoveComponent<Of<Bleeding>>(entities[row]);
                }
            }
        }
    }

    private void Digest()
    {
        foreach (var (meals, entities) in _fed.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                if (--meals[row].Value.Frames == 0)
                {
                    _commands.RemoveComponent<Of<Fed>>(entities[row]);
                }
            }
        }
    }

    private void Replace()
    {
        foreach (var (hearts, entities) in _mortal.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                if (hearts[row].Points <= 0)
                {
                    _dead.Add(entities.EntityAt(row));
                }
            }
        }

        foreach (FrifloEntity entity in _dead)
        {
            if (entity.TryGetComponent(out Of<Herd> herd))
            {
                _census.HerdsKilled++;
                _herds[herd.Value.Number] = SpawnHerd(herd.Value.Number);
            }
            else
            {
                _census.HuntersLost++;
                SpawnHunter(entity.GetComponent<Of<Hunter>>().Value.Number);
                entity.ChildEntities[0].DeleteEntity();
            }

            entity.DeleteEntity();
        }

        _dead.Clear();
    }

    private void Move()
    {
        foreach (var (paces, _, _) in _roaming.Chunks)
        {
            foreach (ref Of<Pace> each in paces.Span)
            {
                (float x, float y) = each.Value;
                each.Value =
                    new Pace(x * Rules.TurnCosine - y * Rules.TurnSine, x * Rules.TurnSine + y * Rules.TurnCosine);
            }
        }

        foreach (var (places, paces, entities) in _moving.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                ref Place place = ref places[row].Value;
                place = new Place(place.X + paces[row].Value.X, place.Y + paces[row].Value.Y);
            }
        }

        foreach (var (places, offsets, entities) in _carried.Chunks)
        {
            for (int row = 0; row < entities.Length; row++)
            {
                Place owner = entities.EntityAt(row).Parent.GetComponent<Of<Place>>().Value;
                places[row].Value = new Place(owner.X + offsets[row].Value.X, owner.Y + offsets[row].Value.Y);
            }
        }
    }

    private void Switch<TFrom, TTo>(int entity)
    {
        _commands.RemoveTag<Is<TFrom>>(entity);
        _commands.AddTag<Is<TTo>>(entity);
    }

    private FrifloEntity SpawnHerd(int number) => _store.CreateEntity(
        Wrap(Rules.PlaceOfHerd(number)), Wrap(new Pace(0.2f, 0)), new Hearts { Points = 60 }, Wrap(new Herd(number)));

    private void SpawnHunter(int number) => _store.CreateEntity(
            Wrap(Rules.PlaceOfCamp(number / Rules.HuntersPerCamp)), Wrap(new Pace()), new Hearts { Points = 100 },
            Wrap(Rules.IsRunner(number) ? new Skill(0.75f, 1) : new Skill(0.5f, 2)), Wrap(new Pack()),
            Wrap(new Hunter(number)), Tags.Get<Is<Newborn>>())
        .AddChild(_store.CreateEntity(Wrap(new Place()), Wrap(new Offset(0.25f, 0.5f))));

    /// <summary>One of the sample's components, as Friflo wants it.</summary>
    [GenericInstanceType("place", typeof(Place)), GenericInstanceType("pace", typeof(Pace))]
    [GenericInstanceType("offset", typeof(Offset)), GenericInstanceType("skill", typeof(Skill))]
    [GenericInstanceType("pack", typeof(Pack)), GenericInstanceType("herd", typeof(Herd))]
    [GenericInstanceType("hunter", typeof(Hunter)), GenericInstanceType("bleeding", typeof(Bleeding))]
    [GenericInstanceType("fed", typeof(Fed))]
    internal struct Of<T> : IComponent where T : struct
    {
        /// <summary>The component.</summary>
        public T Value;
    }

    /// <summary>One of the sample's states.</summary>
    [GenericInstanceType("newborn", typeof(Newborn)), GenericInstanceType("idle", typeof(Idle))]
    [GenericInstanceType("chasing", typeof(Chasing)), GenericInstanceType("hauling", typeof(Hauling))]
    internal struct Is<T> : ITag;

    /// <summary>Health.</summary>
    internal struct Hearts : IComponent
    {
        /// <summary>What is left.</summary>
        public int Points;
    }

    /// <summary>The link to the prey.</summary>
    internal struct Prey : ILinkComponent
    {
        /// <summary>The target.</summary>
        public FrifloEntity Herd;

        /// <inheritdoc/>
        public readonly FrifloEntity GetIndexedValue() => Herd;
    }

    /// <summary>The link to the camp.</summary>
    internal struct Home : ILinkComponent
    {
        /// <summary>The target.</summary>
        public FrifloEntity Camp;

        /// <inheritdoc/>
        public readonly FrifloEntity GetIndexedValue() => Camp;
    }
}
#endif
