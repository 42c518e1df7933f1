namespace Ferrecs.Tests.Worlds;

public sealed class DebugTextTests : WorldTest
{
    [Fact]
    public void An_entity_prints_its_index_in_hex_and_its_generation_in_decimal()
    {
        Assert.Equal("E-0000001a:00001", SpawnRange(26)[^1].ToString());
        Assert.Equal("[None]", default(Entity).ToString());
    }

    [Fact]
    public void Dump_lists_each_component_with_its_key()
    {
        Entity target = World.Spawn();
        Entity entity = World.Spawn().Add(1).Add<Likes>(target).Add(Link.With(Red));

        string dump = entity.Dump();

        Assert.StartsWith($"{entity} ", dump, StringComparison.Ordinal);
        Assert.Contains("<System.Int32>", dump, StringComparison.Ordinal);
        Assert.Contains($"<Ferrecs.Tests.Likes> >> {Match.Relation(target)}", dump, StringComparison.Ordinal);
        Assert.Contains("<Ferrecs.Tests.Team> >> O-<Ferrecs.Tests.Team>", dump, StringComparison.Ordinal);
    }

    [Fact]
    public void Dump_marks_dead_handles() =>
        Assert.All([SpawnDead(), default], (Entity entity) => Assert.Equal($"{entity} -DEAD-", entity.Dump()));

    [Fact]
    public void A_match_prints_its_kind()
    {
        Match[] named = [Match.Plain, Match.Any, Match.Target, Match.Entity, Match.Object];

        Expect.InOrder(
            named.Select(match => match.ToString()),
            "[None]", "wildcard[Any]", "wildcard[Target]", "wildcard[Entity]", "wildcard[Object]");
        Assert.StartsWith("E-", Match.Relation(World.Spawn()).ToString(), StringComparison.Ordinal);
        Assert.StartsWith("O-<System.String>", Match.Link("x").ToString(), StringComparison.Ordinal);
    }

    [Fact]
    public void Comps_and_components_print_the_short_type_name_and_the_match()
    {
        Assert.Equal("Comp<Health>(wildcard[Any])", Comp<Health>.Matching(Match.Any).ToString());
        Assert.Equal("Component<Health>([None])", World.Spawn().Add<Health>().Components[0].ToString());
    }

    [Theory]
    [InlineData("harbour", "harbour")]
    [InlineData(null, "null")]
    public void A_link_prints_its_object(string? target, string ending) =>
        Assert.Matches($"^Link .*{ending}$", Link.With(target!).ToString());

    [Fact]
    public void A_world_prints_its_counts_and_mode()
    {
        SpawnNumbers(1, 2, 3);

        Assert.Matches(
            $@"^World:\r?\n 2 Archetypes\r?\n 3 Entities\r?\n {World.Queries.Count} Queries\r?\n.*WorldMode\.Immediate",
            World.DebugString());
        Assert.Equal(World.DebugString(), World.ToString());
        using (World.Lock())
        {
            Assert.Contains("WorldMode.Deferred", World.ToString(), StringComparison.Ordinal);
        }
    }

    [Fact]
    public void An_aspect_prints_its_name_world_and_counts()
    {
        using var world = new World { Name = "Arena" };
        Aspect hot = world.AddAspect("hot", typeof(Position));
        world.Spawn().Add<Position>();
        world.Spawn();

        Assert.Matches("""^Aspect "hot" of Arena: \d+ Archetypes, 1 Entities, \d+ Queries$""", hot.ToString());
    }
}
