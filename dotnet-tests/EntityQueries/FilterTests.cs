using Ferrecs.Spatial;

namespace Ferrecs.Tests.EntityQueries;

public sealed class FilterTests : WorldTest
{
    [Fact]
    public void Component_filters_are_all_required()
    {
        Entity[] numbers = SpawnRange(6);
        numbers[3].Add<Frozen>();
        World.Spawn();

        EntityQuery query = World.Query().With<int>(n => n > 1).With<int>(n => n < 5).Without<Frozen>();

        Expect.InAnyOrder(query.Execute(), numbers[2], numbers[4]);
    }

    [Fact]
    public void With_matches_only_the_plain_key_and_Has_takes_a_match()
    {
        Entity plain = World.Spawn().Add(new Likes(1));
        Entity related = World.Spawn().Add(new Likes(2), plain);
        Entity linked = World.Spawn().Add(Link.With(Red));

        Expect.InOrder(World.Query().With<Likes>().Execute(), plain);
        Expect.InOrder(World.Query().OnlyActive().Has<Likes>(plain).Execute(), related);
        Expect.InOrder(World.Query().OnlyActive().Has(Link.With(Red)).Execute(), linked);
        Expect.InOrder(World.Query().OnlyActive().Not<Likes>(Match.Entity).Not(Link.With(Red)).Execute(), plain);
        Expect.InAnyOrder(World.Query().OnlyActive().Any<Likes>().Any(Link.With(Red)).Execute(), plain, linked);
    }

    [Fact]
    public void Tag_filters_require_exclude_and_pool()
    {
        Entity a = World.Spawn().AddTag("a"), b = World.Spawn().AddTag("b"),
        both = World.Spawn().AddTag("a").AddTag("b");
        Entity none = World.Spawn();

        Expect.InAnyOrder(World.Query().WithTag("a").Execute(), a, both);
        Expect.InAnyOrder(World.Query().WithoutTag("a").Execute(), b, none);
        Expect.InAnyOrder(World.Query().WithAllTags("a", "b").Execute(), both);
        Expect.InAnyOrder(World.Query().WithAnyTag("a").WithAnyTag("b").Execute(), a, b, both);
        Assert.Equal(4, World.Query().WithAnyTag().WithAllTags().Count());
        Assert.False(World.Query().WithTag("A").Any());
    }

    [Fact]
    public void Alternative_tags_and_alternative_components_are_separate_groups()
    {
        Entity both = World.Spawn().AddTag("a").Add(1);
        World.Spawn().AddTag("a");
        World.Spawn().Add(1);

        Expect.InOrder(World.Query().WithAnyTag("a", "b").Any<int>().Any<float>().Execute(), both);
    }

    [Fact]
    public void Contradictions_match_nothing()
    {
        World.Spawn().Add(1).AddTag("a").AddBehavior<Legs>();

        Assert.Equal(0, World.Query().With<int>().Without<int>().Count());
        Assert.Equal(0, World.Query().WithTag("a").WithoutTag("a").Count());
        Assert.Equal(0, World.Query().WithBehavior<Legs>().WithoutBehavior<Legs>().Count());
    }

    [Fact]
    public void Behavior_filters_match_subclasses()
    {
        Entity plain = World.Spawn().AddBehavior<Brain>(), clever = World.Spawn().AddBehavior<CleverBrain>();
        Entity walker = World.Spawn().AddBehavior<Legs>();

        Expect.InAnyOrder(World.Query().WithBehavior<Brain>().Execute(), plain, clever);
        Expect.InAnyOrder(World.Query().WithoutBehavior<CleverBrain>().Execute(), plain, walker);
        Expect.InAnyOrder(World.Query().With<Brain>().Execute(), plain);
        Assert.Equal(3, World.Query().WithBehavior<Behavior>().Count());
    }

    [Fact]
    public void The_last_choice_of_activity_counts_and_naming_Disabled_includes_it()
    {
        Entity[] numbers = SpawnRange(2);
        numbers[1].IsActive = false;

        Expect.InOrder(World.Query().Execute(), numbers[0]);
        Expect.InAnyOrder(World.Query().OnlyActive().IncludeInactive().Execute(), numbers);
        Expect.InOrder(World.Query().IncludeInactive().OnlyActive().Execute(), numbers[0]);
        Expect.InOrder(World.Query().With<Disabled>().Execute(), numbers[1]);
        Expect.InAnyOrder(World.Query().IncludeDisabled().Execute(), numbers);
    }

