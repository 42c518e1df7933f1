namespace Ferrecs.Api;

/// <summary>A term of a query, or a field of a stream.</summary>
internal readonly record struct Term(ComponentType Type, Match Match, Clause Clause = Clause.Has)
{
    public static Term Of<T>(Match match, Clause clause = Clause.Has) => new(ComponentType<T>.Instance, match, clause);

    public static Term Tag(string tag, Clause clause) => Of<Markers.Tag>(Markers.MatchOf(tag), clause);

    public NativeTerm ToNative(ulong key) => new() { key = key, token = Type.Token, clause = (uint)Clause };
}
