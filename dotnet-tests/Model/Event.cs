namespace Ferrecs.Tests.Model;

internal enum Trigger
{
    Add,
    Set,
    Remove,
}

/// <summary>One call of an observer. <paramref name="Target"/> is a relation's, and otherwise the default.</summary>
internal sealed record Event(Trigger Trigger, Entity Entity, Kind Kind, Entity Target, object? Value);
