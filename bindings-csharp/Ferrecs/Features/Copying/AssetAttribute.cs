using Ferrecs.Copying;

namespace Ferrecs;

/// <summary>Marks a type whose objects snapshots, duplicates and instances refer to instead of copying them.</summary>
/// <remarks>
/// It covers the classes that derive from the type or implement it. On a struct, it covers all that the struct's
/// fields refer to. For a type that you cannot edit, call <see cref="World.RegisterAsset"/>.
/// </remarks>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct | AttributeTargets.Interface)]
public sealed class AssetAttribute : Attribute;

public partial class World
{
    /// <summary>Gives a type the effect of <see cref="AssetAttribute"/>, in all worlds and from now on.</summary>
    public static void RegisterAsset<T>() => CopyPlans.RegisterAsset(typeof(T));
}
