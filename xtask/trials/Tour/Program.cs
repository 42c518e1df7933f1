// Uses a broad slice of Ferrecs in C# 12. However it is built and wherever it runs, it prints results.txt.
using System.Runtime.InteropServices;
using Tour;

string system = OperatingSystem.IsWindows() ? "win" : OperatingSystem.IsMacOS() ? "osx" : "linux";
string processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
Console.WriteLine($".NET {Environment.Version.Major} on {system}-{processor}");

Func<string>[] stops =
[
    Loops.Kernels, Loops.Jobs, Loops.ThrowingJob, Loops.Spatial,
    Structure.Relations, Structure.Objects, Structure.Bytes, Structure.Hierarchy, Structure.Inheritance,
    Structure.Batches,
    Frames.Systems, Frames.Observers, Saves.Scenes, Saves.Graphs, Saves.Unmarked, Copies.Prefabs,
    Tools.Files, Tools.BadScene, Tools.Snapshots, Tools.Explorer,
];
foreach (Func<string> stop in stops)
{
    Console.WriteLine(stop());
}

if (args is ["--leave-running"])
{
    Frames.LeaveRunning();
}
