namespace Ferrecs.Tests.Streams;

/// <summary>Call forms that an extra overload or a renamed parameter would stop from compiling.</summary>
public sealed class CallFormTests : WorldTest
{
    [Fact]
    public void Runners_take_named_arguments()
    {
        Entity entity = World.Spawn().Add(0);
        Stream<int> stream = Numbers;

        stream.Blit(value: 1, match: default);
        stream.For(action: (ref int number) => number++);
        stream.For(action: (int step, ref int number) => number += step, uniform: 10);
        stream.Job(uniform: 100, action: (int step, ref int number) => number += step);
        stream.Raw(uniform: 1000, action: (int step, Memory<int> numbers) => numbers.Span[0] += step);
        stream.Not(components: Comp<Tag>.Plain).For(
            excluded: (ref int number) => number = 0, included: (ref int number) => number *= 2);
        stream.Truncate(targetSize: 1, mode: default);
        stream.Query.Truncate(maxEntityCount: 1, mode: default);

        Assert.Equal(2224, entity.Ref<int>());
    }

    [Fact]
    public void A_bare_default_argument_is_unambiguous()
    {
        Entity entity = World.Spawn().Add(1).Add(2f).Add<Tag>();
        int[] counts =
        [
            World.Query<int>(default).Compile().Count,
            World.Query<int, float>(default).Compile().Count,
            World.Query<int, float>(default, default).Compile().Count,
            World.Stream<int>(default).Count,
            World.Stream<int, float>(default).Count,
            World.Stream<int, float>(default, default).Count,
        ];

        World.Query<int>().Not<Frozen>().Compile().Batch(default, default).Add<Frozen>().Submit();
        World.Stream<Tag>().Batch(default, default).Remove<Tag>().Submit();
        World.Stream<float>().Batch(AddConflict.Replace, default).Add(3f).Submit();
        World.Stream<Frozen>().Batch(default, RemoveConflict.Allow).Remove<Frozen>().Submit();

        Assert.All(counts, count => Assert.Equal(1, count));
        Assert.Equal((1, 3f, 2), (entity.Ensure<int>(default, default), entity.Ref<float>(), entity.Components.Count));
    }

    [Fact]
    public void Method_groups_and_reference_uniforms_bind()
    {
        Entity entity = World.Spawn().Add(1);

        Numbers.For(Double);
        Numbers.Job(Double);
        Numbers.For("abc", AddLength);
        Numbers.For<string?>(null, AddLength);

        Assert.Equal(7, entity.Ref<int>());

        static void Double(ref int number) => number *= 2;
        static void AddLength(string? text, ref int number) => number += text?.Length ?? 0;
    }

#if NET10_0_OR_GREATER
    [Fact]
    public void Untyped_lambdas_with_modifiers_bind_to_every_runner()
    {
        Entity entity = World.Spawn().Add(0).Add(1L);
        Stream<int, long> stream = World.Stream<int, long>();
        FilteredStream<int, long> filtered = stream.Not(Comp<Tag>.Plain);

        stream.For((ref n, ref _) => n++);
        stream.For((in e, ref n, ref _) => n += e.Entity.Generation);
        stream.For(1, (u, ref n, ref _) => n += u);
        stream.For(1, (u, in _, ref n, ref _) => n += u);
        stream.Job((ref n, ref _) => n++);
        stream.Job((in _, ref n, ref _) => n++);
        stream.Job(1, (u, ref n, ref _) => n += u);
        stream.Job(1, (u, in _, ref n, ref _) => n += u);
        stream.Raw((n, _) => n.Span[0]++);
        stream.Raw(1, (u, n, _) => n.Span[0] += u);
        filtered.For((ref n, ref _) => n++);
        filtered.For((in _, ref n, ref _) => n++);
        filtered.For(1, (u, ref n, ref _) => n += u);
        filtered.For(1, (u, in _, ref n, ref _) => n += u);
        filtered.Job((ref n, ref _) => n++);
        filtered.Job(1, (u, ref n, ref _) => n += u);
        filtered.For((ref n, ref _) => n++, (ref n, ref _) => n--);
        filtered.For((in _, ref n, ref _) => n++, (in _, ref n, ref _) => n--);
        filtered.For(1, (u, ref n, ref _) => n += u, (u, ref n, ref _) => n -= u);
        filtered.For(1, (u, in _, ref n, ref _) => n += u, (u, in _, ref n, ref _) => n -= u);
        filtered.Job((ref n, ref _) => n++, (ref n, ref _) => n--);
        filtered.Job(1, (u, ref n, ref _) => n += u, (u, ref n, ref _) => n -= u);
        Numbers.Where((in n) => n > 0).For((in _, ref n) => n++);

        Assert.Equal(23, entity.Ref<int>());
    }
#endif
}
