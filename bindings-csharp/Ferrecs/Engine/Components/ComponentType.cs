using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>A component type, with the operations that code which does not know it needs.</summary>
internal abstract partial class ComponentType
{
    private static readonly TypeMap<ComponentType> s_byType = new();

    /// <summary>
    /// The types of plug-ins, which the arrays below would keep alive: by number, and by token as a negative.
    /// </summary>
    private static readonly ConcurrentDictionary<long, WeakReference<ComponentType>> s_ofPlugIns = new();
    private static readonly object s_numbering = new();
    private static readonly object s_registering = new();
    private static ComponentType?[] s_byNumber = [];
    private static ComponentType?[] s_byToken = [];
    private static int s_count;

    private readonly int _size;
    private uint _token;

    protected ComponentType(Type type, int size, bool managed)
    {
        _token = (uint)Markers.TokenOf(type);
        (Type, _size, IsManaged, IsUniversal) = (type, _token == 0 ? size : 0, managed, _token != 0);
        IsOfPlugIn = PlugIns.Own(type);
        IsBehavior = Hooks.IsBehavior(type);
        IsSparse = !IsBehavior && type.IsDefined(typeof(SparseAttribute), inherit: false);
        IsLinkWrapper = type.IsGenericType && type.GetGenericTypeDefinition() == typeof(Link<>);
        lock (s_numbering)
        {
            Number = s_count + 1;
            Publish();
        }
    }

    /// <summary>The highest <see cref="Number"/> so far.</summary>
    public static int Count => Volatile.Read(ref s_count);

    public Type Type { get; }

    /// <summary>A small number that needs no native library, for indexing tables.</summary>
    public int Number { get; }

    /// <summary>Whether values hold references, so that only C# may move them.</summary>
    public bool IsManaged { get; }

    /// <summary>Whether it is one of the core's own, which an entity has in all its aspects.</summary>
    public bool IsUniversal { get; }

    public bool IsBehavior { get; }

    /// <summary>Whether it is sparse in every world.</summary>
    public bool IsSparse { get; }

    /// <summary>Whether it can be unloaded while this library stays, so that nothing lasting may refer to it.</summary>
    public bool IsOfPlugIn { get; }

    /// <summary>Whether it is a <see cref="Link{T}"/>, which as a component is always a slip.</summary>
    public bool IsLinkWrapper { get; }

    public bool IsEmpty => _size == 0 && !IsManaged;

    /// <summary>The core's number for the type.</summary>
    public uint Token => _token != 0 ? _token : Register();

    public static ComponentType? FromToken(uint token)
    {
        ComponentType?[] types = Volatile.Read(ref s_byToken);
        return (token < types.Length ? types[token] : null) ?? Markers.TypeOf((BuiltIn)token) ?? OfPlugIn(-token);
    }

    /// <summary>The type with a number, of which the caller has a value.</summary>
    public static ComponentType FromNumber(int number) => FindNumber(number)!;

    /// <summary>The types with the numbers from one to another, but for those of plug-ins that are gone.</summary>
    public static IEnumerable<ComponentType> Between(int first, int last) =>
        Enumerable.Range(first, Math.Max(last - first + 1, 0)).Select(FindNumber).OfType<ComponentType>();

    /// <summary>The type, if anything has ever named it. Otherwise no entity can have it.</summary>
    public static ComponentType? Find(Type type) => s_byType.Find(type);

    [UnconditionalSuppressMessage(
        "AOT", "IL3050", Justification = "A missing instantiation is reported with its remedy.")]
    public static ComponentType Of(Type type)
    {
        ArgumentNullException.ThrowIfNull(type);
        if (Find(type) is { } known)
        {
            return known;
        }

        if (type.ContainsGenericParameters || type.IsByRefLike || type.IsByRef || type.IsPointer ||
            type == typeof(void))
        {
            throw new ArgumentException(
                $"{type} cannot be a component. Pass a type that an array can hold.", nameof(type));
        }

        try
        {
            return (ComponentType)typeof(ComponentType<>).MakeGenericType(type)
                .GetField(nameof(ComponentType<object>.Instance))!.GetValue(null)!;
        }
        catch (NotSupportedException cause)
        {
            throw new NotSupportedException($"This ahead-of-time build has no code for the component {type}. " +
                $"Use it once as a type argument first, as in Has<{type.Name}>().", cause);
        }
    }

    /// <summary>How many whole values fit in so many bytes.</summary>
    public int RowsIn(int bytes) => bytes / Math.Max(_size, 1);

    public long BytesOf(int rows) => (long)rows * _size;

    /// <summary>Makes a column. One on the pinned heap is not cleared.</summary>
    public abstract Array Allocate(int capacity, bool pinned = false);

    /// <summary>See <see cref="NoticeKind.Transfer"/>.</summary>
    public abstract void Transfer(Array source, int row, int last, Array? target, int targetRow);

    public abstract StagedList NewStagedList();

    /// <summary>Copies a cell into a box of the type.</summary>
    public abstract IStrongBox Box(Array values, int row);

    /// <summary>Drops an archetype, or with -1 all of them, from the type's caches.</summary>
    public abstract void Forget(int slot, int archetype);

    public override string ToString() => Type.Name;

    private static ComponentType? OfPlugIn(long key) =>
        s_ofPlugIns.TryGetValue(key, out var weak) && weak.TryGetTarget(out ComponentType? type)
            ? type
            : null;

    private static ComponentType? FindNumber(int number) => Volatile.Read(ref s_byNumber)[number] ?? OfPlugIn(number);

    /// <summary>Enters the type at a position of an array or, if it is a plug-in's, weakly under a key.</summary>
    private void Enter(ref ComponentType?[] table, int position, long key)
    {
        ComponentType?[] types = table;
        if (IsOfPlugIn)
        {
            s_ofPlugIns[key] = new WeakReference<ComponentType>(this, trackResurrection: true);
        }

        Arrays.Reach(ref types, position) = IsOfPlugIn ? null : this;
        Volatile.Write(ref table, types);
    }

    /// <summary>Enters the type in both tables and counts it or, if memory runs out, does none of that.</summary>
    private void Publish()
    {
        Enter(ref s_byNumber, Number, Number);
        try
        {
            s_byType.Set(Type, this);
        }
        catch (OutOfMemoryException)
        {
            // The dictionary grows after it has taken the entry.
            s_byType.Remove(Type);
            throw;
        }

        Volatile.Write(ref s_count, Number);
    }

    private uint Register()
    {
        Library.EnsureLoaded();
        lock (s_registering)
        {
            Library.TypeRegister(Number, _size, IsBehavior ? 2u : IsManaged ? 1u : 0u, IsSparse, out uint token);
            Enter(ref s_byToken, (int)token, -token);
            return _token = token;
        }
    }
}
