using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace Ferrecs.Api;

/// <summary>Lists the numbers inside a struct, through any depth of nesting.</summary>
/// <remarks>
/// It reads declarations only, never values, because NativeAOT can describe more fields than it can read.
/// Fields with no explicit offset are taken to follow one another. That is true whenever they are all of one
/// lane type, and <see cref="LaneLayout"/> accepts nothing else.
/// </remarks>
internal sealed class Flattener
{
    public const BindingFlags InstanceFields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    private const string GodotAssembly = "GodotSharp";
    private const string MonoGameAssembly = "MonoGame.Framework";
    private const string StrideAssembly = "Stride.Core.Mathematics";

    /// <summary>NativeAOT drops the fields of nested structs, so the commonest ones are kept by name.</summary>
    [DynamicDependency(LaneLayout.Fields, typeof(Vector2))]
    [DynamicDependency(LaneLayout.Fields, typeof(Vector3))]
    [DynamicDependency(LaneLayout.Fields, typeof(Vector4))]
    [DynamicDependency(LaneLayout.Fields, typeof(Quaternion))]
    [DynamicDependency(LaneLayout.Fields, typeof(Plane))]
    [DynamicDependency(LaneLayout.Fields, typeof(Matrix3x2))]
    [DynamicDependency(LaneLayout.Fields, typeof(Matrix4x4))]
    [DynamicDependency(LaneLayout.Fields, "Godot.Vector2", GodotAssembly)]
    [DynamicDependency(LaneLayout.Fields, "Godot.Vector3", GodotAssembly)]
    [DynamicDependency(LaneLayout.Fields, "Microsoft.Xna.Framework.Vector2", MonoGameAssembly)]
    [DynamicDependency(LaneLayout.Fields, "Microsoft.Xna.Framework.Vector3", MonoGameAssembly)]
    [DynamicDependency(LaneLayout.Fields, "Stride.Core.Mathematics.Vector2", StrideAssembly)]
    [DynamicDependency(LaneLayout.Fields, "Stride.Core.Mathematics.Vector3", StrideAssembly)]
    [UnconditionalSuppressMessage("Trimming", "IL2035", Justification = "A program need not use these engines.")]
    public Flattener()
    {
    }

    /// <summary>The numbers found so far. There is at least one unless there is a <see cref="Problem"/>.</summary>
    public List<Leaf> Leaves { get; } = [];

    /// <summary>A sentence about the first field that holds something other than lanes.</summary>
    public string? Problem { get; private set; }

    /// <summary>A type's name without the count of its type parameters.</summary>
    public static string NameOf(Type type) => type.Name.Split('`')[0];

    /// <summary>A field's name, or that of the property or constructor parameter it was generated for.</summary>
    public static string NameOf(FieldInfo field) =>
        field.Name.StartsWith('<') && field.Name.IndexOf('>') is > 1 and int end ? field.Name[1..end] : field.Name;

    /// <summary>Adds the numbers of a value that lies <paramref name="offset"/> bytes in.</summary>
    /// <returns>The value's size in bytes.</returns>
    public int Add(Type type, string path, int offset)
    {
        if (LaneTypeOf(type) is { } lane)
        {
            Leaves.Add(new Leaf(path, lane, offset));
            return Leaves[^1].Size;
        }

        if (type.IsEnum)
        {
            return Refuse($"{path} is an enum.");
        }

        if (type.IsPrimitive || !type.IsValueType || Nullable.GetUnderlyingType(type) is not null)
        {
            return Refuse($"{path} is of type {NameOf(type)}.");
        }

        if (HardwareVectorSize(type) is > 0 and int size)
        {
            Type element = type.GenericTypeArguments[0];
            return AddArray(element, size / (element == typeof(double) ? sizeof(double) : sizeof(float)), path, offset);
        }

        return AddFields(type, path, offset);
    }

    [UnconditionalSuppressMessage(
        "Trimming",
        "IL2070",
        Justification = "Fields that were trimmed away leave a struct empty or with a gap, and both are refused.")]
    private int AddFields(Type type, string path, int offset)
    {
        FieldInfo[] fields = type.GetFields(InstanceFields);
        if (fields.Length == 0)
        {
            return Refuse(RuntimeFeature.IsDynamicCodeSupported
                ? $"{path} has no fields."
                : $"{path} has no fields, or NativeAOT left out those of {NameOf(type)}. To keep them, set " +
                  "IlcGenerateCompleteTypeMetadata to true in the project file.");
        }

        if (type.GetCustomAttribute<InlineArrayAttribute>() is { } array)
        {
            return AddArray(fields[0].FieldType, array.Length, path, offset);
        }

        int size = 0;
        foreach (FieldInfo field in fields)
        {
            int start = type.IsExplicitLayout ? field.GetCustomAttribute<FieldOffsetAttribute>()?.Value ?? size : size;
            string fieldPath = $"{path}.{NameOf(field)}";
            int fieldSize = field.GetCustomAttribute<FixedBufferAttribute>() is { } buffer
                ? AddArray(buffer.ElementType, buffer.Length, fieldPath, offset + start)
                : Add(field.FieldType, fieldPath, offset + start);
            size = Math.Max(size, start + fieldSize);
        }

        return Math.Max(size, type.StructLayoutAttribute?.Size ?? 0);
    }

    private int AddArray(Type element, int length, string path, int offset)
    {
        int first = Leaves.Count;
        int stride = Add(element, $"{path}[]", offset);
        int perElement = Leaves.Count - first;
        for (int copy = 0; copy < (length - 1) * perElement; copy++)
        {
            Leaf previous = Leaves[first + copy];
            Leaves.Add(previous with { Offset = previous.Offset + stride });
        }

        return stride * length;
    }

    private int Refuse(string problem)
    {
        Problem ??= problem;
        return 0;
    }

    private static LaneType? LaneTypeOf(Type type) =>
        type == typeof(float) ? LaneType.F32
        : type == typeof(double) ? LaneType.F64
        : type == typeof(int) ? LaneType.I32
        : null;

    /// <summary>These types declare integer fields whatever they hold. Zero for any other type.</summary>
    private static int HardwareVectorSize(Type type)
    {
        Type? definition = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
        return definition == typeof(Vector64<>) ? Vector64<byte>.Count
            : definition == typeof(Vector128<>) ? Vector128<byte>.Count
            : definition == typeof(Vector256<>) ? Vector256<byte>.Count
            : definition == typeof(Vector512<>) ? Vector512<byte>.Count
            : definition == typeof(Vector<>) ? Vector<byte>.Count
            : 0;
    }

    /// <summary>One number, at <paramref name="Offset"/> bytes from the start of the outermost struct.</summary>
    public readonly record struct Leaf(string Path, LaneType Type, int Offset)
    {
        public int Size => Type == LaneType.F64 ? sizeof(double) : sizeof(float);
    }
}
