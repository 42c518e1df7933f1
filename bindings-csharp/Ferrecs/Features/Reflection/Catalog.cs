using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;
using Ferrecs.Generated;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Finds each type's one codec: a surrogate's, a built-in or generated one, or else the fallback's.</summary>
internal static class Catalog
{
    private static readonly TypeMap<ValueCodec> s_codecs = new();
    private static readonly TypeMap<ValueCodec> s_surrogates = new();
    private static readonly ConcurrentQueue<StrongBox<Action<SchemaBuilder>?>> s_pending = new();
    private static readonly ConcurrentDictionary<Assembly, bool> s_asleep = new();
    private static readonly SchemaBuilder s_builder = new(Declare);
    private static int s_registered;
    private static int s_drained = -1;

    /// <summary>Runs what generated code has registered. The result changes whenever there was something.</summary>
    public static int Drain()
    {
        int registered = Volatile.Read(ref s_registered);
        if (registered == Volatile.Read(ref s_drained))
        {
            return registered;
        }

        lock (s_builder)
        {
            if (s_drained < 0)
            {
                BuiltIns.Declare(s_builder, Declare);
            }

            while (s_pending.TryDequeue(out StrongBox<Action<SchemaBuilder>?>? describe))
            {
                Run(describe.Value);
            }

            Volatile.Write(ref s_drained, Math.Max(s_drained, registered));
            return registered;
        }
    }

    /// <summary>
    /// Takes no lock, because it is called by module initializers, for which a thread with a lock may be waiting.
    /// </summary>
    public static void Enqueue(Action<SchemaBuilder> describe)
    {
        var pending = new StrongBox<Action<SchemaBuilder>?>(describe);
        PlugIns.OnUnloading(describe, () => pending.Value = null);
        s_pending.Enqueue(pending);
        Interlocked.Increment(ref s_registered);
    }

    /// <summary>
    /// The type's codec, which is an opaque one with a <see cref="ValueCodec.Problem"/> if it has no schema.
    /// </summary>
    public static ValueCodec<T> Find<T>()
    {
        if (Known(typeof(T)) is not { } codec)
        {
            Wake(typeof(T).Module);
            Drain();
            codec = s_codecs.GetOrAdd(typeof(T), static _ => Make<T>());
        }

        Func<ValueCodec>? surrogate = Conversions.SurrogateOf(typeof(T));
        return (ValueCodec<T>)(surrogate is null ? codec : s_surrogates.GetOrAdd(typeof(T), _ => surrogate()));
    }

    /// <summary>The type's codec if the core knows that. It runs no user code.</summary>
    public static ValueCodec? Defined(Type type) =>
        (s_surrogates.Find(type) ?? s_codecs.Find(type)) is { Id: not ValueCodec.NoId } codec ? codec : null;

    /// <summary>Replaces every codec, since any may have a part whose surrogate or migrations have changed.</summary>
    public static void Renew()
    {
        lock (s_builder)
        {
            foreach (ValueCodec codec in s_surrogates.Values.ToArray())
            {
                s_surrogates.Remove(codec.Type);
                codec.IsStale = true;
            }

            Array.ForEach([.. s_codecs.Values], codec => s_codecs.Set(codec.Type, codec.Renewed()));
            Interlocked.Increment(ref s_registered);
        }
    }

    /// <summary>
    /// The codec of a built-in or generated type, or of one that has been asked for. It is never a surrogate's.
    /// </summary>
    public static ValueCodec? Known(Type type)
    {
        Drain();
        return s_codecs.Find(type);
    }

    /// <summary>Takes note of a library for <see cref="WakeLibraries"/>.</summary>
    public static void AddLibrary(Assembly library)
    {
        s_asleep[library] = true;
        PlugIns.OnUnloading(library, () => s_asleep.TryRemove(library, out _));
    }

    /// <summary>
    /// Makes known the marked types of the libraries that generated code has named. It runs their initializers.
    /// </summary>
    public static void WakeLibraries()
    {
        for (Drain(); !s_asleep.IsEmpty; Drain())
        {
            foreach (Assembly library in s_asleep.Keys)
            {
                Wake(library.ManifestModule);
                if (Fallback.IsEnabled)
                {
                    Run(_ => Fallback.AddMarked(library, Fallback.InstantiableIn(library)));
                }

                s_asleep.TryRemove(library, out _);
            }
        }
    }

    /// <summary>Naming a library's type does not run the module initializer that registers its schema.</summary>
    private static void Wake(Module module)
    {
        if (RuntimeFeature.IsDynamicCodeSupported)
        {
            RuntimeHelpers.RunModuleConstructor(module.ModuleHandle);
        }
    }

    private static ValueCodec<T> Make<T>()
    {
        Type type = typeof(T);
        if (type.IsEnum &&
            s_codecs.Find(type.GetEnumUnderlyingType()) is { Kind: >= ValueKind.I8 and <= ValueKind.U64 })
        {
            return new EnumCodec<T>();
        }

        if (Fallback.IsEnabled)
        {
            return Fallback.Describe<T>();
        }

        string name = Marks.NameOf(type);
        return new OpaqueCodec<T>(Marks.Of(type) switch
        {
            { Transient: true } => null,
            null => $"{name} has no schema, and this build has no runtime reflection to make one. " +
                $"Put [Reflect] on the type, or add [assembly: Reflect(typeof({Flattener.NameOf(type)}))]. " +
                "With Transient = true, saves leave it out.",
            _ => $"{name} has no schema, and this build has no runtime reflection to make one. " +
                "It has [Reflect], so see the warnings of the build. " +
                "A generic type needs an [assembly: Reflect(typeof(...))] for each set of type arguments.",
        });
    }

    /// <summary>A type keeps its first schema, since the core may know it already.</summary>
    private static void Declare(ValueCodec codec)
    {
        if (s_codecs.GetOrAdd(codec.Type, _ => codec).Problem is not null)
        {
            s_codecs.Set(codec.Type, codec);
        }
    }

    private static void Run(Action<SchemaBuilder>? describe)
    {
        try
        {
            describe?.Invoke(s_builder);
        }
        catch (Exception failure) when (failure is IOException or TypeLoadException)
        {
            // The type needs an assembly that is not there, so nothing can use it. Other types must not suffer.
        }
    }
}
