using System.Reflection;
using System.Reflection.Emit;
using Ferrecs.Systems;

namespace Ferrecs.Misuse.Api;

/// <summary>The arguments that cannot be boxed. Those that a callback does not have stay at their defaults.</summary>
internal ref struct Lent
{
    public EntityRef Entity;
    public EntityChunk Chunk;
    public SystemContext Context;
    public ChunkWalk.Enumerator Walk;
}

/// <summary>A receiver or a parameter.</summary>
internal readonly record struct Input(Type Type, string Name);

/// <summary>One public method, accessor or constructor, with its type parameters filled in.</summary>
internal sealed class Operation
{
    private readonly MethodBase _member;
    private readonly Type _owner;
    private readonly Lazy<Thunk> _thunk;

    public Operation(Type owner, MethodBase member)
    {
        (_owner, _member, _thunk) = (owner, member, new(Compile));
        IEnumerable<Input> parameters = member.GetParameters().Select(
            parameter => new Input(Dereference(parameter.ParameterType), parameter.Name!));
        Inputs = [.. HasReceiver ? [new Input(owner, "this")] : (Input[])[], .. parameters];
        Result = member is MethodInfo method ? method.ReturnType : owner;
        Name = $"{owner.Name}.{member.Name}({string.Join(", ", parameters.Select(parameter => parameter.Type.Name))})";
        Arity = owner.GetGenericArguments().Length + (member.IsGenericMethod ? member.GetGenericArguments().Length : 0);
    }

    private delegate object? Thunk(object?[] arguments, ref Lent lent);

    public string Name { get; }

    public Input[] Inputs { get; }

    public Type Result { get; }

    public int Arity { get; }

    public int Token => _member.MetadataToken;

    public bool HasReceiver => _member is MethodInfo { IsStatic: false };

    /// <summary>Whether some call has returned without an exception.</summary>
    public bool HasCompleted { get; private set; }

    public static FieldInfo? LentField(Type type) =>
        Array.Find(typeof(Lent).GetFields(), field => field.FieldType == type);

    /// <summary>
    /// Whether it is one of the <see cref="Refs{C0, C1}"/>, whose items are read by the call that gives it.
    /// </summary>
    public static bool IsRefs(Type type) => type.IsByRefLike && type.Name.StartsWith("Refs`", StringComparison.Ordinal);

    /// <summary>The array that stands in for a span, or else the type itself.</summary>
    public static Type Boxable(Type type) =>
        type.IsByRefLike && type.Name is "Span`1" or "ReadOnlySpan`1"
            ? type.GetGenericArguments()[0].MakeArrayType()
            : type;

    /// <summary>Gives the result, if it can be boxed.</summary>
    public object? Call(object?[] arguments, ref Lent lent)
    {
        object? result = _thunk.Value(arguments, ref lent);
        HasCompleted = true;
        return result;
    }

    public object? Call(object?[] arguments)
    {
        Lent nothing = default;
        return Call(arguments, ref nothing);
    }

    private static Type Dereference(Type type) => type.IsByRef ? type.GetElementType()! : type;

    private static void Load(ILGenerator code, int position, Type type, bool byReference, bool inPlace)
    {
        if (LentField(type) is { } field)
        {
            code.Emit(OpCodes.Ldarg_1);
            code.Emit(byReference ? OpCodes.Ldflda : OpCodes.Ldfld, field);
            return;
        }

        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Ldc_I4, position);
        code.Emit(OpCodes.Ldelem_Ref);
        code.Emit(inPlace ? OpCodes.Unbox : OpCodes.Unbox_Any, Boxable(type));
        if (type.IsByRefLike)
        {
            code.Emit(OpCodes.Call, type.GetMethod("op_Implicit", [Boxable(type)])!);
        }

        if (byReference && !inPlace)
        {
            Spill(code, type);
        }
    }

    private static void Spill(ILGenerator code, Type type)
    {
        LocalBuilder local = code.DeclareLocal(type);
        code.Emit(OpCodes.Stloc, local);
        code.Emit(OpCodes.Ldloca, local);
    }

    /// <summary>Reflection's own calls take no span or other ref struct.</summary>
    private Thunk Compile()
    {
        var thunk = new DynamicMethod(Name, typeof(object), [typeof(object[]), typeof(Lent).MakeByRefType()],
            typeof(Operation), skipVisibility: true);
        ILGenerator code = thunk.GetILGenerator();
        if (HasReceiver)
        {
            Load(code, 0, _owner, _owner.IsValueType, inPlace: _owner.IsValueType);
        }

        foreach (ParameterInfo parameter in _member.GetParameters())
        {
            Load(code, parameter.Position + (HasReceiver ? 1 : 0), Dereference(parameter.ParameterType),
                parameter.ParameterType.IsByRef, inPlace: false);
        }

        if (_member is MethodInfo method)
        {
            code.Emit(HasReceiver && !_owner.IsValueType ? OpCodes.Callvirt : OpCodes.Call, method);
        }
        else
        {
            code.Emit(OpCodes.Newobj, (ConstructorInfo)_member);
        }

        Finish(code);
        return thunk.CreateDelegate<Thunk>();
    }

    private void Finish(ILGenerator code)
    {
        Type result = Dereference(Result);
        if (Result.IsByRef)
        {
            code.Emit(OpCodes.Ldobj, result);
        }

        if (IsRefs(result))
        {
            LocalBuilder refs = code.DeclareLocal(result);
            code.Emit(OpCodes.Stloc, refs);
            foreach (PropertyInfo item in result.GetProperties())
            {
                code.Emit(OpCodes.Ldloca, refs);
                code.Emit(OpCodes.Call, item.GetMethod!);
                code.Emit(OpCodes.Ldobj, Dereference(item.PropertyType));
                code.Emit(OpCodes.Pop);
            }
        }
        else if (result.IsByRefLike && result.GetMethod("Dispose") is { } dispose)
        {
            Spill(code, result);
            code.Emit(OpCodes.Call, dispose);
        }
        else if (result != typeof(void))
        {
            code.Emit(result.IsByRefLike ? OpCodes.Pop : OpCodes.Nop);
        }

        if (result.IsByRefLike || result == typeof(void))
        {
            code.Emit(OpCodes.Ldnull);
        }
        else
        {
            code.Emit(OpCodes.Box, result);
        }

        code.Emit(OpCodes.Ret);
    }
}
