namespace Ferrecs.Tests;

/// <summary>A link's object that runs code in the middle of a call, where another thread could act too.</summary>
internal sealed class Meddler
{
    /// <summary>Runs once, when the hash code is next asked for.</summary>
    public Action? OnHash { get; set; }

    public int Hash { get; set; }

    public override int GetHashCode()
    {
        (Action? action, OnHash) = (OnHash, null);
        action?.Invoke();
        return Hash;
    }

    public override bool Equals(object? obj) => ReferenceEquals(this, obj);
}
