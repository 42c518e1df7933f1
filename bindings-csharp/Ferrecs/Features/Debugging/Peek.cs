namespace Ferrecs.Debugging;

/// <summary>How the debugger's views read a world.</summary>
/// <remarks>
/// A debugger freezes every thread wherever it is, and then calls a view on one of them. So a view waits for
/// nothing, and runs no user code. What it shows are copies, which the debugger may let its user edit.
/// </remarks>
internal static class Peek
{
    private const int MaxLabels = 6;

    public delegate string Reader(WorldAccess access);

    /// <summary>
    /// Runs <paramref name="read"/> under the guard and gives its text, or else says why the world cannot be read.
    /// </summary>
    public static string Into(WorldCore? world, Reader read)
    {
        if (world is null || world.IsDisposed)
        {
            return "world disposed";
        }

        if (!world.TryEnterWithoutWaiting(out WorldAccess access))
        {
            return "world busy: a thread is stopped inside Ferrecs";
        }

        using (access)
        {
            return world.IsDisposed ? "world disposed" : read(access);
        }
    }

    /// <summary>
    /// A column's type and key, as in <c>Health</c>, <c>Owes -> E-00000002:00001</c> or <c>#Hostile</c>.
    /// </summary>
    public static string Label(WorldCore world, Column column) => column.Type switch
    {
        ComponentType<Markers.Tag> => $"#{world.Links.Peek(column.Key) as string}",
        ComponentType<Markers.Base> => $"IsA {new Entity(column.Key)}",
        _ when Keys.IsRelation(column.Key) => $"{NameOf(column.Type.Type)} -> {new Entity(column.Key)}",
        _ when Keys.IsLink(column.Key) => $"{NameOf(column.Type.Type)} (link)",
        _ => NameOf(column.Type.Type),
    };

    /// <summary>As many labels as suit one line.</summary>
    public static string Line(string[] labels) => labels.Length > MaxLabels
        ? $"[{string.Join(", ", labels[..MaxLabels])}, and {labels.Length - MaxLabels} more]"
        : $"[{string.Join(", ", labels)}]";

    public static string Entities(int count) => count == 1 ? "1 entity" : $"{count} entities";

    public static string NameOf(Type type) => type.IsConstructedGenericType && type.Name.Split('`') is [var name, _]
        ? $"{name}<{string.Join(", ", type.GenericTypeArguments.Select(NameOf))}>"
        : type.Name;
}
