namespace Ferrecs.Tests.Storage;

/// <summary>A program must do the same whether or not its types are sparse, but for the order of its loops.</summary>
public sealed class SparseTests : WorldTest
{
    private static readonly Dictionary<string, Func<World, Entity[], object>> Uses = new()
    {
        ["Ref"] = (_, all) => all[3].Ref<Health>().Value++ + all[3].Read<Health>().Value,
        ["Ensure"] = (_, all) => all[1].Ensure(new Health(7)).Value + all[3].Ensure(new Health(7)).Value,
        ["missing"] = (_, all) => Record.Exception(() => all[1].Ref<Health>()).Message.Split(' ').Length,
        ["twice"] = (_, all) => Record.Exception(() => all[3].Add(new Health(1))).GetType(),
        ["Get"] = (_, all) => Text(all[10].Get<Likes>(Match.Any)),
        ["Target"] = (_, all) => all[4].Target<Likes>().Read<int>(),
        ["Sources"] = (_, all) => NumbersOf([.. all[0].Sources<Likes>()]),
        ["dead target"] = (_, all) => all[0].TryDespawn(),
        ["Duplicate"] = (_, all) => all[30].Duplicate().Has<Likes>(all[1]),
        ["Count"] = (world, _) => world.Query<int>().Has<Health>().Not<Frozen>().Compile().Count,
        ["Any"] = (world, all) => NumbersOf(world.Query<int>().Any<Frozen>().Any<Likes>(all[1]).Any<Tag>().Compile()),
        ["Contains"] = (world, all) => all.Count(world.Query<Health>().Not<Likes>(Match.Entity).Compile().Contains),
        ["For"] = (world, _) => Done(() => world.Stream<int, Health>().For((ref int n, ref Health h) => h.Value += n)),
        ["Job"] = (world, _) => Done(() => world.Stream<Health, int>().Job((ref Health h, ref int n) => h.Value += n)),
        ["Raw"] = (world, _) => Done(() => world.Stream<int, Health>().Raw((n, h) => Add(n.Span, h.Span))),
        ["Blit"] = (world, _) => Done(() => world.Query<Health>().Has<Frozen>().Stream().Blit(new Health(-1))),
        ["kernel"] = (world, _) => world.Query<Health>().Not<Tag>().Stream().Sum(),
        ["cross-join"] = (world, _) =>
            Text(world.Stream<int, Likes>(Match.Plain, Match.Any).Select(row => (row.Item2, row.Item3))),
        ["objects"] = (world, _) => Done(() => world.Stream<string, int>().For((ref string s, ref int n) => s += n)),
        ["filter"] = (world, _) =>
            world.Stream<Health>().Has(Comp<Frozen>.Plain).Where((in Health h) => h.Value > 20).Count,
        ["entity query"] = (world, _) => world.Query().With<Health>(h => h.Value > 20).Without<Frozen>().Count(),
        ["chunks"] = (world, _) => SumOfChunks(world),
        ["batch"] = (world, _) => Done(() => world.Query<Health>().Not<Frozen>().Compile().Add<Frozen>()),
        ["despawn"] = (world, all) => Done(() => world.DespawnAllWith<Likes>(all[1])),
        ["template"] = (world, all) =>
            Done(() => world.Template().Add(-1).Add(new Health(2)).Add(new Likes(3), all[5]).Spawn(99)),
        ["in a loop"] = (world, _) => Done(() => world.Stream<Health>().For((in EntityRef entity, ref Health h) =>
        {
            world.Template().Add(-1).Add(h).Spawn(20);
            entity.Remove<Health>().Add(new Health(h.Value++ * 2));
        })),
        ["system"] = (world, _) =>
            Done(() => world.AddSystem("s", Phase.Update, world.Stream<int, Health>()).Optional<Health>()
            .For((in SystemContext c, ref int n, in Health h) => n += c.Has(in h) ? h.Value : 1000).Multithreaded()
            .Run(0)),
        ["enabled bit"] = (world, all) => all[3].SetEnabled<Health>(false).IsEnabled<Health>(),
        ["save"] = (world, _) => world.LoadJson(world.ToJson(), new LoadOptions { Replace = true }).Entities.Count,
        ["GC"] = (world, _) => Done(world.GC),
    };

    public static TheoryData<string> UseNames => new(Uses.Keys);

