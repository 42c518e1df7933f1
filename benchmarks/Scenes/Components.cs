namespace Ferrecs.Benchmarks;

/// <summary>A component that checksums cover. Every library uses the same types.</summary>
internal interface IDigestible
#if PEERS
    : IComponent
#endif
{
    /// <summary>A number that changes with any bit of the value. Scenes add these up.</summary>
    long Digest();
}

/// <summary>A point, 12 bytes.</summary>
internal record struct Position(float X, float Y, float Z) : IDigestible
{
    /// <summary>The position that entity number <paramref name="index"/> starts with.</summary>
    public static Position Of(int index) => new(index % 1000, index % 77 + 1, 3);

    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(X, Y, Z);
}

/// <summary>A velocity, 12 bytes.</summary>
internal record struct Velocity(float X, float Y, float Z) : IDigestible
{
    /// <summary>The velocity that entity number <paramref name="index"/> starts with.</summary>
    public static Velocity Of(int index) => new(1, index % 13 + 1, index % 5 - 7);

    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(X, Y, Z) * 3;
}

/// <summary>A component that holds a reference.</summary>
internal record struct Label(string Text, int Uses) : IDigestible
{
    /// <summary>The label that the rows hand out.</summary>
    public static Label Default => new("label", 1);

    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Text.Length, Uses, 0);
}

/// <summary>The first of five 4-byte components.</summary>
internal record struct Health(int Value) : IDigestible
{
    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Value, 0, 1);
}

/// <summary>The second of five 4-byte components.</summary>
internal record struct Mana(int Value) : IDigestible
{
    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Value, 0, 2);
}

/// <summary>The third of five 4-byte components.</summary>
internal record struct Armor(int Value) : IDigestible
{
    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Value, 0, 3);
}

/// <summary>The fourth of five 4-byte components.</summary>
internal record struct Damage(int Value) : IDigestible
{
    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Value, 0, 4);
}

/// <summary>The fifth of five 4-byte components.</summary>
internal record struct Score(int Value) : IDigestible
{
    /// <inheritdoc/>
    public readonly long Digest() => Digests.Of(Value, 0, 5);
}

#if PEERS
/// <summary>A <see cref="Health"/> that Frent keeps in a sparse set.</summary>
internal record struct FrentSparseHealth(int Value) : Frent.Components.ISparseComponent
{
    /// <summary>What a scene's checksum would have for these, were they <see cref="Health"/>.</summary>
    public static long Sum(IEnumerable<Frent.Entity> entities) => entities
        .Where(entity => entity.Has<FrentSparseHealth>())
        .Aggregate(0L, (sum, entity) => sum + new Health(entity.Get<FrentSparseHealth>().Value).Digest());
}
#endif

/// <summary>A relation that carries no data.</summary>
internal record struct Follows;

/// <summary>The hash behind <see cref="IDigestible.Digest"/>.</summary>
internal static class Digests
{
    /// <summary>Mixes the exact bits of three numbers, so that errors do not cancel in a sum.</summary>
    public static long Of(float x, float y, float z) => Mix(Mix(Mix(1, x), y), z);

    private static long Mix(long hash, float value)
    {
        hash = (hash ^ BitConverter.SingleToUInt32Bits(value)) * 0x2545F4914F6CDD1D;
        return hash ^ (hash >>> 29);
    }
}
