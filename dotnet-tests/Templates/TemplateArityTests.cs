namespace Ferrecs.Tests.Templates;

public sealed class TemplateArityTests : WorldTest
{
    private static readonly object[] Values = [1, 2L, "3", 4f, 5d, '6'];
    private readonly Entity[] _spawned = new Entity[6];

    [Fact]
    public void Every_spawn_form_works_with_one_component()
    {
        World.Template().Add<Tag>().Needs<int>()
            .Spawn(count: 2, c0: 1)
            .Spawn(count: 2, factory: _ => 1)
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1)
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => 1)
            .Spawn(destination: _spawned.AsSpan(4, 2), values0: [1, 1])
            .Spawn(c0: 1);

        AllHold(1);
    }

    [Fact]
    public void Every_spawn_form_works_with_two_components()
    {
        World.Template().Add<Tag>().Needs<int>().Needs<long>()
            .Spawn(count: 2, c0: 1, c1: 2L)
            .Spawn(count: 2, factory: _ => (1, 2L))
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1, c1: 2L)
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => (1, 2L))
            .Spawn(destination: _spawned.AsSpan(4, 2), values0: [1, 1], values1: [2L, 2L])
            .Spawn(c0: 1, c1: 2L);

        AllHold(2);
    }

    [Fact]
    public void Every_spawn_form_works_with_three_components()
    {
        World.Template().Add<Tag>().Needs<int>().Needs<long>().Needs<string>()
            .Spawn(count: 2, c0: 1, c1: 2L, c2: "3")
            .Spawn(count: 2, factory: _ => (1, 2L, "3"))
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1, c1: 2L, c2: "3")
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => (1, 2L, "3"))
            .Spawn(destination: _spawned.AsSpan(4, 2), values0: [1, 1], values1: [2L, 2L], values2: ["3", "3"])
            .Spawn(c0: 1, c1: 2L, c2: "3");

        AllHold(3);
    }

    [Fact]
    public void Every_spawn_form_works_with_four_components()
    {
        World.Template().Add<Tag>().Needs<int>().Needs<long>().Needs<string>().Needs<float>()
            .Spawn(count: 2, c0: 1, c1: 2L, c2: "3", c3: 4f)
            .Spawn(count: 2, factory: _ => (1, 2L, "3", 4f))
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1, c1: 2L, c2: "3", c3: 4f)
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => (1, 2L, "3", 4f))
            .Spawn(
                destination: _spawned.AsSpan(4, 2),
                values0: [1, 1],
                values1: [2L, 2L],
                values2: ["3", "3"],
                values3: [4f, 4f])
            .Spawn(c0: 1, c1: 2L, c2: "3", c3: 4f);

        AllHold(4);
    }

    [Fact]
    public void Every_spawn_form_works_with_five_components()
    {
        World.Template().Add<Tag>().Needs<int>().Needs<long>().Needs<string>().Needs<float>().Needs<double>()
            .Spawn(count: 2, c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d)
            .Spawn(count: 2, factory: _ => (1, 2L, "3", 4f, 5d))
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d)
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => (1, 2L, "3", 4f, 5d))
            .Spawn(
                destination: _spawned.AsSpan(4, 2),
                values0: [1, 1],
                values1: [2L, 2L],
                values2: ["3", "3"],
                values3: [4f, 4f],
                values4: [5d, 5d])
            .Spawn(c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d);

        AllHold(5);
    }

    [Fact]
    public void Every_spawn_form_works_with_six_components()
    {
        World.Template().Add<Tag>().Needs<int>().Needs<long>().Needs<string>().Needs<float>().Needs<double>()
            .Needs<char>()
            .Spawn(count: 2, c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d, c5: '6')
            .Spawn(count: 2, factory: _ => (1, 2L, "3", 4f, 5d, '6'))
            .Spawn(destination: _spawned.AsSpan(0, 2), c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d, c5: '6')
            .Spawn(destination: _spawned.AsSpan(2, 2), factory: _ => (1, 2L, "3", 4f, 5d, '6'))
            .Spawn(
                destination: _spawned.AsSpan(4, 2),
                values0: [1, 1],
                values1: [2L, 2L],
                values2: ["3", "3"],
                values3: [4f, 4f],
                values4: [5d, 5d],
                values5: ['6', '6'])
            .Spawn(c0: 1, c1: 2L, c2: "3", c3: 4f, c4: 5d, c5: '6');

        AllHold(6);
    }

    private void AllHold(int arity)
    {
        Query tagged = World.Query<Tag>().Compile();

        Assert.Equal(11, tagged.Count);
        Expect.InOrder(tagged.Skip(4).Take(6), _spawned);
        Assert.All(
            tagged, entity => Assert.All(Values[..arity], value => Assert.Equal(value, entity.Get(value.GetType()))));
    }
}
