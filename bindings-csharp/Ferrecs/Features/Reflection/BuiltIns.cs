using System.Numerics;
using System.Runtime.CompilerServices;
using Ferrecs.Generated;
using Ferrecs.Reflection.Codecs;
using Ferrecs.Spatial;

namespace Ferrecs.Reflection;

/// <summary>The types that have a schema in every build. The generator has the same list.</summary>
internal static class BuiltIns
{
    private static readonly HashSet<Type> s_types = [typeof(Plane), typeof(TransformComponent)];

    /// <summary>Whether a type is one of them, once they are declared.</summary>
    public static bool Has(Type type) => s_types.Contains(type);

    public static void Declare(SchemaBuilder builder, Action<ValueCodec> declare)
    {
        ValueCodec[] leaves =
        [
            Scalar<bool>(ValueKind.Bool),
            Scalar<char>(ValueKind.Char),
            Scalar<sbyte>(ValueKind.I8),
            Scalar<byte>(ValueKind.U8),
            Scalar<short>(ValueKind.I16),
            Scalar<ushort>(ValueKind.U16),
            Scalar<int>(ValueKind.I32),
            Scalar<uint>(ValueKind.U32),
            Scalar<long>(ValueKind.I64),
            Scalar<ulong>(ValueKind.U64),
            Scalar<float>(ValueKind.F32),
            Scalar<double>(ValueKind.F64),
            Scalar<Entity>(ValueKind.Entity),
            Scalar<Guid>(ValueKind.Guid),
            Scalar<decimal>(ValueKind.Decimal),
            Scalar<TimeSpan>(ValueKind.TimeSpan),
            Scalar<DateTime>(ValueKind.DateTime),
            Named(new StringCodec()),
            Row<Vector2, float>("X", "Y"),
            Row<Vector3, float>("X", "Y", "Z"),
            Row<Vector4, float>("X", "Y", "Z", "W"),
            Row<Quaternion, float>("X", "Y", "Z", "W"),
            Row<Matrix3x2, float>("M11", "M12", "M21", "M22", "M31", "M32"),
            Row<Matrix4x4, float>("M11", "M12", "M13", "M14", "M21", "M22", "M23", "M24", "M31", "M32", "M33", "M34",
                "M41", "M42", "M43", "M44"),
            Row<Complex, double>("Real", "Imaginary"),
            Row<Rectangle, float>("X", "Y", "Width", "Height"),
            Row<Disabled, byte>(),
            Row<Abstract, byte>(),
        ];
        foreach (ValueCodec leaf in leaves)
        {
            s_types.Add(leaf.Type);
            declare(leaf);
        }

        builder.Struct<Plane>(null, static fields =>
        {
            fields.Add("Normal", static (ref Plane plane) => ref plane.Normal);
            fields.Add("D", static (ref Plane plane) => ref plane.D);
        });
        builder.Class(static () => new TransformComponent(), static fields =>
        {
            fields.Add("Position", static (ref TransformComponent transform) => ref transform.Position);
            fields.Add("Rotation", static (ref TransformComponent transform) => ref transform.Rotation);
            fields.Add("Scale", static (ref TransformComponent transform) => ref transform.Scale);
        });
        builder.Name<Plane>();
        builder.Name<TransformComponent>();
    }

    /// <summary>Lets files name the type before the program has used it.</summary>
    private static ValueCodec<T> Named<T>(ValueCodec<T> codec)
    {
        GC.KeepAlive(ComponentType<T>.Instance);
        return codec;
    }

    private static ValueCodec<T> Scalar<T>(ValueKind kind)
        where T : unmanaged => Named(new ScalarCodec<T>(kind));

    /// <summary>A struct that is nothing but numbers of one type, in this order.</summary>
    private static ValueCodec<T> Row<T, TNumber>(params string[] names) => Named(new CompositeCodec<T>(null, fields =>
        fields.Members.AddRange(names.Select((name, index) => new Member(
            name, [], Catalog.Find<TNumber>(), (ref owner) =>
                ref Unsafe.Add(ref owner, index * Unsafe.SizeOf<TNumber>()))))));
}
