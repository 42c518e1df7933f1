namespace Ferrecs.Tests.Scenes;

public sealed class ClockTests : SceneTest
{
    private static readonly LoadOptions s_replace = new() { Replace = true };

    [Fact]
    public void A_game_goes_on_after_replace_as_if_it_had_never_stopped()
    {
        (List<string> original, List<string> resumed) = ([], []);
        using World played = Game(original), loaded = Game(resumed);
        Play(played, 37);
        original.Clear();

        loaded.LoadJson(played.ToJson(), s_replace);
        Play(played, 30);
        Play(loaded, 30);

        Assert.Contains(original, line => line.StartsWith("slow", StringComparison.Ordinal));
        Assert.Equal(original, resumed);
        Assert.Equal(1, loaded.Count);
    }

    [Fact]
    public void A_save_from_before_the_start_runs_the_start_phases_again()
    {
        using World world = Game([]);
        string fresh = world.ToJson();
        Play(world, 3);

        world.LoadJson(fresh, s_replace);
        Play(world, 1);

        Assert.Equal(1, world.Count);
    }

    [Fact]
    public void An_additive_load_and_a_file_without_a_clock_leave_the_clock_alone()
    {
        using World world = Game([]);
        string fresh = world.ToJson();
        Play(world, 3);
        string before = world.ToJson();

        world.LoadJson(fresh);
        world.LoadJson(world.First().ToJson(), s_replace);

        Assert.Equal(before, world.ToJson());
    }

    [Theory]
    [InlineData("\"total\": -1")]
    [InlineData("\"leftover\": \"NaN\"")]
    [InlineData("\"frame\": 1.5")]
    [InlineData("\"started\": 1")]
    [InlineData("\"intervals\": { \"a\": { \"sinceRun\": 1e999 } }")]
    public void An_impossible_clock_is_refused(string member) =>
        Assert.StartsWith(
            "$.clock.", Refused($$"""{ "format": "ferrecs.scene", "version": 2, "clock": { {{member}} } }""").Path,
                StringComparison.Ordinal);

    private static World Game(List<string> log)
    {
        var world = new World();
        world.AddSystem("spawn", Phase.Start, static (in SystemContext context) => context.World.Spawn());
        world.AddSystem("fixed", Phase.FixedUpdate, (in SystemContext context) => log.Add($"fixed {context.Time}"));
        world.AddSystem("slow", Phase.Update, (in SystemContext context) => log.Add($"slow {context.Time}"))
            .Every(0.25);
        return world;
    }

    private static void Play(World world, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            world.Progress(0.01);
        }
    }
}
