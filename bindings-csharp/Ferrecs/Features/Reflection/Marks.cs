using System.Reflection;

namespace Ferrecs.Reflection;

/// <summary>Each type's <see cref="ReflectAttribute"/>, and the name in files that follows from it.</summary>
internal static class Marks
{
    private static readonly TypeMap<ReflectAttribute?> s_byType = new();

    public static void Declare(Type type, ReflectAttribute? mark)
    {
        if (mark is not null && s_byType.Find(type) is null)
        {
            s_byType.Set(type, mark);
        }
    }

    /// <summary>
    /// A generated mark, or else the type's own, which a generic type's instances share, or else an assembly's.
    /// </summary>
    public static ReflectAttribute? Of(Type type) => s_byType.GetOrAdd(type, static type =>
        type.GetCustomAttributes<ReflectAttribute>(inherit: false).FirstOrDefault(mark => mark.Type is null) ??
        (Fallback.IsEnabled ? AssemblyMarks.Find(type) : null));

    /// <summary>
    /// Unlike <see cref="Type.FullName"/>, the name of a generic type has no assembly versions in it.
    /// </summary>
    public static string NameOf(Type type) =>
        Of(type) is { } mark && !string.IsNullOrWhiteSpace(mark.Name) ? Complete(mark.Name, mark, type)
        : type.IsArray ? $"{NameOf(type.GetElementType()!)}[{new string(',', type.GetArrayRank() - 1)}]"
        : PathOf(type) + ArgumentsOf(type);

    public static string[] FormerNamesOf(Type type) =>
        Of(type) is { Formerly: { } names } mark
            ? [.. names.OfType<string>().Select(name => Complete(name, mark, type))]
            : [];

    /// <summary>The attribute of a generic type names all its instances, so their arguments tell them apart.</summary>
    private static string Complete(string name, ReflectAttribute mark, Type type) =>
        mark.Type is null ? name + ArgumentsOf(type) : name;

    private static string ArgumentsOf(Type type) =>
        type.IsGenericType ? $"<{string.Join(", ", type.GenericTypeArguments.Select(NameOf))}>" : "";

    private static string PathOf(Type type) =>
        (type.DeclaringType is { } outer ? $"{PathOf(outer)}+" : type.Namespace is { } space ? $"{space}." : "") +
            Flattener.NameOf(type);
}
