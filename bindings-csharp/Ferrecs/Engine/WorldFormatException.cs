namespace Ferrecs;

/// <summary>A scene, a snapshot or a value could not be read. The world is as it was.</summary>
public sealed class WorldFormatException : FormatException
{
    internal WorldFormatException(string message, string path = "", int line = 0, int column = 0)
        : base(message) => (Path, Line, Column) = (path, line, column);

    /// <summary>
    /// The way to the bad value, such as <c>$.entities[2].components.Health</c>. Empty for a snapshot.
    /// </summary>
    public string Path { get; }

    /// <summary>The line, from 1. It is 0 for a snapshot, and for input that was refused unread.</summary>
    public int Line { get; }

    /// <summary>The character in that line, from 1. It is 0 when <see cref="Line"/> is.</summary>
    public int Column { get; }
}
