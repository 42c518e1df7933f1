#if PEERS
using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Tells the peers of the component types, which under NativeAOT they cannot find for themselves.</summary>
internal static class PeerTypes
{
    /// <summary>Call it before any world is made.</summary>
    public static void Register()
    {
        if (RuntimeFeature.IsDynamicCodeCompiled)
        {
            return;
        }

        var friflo = new NativeAOT();
        Register<Position>(friflo);
        Register<Velocity>(friflo);
        Register<Label>(friflo);
        Register<Health>(friflo);
        Register<Mana>(friflo);
        Register<Armor>(friflo);
        Register<Damage>(friflo);
        Register<Score>(friflo);
        Register<FragmentationRows.Marker0>(friflo);
        Register<FragmentationRows.Marker1>(friflo);
        Register<FragmentationRows.Marker2>(friflo);
        Register<FragmentationRows.Marker3>(friflo);
        Register<FragmentationRows.Marker4>(friflo);
        Register<FragmentationRows.Marker5>(friflo);
        Register<FragmentationRows.Marker6>(friflo);
        Register<FragmentationRows.Marker7>(friflo);
        Register<FragmentationRows.Marker8>(friflo);
        Register<FragmentationRows.Marker9>(friflo);
        Frent.Core.Component.RegisterComponent<FrentSparseHealth>();
        friflo.CreateSchema();
    }

    private static void Register<T>(NativeAOT friflo) where T : struct, IComponent
    {
        friflo.RegisterComponent<T>();
        Frent.Core.Component.RegisterComponent<T>();
    }
}
#endif
