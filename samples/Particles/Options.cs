namespace Particles;

/// <summary>What the command line asks for.</summary>
internal sealed record Options(int Particles = 1_000_000, int Frames = 240)
{
    /// <summary>Reads the options, or returns null if one is unknown or is not a positive number.</summary>
    public static Options? Parse(ReadOnlySpan<string> arguments) => arguments switch
    {
        [] => new Options(),
        [var name, var text, .. var rest] when int.TryParse(text, out int value) && value > 0
            && Parse(rest) is { } others => name switch
            {
                "--particles" => others with { Particles = value },
                "--frames" => others with { Frames = value },
                _ => null,
            },
        _ => null,
    };
}
