namespace Ferrecs.Reflection;

/// <summary>One object of a graph, as <c>Object</c> in <c>core/src/tooling/wire.rs</c> describes it.</summary>
/// <param name="Schema">The <see cref="ValueCodec.Id"/> of its exact type.</param>
/// <param name="Option">Its comparer, or the version that it migrates from, or 0.</param>
/// <param name="Start">Where its content starts.</param>
/// <param name="End">Where its content ends.</param>
/// <param name="Destination">Where the result of its migration goes if that has a size, and otherwise -1.</param>
internal readonly record struct ObjectEntry(uint Schema, int Option, int Start, int End, int Destination);
