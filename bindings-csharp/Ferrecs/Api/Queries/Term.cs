namespace Ferrecs.Api;

/// <summary>A term of a query, or a field of a stream.</summary>
internal readonly record struct Term(ComponentType Type, Match Match, Clause Clause = Clause.Has)
{
    public static Term Of<T>(Match match, Clause clause = Clause.Has) => new(ComponentType<T>.Instance, match, clause);

    public static Term Tag(string tag, Clause clause) => Of<Markers.Tag>(Markers.MatchOf(tag), clause);

    /// <summary>The terms for the core, in <paramref name="room"/> if they fit. It runs the code of links.</summary>
    public static Span<NativeTerm> Encode(scoped ReadOnlySpan<Term> terms, WorldCore world, Span<NativeTerm> room)
    {
        room = terms.Length <= room.Length ? room[..terms.Length] : new NativeTerm[terms.Length];
        for (int n = 0; n < terms.Length; n++)
        {
            room[n] = terms[n].ToNative(world.KeyOf(terms[n].Match));
        }

        return room;
    }

    public NativeTerm ToNative(ulong key) => new() { key = key, token = Type.Token, clause = (uint)Clause };
}