    [Theory]
    [MemberData(nameof(UseNames))]
    public void Sparse_types_give_the_results_of_ordinary_ones(string use)
    {
        using var ordinary = new World();
        MakeSparse(World);

        Assert.Equal(Uses[use](ordinary, Populate(ordinary)), Uses[use](World, Populate(World)));

        Assert.Equal(PictureOf(ordinary), PictureOf(World));
        Invariants.Check(World);
    }

    [Fact]
    public void The_attribute_makes_no_archetype_and_moves_no_row()
    {
        Entity[] all = SpawnRange(100);
        ref int first = ref all[0].Ref<int>();

        for (int n = 1; n < all.Length; n++)
        {
            all[n].Add(new Aim(n), all[n - 1]).Add(new Aim(-n));
        }

        all[0].Add(new Aim(0));
        first = 500;
        int runs = 0;
        Numbers.Raw(_ => runs++);
        Assert.Equal(
            (1, 500, all[6], 7), (runs, all[0].Read<int>(), all[7].Target<Aim>(), all[7].Read<Aim>(all[6]).Value));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_save_loads_whether_or_not_the_type_is_still_sparse(bool wasSparse)
    {
        using var other = new World();
        (wasSparse ? World : other).MakeSparse<Mark>();
        Entity target = World.SpawnWith(new Mark(1));
        World.Spawn().Add(new Mark(2), target).Add(new Mark(3)).SetEnabled<Mark>(false);

        other.LoadJson(World.ToJson());

        Assert.Equal(World.ToJson(), other.ToJson());
        Assert.Equal(6, other.Stream<Mark>(Match.Any).Sum(row => row.Item2.Value));
    }

    [Fact]
    public void A_type_in_use_cannot_become_sparse()
    {
        World.SpawnWith(new Health(1));

        Expect.Invalid(World.MakeSparse<Health>, "Health");
    }

    [Fact]
    public void Churn_allocates_nothing()
    {
        Entity[] all = SpawnRange(50);
        var aims = World.Stream<Aim>(Match.Entity);

        Allocations.None(() =>
        {
            Array.ForEach(all, static entity => entity.Add(new Aim(1), entity));
            aims.For(static (in EntityRef entity, ref Aim _) => entity.Remove<Aim>(entity));
        });
    }

    private static void MakeSparse(World world)
    {
        world.MakeSparse<Health>();
        world.MakeSparse<Likes>();
        world.MakeSparse<Frozen>();
        world.MakeSparse<string>();
    }

    private static Entity[] Populate(World world)
    {
        Entity[] all = [.. Enumerable.Range(0, 300).Select(n => world.SpawnWith(n))];
        (int Every, Action<Entity, int> Add)[] parts =
        [
            (3, (entity, n) => entity.Add(new Health(n))), (7, (entity, _) => entity.Add<Frozen>()),
            (2, (entity, n) => entity.Add(new Likes(n), all[0])), (5, (entity, n) => entity.Add(new Likes(-n), all[1])),
            (11, (entity, _) => entity.Add<Tag>()), (50, (entity, n) => entity.Add($"{n}")),
        ];
        foreach (var (every, add) in parts)
        {
            for (int n = all.Length - all.Length % every - every; n > 0; n -= every)
            {
                add(all[n], n);
            }
        }

        return all;
    }

    private static int SumOfChunks(World world)
    {
        int sum = 0;
        foreach (EntityChunk chunk in world.Query<int>().Has<Frozen>().Compile().Chunks())
        {
            Span<Health> health = chunk.Write<Health>();
            for (int row = 0; row < health.Length; row++)
            {
                sum += health[row].Value++ * chunk.Read<int>()[row];
            }
        }

        return sum;
    }

    private static void Add(Span<int> numbers, Span<Health> health)
    {
        for (int row = 0; row < numbers.Length; row++)
        {
            numbers[row] += health[row].Value++;
        }
    }

    private static bool Done(Action action)
    {
        action();
        return true;
    }

    private static string Text<T>(IEnumerable<T> items) => string.Join(' ', items.Select(item => $"{item}").Order());

    private static string NumbersOf(IEnumerable<Entity> entities) =>
        Text(entities.Select(entity => entity.Read<int>()));

    private static string PictureOf(World world) => Text(world.Select(entity => Text(entity.Components.Select(
        held => $"{held.Box.Value}{(held.isRelation ? held.targetEntity.Read<int>() : null)}"))));

    [Sparse]
    private record struct Aim(int Value);

    [Reflect("sparse.Mark")]
    internal record struct Mark(int Value);
}
