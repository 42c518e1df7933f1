using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Ferrecs.Reflection;

/// <summary>Finds <c>[assembly: Reflect(typeof(T))]</c> in assemblies that were built without the generator.</summary>
internal static class AssemblyMarks
{
    /// <summary>
    /// Null stands for none. Even an empty array, kept for an assembly of .NET, would stop an editor from unloading the
    /// game.
    /// </summary>
    private static readonly ConditionalWeakTable<Assembly, ReflectAttribute[]?> s_byAssembly = [];

    public static ReflectAttribute? Find(Type type) =>
        ((Assembly[])[typeof(World).Assembly, type.Assembly])
            .Select(AssemblyLoadContext.GetLoadContext)
            .Distinct()
            .SelectMany(context => context?.Assemblies ?? [])
            .SelectMany(assembly => s_byAssembly.GetValue(assembly, Read) ?? [])
            .FirstOrDefault(mark => mark.Type == type);

    /// <summary>Whether an assembly references this library.</summary>
    [UnconditionalSuppressMessage(
        "Trimming", "IL2026", Justification = "Only the fallback comes here, and trimming turns that off.")]
    public static bool UsesLibrary(Assembly assembly) =>
        !assembly.IsDynamic && Array.Exists(assembly.GetReferencedAssemblies(), name => name.Name == nameof(Ferrecs));

    private static ReflectAttribute[]? Read(Assembly assembly)
    {
        try
        {
            return UsesLibrary(assembly) && assembly.GetCustomAttributes<ReflectAttribute>().ToArray() is [_, ..] marks
                ? marks
                : null;
        }
        catch (Exception failure) when (failure is IOException or TypeLoadException)
        {
            // One of its attributes needs an assembly that is not there.
            return null;
        }
    }
}
