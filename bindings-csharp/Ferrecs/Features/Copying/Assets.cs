using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Reflection;

namespace Ferrecs.Copying;

/// <summary>Decides which types a copy refers to instead of copying.</summary>
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "What decides here is in use, so it is kept.")]
internal static class Assets
{
    private static readonly TypeMap<Type> s_registered = new();

    /// <summary>The classes in these namespaces may stand for something that their fields do not show.</summary>
    private static readonly string[] s_platforms = ["System", "Microsoft", "Godot", "Stride"];

    /// <summary>Classes of .NET, outside its collections, that are nothing but their fields.</summary>
    private static readonly Type[] s_data =
    [
        typeof(Random), typeof(StringBuilder), typeof(MemoryStream), typeof(EventArgs), typeof(Lazy<>),
        typeof(StrongBox<>),
    ];

    /// <summary>
    /// Collections that are tied to threads, or that cannot be searched once their keys are replaced.
    /// </summary>
    private static readonly Type[] s_fixedCollections =
        [typeof(ConcurrentBag<>), typeof(BlockingCollection<>), typeof(Lookup<,>)];

    public static void Register(Type type) => s_registered.Set(type, type);

    /// <summary>Whether the type and all that derive from it are assets. Such a field need not be looked at.</summary>
    public static bool Covers(Type type) =>
        type == typeof(string) || type.IsAssignableTo(typeof(Delegate)) ||
        type.GetInterfaces().Concat(Lineage(type)).Any(IsMarked) ||
        (type.IsValueType && type.Assembly == typeof(World).Assembly);

    /// <summary>Whether objects of exactly this class are assets.</summary>
    public static bool Includes(Type type) =>
        Covers(type) || (!type.IsArray && !type.IsValueType && (IsPlatformObject(type) || OwnsResource(type)));

    /// <summary>The type and then its bases, without those that all types have.</summary>
    public static IEnumerable<Type> Lineage(Type type)
    {
        for (Type? next = type; next is not null && next != typeof(object) && next != typeof(ValueType);)
        {
            yield return next;
            next = next.BaseType;
        }
    }

    public static Type DefinitionOf(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;

    private static bool IsMarked(Type type) =>
        s_registered.Find(type) is not null || type.IsDefined(typeof(AssetAttribute), inherit: false) ||
        (!type.IsInterface && Marks.Of(type) is { Transient: true });

    /// <summary>Whether the nearest class that .NET, an engine or this library contributes is more than data.</summary>
    private static bool IsPlatformObject(Type type) =>
        Lineage(type).FirstOrDefault(IsOfPlatform) is { } nearest && !IsData(nearest);

    /// <summary>With <see cref="ReflectAttribute"/>, the user vouches for a class in one of those namespaces.</summary>
    private static bool IsOfPlatform(Type type) => type.Assembly == typeof(World).Assembly ||
        (s_platforms.Contains(type.Namespace?.Split('.')[0]) && Marks.Of(type) is null);

    private static bool IsData(Type type)
    {
        if (type.Assembly == typeof(World).Assembly)
        {
            return type == typeof(Behavior) || type == typeof(Spatial.TransformComponent);
        }

        string space = type.Namespace!;
        if (space == "System.Linq" || space.StartsWith("System.Collections", StringComparison.Ordinal))
        {
            return !s_fixedCollections.Contains(DefinitionOf(type)) && !IsStockComparer(type);
        }

        bool isTupleOrCursor = type.IsAssignableTo(typeof(ITuple)) || type.IsAssignableTo(typeof(IEnumerator));
        return s_data.Contains(DefinitionOf(type.DeclaringType ?? type)) || (space == "System" && isTupleOrCursor);
    }

    /// <summary>A class that derives from an abstract comparer is the user's, and may have state.</summary>
    private static bool IsStockComparer(Type type) =>
        !type.IsAbstract && type.GetInterfaces().Any(face => DefinitionOf(face) == typeof(IEqualityComparer<>));

    /// <summary>Whether an object and its copy would both release one thing.</summary>
    private static bool OwnsResource(Type type)
    {
        Type? finalizes = type.GetMethod("Finalize", Flattener.InstanceFields, [])?.DeclaringType;
        bool hasFinalizer = finalizes is not null && finalizes != typeof(object);
        bool isDisposable = type.IsAssignableTo(typeof(IDisposable)) && !type.IsAssignableTo(typeof(IEnumerator));
        return (hasFinalizer && Marks.Of(type) is null) || ((hasFinalizer || isDisposable) && HasHandle(type));
    }

    private static bool HasHandle(Type type) => FieldLayout.FieldsOf(type).Select(field => field.FieldType).Any(field =>
        field.IsPointer || field == typeof(nint) || field == typeof(nuint) || field == typeof(GCHandle) ||
        (field.IsValueType && !field.IsPrimitive && !field.IsEnum && HasHandle(field)));
}
