using System.Numerics;
using System.Runtime.CompilerServices;
using Ferrecs.Generated;
using Ferrecs.Reflection.Codecs;
using Ferrecs.Spatial;

namespace Ferrecs.Reflection;

/// <summary>The types that have a schema in every build. The generator has the same list.</summary>
internal static class BuiltIns
{
    public static void Declare(SchemaBuilder builder, Action<ValueCodec> declare)
    {
        ValueCodec[] leaves =
        [
            new ScalarCodec<bool>(ValueKind.Bool),
            new ScalarCodec<char>(ValueKind.Char),
            new ScalarCodec<sbyte>(ValueKind.I8),
            new ScalarCodec<byte>(ValueKind.U8),
            new ScalarCodec<short>(ValueKind.I16),
            new ScalarCodec<ushort>(ValueKind.U16),
            new ScalarCodec<int>(ValueKind.I32),
            new ScalarCodec<uint>(ValueKind.U32),
            new ScalarCodec<long>(ValueKind.I64),
            new ScalarCodec<ulong>(ValueKind.U64),
            new ScalarCodec<float>(ValueKind.F32),
            new ScalarCodec<double>(ValueKind.F64),
            new ScalarCodec<Entity>(ValueKind.Entity),
            new ScalarCodec<Guid>(ValueKind.Guid),
            new ScalarCodec<decimal>(ValueKind.Decimal),
            new ScalarCodec<TimeSpan>(ValueKind.TimeSpan),
            new ScalarCodec<DateTime>(ValueKind.DateTime),
            new StringCodec(),
            Row<Vector2, float>("X", "Y"),
            Row<Vector3, float>("X", "Y", "Z"),
            Row<Vector4, float>("X", "Y", "Z", "W"),
            Row<Quaternion, float>("X", "Y", "Z", "W"),
            Row<Matrix3x2, float>("M11", "M12", "M21", "M22", "M31", "M32"),
            Row<Matrix4x4, float>("M11", "M12", "M13", "M14", "M21", "M22", "M23", "M24", "M31", "M32", "M33", "M34", "M41", "M42", "M43", "M44"),
            Row<Complex, double>("Real", "Imaginary"),
            Row<Rectangle, float>("X", "Y", "Width", "Height"),
            Row<Disabled, byte>(),
            Row<Abstract, byte>(),
        ];
        Array.ForEach(leaves, declare);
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
        builder.Name<TransformComponent>();
    }

    /// <summary>A struct that is nothing but numbers of one type, in this order.</summary>
    private static CompositeCodec<T> Row<T, TNumber>(params string[] names) => new(null, () => names.Select((name, index) =>
        new Member(name, [], Catalog.Find<TNumber>(), (ref owner) => ref Unsafe.Add(ref owner, index * Unsafe.SizeOf<TNumber>()))));
}
