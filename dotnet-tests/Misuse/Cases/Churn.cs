namespace Ferrecs.Misuse.Cases;

/// <summary>A game that never grows, in which all that can come and go does so under names never used before.</summary>
internal sealed class Churn
{
    private readonly World _world;
    private readonly Random _random;
    private readonly Entity[] _entities = new Entity[200];
    private readonly CommandBuffer _buffer = new();
    private int _frame;

    public Churn(World world, int seed)
    {
        (_world, _random) = (world, new Random(seed));
        world.AddAspect("aside", typeof(Mass));
        world.OnRemove((Entity entity, Entity _, in Heat _) => entity.Emit(new Cargo("cooled", 1)));
        world.On((Entity _, Entity _, in Cargo _) => { });
        world.AddSystem("move", Phase.Update, world.Stream<Position>())
            .For((in SystemContext _, ref Position position) => position.Y++).Changed<Position>();
        world.AddSystem(
            "warm", Phase.Update, (in SystemContext _) => world.Spawn().Add(new Heat()).Add(new Pet()).Despawn());
    }

    public Exception? LastFailure { get; set; }

    public bool HasSoundValues() => _world.Stream<Position, Label>().All(row => row.Item2.X == row.Item3?.Number);

    public void Frame()
    {
        int frame = ++_frame;
        ref Entity slot = ref _entities[_random.Next(_entities.Length)];
        slot.TryDespawn();
        Entity entity = slot = _world.SpawnWith(new Position(frame % 1000, 0), new Label { Number = frame % 1000 });
        Entity other =
            _entities[_random.Next(_entities.Length)] is { Alive: true } living && living != entity ? living : default;
        switch (_random.Next(other == default ? 5 : 9))
        {
            case 0:
                entity.Name = $"name {frame}";
                break;
            case 1:
                entity.AddTag($"tag {frame}").Add(new Mass());
                break;
            case 2:
                entity.Add(Link.With(new Label())).SetEnabled<Position>(false);
                break;
            case 3:
                _buffer.Clear();
                _buffer.AddComponent(entity, new Cargo($"cargo {frame}", 1));
                _buffer.AddTag(entity, $"buffered {frame}");
                _buffer.Playback(_world);
                break;
            case 4 when frame % 8 == 0:
                Register(entity);
                break;
            case 5:
                entity.Add(new Likes(), other);
                break;
            case 6:
                entity.ChildOf(other);
                break;
            case 7:
                using (Query query = _world.Query<Likes>(other).Compile())
                {
                    query.Stream<Likes>(other).For((ref Likes likes) => likes.Amount++);
                }

                break;
            case 8:
                _world.Query().Has<Likes>(other).WithoutTag($"asked {frame}").Count();
                break;
        }

        _world.Progress(0.016);
    }

    private void Register(Entity entity)
    {
        using ObserverHandle observer = _world.OnAdd((Entity _, Entity _, in Likes _) => { }, match: entity);
        using var passing = new World();
        passing.SpawnWith(new Position(), new Label()).AddTag("passing");
    }
}
