namespace Ferrecs;

/// <summary>
/// Keeps a component type out of archetypes, as a plain component and as a relation. Adding or removing one then moves
/// no row and makes no archetype, and loops that ask for it pay a little for each row.
/// </summary>
/// <remarks>
/// It changes speed, and may change the order of rows. <see cref="World.MakeSparse"/> does the same for a type that you
/// cannot edit. Links and behaviors stay in archetypes.
/// </remarks>
[AttributeUsage(
    AttributeTargets.Struct | AttributeTargets.Class | AttributeTargets.Enum | AttributeTargets.Interface,
    Inherited = false)]
public sealed class SparseAttribute : Attribute;
