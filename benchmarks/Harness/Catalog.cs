using System.Reflection;
using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Some related rows. Their entries are the methods of the same class.</summary>
internal interface IRowGroup
{
    /// <summary>The rows, in the order of the table.</summary>
    Row[] Rows { get; }
}

/// <summary>A method that has an <see cref="EntryAttribute"/>.</summary>
internal sealed record Entry(Contestant Contestant, MethodInfo Method)
{
    /// <summary>Whether it returns a <see cref="Trial"/>, and not a finished figure.</summary>
    public bool IsTimed => Method.ReturnType == typeof(Trial);

    /// <summary>Calls the method.</summary>
    public T Invoke<T>(int count) => Method.CreateDelegate<Func<int, T>>()(count);
}

/// <summary>Finds every <see cref="IRowGroup"/> in this assembly, so that a new group is only a new file.</summary>
internal static class Catalog
{
    private static readonly Type[] Groups =
    [
        .. typeof(Catalog).Assembly.GetTypes()
            .Where(type => type.IsClass && type.IsAssignableTo(typeof(IRowGroup)))
            .OrderBy(type => type.Name, StringComparer.Ordinal),
    ];

    /// <summary>All rows, group by group.</summary>
    public static readonly Row[] Rows =
        [.. Groups.SelectMany(group => ((IRowGroup)Activator.CreateInstance(group)!).Rows)];

    /// <summary>The entries on one row.</summary>
    public static Entry[] EntriesOn(Row row) =>
    [
        .. from type in Groups
           from method in type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)
           from entry in method.GetCustomAttributes<EntryAttribute>()
           where entry.Row == row.Name
           where !entry.NeedsJit || RuntimeFeature.IsDynamicCodeSupported
           select new Entry(entry.Contestant, method),
    ];
}
