namespace Ferrecs.Benchmarks;

/// <summary>Something that does a row's work.</summary>
internal enum Contestant
{
    /// <summary>The library under test.</summary>
    Ferrecs,

    /// <summary>A loop over plain C# arrays.</summary>
    Arrays,

    /// <summary>A <c>Vector&lt;T&gt;</c> loop over plain C# arrays.</summary>
    Vectors,

    /// <summary>A loop in Rust over plain arrays, vectorised by LLVM for this processor.</summary>
    Rust,

    /// <summary>A plain copy of one of the row's columns. It does other work, so it has no checksum.</summary>
    Copy,

    /// <summary>Ferrecs with a delegate, on a row that measures a compiled lambda.</summary>
    Delegate,

    /// <summary><c>Parallel.For</c> over plain C# arrays.</summary>
    ParallelFor,

    /// <summary>The <c>For</c> of Ferrecs, on a row that measures its <c>Job</c>.</summary>
    FerrecsFor,

    /// <summary>Ferrecs with targets in <c>Entity</c> fields, on a row that measures relations.</summary>
    FerrecsFields,

    /// <summary>Ferrecs without an explorer, on a row that measures what one costs.</summary>
    NoExplorer,

    /// <summary>Friflo.Engine.ECS.</summary>
    Friflo,

    /// <summary>Frent.</summary>
    Frent,

    /// <summary>fennecs.</summary>
    Fennecs,

    /// <summary>Leopotam.EcsLite, which keeps each component type in a sparse set and checks no handle.</summary>
    EcsLite,

    /// <summary>Frent, with components that it keeps in sparse sets.</summary>
    FrentSparse,

    /// <summary>The faster of <see cref="Friflo"/> and <see cref="Frent"/>. It has no entries of its own.</summary>
    BestPeer,
}
