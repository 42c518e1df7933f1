namespace Ferrecs.Tests.Aspects;

public sealed class SystemsAcrossAspectsTests : WorldTest
{
    private readonly List<int> _seen = [];

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Changed_visits_the_entities_whose_component_in_another_aspect_has_changed(bool aspect)
    {
        (aspect ? World.AddAspect("hot") : World.Main).Owns<Health>().Owns<Tag>();
        World.SpawnWith(1);
        Entity hurt = World.SpawnWith(2, new Health(9));
        World.SpawnWith(3, new Health(9), new Tag());
        World.AddSystem("Show", Phase.Update, Numbers).For((in SystemContext _, in int n) => _seen.Add(n))
            .Changed<Health>();

        World.Progress(0);
        World.Progress(0);
        hurt.Ref<Health>().Value--;
        World.Progress(0);

        Expect.InOrder(_seen, 2, 3, 2);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void An_in_parameter_visits_each_inheritor_once_and_follows_edits_of_the_base(bool aspect)
    {
        (aspect ? World.AddAspect("stats") : World.Main).Owns<int>().Owns<Tag>().Owns<Frozen>();
        World.Share<int>();
        Entity wolf = World.SpawnWith(new Abstract(), 7);
        World.Spawn().IsA(wolf);
        World.Spawn().IsA(wolf).Add<Tag>();
        World.Spawn().IsA(wolf).Add<Frozen>();
        World.Spawn().IsA(wolf).Add(1);
        World.AddSystem("Show", Phase.Update, World.Query<int>().Not<Frozen>().Stream())
            .For((in SystemContext _, in int number) => _seen.Add(number)).Changed<int>();

        World.Progress(0);
        World.Progress(0);
        wolf.Write(8);
        World.Progress(0);

        Expect.InAnyOrder(_seen, 1, 7, 7, 8, 8);
    }

    [Fact]
    public void A_chunk_refuses_a_column_that_its_rows_have_in_another_aspect()
    {
        World.AddAspect("hot", typeof(Health), typeof(Tag));
        World.SpawnWith(1, new Health(9));

        Expect.Invalid(
            () =>
            {
                foreach (EntityChunk chunk in Numbers.Chunks())
                {
                    Assert.True(chunk.Read<Tag>().IsEmpty);
                    _ = chunk.Read<Health>();
                }
            },
            "\"hot\"");
    }
}
