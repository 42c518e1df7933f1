using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>The first component of <see cref="Pairs{A, B}"/>.</summary>
internal struct First<T>
{
    public T Value;
}

/// <summary>The second.</summary>
internal struct Second<T>
{
    public T Value;
}

/// <summary>A loop of <c>rust/loops.rs</c>.</summary>
internal delegate void RustLoop(ref byte first, ref byte second, nint rows);

/// <summary>Rows of two values of one size, whose words start as the same floats from -10 to 10 each time.</summary>
internal sealed class Pairs<A, B>(int count) : IScene where A : unmanaged where B : unmanaged
{
    private readonly A[] _first = Filled<A>(count, seed: 1);
    private readonly B[] _second = Filled<B>(count, seed: 2);
    private World? _world;

    public Trial InArrays(Action<A[], B[]> loop) => new(this, () => loop(_first, _second));

    public Trial InRust(string name, int partsPerRow = 1)
    {
        nint library = NativeLibrary.Load(Path.Combine(AppContext.BaseDirectory, "loops.native"));
        var loop = Marshal.GetDelegateForFunctionPointer<RustLoop>(NativeLibrary.GetExport(library, name));
        return new Trial(this, () => loop(ref BytesOf(_first)[0], ref BytesOf(_second)[0], count * partsPerRow));
    }

    /// <summary>Copies one array over the other.</summary>
    public Trial Copying() => new(this, () => BytesOf(_first).CopyTo(BytesOf(_second)));

    /// <summary>The lambda is not written in the call of <c>For</c>, so it is not compiled.</summary>
    public Trial ByDelegate(ComponentAction<First<A>, Second<B>> body) => InWorld(stream => stream.For(body));

    public Trial InWorld(Action<Stream<First<A>, Second<B>>> loop)
    {
        _world = new World(count);
        for (int row = 0; row < count; row++)
        {
            _world.SpawnWith(new First<A> { Value = _first[row] }, new Second<B> { Value = _second[row] });
        }

        Stream<First<A>, Second<B>> stream = _world.Stream<First<A>, Second<B>>();
        return new Trial(this, () => loop(stream));
    }

    public long Checksum() => _world is null
        ? _first.Sum(Digest) + _second.Sum(Digest)
        : _world.Stream<First<A>, Second<B>>().Sum(row => Digest(row.Item2.Value) + Digest(row.Item3.Value));

    public void Dispose() => _world?.Dispose();

    private static Span<byte> BytesOf<T>(T[] values) where T : unmanaged => MemoryMarshal.AsBytes(values.AsSpan());

    private static long Digest<T>(T value) where T : unmanaged =>
        MemoryMarshal.Cast<T, int>(new ReadOnlySpan<T>(in value)).ToArray().Sum(word => (long)word);

    private static T[] Filled<T>(int count, int seed) where T : unmanaged
    {
        (T[] values, Random random) = (new T[count], new Random(seed));
        foreach (ref float word in MemoryMarshal.Cast<T, float>(values.AsSpan()))
        {
            word = random.NextSingle() * 20 - 10;
        }

        return values;
    }
}
