using System.Diagnostics;

namespace Ferrecs.Tests.Worlds;

/// <summary>Runs each case of the misuse program in a child process, where a crash or a hang is seen as one.</summary>
public sealed class MisuseTests
{
    /// <summary>The slowest cases run on the newest runtime only.</summary>
    public static TheoryData<string> Cases =>
        new(Misuse.Program.Cases.Where(
            name => Environment.Version.Major > 8 || name.Split('.')[0] is not ("EveryOperation" or "Soak")));

    [Theory]
    [MemberData(nameof(Cases))]
    public async Task Careless_use_neither_crashes_nor_corrupts(string name)
    {
        ProcessStartInfo command = Misuse.Program.CommandFor(name);
        command.RedirectStandardError = true;
        using Process child = Process.Start(command)!;
        using var patience = new CancellationTokenSource(TimeSpan.FromMinutes(15));
        using CancellationTokenRegistration kill = patience.Token.Register(child.Kill);

        string faults = await child.StandardError.ReadToEndAsync();
        await child.WaitForExitAsync();

        Assert.True(child.ExitCode == 0, $"{name} ended with {child.ExitCode}:{Environment.NewLine}{faults}");
    }
}
