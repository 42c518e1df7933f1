namespace Ferrecs.Benchmarks;

/// <summary>Enters a static method, which takes the row's size, as one contestant's way to do a row.</summary>
/// <remarks>
/// The method returns a <see cref="Trial"/> to be timed, or a <see cref="Figure"/> that it measured itself.
/// A contestant may have several entries on a row, and the best one counts.
/// </remarks>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
internal sealed class EntryAttribute(string row, Contestant contestant) : Attribute
{
    /// <summary>The name of the row.</summary>
    public string Row => row;

    /// <summary>Whose entry this is.</summary>
    public Contestant Contestant => contestant;

    /// <summary>
    /// Whether it fails under NativeAOT, which leaves it out. All of fennecs does, as it makes its storage by
    /// reflection.
    /// </summary>
    public bool NeedsJit { get; set; } = contestant == Contestant.Fennecs;
}
