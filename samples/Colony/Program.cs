// Plays a colony of 20,000 hunters without a window, rolls it back, and goes on from a save.
using System.Diagnostics;
using Ferrecs;
using Ferrecs.Samples.Colony;

using var game = new Game(hunters: 20_000);
for (int second = 1; second <= 10; second++)
{
    long start = Stopwatch.GetTimestamp();
    game.Play(frames: 60);
    Console.WriteLine(
        $"{second,2} s  {game.Census}  {Stopwatch.GetElapsedTime(start).TotalMilliseconds / 60:F2} ms a frame");
}

string save = Path.Combine(Directory.CreateTempSubdirectory().FullName, "colony.json");
game.World.SaveJson(save);
WorldSnapshot snapshot = game.World.Snapshot();
game.Play(frames: 60);
Console.WriteLine($"Played on    {game.Census}");

game.World.Restore(snapshot);
game.Play(frames: 60);
Console.WriteLine($"Rolled back  {game.Census}");

game.World.LoadJsonFile(save, new LoadOptions { Replace = true });
game.Play(frames: 60);
Console.WriteLine($"Loaded       {game.Census}");
