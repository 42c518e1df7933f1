using Ferrecs.Reflection;

namespace Ferrecs.Engine;

internal abstract partial class ComponentType
{
    /// <summary>
    /// The codec that <see cref="SchemaTable.Sync"/> found, which is an opaque one if the type has no schema.
    /// </summary>
    public ValueCodec? Codec { get; set; }

    /// <summary>See <see cref="SchemaTable.Describe{T}"/>.</summary>
    public abstract ValueCodec Describe();
}

internal sealed partial class ComponentType<T>
{
    public override ValueCodec Describe() => SchemaTable.Describe<T>();
}
