using Ferrecs.reflection;

namespace Ferrecs.Tests.Matching;

/// <summary>
/// One entity holds an <see cref="int"/> under five keys: plain (1), two relations (2, 3) and two links (4, 5).
/// </summary>
public sealed class SelectionTests : WorldTest
{
    private readonly Entity _friend;
    private readonly Entity _entity;

    public SelectionTests()
    {
        _friend = World.Spawn();
        Entity rival = World.Spawn();
        _entity = World.Spawn().AddVirtual(4, Match.Link(Red)).Add(3, rival).AddVirtual(5, Match.Link(Blue))
            .Add(2, _friend).Add(1);
    }

    public static TheoryData<string, int[]> Selections => new()
    {
        { "Plain", [1] },
        { "Relation", [2] },
        { "Link", [4] },
        { "Entity", [2, 3] },
        { "Object", [4, 5] },
        { "Target", [2, 3, 4, 5] },
        { "Any", [1, 2, 3, 4, 5] },
    };

    [Theory]
    [MemberData(nameof(Selections))]
    public void Reads_select_the_matching_keys_in_rank_order(string name, int[] selected)
    {
        Match match = Named(name);

        Assert.True(_entity.Has<int>(match));
        Expect.InOrder(_entity.Get<int>(match), selected);
        Expect.InOrder(World.Stream<int>(match).Visited(), selected);
        Expect.InOrder(World.Stream<int>(match).Select(row => row.Item2), selected);
        Assert.Equal(1, World.Stream<int>(match).Count);
    }

    [Theory]
    [MemberData(nameof(Selections))]
    public void Remove_drops_exactly_the_matching_keys(string name, int[] selected)
    {
        Match match = Named(name);

        _entity.Remove<int>(match);

        Expect.InOrder(_entity.Get<int>(Match.Any), [.. Enumerable.Range(1, 5).Except(selected)]);
        Assert.False(_entity.Has<int>(match));
        Assert.DoesNotContain(_entity, World.Query<int>(match).Compile().ToList());
        Assert.Contains(_entity, World.Query().Not<int>(match).Compile().ToList());
    }

    [Theory]
    [InlineData("Entity")]
    [InlineData("Object")]
    [InlineData("Target")]
    [InlineData("Any")]
    public void A_wildcard_cannot_name_one_component(string name)
    {
        Match wildcard = Named(name);

        Expect.Invalid(() => _entity.Ref<int>(wildcard));
        Expect.EachThrows<ArgumentException>(
            () => _entity.Ensure(1f, wildcard),
            () => _entity.Ensure(1, wildcard),
            () => _entity.Set(1f, wildcard),
            () => _entity.AddVirtual(1f, wildcard),
            () => _entity.Get(typeof(int), wildcard));
    }

    private Match Named(string name) => name switch
    {
        "Relation" => _friend,
        "Link" => Match.Link(Red),
        "Entity" => Match.Entity,
        "Object" => Match.Object,
        "Target" => Match.Target,
        "Any" => Match.Any,
        _ => Match.Plain,
    };
}
