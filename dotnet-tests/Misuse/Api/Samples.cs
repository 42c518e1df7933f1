using System.Numerics;
using System.Text;
using Ferrecs.Spatial;

namespace Ferrecs.Misuse.Api;

/// <summary>Makes one argument.</summary>
internal delegate object? Choice(Scene scene);

/// <summary>Arguments that no operation gives, the most sensible of each type first.</summary>
internal static class Samples
{
    private static readonly Dictionary<Type, Choice[]> s_byType = new()
    {
        [typeof(bool)] = Of(true, false),
        [typeof(int)] = Of(1, 0, -1, 70, int.MaxValue, int.MinValue),
        [typeof(long)] = Of(1L, long.MinValue, long.MaxValue),
        [typeof(ulong)] = Of(0UL, 1UL, 1UL << 45, 1UL << 46, ulong.MaxValue),
        [typeof(float)] = Of(2f, 0f, -1f, float.NaN, float.Epsilon, float.MaxValue, float.PositiveInfinity),
        [typeof(double)] = Of(0.02, 0d, -1d, double.NaN, double.Epsilon, double.MaxValue, double.PositiveInfinity),
        [typeof(string)] = Of("b", "a", "", null, "\ud800\0", new string('x', 100_000)),
        [typeof(TimeSpan)] = Of(TimeSpan.Zero, TimeSpan.MinValue),
        [typeof(Vector2)] = Of(Vector2.One, new(float.NaN), new(float.MaxValue), new(float.NegativeInfinity)),
        [typeof(Rectangle)] = Of(new Rectangle(0, 0, 4, 4), default, new(0, 0, -1, float.NaN)),
        [typeof(Type)] = Of(typeof(Position), typeof(Likes), null, typeof(Entity), typeof(Disabled), typeof(void),
            typeof(List<>), typeof(Span<int>), typeof(int).MakePointerType(), typeof(int?), typeof(Pet)),
        [typeof(object)] = [_ => new Position(), _ => new Label(), _ => null, scene => scene.Full, _ => new Pet(),
            scene => Link.With(scene.Linked), _ => new int[1, 1]],
        [typeof(Random)] = [_ => new Random(1), _ => null, _ => new Loaded()],
        [typeof(World)] = [scene => scene.World],
        [typeof(IAspect)] = [scene => scene.World, scene => scene.World.Main],
        [typeof(Streamable)] = [scene => scene.World, scene => scene.World.All],
        [typeof(CRUD.IBatchBegin)] = [scene => scene.Positions.Query],
        [typeof(CRUD.IAddRemoveBoxed<Entity>)] = [scene => scene.Full, scene => scene.Dead],
        [typeof(Query)] = [scene => scene.World.Query<Position>().Not<Likes>().Compile(), scene => scene.World.All],
        [typeof(Entity)] =
        [
            scene => scene.Full, scene => scene.Bare, scene => scene.Target, scene => scene.Base, scene => scene.Dead,
            scene => Entity.FromRaw(scene.Dead.ToRaw() + (1UL << 48)), scene => Entity.FromRaw(scene.Full.ToRaw() + 40),
            scene => Entity.FromRaw(scene.Full.ToRaw() ^ (1 << 29)),
            _ => Entity.FromRaw(0x9e37_79b9_7f4a_7c15), _ => Entity.FromRaw(1),
        ],
        [typeof(Match)] =
        [
            _ => Match.Plain, scene => Match.Relation(scene.Target), scene => Match.Link(scene.Linked), _ => Match.Any,
            _ => Match.Target, _ => Match.Object,
            scene => Match.Relation(scene.Dead), scene => Match.Relation(Entity.FromRaw(scene.Full.ToRaw() + 40)),
            _ => Match.Link<Label>(null!),
        ],
        [typeof(Comp)] = [_ => (Comp)Comp<Health>.Plain, _ => (Comp)Comp<Likes>.Matching(Match.Any)],
        [typeof(Component)] =
            [scene => scene.Full.Components[0], scene => scene.Full.Components[^1], scene => scene.Full.Components[^2]],
        [typeof(CommandTarget)] =
            [scene => (CommandTarget)scene.Full, scene => (CommandTarget)scene.Dead, _ => (CommandTarget)(-1)],
        [typeof(CommandBuffer)] = [Recorded],
        [typeof(LoadOptions)] = Of(new LoadOptions { Replace = true }, new(),
            new() { ValidateOnly = true, Strict = true }, new() { MaxEntities = 1 }),
        [typeof(LoadResult)] = Of(new LoadResult([], [])),
        [typeof(WorldFormatException)] = [scene => Trial.Caught(() => scene.World.LoadJson("{"))],
        [typeof(ExplorerOptions)] = Of(new ExplorerOptions { Port = 0 },
            new() { Port = 0, AllowWrites = true, Token = "token" }, new() { Port = -1 }),
        [typeof(IReadOnlyList<Entity>)] = Of<Entity[]>([], null),
        [typeof(IReadOnlyList<string>)] = Of<string[]>([], null),
        [typeof(Batch)] = [scene => scene.Positions.Batch(AddConflict.Replace, RemoveConflict.Allow),
            scene => scene.Positions.Batch()],
        [typeof(EntityTemplate)] = [scene => scene.World.Template(), scene => scene.World.Template().Add(new Position())
            .Add(new Position(), scene.Full).Add(Link.With(scene.Linked))],
        [typeof(EntityQuery)] =
            [scene => scene.World.Query().Clone(), scene => scene.World.Query().OrderBy(entity => entity.Generation)],
        [typeof(SystemHandle)] = [scene => scene.World.AddSystem($"system {scene.World.Systems.Count}", Phase.Update,
            scene.Positions).For((in SystemContext _, ref Position _) => { })],
        [typeof(WorldSnapshot)] =
            [scene => scene.Keep(scene.World.Snapshot()), _ => WorldSnapshot.FromBytes(Scene.Bytes), BeforeUpheaval],
        [typeof(Phase)] = [_ => Phase.Update],
        [typeof(Label)] = [scene => scene.Linked, _ => new Label(), _ => null],
        [typeof(Behavior)] = [_ => new Pet()],
        [typeof(UpdateSystemBase)] = [_ => new Actor(() => { }), _ => new Actor(() => throw new CarelessException())],
        [typeof(IWorldModule)] =
            [_ => new Actor(() => { }), _ => null, _ => new Actor(() => throw new CarelessException())],
        [typeof(IEnumerable<Entity>)] =
            [scene => scene.World, scene => new[] { scene.Full, scene.Dead, default }, _ => null],
        [typeof(List<Entity>)] = [_ => new List<Entity>(), _ => null],
        [typeof(Dictionary<int, Entity>)] = [_ => new Dictionary<int, Entity>(), _ => null],
    };

