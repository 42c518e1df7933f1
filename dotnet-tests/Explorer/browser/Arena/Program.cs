// A game with what the browser tests need and the demo lacks. A line of input says what its loop does from then on:
// "run" frames, only "poll", or "break", which stands for a breakpoint. It repeats the line once that is so.
using System.Collections.Concurrent;
using Ferrecs;

using var world = new World { Name = "Arena" };
foreach (string name in (string[])(args.Contains("--reversed") ? ["Beta", "Alpha"] : ["Alpha", "Beta"]))
{
    world.Spawn().Name = name;
}

world.Spawn();
TypeSchema.AddSurrogate((Version version) => version.ToString(), Version.Parse);
var diary = new Diary();
world.GetEntityByName("Alpha").Add(diary).Add(new Land.Speed(1)).Add(new Sea.Speed(2));

// The scout is on the second page of the children of an entity on the third page of the roots.
world.Template().Spawn(250);
Entity army = world.Spawn();
world.Template().ChildOf(army).Spawn(150);
Entity scout = world.Spawn().ChildOf(army);
(army.Name, scout.Name) = ("Army", "Scout");
world.GetEntityByName("Beta").Add(new Orders(scout));

world.AddSystem("Count", Phase.Update, (in _) => diary.Frames++);
world.AddSystem("Slow down", Phase.Update, world.Stream<Sea.Speed>())
    .For(static (in SystemContext _, ref Sea.Speed speed) => speed.Value = Math.Min(speed.Value, 2));
for (int number = 3; number <= 25; number++)
{
    int pause = number == 17 ? 3 : 0;
    world.AddSystem($"System {number}", Phase.Update, (in _) => Thread.Sleep(pause));
}

int port = int.Parse(args[Array.LastIndexOf(args, "--port") + 1], provider: null);
using WorldExplorer explorer = world.StartExplorer(new ExplorerOptions { Port = port, AllowWrites = true });
Console.WriteLine(explorer.Address);

var commands = new ConcurrentQueue<string>();
_ = Task.Run(() =>
{
    while (Console.ReadLine() is { } line)
    {
        commands.Enqueue(line);
    }
});

for (string mode = "run"; ; Thread.Sleep(15))
{
    if (commands.TryDequeue(out string? next))
    {
        Console.WriteLine(mode = next);
    }

    if (mode == "run")
    {
        world.Progress(0.015);
    }
    else if (mode == "poll")
    {
        explorer.Poll();
    }
}

internal record struct Orders(Entity Leader);

internal sealed class Diary
{
    /// <summary>It equals the world's count only as long as nobody replaces this instance or sets it back.</summary>
    public long Frames { get; set; }

    public string Title { get; set; } = "Notes";

    public List<int> Marks { get; set; } = [1, 2];

    public Version Edition { get; set; } = new(1, 2);
}

internal static class Land
{
    public record struct Speed(int Value);
}

internal static class Sea
{
    public record struct Speed(int Value);
}
