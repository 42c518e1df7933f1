using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Generated;

/// <summary>
/// What the source generator's code calls. Put <see cref="ReflectAttribute"/> on a type instead of calling it yourself.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class SchemaBuilder
{
    private readonly Action<ValueCodec> _declare;

    internal SchemaBuilder(Action<ValueCodec> declare) => _declare = declare;

    /// <summary>Has <paramref name="describe"/> called before the next schema is needed.</summary>
    public static void Register(Action<SchemaBuilder> describe)
    {
        ArgumentNullException.ThrowIfNull(describe);
        Catalog.Enqueue(describe);
    }

    /// <summary>Lets files name a type, as its attribute says if it has one.</summary>
    [SuppressMessage("Performance", "CA1822", Justification = "Only the code that is handed a builder may call it.")]
    public void Name<T>(ReflectAttribute? mark = null)
    {
        Marks.Declare(typeof(T), mark);
        GC.KeepAlive(ComponentType<T>.Instance);
    }

    /// <summary>Lets files name a type that generated code cannot, if the build has runtime reflection.</summary>
    /// <param name="neighbour">Another type of its assembly.</param>
    /// <param name="name">Its full name.</param>
    [SuppressMessage("Performance", "CA1822", Justification = "Only the code that is handed a builder may call it.")]
    public void Name(Type neighbour, string name)
    {
        if (Fallback.IsEnabled)
        {
            Fallback.AddHidden(neighbour.Assembly, name);
        }
    }

    /// <summary>
    /// Lets files name the marked types of a referenced library, though none of its code may have run.
    /// </summary>
    /// <param name="type">Any type of the library, which keeps it from being trimmed away.</param>
    [SuppressMessage("Performance", "CA1822", Justification = "Only the code that is handed a builder may call it.")]
    public void Library(Type type) => Catalog.AddLibrary(type.Assembly);

    /// <summary>The same for a library that has no public type, if the build has a JIT.</summary>
    /// <param name="user">A type of the assembly that references it.</param>
    /// <param name="name">Its name.</param>
    [SuppressMessage("Performance", "CA1822", Justification = "Only the code that is handed a builder may call it.")]
    public void Library(Type user, string name)
    {
        if (RuntimeFeature.IsDynamicCodeSupported && AssemblyLoadContext.GetLoadContext(user.Assembly) is { } context)
        {
            Catalog.AddLibrary(context.LoadFromAssemblyName(new AssemblyName(name)));
        }
    }

    /// <summary>Describes an interface, an abstract class or <see cref="object"/>.</summary>
    public void Abstract<T>()
        where T : class => _declare(new AbstractCodec<T>());

    /// <summary>Describes a class.</summary>
    /// <param name="create">Makes an instance, whose class is exactly <typeparamref name="T"/>.</param>
    /// <param name="fields">Lists its fields.</param>
    public void Class<T>(Func<T> create, Action<FieldList<T>> fields)
        where T : class
    {
        ArgumentNullException.ThrowIfNull(create);
        _declare(new CompositeCodec<T>(create, fields));
    }

    /// <summary>Describes a struct.</summary>
    /// <param name="create">Its constructor without parameters, or null if it has none.</param>
    /// <param name="fields">Lists its fields.</param>
    public void Struct<T>(Func<T>? create, Action<FieldList<T>> fields)
        where T : struct => _declare(new CompositeCodec<T>(create, fields));

    /// <summary>Describes an inline array.</summary>
    /// <param name="create">Its constructor without parameters, or null if it has none.</param>
    /// <param name="elements">Finds its elements.</param>
    public void InlineArray<T, TElement>(Func<T>? create, ElementsRef<T, TElement> elements)
        where T : struct => _declare(new InlineArrayCodec<T, TElement>(create, elements));

    /// <summary>Describes <c>T?</c>.</summary>
    public void Nullable<T>()
        where T : struct => _declare(new NullableCodec<T>());

    /// <summary>Describes <c>T[]</c>.</summary>
    public void Array<T>() => _declare(new ArrayCodec<T>());

    /// <summary>Describes an array of several dimensions.</summary>
    /// <param name="create">Makes one with these lengths.</param>
    public void Grid<T, TElement>(Func<int[], T> create)
        where T : class => _declare(new GridCodec<T, TElement>(create));

    /// <summary>Describes <c>Queue&lt;T&gt;</c>.</summary>
    public void Queue<T>() => _declare(new QueueCodec<T>());

    /// <summary>Describes <c>Stack&lt;T&gt;</c>.</summary>
    public void Stack<T>() => _declare(new StackCodec<T>());

    /// <summary>Describes <c>List&lt;T&gt;</c>.</summary>
    public void List<T>() => _declare(new ListCodec<T>());

    /// <summary>Describes <c>HashSet&lt;T&gt;</c>.</summary>
    public void Set<T>() => _declare(new SetCodec<T>());

    /// <summary>Describes <c>Dictionary&lt;TKey, TValue&gt;</c>.</summary>
    public void Map<TKey, TValue>()
        where TKey : notnull => _declare(new MapCodec<TKey, TValue>());
}