    [Fact]
    public void OnlyEnabled_reads_the_bits_of_With_and_ForEach_types_alone()
    {
        Entity entity = World.Spawn().Add(1).Add(2f).SetEnabled<int>(false);
        int visits = 0;

        World.Query().OnlyEnabled().ForEach((Entity _, ref int _) => visits++);

        Assert.Equal(0, visits);
        Assert.False(World.Query().OnlyEnabled().With<int>().Any());
        Assert.Equal(entity, World.Query().With<int>().First());
        Assert.Equal(entity, World.Query().With<float>().Has<int>().OnlyEnabled().First());
    }

    [Fact]
    public void OnlyEnabled_honours_a_components_own_flag()
    {
        Entity lit = World.Spawn().Add(new Lamp(true)).Add(new Device());
        World.Spawn().Add(new Lamp(false)).Add<Device>(new BrokenDevice());

        Expect.InOrder(World.Query().With<Lamp>().OnlyEnabled().Execute(), lit);
        Expect.InOrder(World.Query().With<Device>().OnlyEnabled().Execute(), lit);
        Assert.Equal(2, World.Query().With<Lamp>().Count());
    }

    [Fact]
    public void Hierarchy_filters_keep_direct_children_or_roots()
    {
        Entity root = World.Spawn(), child = World.Spawn().ChildOf(root);
        World.Spawn().ChildOf(child);

        Expect.InOrder(World.Query().ChildrenOf(root).Execute(), child);
        Expect.InOrder(World.Query().Roots().Execute(), root);
        Assert.False(World.Query().ChildrenOf(default).Any());
        Assert.False(World.Query().ChildrenOf(root).Roots().Any());
    }

    [Fact]
    public void Stages_run_in_their_own_order_whatever_the_order_of_calls()
    {
        Entity[] numbers = SpawnRange(6);
        Array.ForEach(numbers, entity => entity.Add(new TransformComponent()));
        numbers[0].SetEnabled<int>(false);
        numbers[1].Ref<TransformComponent>().Position.X = 9;
        List<int> tested = [], asked = [];

        IReadOnlyList<Entity> found = World.Query().Take(1).Skip(1).OrderByDescending(e => e.Ref<int>())
            .Where(e => Note(asked, e.Ref<int>()) != 5).With<int>(n => Note(tested, n) != 2)
            .WithinRadius(new(0, 0), 1).OnlyEnabled().Execute();

        Expect.InAnyOrder(tested, 2, 3, 4, 5);
        Expect.InAnyOrder(asked, 3, 4, 5);
        Expect.InOrder(found, numbers[3]);

        static int Note(List<int> log, int value)
        {
            log.Add(value);
            return value;
        }
    }

    [Fact]
    public void A_query_follows_its_types_into_an_aspect_and_refuses_two()
    {
        World.AddAspect("mind", typeof(Health), typeof(Legs));
        Entity awake = World.Spawn().Add(1).Add(new Health(1)).AddTag("a").AddBehavior<Legs>();
        Entity asleep = World.Spawn().Add(new Health(2)).AddTag("a");
        asleep.IsActive = false;
        EntityQuery mixed = World.Query().With<Health>().With<int>();

        Expect.InOrder(World.Query().WithTag("a").With<Health>().Execute(), awake);
        Expect.InOrder(World.Query().WithBehavior<Legs>().Execute(), awake);
        Expect.InOrder(World.Stream<Health>().Select(row => row.Item1), awake);
        Expect.Invalid(() => mixed.Count(), "mind");
        Expect.Invalid(() => World.Query().With<int>().WithBehavior<Legs>().Count(), "mind");
        Expect.Invalid(
            () => World.CreateCachedQuery<Health>().WithinRadius(new(0, 0), 1).Build(), "TransformComponent");
    }

    [Fact]
    public void Null_and_blank_arguments_are_refused_and_change_nothing()
    {
        World.Spawn();
        EntityQuery query = World.Query();

        Expect.EachThrows<ArgumentNullException>(
            () => query.WithTag(null!), () => query.WithAllTags(null!), () => query.WithAnyTag("a", null!),
            () => query.Where(null!), () => query.OrderBy<int>(null!), () => query.UseIndex(null!),
            () => query.Execute(null!), () => query.ForEach(null!), () => query.ForEach((EntityAction<int>)null!));
        Expect.EachThrows<ArgumentException>(
            () => query.WithTag(""), () => query.WithoutTag(" "), () => query.WithAllTags("a", "\t"));
        Assert.Equal(1, query.Count());
    }
}
