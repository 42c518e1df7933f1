using System.Collections.Concurrent;
using System.Reflection;

namespace Ferrecs.Reflection;

/// <summary>Tells the core which known types a reference of an interface or a base class may lead to.</summary>
internal sealed class Subtypes(SchemasHandle native)
{
    private readonly ConcurrentQueue<(ValueCodec Codec, bool IsBase)> _new = [];
    private readonly List<ValueCodec> _bases = [];
    private readonly List<ValueCodec> _known = [];
    private readonly Dictionary<Assembly, Type[]> _searched = [];

    /// <summary>How many types have been noted and not paired yet.</summary>
    private int _unpaired;

    /// <summary>Takes note of a type that is getting its id, if others can derive from it.</summary>
    public void AddBase(ValueCodec codec)
    {
        if (!codec.Type.IsSealed && codec.Kind is ValueKind.Abstract or ValueKind.Object or ValueKind.Surrogate)
        {
            Note(codec, isBase: true);
        }
    }

    /// <summary>Takes note of a type that files may name.</summary>
    public void AddKnown(ValueCodec codec)
    {
        if (codec.Kind is not (ValueKind.Abstract or ValueKind.Opaque or ValueKind.Nullable))
        {
            Note(codec, isBase: false);
        }
    }

    /// <summary>Pairs the new types with the others. With runtime reflection, that may make more types known.</summary>
    public void Update()
    {
        if (Volatile.Read(ref _unpaired) == 0)
        {
            return;
        }

        lock (_bases)
        {
            _bases.RemoveAll(static codec => codec.IsStale);
            _known.RemoveAll(static codec => codec.IsStale);
            for (; _new.TryDequeue(out (ValueCodec Codec, bool IsBase) next); Interlocked.Decrement(ref _unpaired))
            {
                Pair(next.Codec, next.IsBase);
                if (Fallback.IsEnabled)
                {
                    Search(next.Codec, next.IsBase);
                }
            }
        }
    }

    private void Note(ValueCodec codec, bool isBase)
    {
        Interlocked.Increment(ref _unpaired);
        _new.Enqueue((codec, isBase));
    }

    private void Pair(ValueCodec codec, bool isBase)
    {
        foreach (ValueCodec other in isBase ? _known : _bases)
        {
            (ValueCodec upper, ValueCodec lower) = isBase ? (codec, other) : (other, codec);
            if (upper.Type != lower.Type && upper.Type.IsAssignableFrom(lower.Type))
            {
                native.AddSubtype(upper, lower);
            }
        }

        List<ValueCodec> own = isBase ? _bases : _known;
        own.Add(codec);
        PlugIns.OnUnloading(codec.Type, () => Forget(() => own.Remove(codec)));
    }

    /// <summary>
    /// Finds the marked types and the subtypes that the generator would have, in the assemblies of the program's known
    /// types.
    /// </summary>
    private void Search(ValueCodec codec, bool isBase)
    {
        Assembly assembly = codec.Type.Assembly;
        if (!_searched.ContainsKey(assembly) &&
            (isBase ? Fallback.IsProgram(codec.Type) : AssemblyMarks.UsesLibrary(assembly)))
        {
            Type[] types = _searched[assembly] = Fallback.InstantiableIn(assembly);
            PlugIns.OnUnloading(assembly, () => Forget(() => _searched.Remove(assembly)));
            Fallback.AddMarked(assembly, types);
            _bases.ForEach(upper => Fallback.AddSubtypes(upper, types));
        }

        if (isBase)
        {
            Fallback.AddSubtypes(codec, _searched.Values.SelectMany(types => types));
        }
    }

    private void Forget(Func<bool> remove)
    {
        lock (_bases)
        {
            remove();
        }
    }
}
