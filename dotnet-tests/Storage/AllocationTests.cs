namespace Ferrecs.Tests.Storage;

public sealed class AllocationTests : WorldTest
{
    private readonly Entity[] _entities = new Entity[2000];
    private readonly Entity _target;
    private readonly Stream<int, float> _stream;

    public AllocationTests()
    {
        _target = World.Spawn();
        World.Template().Add(1).Add(2f).Add("text").Spawn(_entities.AsSpan(0, 1000))
            .Add<Likes>(_target).Add(Link.With(Red)).Spawn(_entities.AsSpan(1000));
        _stream = World.Stream<int, float>();
    }

    [Fact]
    public void For_allocates_nothing() => Allocations.None(() =>
    {
        var action = default(Advance);
        _stream.For(static (ref int a, ref float b) => b += a);
        _stream.For(2, static (int scale, in EntityRef self, ref int a, ref float b) => b += scale * self.Ref<int>());
        _stream.For(ref action);
    });

    [Fact]
    public void A_cross_join_allocates_nothing()
    {
        Stream<int, Likes> joined = World.Stream<int, Likes>(Match.Any);

        Allocations.None(() => joined.For(static (ref int a, ref Likes b) => b.Value += a));
    }

    [Theory]
    [InlineData(0)]
    [InlineData(200_000)]
    public void Job_allocates_nothing(int extraRows)
    {
        World.Template().Add(1).Add(2f).Spawn(extraRows);

        Allocations.None(() =>
        {
            _stream.Job(static (ref int a, ref float b) => b += a);
            _stream.Job(2, static (int scale, ref int a, ref float b) => b += scale * a);
            _stream.Job(default(Advance));
        });
    }

    [Fact]
    public void Raw_and_Blit_allocate_nothing()
    {
        Stream<string> texts = World.Stream<string>();

        Allocations.None(() =>
        {
            _stream.Raw(static (a, _) => a.Span[0]++);
            texts.Raw("raw", static (text, column) => column.Span[0] = text);
            _stream.Blit(3f);
        });
    }

    [Fact]
    public void Foreach_allocates_nothing() => Allocations.None(() =>
    {
        foreach ((Entity entity, int a, float b) in _stream)
        {
            entity.Ref<float>() = a + b;
        }

        foreach (Entity entity in _stream.Query)
        {
            entity.Ref<int>()++;
        }
    });

    [Fact]
    public void Ref_and_Has_allocate_nothing() => Allocations.None(() =>
    {
        foreach (Entity entity in _entities)
        {
            if (entity.Has<int>() && entity.Has<Likes>(_target) && entity.Has<Likes>(Match.Any) && entity.Has(Red))
            {
                entity.Ref<Likes>(_target).Value += entity.Ref<string>().Length;
            }
        }
    });

    [Fact]
    public void Queued_adds_and_removes_allocate_nothing() => Allocations.None(() =>
    {
        _stream.For(static (in EntityRef self, ref int a, ref float _) => self.Add(new Health(a)));
        using (World.Lock())
        {
            Array.ForEach(_entities, static entity => entity.Remove<Health>());
        }
    });

    [Fact]
    public void Immediate_changes_allocate_nothing() => Allocations.None(() =>
    {
        World.Spawn().Add(1).Add("text").Remove<int>().Despawn();
        World.SpawnWith(1, 2f).AddAll(3L, "text").Despawn();
    });

    [Fact]
    public void Filtered_runs_allocate_nothing()
    {
        FilteredStream<int, float> filtered = _stream.Has(Comp<Likes>.Matching(Match.Any))
            .Where(static (in int a) => a > 0);

        Allocations.None(() =>
        {
            filtered.For(static (ref int a, ref float b) => b += a);
            filtered.For(static (ref int _, ref float b) => b++, static (ref int _, ref float b) => b--);
            filtered.Job(static (ref int a, ref float b) => b += a);
            _target.Ensure<long>() += filtered.Count;
        });
    }

    [Fact]
    public void Reading_what_may_be_absent_or_inherited_allocates_nothing_however_often()
    {
        using var world = new World();
        world.Share<float>();
        Entity instance = world.Spawn().Add(1).IsA(world.Spawn().Add<Abstract>().Add(2f));
        float sum = 0;

        // One long run, because the best of several would miss a list that grows by doubling.
        ReadAll(times: 1);
        long before = GC.GetAllocatedBytesForCurrentThread();
        ReadAll(times: 100_000);

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 10_000);
        Assert.Equal(3 * 100_001, sum);

        void ReadAll(int times)
        {
            for (int round = 0; round < times; round++)
            {
                sum += instance.Read<float>() + (instance.TryRead(out int own) ? own : 0);
                sum += instance.TryRead(out long absent) ? absent + 1 : 0;
            }
        }
    }

    private readonly struct Advance : IAction<int, float>
    {
        public void Run(ref int comp0, ref float comp1) => comp1 += comp0;
    }
}
