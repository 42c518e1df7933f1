using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>The surrogates and migrations that the program has registered.</summary>
internal static class Conversions
{
    private static readonly TypeMap<Func<ValueCodec>> s_surrogates = new();
    private static readonly TypeMap<Dictionary<int, Func<Conversion>>> s_migrations = new();
    private static readonly object s_changing = new();

    /// <summary>
    /// Whether a type that holds no references has a surrogate. Until then, each such type has a size.
    /// </summary>
    public static bool AnyUnmanaged { get; private set; }

    /// <summary>Makes the codec of a type that has a surrogate.</summary>
    public static Func<ValueCodec>? SurrogateOf(Type type) => s_surrogates.Find(type);

    /// <summary>The migrations to a type, by the version that each is from.</summary>
    public static SortedDictionary<int, Conversion> MigrationsTo(Type type) =>
        new((s_migrations.Find(type) ?? []).ToDictionary(entry => entry.Key, entry => entry.Value()));

    public static void AddSurrogate<T, TSurrogate>(Func<T, TSurrogate> save, Func<TSurrogate, T> load)
    {
        ValueCodec own = Catalog.Find<T>();
        if (own.Kind is ValueKind.Tag or ValueKind.Nullable || BuiltIns.Has(typeof(T)))
        {
            throw new ArgumentException(
                $"{own.Name} cannot have a surrogate, as it is built in, nullable or empty. " +
                "Wrap it in a type that can.");
        }

        if (typeof(TSurrogate) == typeof(T) || SurrogateOf(typeof(TSurrogate)) is not null)
        {
            throw new ArgumentException(
                $"{Marks.NameOf(typeof(TSurrogate))} would need a surrogate itself. Convert to a type that has none.");
        }

        Func<ValueCodec> make = () => new SurrogateCodec<T, TSurrogate>(save, load);
        AnyUnmanaged |= own.MemorySize >= 0;
        Change(() => s_surrogates.Set(typeof(T), make));
        WhenUnloaded([save, load], () =>
        {
            if (SurrogateOf(typeof(T)) == make)
            {
                s_surrogates.Remove(typeof(T));
            }
        });
    }

    public static void AddMigration<TOld, T>(int version, Func<TOld, T> migrate)
    {
        (ValueCodec old, ValueCodec own) = (Catalog.Find<TOld>(), Catalog.Find<T>());
        if (Array.Find([old, own], codec => !codec.HasFields) is { } other)
        {
            throw other.Problem is { } problem ? new NotSupportedException(problem) : new ArgumentException(
                $"{other.Name} is no struct or class of fields. Migrate the type that has a field of it instead.");
        }

        if (version < 1 || version >= own.Version)
        {
            throw new ArgumentOutOfRangeException(nameof(version), version,
                $"{own.Name} has version {own.Version}, and a migration is from an earlier one, counted from 1. " +
                "Raise the Version of the type's [Reflect].");
        }

        if (typeof(TOld) == typeof(T) || s_migrations.Find(typeof(TOld)) is { Count: > 0 })
        {
            throw new ArgumentException($"{old.Name} migrates itself. Declare the old shape as a type of its own.");
        }

        Func<Conversion> make = () => new Conversion<TOld, T>(migrate, isInline: true);
        Change(() => s_migrations.Set(typeof(T), new(s_migrations.Find(typeof(T)) ?? []) { [version] = make }));
        WhenUnloaded([migrate], () =>
            s_migrations.Set(
                typeof(T), s_migrations.Find(typeof(T))!.Where(entry => entry.Value != make).ToDictionary()));
    }

    private static void Change(Action change)
    {
        lock (s_changing)
        {
            change();
            Catalog.Renew();
        }
    }

    /// <summary>A plug-in may have registered functions for a type that outlives it.</summary>
    private static void WhenUnloaded(Delegate[] functions, Action forget) =>
        Array.ForEach(functions, function => PlugIns.OnUnloading(function, () =>
        {
            Change(forget);
            SchemaTable.DropStale();
        }));
}
