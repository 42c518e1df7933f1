using Ferrecs;

namespace Particles;

/// <summary>What the command line asks for.</summary>
/// <param name="Particles">How many particles there are.</param>
/// <param name="Frames">How many frames are timed.</param>
/// <param name="Explorer">If set, the demo runs until it is stopped, with this explorer.</param>
internal sealed record Options(int Particles = 1_000_000, int Frames = 240, ExplorerOptions? Explorer = null)
{
    /// <summary>Reads the options, or returns null if one is unknown, out of place or out of range.</summary>
    public static Options? Parse(string[] arguments)
    {
        Options? options =
            arguments.Contains("--explorer") ? new(50_000, Explorer: new() { AllowWrites = true }) : new();
        for (int next = 0; options is not null && next < arguments.Length; next++)
        {
            options = (arguments[next], options.Explorer) switch
            {
                ("--explorer", _) => options,
                ("--particles", _) when Number() is > 0 and int count => options with { Particles = count },
                ("--frames", null) when Number() is > 0 and int count => options with { Frames = count },
                ("--port", { } old) when Number() is int port => options with { Explorer = old with { Port = port } },
                ("--token", { } old) when Text() is { } token => options with { Explorer = old with { Token = token } },
                ("--read-only", { } old) => options with { Explorer = old with { AllowWrites = false } },
                _ => null,
            };

            string? Text() => arguments.ElementAtOrDefault(++next);
            int? Number() => int.TryParse(Text(), out int number) ? number : null;
        }

        return options;
    }
}
