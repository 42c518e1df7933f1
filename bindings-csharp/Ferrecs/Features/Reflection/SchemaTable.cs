using System.Runtime.CompilerServices;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>
/// Keeps the core's schemas up with the program's types. All of it may run user code, so call it outside the guard.
/// </summary>
internal static class SchemaTable
{
    /// <summary>The most new types that one type may reach.</summary>
    private const int MaxReach = 2000;

    private static SchemasHandle? s_native;
    private static Progress s_progress = new(0, 0);

    private static SchemasHandle Table =>
        LazyInitializer.EnsureInitialized(ref s_native, static () => new SchemasHandle());

    /// <summary>
    /// Describes and binds every type that the core has not heard of, and gives the handle of the core's table.
    /// </summary>
    public static nint Sync()
    {
        while (true)
        {
            Catalog.WakeLibraries();
            int registrations = Catalog.Drain();
            Progress done = Volatile.Read(ref s_progress);
            Table.Subtypes.Update();
            int count = ComponentType.Count;
            if (done.Registrations == registrations && done.Types >= count)
            {
                break;
            }

            // An assembly that has been loaded since may have brought a schema that was missing.
            foreach (ComponentType type in ComponentType.Between(
                done.Registrations == registrations ? done.Types + 1 : 1, count))
            {
                Bind(type);
            }

            Volatile.Write(ref s_progress, new Progress(registrations, count));
        }

        ObjectDisposedException.ThrowIf(Table.Handle == 0, typeof(TypeSchema));
        return Table.Handle;
    }

    /// <summary>Lets go of the codecs that have been renewed, which may hold a plug-in's functions.</summary>
    public static void DropStale()
    {
        if (s_native is { } native)
        {
            Sync();
            native.DropStale();
        }
    }

    /// <summary>The codec that has an id, unless its plug-in has been unloaded.</summary>
    public static ValueCodec? CodecWithId(uint id) => Table.CodecWithId(id);

    /// <exception cref="NotSupportedException">The type has no schema.</exception>
    public static ValueCodec CodecOf(ComponentType type) =>
        Require(type.Codec is { Problem: null, IsStale: false } known ? known : type.Describe());

    /// <exception cref="NotSupportedException">The type has no schema.</exception>
    public static ValueCodec<T> CodecOf<T>() => (ValueCodec<T>)Require(Describe<T>());

    /// <summary>
    /// Gives a codec that the core knows, or else an opaque one with a <see cref="ValueCodec.Problem"/>.
    /// </summary>
    public static ValueCodec<T> Describe<T>()
    {
        SchemasHandle native = Table;
        try
        {
            // A constructor may ask for the schema of its own type.
            RuntimeHelpers.EnsureSufficientExecutionStack();
            ValueCodec<T> codec = Catalog.Find<T>();
            if (codec.Id == ValueCodec.NoId && codec.Problem is null)
            {
                native.Define(Reach(codec));
            }

            return codec;
        }
        catch (Exception failure) when (failure is not OutOfMemoryException)
        {
            if (Marks.Of(typeof(T)) is { Transient: true })
            {
                var standIn = new OpaqueCodec<T>();
                native.Define([standIn]);
                return standIn;
            }

            return new OpaqueCodec<T>(failure is NotSupportedException ? failure.Message
                : $"{Marks.NameOf(typeof(T))} has no schema, because describing it threw {failure.GetType().Name}: " +
                    $"{failure.Message} " +
                  "Describing a struct runs its constructor. " +
                  "Correct that, or mark the type [Reflect(Transient = true)].");
        }
    }

    private static ValueCodec Require(ValueCodec codec) =>
        codec.Problem is { } problem ? throw new NotSupportedException(problem) : codec;

    /// <summary>It waits for a thread that is binding the type.</summary>
    private static bool IsBound(ComponentType type)
    {
        lock (type)
        {
            return type.Codec is { Problem: null, IsStale: false };
        }
    }

    private static void Bind(ComponentType type)
    {
        if (type.IsUniversal || IsBound(type) || PlugIns.IsUnloaded(type.Type) ||
            (type.Type.Assembly == typeof(World).Assembly && !type.Type.IsVisible && !type.Type.IsGenericType))
        {
            return;
        }

        ValueCodec codec = type.Describe();
        try
        {
            // A tool on another thread may ask for the codec as soon as the core has the binding.
            lock (type)
            {
                if (!IsBound(type))
                {
                    type.Codec = codec;
                    Table.Bind(type, codec);
                }
            }
        }
        catch (InvalidOperationException)
        {
            // The process is out of tokens, so no world can have this type.
        }
    }

    /// <summary>The codec and all its parts, as far as the core does not know them.</summary>
    private static List<ValueCodec> Reach(ValueCodec root)
    {
        List<ValueCodec> found = [root];
        HashSet<ValueCodec> seen = [root];
        for (int next = 0; next < found.Count; next++)
        {
            ValueCodec codec = found[next];
            IEnumerable<ValueCodec?> parts =
            [
                codec.Key,
                codec.Element,
                .. codec.Members.Concat(codec.PrivateMembers).Select(member => member.Codec),
                .. codec.Migrations.Values.Select(migration => migration.Source),
            ];
            found.AddRange(parts.OfType<ValueCodec>().Where(part => part.Id == ValueCodec.NoId && seen.Add(part)));
            if (found.Count > MaxReach)
            {
                throw new NotSupportedException(
                    $"{root.Name} has no schema, because its fields reach more than {MaxReach} types. " +
                    "Mark those that are not its own data [NonSerialized], or the type [Reflect(Transient = true)].");
            }
        }

        return found;
    }

    private sealed record Progress(int Registrations, int Types);
}
