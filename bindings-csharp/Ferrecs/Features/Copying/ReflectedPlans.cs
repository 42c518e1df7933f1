using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Ferrecs.Copying;

/// <summary>Makes plans where there is a JIT, from all the fields that a type has.</summary>
[UnconditionalSuppressMessage("AOT", "IL3050", Justification = "It is called only where there is dynamic code.")]
[UnconditionalSuppressMessage("Trimming", "IL2055", Justification = Kept)]
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = Kept)]
[UnconditionalSuppressMessage("Trimming", "IL2075", Justification = Kept)]
internal static class ReflectedPlans
{
    private const string Kept = "The trimmer keeps every field that holds data, and no type argument has constraints.";

    public static CopyPlan Make(object sample)
    {
        Type type = sample.GetType();
        if (sample is Array array)
        {
            return new ArrayPlan(array, LayoutOf(type.GetElementType()!));
        }

        if (type.IsPrimitive || type.IsEnum || (Assets.Includes(type) && !type.IsValueType))
        {
            return new CopyPlan(type);
        }

        if (Assets.DefinitionOf(type) == typeof(List<>))
        {
            int versionAt = OffsetOf(type.GetField("_version", Flattener.InstanceFields)!, sample);
            Type[] element = type.GenericTypeArguments;
            return (CopyPlan)Activator.CreateInstance(
                typeof(ListPlan<>).MakeGenericType(element), LayoutOf(element[0]), versionAt)!;
        }

        FieldInfo[] fields = [.. FieldLayout.FieldsOf(type)];
        FieldLayout layout = type.IsValueType ? LayoutOf(type) : LayoutOf(fields, sample);

        // An object that cannot change keeps its identity, so that it stays equal to a static field's.
        return layout.IsEmpty && fields.All(field => field.IsInitOnly) ? new CopyPlan(type)
            : new ObjectPlan(type, layout, type.IsValueType ? null : CompileClone(type, fields), Rehashers.Of(sample));
    }

    /// <summary>The layout of a variable of a type.</summary>
    public static FieldLayout LayoutOf(Type type)
    {
        if (FieldLayout.OfLeaf(type) is { } leaf)
        {
            return leaf;
        }

        FieldInfo[] fields = type.GetFields(Flattener.InstanceFields);
        FieldLayout layout = LayoutOf(fields, null);
        if (!layout.IsEmpty && type.GetCustomAttribute<InlineArrayAttribute>() is { } inline)
        {
            layout = layout.Repeat(inline.Length, FieldLayout.StrideOf(Array.CreateInstance(fields[0].FieldType, 1)));
        }

        return layout.References.Length > 0 && Assets.Covers(type) ? layout.WithoutReferences() : layout;
    }

    /// <summary>Where a field starts in a struct, or in the data of <paramref name="instance"/>.</summary>
    public static unsafe int OffsetOf(FieldInfo field, object? instance)
    {
        var method =
            new DynamicMethod(field.Name, typeof(nint), [typeof(object), typeof(nint)], typeof(World).Module, true);
        ILGenerator code = method.GetILGenerator();
        code.Emit(instance is null ? OpCodes.Ldarg_1 : OpCodes.Ldarg_0);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Conv_U);
        code.Emit(OpCodes.Ret);

        // SAFETY: the instance is pinned while addresses are taken. In place of a struct, one byte serves, since
        // the code at most reads the first to check for null.
        byte probe = 0;
        ref byte data = ref instance is null ? ref probe : ref Arrays.DataOf(instance);
        fixed (byte* start = &data)
        {
            return (int)(method.CreateDelegate<Func<object?, nint, nint>>()(instance, (nint)start) - (nint)start);
        }
    }

    private static FieldLayout LayoutOf(FieldInfo[] fields, object? instance) => FieldLayout.Join(
        from field in fields
        let layout = LayoutOf(field.FieldType)
        where !layout.IsEmpty
        select (OffsetOf(field, instance), layout));

    /// <summary>Does what <c>MemberwiseClone</c> does, without its call into the runtime.</summary>
    private static Func<object, object> CompileClone(Type type, FieldInfo[] fields)
    {
        var method =
            new DynamicMethod(type.Name, typeof(object), [typeof(Type), typeof(object)], typeof(World).Module, true);
        ILGenerator code = method.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Call, ((Func<Type, object>)Allocate).Method);
        foreach (FieldInfo field in fields)
        {
            code.Emit(OpCodes.Dup);
            code.Emit(OpCodes.Ldarg_1);
            code.Emit(OpCodes.Ldfld, field);
            code.Emit(OpCodes.Stfld, field);
        }

        code.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<object, object>>(type);
    }

    [UnconditionalSuppressMessage("Trimming", "IL2067", Justification = "An object of the type exists.")]
    private static object Allocate(Type type) => RuntimeHelpers.GetUninitializedObject(type);
}
