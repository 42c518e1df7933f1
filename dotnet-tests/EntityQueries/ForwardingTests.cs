using System.Reflection;

namespace Ferrecs.Tests.EntityQueries;

public sealed class ForwardingTests : WorldTest
{
    [Fact]
    public void The_builder_has_every_member_of_the_query()
    {
        string[] offered = [.. typeof(QueryBuilder).GetMethods().Select(Signature)];

        Assert.All(
            typeof(EntityQuery).GetMethods(BindingFlags.Public | BindingFlags.Instance),
            method => Assert.Contains(Signature(method), offered));

        static string Signature(MethodInfo method) => method.ToString()!.Split(' ', 2)[1];
    }

    [Fact]
    public void Separate_statements_accumulate_in_one_query()
    {
        Entity[] numbers = SpawnRange(5);
        QueryBuilder builder = World.Query();

        EntityQuery first = builder.With<int>(n => n > 2);
        builder.Where(e => e.Ref<int>() < 4);

        Assert.Same(first, (EntityQuery)builder);
        Expect.InOrder(builder.Execute(), numbers[3]);
    }

    [Fact]
    public void The_builders_terms_apply_whether_earlier_or_later()
    {
        Entity kept = World.Spawn().Add(1).Add<Tag>();
        World.Spawn().Add(2).Add<Tag>().Add<Frozen>();
        World.Spawn().Add(3);
        QueryBuilder builder = World.Query().Has<Tag>();
        EntityQuery query = builder.With<int>();
        Assert.Equal(2, query.Count());

        Assert.Same(builder, builder.Not<Frozen>());

        Expect.InOrder(query.Execute(), kept);
    }

    [Fact]
    public void Compile_refuses_to_ignore_a_forwarded_filter()
    {
        Action<QueryBuilder>[] filters =
        [
            b => b.With<int>(), b => b.WithTag("a"), b => b.Take(1), b => b.Skip(0), b => b.OrderBy(e => e),
            b => b.WithinRadius(new(0, 0), 1), b => ((EntityQuery)b).Has<int>(),
        ];

        Assert.All(filters, filter =>
        {
            QueryBuilder builder = World.Query();
            filter(builder);
            Expect.Invalid(() => builder.Compile(), "CreateCachedQuery");
        });
    }

    [Fact]
    public void Compile_still_works_after_a_terminal()
    {
        SpawnRange(2);
        QueryBuilder builder = World.Query().Any<int>();

        Assert.True(builder.Any());
        Assert.Equal(2, builder.Compile().Count);
    }

    [Fact]
    public void A_clone_is_independent_of_its_original_and_of_the_builder()
    {
        SpawnRange(5);
        World.Spawn().Add(9).Add<Frozen>();
        QueryBuilder builder = World.Query().Not<Frozen>();
        EntityQuery original = builder.With<int>(n => n > 0);

        EntityQuery clone = original.Clone().Skip(1);
        original.With<int>(n => n > 3);

        Assert.Equal(1, original.Count());
        builder.Has<float>();
        Assert.Equal((0, 3), (original.Count(), clone.Count()));
    }

    [Fact]
    public void The_query_outlives_a_disposed_builder_with_its_terms()
    {
        SpawnRange(2)[0].Add<Frozen>();
        QueryBuilder builder = World.Query();
        EntityQuery query = builder.With<int>();

        using (builder)
        {
            builder.Not<Frozen>();
        }

        Assert.Equal(1, query.Count());
        Expect.Disposed(() => builder.Count());
    }
}
