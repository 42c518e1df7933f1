#pragma warning disable CS9198 // The package suppresses it.

namespace Ferrecs.Tests.Systems;

public sealed class WideSystemTests : WorldTest
{
    private readonly Entity _entity;

    public WideSystemTests() =>
        _entity = World.SpawnWith(1, 2L, 3f, 4d, (short)5).AddAll((byte)6, new Health(7), new Position(8));

    private Stream<int, long, float, double, short, byte, Health, Position> Wide =>
        World.Stream<int, long, float, double, short, byte, Health, Position>();

    [Fact]
    public void A_stream_takes_eight_types()
    {
        Wide.For(
            (ref int a, ref long b, ref float c, ref double d, ref short e, ref byte f, ref Health g, ref Position h) =>
            a += (int)(b + c + d + e + f + g.Value + h.Value));
        Wide.Job((ref int a, in long _, in float _, in double _, in short _, in byte _, in Health _, ref Position h) =>
            h.Value = -a);

        Assert.Equal((36, -36), (_entity.Read<int>(), _entity.Read<Position>().Value));
    }

    [Fact]
    public void A_system_of_eight_types_writes_only_its_ref_parameters()
    {
        List<string> changed = [];
        World.AddSystem("wide", Phase.Update, Wide).For((
            in SystemContext _, ref int a, in long b, in float c, in double d, in short e, in byte f, in Health g,
            ref Position h) => a = h.Value += (int)(b + c + d + e + f + g.Value));
        World.AddSystem("health", Phase.Render, Numbers).For((in SystemContext _, in int _) => changed.Add("health"))
            .Changed<Health>();
        World.AddSystem("place", Phase.Render, Numbers).For((in SystemContext _, in int _) => changed.Add("place"))
            .Changed<Position>();

        World.Progress(0);
        World.Progress(0);

        Assert.Equal(62, _entity.Read<int>());
        Assert.Equal(["health", "place", "place"], changed);
    }

    [Fact]
    public void An_optional_type_may_be_absent_and_then_cannot_be_used()
    {
        Entity bare = World.SpawnWith(10);
        World.AddSystem("heal", Phase.Update, World.Stream<int, Health>()).Optional<Health>()
            .For((in SystemContext c, ref int n, ref Health health) => n += c.Has(in health) ? health.Value++ : 100)
            .Run(0);
        SystemHandle careless = World.AddSystem("careless", Phase.Update, World.Stream<int, Health>())
            .Optional<Health>()
            .For((in SystemContext _, ref int _, ref Health health) => health.Value++);

        Assert.Equal((8, 110, 8), (_entity.Read<int>(), bare.Read<int>(), _entity.Read<Health>().Value));
        Assert.Throws<NullReferenceException>(() => careless.Run(0));
    }
}
