using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Ferrecs.Engine;

/// <summary>
/// Tells the code that can be unloaded while this library stays. No static table may keep that alive.
/// </summary>
internal static class PlugIns
{
    private static readonly AssemblyLoadContext? s_own = AssemblyLoadContext.GetLoadContext(typeof(World).Assembly);

    /// <summary>The runtime lists a context as loaded until all its handlers have run.</summary>
    private static readonly ConditionalWeakTable<AssemblyLoadContext, object?> s_unloading = [];
    private static readonly ConditionalWeakTable<AssemblyLoadContext, StrongBox<int>> s_numbers = [];
    private static int s_count;

    /// <summary>Whether this library can be unloaded itself, as in a game engine's editor.</summary>
    public static bool LibraryMayUnload { get; } = s_own is { IsCollectible: true };

    /// <summary>Whether the type, or one in its name, is a plug-in's.</summary>
    public static bool Own(Type type) => type.IsCollectible && ContextsOf(type).Any();

    /// <summary>
    /// Zero for a type that is no plug-in's, and otherwise higher for each context that is met later.
    /// </summary>
    public static int NumberOf(Type type) => !type.IsCollectible ? 0 : ContextsOf(type)
        .Select(context => s_numbers.GetValue(context, static _ => new(Interlocked.Increment(ref s_count))).Value)
        .DefaultIfEmpty().Max();

    /// <summary>Whether a plug-in that the type needs has been told to unload.</summary>
    public static bool IsUnloaded(Type type) => type.IsCollectible && ContextsOf(type).Any(IsUnloaded);

    /// <summary>Has <paramref name="forget"/> called once a plug-in that the type needs is unloaded.</summary>
    public static void OnUnloading(Type type, Action forget) =>
        Watch(type.IsCollectible ? ContextsOf(type) : [], forget);

    /// <summary>Has <paramref name="forget"/> called once the assembly is unloaded, if it is a plug-in's.</summary>
    public static void OnUnloading(Assembly assembly, Action forget) => Watch(ContextOf(assembly), forget);

    /// <summary>Has <paramref name="forget"/> called once the function is unloaded, if it is a plug-in's.</summary>
    public static void OnUnloading(Delegate function, Action forget)
    {
        if (RuntimeFeature.IsDynamicCodeSupported)
        {
            OnUnloading(function.Method.DeclaringType ?? function.GetType(), forget);
        }
    }

    private static bool IsUnloaded(AssemblyLoadContext context) =>
        s_unloading.TryGetValue(context, out _) || !AssemblyLoadContext.All.Contains(context);

    private static void Watch(IEnumerable<AssemblyLoadContext> contexts, Action forget)
    {
        foreach (AssemblyLoadContext context in contexts.Distinct())
        {
            context.Unloading += unloading =>
            {
                s_unloading.AddOrUpdate(unloading, null);
                forget();
            };
            if (IsUnloaded(context))
            {
                forget();
            }
        }
    }

    private static IEnumerable<AssemblyLoadContext> ContextsOf(Type type) => type.HasElementType
        ? ContextsOf(type.GetElementType()!)
        : ContextOf(type.Assembly).Concat(type.GenericTypeArguments.SelectMany(ContextsOf));

    private static AssemblyLoadContext[] ContextOf(Assembly assembly) =>
        AssemblyLoadContext.GetLoadContext(assembly) is { IsCollectible: true } context && context != s_own
            ? [context]
            : [];
}
