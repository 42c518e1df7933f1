namespace Ferrecs.Tests.Bulk;

/// <summary>The queries here are empty: a batch is checked against their terms.</summary>
public sealed class BatchValidationTests : WorldTest
{
    private Batch Lenient => Numbers.Batch(AddConflict.Replace, RemoveConflict.Allow);

    [Theory]
    [InlineData("plain", "plain", true)]
    [InlineData("any", "plain", true)]
    [InlineData("relations", "relation", true)]
    [InlineData("relation", "relation", true)]
    [InlineData("relations", "plain", false)]
    [InlineData("plain", "relation", false)]
    public void A_strict_add_needs_a_Not_term_that_covers_it(string term, string key, bool allowed)
    {
        Entity target = World.Spawn();
        Batch batch = World.Query<int>().Not<Likes>(Key(term, target)).Compile().Batch();

        Accepts(allowed, () => _ = key == "plain" ? batch.Add<Likes>() : batch.Add<Likes>(target));
    }

    [Theory]
    [InlineData("plain", "plain", true)]
    [InlineData("any", "relation", true)]
    [InlineData("relation", "relations", true)]
    [InlineData("relations", "relations", true)]
    [InlineData("relations", "any", true)]
    [InlineData("plain", "relations", false)]
    [InlineData("relation", "plain", false)]
    public void A_strict_remove_needs_a_Has_or_Any_term_that_overlaps_it(string term, string key, bool allowed)
    {
        Entity target = World.Spawn();

        Accepts(
            allowed,
            () => World.Query().Has<Likes>(Key(term, target)).Compile().Batch().Remove<Likes>(Key(key, target)));
        Accepts(
            allowed,
            () => World.Query().Any<Likes>(Key(term, target)).Compile().Batch().Remove<Likes>(Key(key, target)));
    }

    [Fact]
    public void An_omitted_mode_is_strict() => Expect.EachThrows<InvalidOperationException>(
        () => Numbers.Query.Add<Tag>(),
        () => Numbers.Query.Remove<Tag>(),
        () => Numbers.Query.Batch(removeConflict: RemoveConflict.Allow).Add<Tag>(),
        () => Numbers.Batch(remove: RemoveConflict.Allow).Add<Tag>(),
        () => Numbers.Batch(AddConflict.Replace).Remove<Tag>());

    [Fact]
    public void Repeated_or_overlapping_operations_are_refused_in_any_mode() =>
        Expect.EachThrows<InvalidOperationException>(
            () => Lenient.Add(1f).Add(2f),
            () => Lenient.Remove<Tag>().Remove<Tag>(),
            () => Lenient.Add<Tag>().Remove<Tag>(),
            () => Lenient.Remove<Tag>().Add<Tag>(),
            () => Lenient.Add(Link.With(Red)).Remove<Team>(Link.Any),
            () => Lenient.Remove<Tag>(Match.Any).Add<Tag>());

    [Fact]
    public void Another_aspects_type_or_another_worlds_target_is_refused()
    {
        using var other = new World();
        Entity foreign = other.Spawn();
        World.AddAspect("hot", typeof(Position));

        Expect.EachThrows<InvalidOperationException>(
            () => Lenient.Add<Position>(),
            () => Lenient.Remove<Position>(),
            () => Lenient.Add<Likes>(foreign),
            () => Lenient.Remove<Likes>(foreign));
    }

    private static Match Key(string name, Entity target) => name switch
    {
        "plain" => Match.Plain,
        "relation" => target,
        "relations" => Match.Entity,
        _ => Match.Any,
    };

    private static void Accepts(bool allowed, Action action) =>
        Assert.Equal(allowed ? null : typeof(InvalidOperationException), Record.Exception(action)?.GetType());
}