    public static bool Has(Type type) => s_byType.ContainsKey(type);

    public static Choice[]? For(Input input) => input.Name switch
    {
        "path" => [Saved, .. Of("missing", "missing/file", "", ".", "a\0b", null)],
        "placeholderId" => [scene => scene.Placeholder, .. s_byType[typeof(int)]],
        "json" => [_ => Scene.Json, .. Of("""{"X":1,"Y":2}""", "", "{", new string('[', 100_000), null)],
        "bytes" => [_ => Encoding.UTF8.GetBytes(Scene.Json), _ => Scene.Bytes, _ => Scene.Bytes[..^9],
            .. Of<byte[]>([], [255, 0, 1], new byte[4096])],
        _ => s_byType.GetValueOrDefault(input.Type),
    };

    /// <summary>Whether only the samples will do. Without options, an explorer would take its usual port.</summary>
    public static bool IsExclusive(Type type) => type.IsInterface || type == typeof(ExplorerOptions);

    private static Choice[] Of<T>(params T?[] values) => Array.ConvertAll(values, value => (Choice)(_ => value));

    private static WorldSnapshot BeforeUpheaval(Scene scene)
    {
        WorldSnapshot snapshot = scene.Keep(scene.World.Snapshot());
        scene.World.Template().Add(new Label()).Add(new Likes(), scene.Bare).ChildOf(scene.Full).Spawn(100);
        scene.Target.Despawn();
        scene.World.GC();
        return snapshot;
    }

    private static string Saved(Scene scene)
    {
        File.WriteAllText("scene.json", Scene.Json);
        return "scene.json";
    }

    private static CommandBuffer Recorded(Scene scene)
    {
        var buffer = new CommandBuffer();
        scene.Placeholder = buffer.Spawn().With(new Label()).With(new Position()).PlaceholderId;
        buffer.AddRelation(scene.Placeholder, new Likes(), scene.Full);
        buffer.Despawn(scene.Target);
        return buffer;
    }

    /// <summary>Dice that show what they should not.</summary>
    private sealed class Loaded : Random
    {
        public override int Next(int maxValue) => maxValue;

        public override int Next(int minValue, int maxValue) => minValue - 1;

        public override double NextDouble() => -1;
    }
}
