using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Ferrecs.Generated;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Finds each type's one codec: a built-in or generated one, or else the fallback's.</summary>
internal static class Catalog
{
    private static readonly ConcurrentDictionary<Type, ValueCodec> s_codecs = new();
    private static readonly ConcurrentQueue<Action<SchemaBuilder>> s_pending = new();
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

            while (s_pending.TryDequeue(out Action<SchemaBuilder>? describe))
            {
                Run(describe);
            }

            Volatile.Write(ref s_drained, Math.Max(s_drained, registered));
            return registered;
        }
    }

    /// <summary>Takes no lock, because it is called by module initializers, for which a thread with a lock may be waiting.</summary>
    public static void Enqueue(Action<SchemaBuilder> describe)
    {
        s_pending.Enqueue(describe);
        Interlocked.Increment(ref s_registered);
    }

    /// <summary>The type's codec, which is an opaque one with a <see cref="ValueCodec.Problem"/> if it has no schema.</summary>
    public static ValueCodec<T> Find<T>()
    {
        Drain();
        if (s_codecs.TryGetValue(typeof(T), out ValueCodec? codec))
        {
            return (ValueCodec<T>)codec;
        }

        Wake(typeof(T));
        Drain();
        return (ValueCodec<T>)s_codecs.GetOrAdd(typeof(T), static _ => Make<T>());
    }

    /// <summary>The codec of a built-in or generated type, or of one that has been asked for before.</summary>
    public static ValueCodec? Known(Type type)
    {
        Drain();
        return s_codecs.GetValueOrDefault(type);
    }

    /// <summary>Naming a library's type does not run the module initializer that registers its schema.</summary>
    private static void Wake(Type type)
    {
        if (RuntimeFeature.IsDynamicCodeSupported)
        {
            RuntimeHelpers.RunModuleConstructor(type.Module.ModuleHandle);
        }
    }

    private static ValueCodec<T> Make<T>()
    {
        Type type = typeof(T);
        if (type.IsEnum && s_codecs.GetValueOrDefault(type.GetEnumUnderlyingType()) is { Kind: >= ValueKind.I8 and <= ValueKind.U64 } number)
        {
            return new EnumCodec<T>(number);
        }

        if (Fallback.IsEnabled)
        {
            return Fallback.Describe<T>();
        }

        string name = Marks.NameOf(type);
        return new OpaqueCodec<T>(Marks.Of(type) switch
        {
            { Transient: true } => null,
            null => $"{name} has no schema, and this build has no runtime reflection to make one. Put [Reflect] on the type, " +
                    $"or add [assembly: Reflect(typeof({Kernels.Flattener.NameOf(type)}))]. With Transient = true, saves leave it out.",
            _ => $"{name} has no schema, and this build has no runtime reflection to make one. It has [Reflect], so see the warnings " +
                 "of the build. A generic type needs an [assembly: Reflect(typeof(...))] for each set of type arguments.",
        });
    }

    /// <summary>A type keeps its first schema, since the core may know it already.</summary>
    private static void Declare(ValueCodec codec) =>
        s_codecs.AddOrUpdate(codec.Type, codec, (_, earlier) => earlier.Problem is null ? earlier : codec);

    private static void Run(Action<SchemaBuilder> describe)
    {
        try
        {
            describe(s_builder);
        }
        catch (Exception failure) when (failure is IOException or TypeLoadException)
        {
            // The type needs an assembly that is not there, so nothing can use it. Other types must not suffer.
        }
    }
}
