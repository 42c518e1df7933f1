using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Ferrecs.Kernels;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Makes, by reflection, the codecs that the source generator would have declared. Their rules must stay the same.</summary>
[UnconditionalSuppressMessage("Trimming", "IL2055", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2060", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2067", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2072", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2075", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2087", Justification = Unreachable)]
[UnconditionalSuppressMessage("Trimming", "IL2090", Justification = Unreachable)]
[UnconditionalSuppressMessage("AOT", "IL3050", Justification = Unreachable)]
internal static class Fallback
{
    private const string Unreachable = "The feature switch is off in trimmed and ahead-of-time builds.";

    /// <summary>The most types in the name of one type. Only a generic type that expands without end has more.</summary>
    private const int MaxNameParts = 32;

    /// <summary>The trimmer replaces it with a constant, as <c>ILLink.Substitutions.xml</c> says.</summary>
    public static bool IsEnabled => RuntimeFeature.IsDynamicCodeSupported && (!AppContext.TryGetSwitch("Ferrecs.RuntimeReflection", out bool on) || on);

    public static ValueCodec<T> Describe<T>()
    {
        Type type = typeof(T);
        Type? definition = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
        Type[] arguments = type.GenericTypeArguments;
        return CountNameParts(type) > MaxNameParts ? new OpaqueCodec<T>()
            : type.IsSZArray && !IsPointer(type.GetElementType()!) ? Instantiate<T>(typeof(ArrayCodec<>), [type.GetElementType()!])
            : definition == typeof(List<>) ? Instantiate<T>(typeof(ListCodec<>), arguments)
            : definition == typeof(HashSet<>) ? Instantiate<T>(typeof(SetCodec<>), arguments)
            : definition == typeof(Nullable<>) ? Instantiate<T>(typeof(NullableCodec<>), arguments)
            : definition == typeof(Dictionary<,>) && IsKey(arguments[0]) ? Instantiate<T>(typeof(MapCodec<,>), arguments)
            : type.GetCustomAttribute<InlineArrayAttribute>() is { } array ? DescribeInlineArray<T>(array.Length)
            : IsOpaque(type) ? new OpaqueCodec<T>()
            : new CompositeCodec<T>(Constructor<T>(), static () => Lineage(typeof(T)).Reverse().SelectMany(MembersOf));
    }

    private static ValueCodec<T> DescribeInlineArray<T>(int length) =>
        typeof(T).GetFields(Flattener.InstanceFields)[0].FieldType is var element && IsPointer(element)
            ? new OpaqueCodec<T>()
            : Instantiate<T>(typeof(InlineArrayCodec<,>), [typeof(T), element], Constructor<T>(), length);

    private static ValueCodec<T> Instantiate<T>(Type codec, Type[] arguments, params object?[] parameters) =>
        (ValueCodec<T>)Activator.CreateInstance(codec.MakeGenericType(arguments), parameters)!;

    private static int CountNameParts(Type type) =>
        1 + (type.HasElementType ? CountNameParts(type.GetElementType()!) : type.GenericTypeArguments.Sum(CountNameParts));

    private static bool IsPointer(Type type) => type.IsPointer || type.IsFunctionPointer;

    private static bool IsKey(Type type) => Type.GetTypeCode(type) is TypeCode.String or (>= TypeCode.SByte and <= TypeCode.UInt64);

    /// <summary>A class with a finalizer, such as an engine's node, owns something that its fields do not show.</summary>
    private static bool IsOpaque(Type type) =>
        type.IsAbstract || type.IsArray || type.IsEnum || type == typeof(object) || Lineage(type).Any(IsOffLimits) ||
        (!type.IsValueType && type.GetMethod("Finalize", Flattener.InstanceFields, [])?.DeclaringType != typeof(object) && Marks.Of(type) is null);

    /// <summary>The private fields of .NET's types and of this library's differ between versions, and wrong values in them can corrupt memory.</summary>
    private static bool IsOffLimits(Type type) =>
        type.Assembly == typeof(World).Assembly ||
        (type.Namespace is { } space && (space == "System" || space.StartsWith("System.", StringComparison.Ordinal)) &&
         !(type.IsValueType && type.IsAssignableTo(typeof(ITuple))));

    /// <summary>The type, and then its bases as far as they hold its data.</summary>
    private static IEnumerable<Type> Lineage(Type type)
    {
        for (Type? next = type; next is not null && next != typeof(object) && next != typeof(ValueType) && next != typeof(Behavior); next = next.BaseType)
        {
            yield return next;
        }
    }

    private static IEnumerable<Member> MembersOf(Type type) =>
        from field in type.GetFields(Flattener.InstanceFields | BindingFlags.DeclaredOnly)
        where !field.IsDefined(typeof(NonSerializedAttribute))
        orderby field.MetadataToken
        select new Member(
            Flattener.NameOf(field),
            [.. field.GetCustomAttributes<FormerlyAttribute>().SelectMany(formerly => formerly.Names).OfType<string>()],
            field.GetCustomAttribute<FixedBufferAttribute>() is { } buffer ? new BufferCodec(Find(buffer.ElementType), buffer.Length) : Find(field.FieldType),
            Locate(field));

    private static ValueCodec Find(Type type) =>
        typeof(Catalog).GetMethod(nameof(Catalog.Find))!.MakeGenericMethod(IsPointer(type) ? typeof(nint) : type).CreateDelegate<Func<ValueCodec>>()();

    private static Locator Locate(FieldInfo field)
    {
        Locator? compiled = null;
        return (ref owner) => ref (compiled ??= Compile(field))(ref owner);
    }

    /// <summary>Reflection gives a field's value but not its place, and <see cref="MemberLocation"/> can probe only for numbers.</summary>
    private static Locator Compile(FieldInfo field)
    {
        Type place = typeof(byte).MakeByRefType();
        var method = new DynamicMethod(field.Name, place, [place], typeof(Fallback).Module, skipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        if (!field.DeclaringType!.IsValueType)
        {
            code.Emit(OpCodes.Ldind_Ref);
        }

        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ret);
        return method.CreateDelegate<Locator>();
    }

    private static Func<T>? Constructor<T>()
    {
        if (typeof(T).GetConstructor(Flattener.InstanceFields, []) is { } constructor)
        {
            var invoker = ConstructorInvoker.Create(constructor);
            return () => (T)invoker.Invoke();
        }

        return typeof(T).IsValueType ? null : static () => (T)RuntimeHelpers.GetUninitializedObject(typeof(T));
    }
}
