using System.Runtime.CompilerServices;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>
/// What is particular to the types of Godot, MonoGame and Stride, which this library knows only by name.
/// </summary>
internal static class EngineTypes
{
    public static bool Has(Type type) => SchemaRules.IsEngine(type.Namespace);

    /// <summary>
    /// The fields of an engine's struct of numbers under their public names, or null if they have those.
    /// </summary>
    public static Member[]? Publish(Type type, Member[] members)
    {
        if (!Has(type) || !Array.Exists(members, member => PublicName(member.Name) != member.Name))
        {
            return null;
        }

        return type.Name == "Color" && members is [{ Codec.Kind: ValueKind.U32 } packed]
            ? [.. "RGBA".Select((name, index) => new Member(
                $"{name}", [], Catalog.Find<byte>(), (ref owner) =>
                    ref Unsafe.Add(ref packed.Locate(ref owner), index)))]
            : Array.ConvertAll(members, member => new Member(PublicName(member.Name), [], member.Codec, member.Locate));
    }

    private static string PublicName(string name) =>
        name is ['_', _, ..] or "packedValue" && name.TrimStart('_') is [var first, .. var rest]
            ? char.ToUpperInvariant(first) + rest
            : name;
}
