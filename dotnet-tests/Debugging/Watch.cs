using System.Diagnostics;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Ferrecs.Tests.Debugging;

/// <summary>Evaluates a value's debugger attributes, as a watch window does.</summary>
internal sealed partial class Watch(object value)
{
    private const BindingFlags AnyInstance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public string Text => Format(Display.Value);

    public string Name => Format(Display.Name!);

    private DebuggerDisplayAttribute Display => value.GetType().GetCustomAttribute<DebuggerDisplayAttribute>()!;

    /// <summary>A member of the value's proxy, or of the value if it has none.</summary>
    public T Get<T>(string member)
    {
        string? proxy = value.GetType().GetCustomAttribute<DebuggerTypeProxyAttribute>()?.ProxyTypeName;
        object shown = proxy is null ? value : Type.GetType(proxy)!.GetConstructor([value.GetType()])!.Invoke([value]);
        return (T)Member(shown, member)!;
    }

    public Watch[] Rows(string member) => [.. Get<object[]>(member).Select(row => new Watch(row))];

    /// <summary>Each row of a list as "name = value".</summary>
    public string[] Lines(string member) =>
        [.. Rows(member).Select(row => $"{row.Name} = {row.Text}").Order(StringComparer.Ordinal)];

    public static object? Member(object owner, string name) =>
        owner.GetType().GetProperty(name, AnyInstance) is { } property
            ? property.GetValue(owner)
            : owner.GetType().GetField(name, AnyInstance)!.GetValue(owner);

    private string Format(string format) =>
        Placeholder().Replace(format, found => $"{Member(value, found.Groups[1].Value)}");

    [GeneratedRegex(@"\{(\w+)(,nq)?\}")]
    private static partial Regex Placeholder();
}
