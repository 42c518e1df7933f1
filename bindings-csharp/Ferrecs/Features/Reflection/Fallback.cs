using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Ferrecs.Generated;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Makes, by reflection, the codecs that the source generator would have declared.</summary>
[UnconditionalSuppressMessage("Trimming", "IL2026", Justification = Unreachable)]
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

    /// <summary>The trimmer replaces it with a constant, as <c>ILLink.Substitutions.xml</c> says.</summary>
    public static bool IsEnabled => RuntimeFeature.IsDynamicCodeSupported &&
        (!AppContext.TryGetSwitch("Ferrecs.RuntimeReflection", out bool on) || on);

    public static ValueCodec<T> Describe<T>()
    {
        Type type = typeof(T);
        Type[] arguments = type.GenericTypeArguments;
        return ShapeOf(type) switch
        {
            Shape.Array => Instantiate<T>(typeof(ArrayCodec<>), [type.GetElementType()!]),
            Shape.Grid => DescribeGrid<T>(type.GetElementType()!),
            Shape.Queue => Instantiate<T>(typeof(QueueCodec<>), arguments),
            Shape.Stack => Instantiate<T>(typeof(StackCodec<>), arguments),
            Shape.List => Instantiate<T>(typeof(ListCodec<>), arguments),
            Shape.Set => Instantiate<T>(typeof(SetCodec<>), arguments),
            Shape.Nullable => Instantiate<T>(typeof(NullableCodec<>), arguments),
            Shape.Map => Instantiate<T>(typeof(MapCodec<,>), arguments),
            Shape.InlineArray => DescribeInlineArray<T>(type.GetCustomAttribute<InlineArrayAttribute>()!.Length),
            Shape.Abstract => Instantiate<T>(typeof(AbstractCodec<>), [type]),
            Shape.Struct or Shape.Class => new CompositeCodec<T>(Constructor<T>(), static fields =>
            {
                fields.Members.AddRange(Lineage(typeof(T)).Reverse().SelectMany(MembersOf));
                fields.Construct = ConstructorWithParameters<T>(fields.Members);
            }),
            _ => new OpaqueCodec<T>(),
        };
    }

    /// <summary>
    /// Whether a type is neither .NET's nor an engine's nor this library's, so its subtypes are searched for.
    /// </summary>
    public static bool IsProgram(Type type) => !SchemaRules.IsOffLimits(new Facts(type)) && !EngineTypes.Has(type);

    /// <summary>The types of an assembly that have objects of their own.</summary>
    public static Type[] InstantiableIn(Assembly assembly)
    {
        Type?[] types;
        try
        {
            types = assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            types = partly.Types;
        }

        return [.. types.OfType<Type>().Where(
            type => type is { IsAbstract: false, ContainsGenericParameters: false, IsByRefLike: false })];
    }

    /// <summary>
    /// Makes known the subtypes of a program's type among some, or the collections behind one of .NET's interfaces.
    /// </summary>
    public static void AddSubtypes(ValueCodec codec, IEnumerable<Type> candidates)
    {
        Type type = codec.Type;
        candidates = codec.Kind == ValueKind.Surrogate ? []
            : IsProgram(type) ? candidates
            : type is not { IsInterface: true, Namespace: "System.Collections.Generic" } ? []
            : type.GenericTypeArguments switch
            {
                [var element] => [element.MakeArrayType(), .. ((Type[])[typeof(List<>), typeof(HashSet<>)]).Select(
                    open => open.MakeGenericType(element))],
                [_, _] and var pair => [typeof(Dictionary<,>).MakeGenericType(pair)],
                _ => [],
            };
        foreach (Type subtype in candidates.Where(other => other != type && type.IsAssignableFrom(other)))
        {
            ComponentType.Of(subtype);
        }
    }

    /// <summary>Makes known the marked types of an assembly, which may have been built without the generator.</summary>
    public static void AddMarked(Assembly library, Type[] types)
    {
        IEnumerable<Type?> own = types.Where(type => type.IsDefined(typeof(ReflectAttribute), inherit: false));
        foreach (Type? type in own.Concat(library.GetCustomAttributes<ReflectAttribute>().Select(mark => mark.Type)))
        {
            if (type is { ContainsGenericParameters: false, IsByRefLike: false, IsPointer: false } &&
                type != typeof(void))
            {
                ComponentType.Of(type);
            }
        }
    }

    /// <summary>Makes known a type that generated code cannot name.</summary>
    public static void AddHidden(Assembly assembly, string name)
    {
        if (assembly.GetType(name) is { } type)
        {
            ComponentType.Of(type);
        }
    }

    private static ValueCodec<T> DescribeGrid<T>(Type element) => Instantiate<T>(
        typeof(GridCodec<,>), [typeof(T), element],
            (Func<int[], T>)(lengths => (T)(object)Array.CreateInstance(element, lengths)));

    private static ValueCodec<T> DescribeInlineArray<T>(int length) =>
        typeof(T).GetFields(Flattener.InstanceFields)[0].FieldType is var element && IsPointer(element)
            ? new OpaqueCodec<T>()
            : Instantiate<T>(typeof(InlineArrayCodec<,>), [typeof(T), element], Constructor<T>(), length);

    private static ValueCodec<T> Instantiate<T>(Type codec, Type[] arguments, params object?[] parameters) =>
        (ValueCodec<T>)Activator.CreateInstance(codec.MakeGenericType(arguments), parameters)!;

    private static Shape ShapeOf(Type type) => type switch
    {
        _ when type.IsEnum || CountNamedTypes(type) > SchemaRules.MaxNamedTypes => Shape.Opaque,
        { IsArray: true } when IsPointer(type.GetElementType()!) => Shape.Opaque,
        { IsArray: true } => type.IsSZArray ? Shape.Array : type.GetArrayRank() > 1 ? Shape.Grid : Shape.Opaque,
        { IsInterface: true } => Shape.Abstract,
        _ => SchemaRules.ShapeOf(new Facts(type), () => Marks.Of(type) is not null),
    };

    private static int CountNamedTypes(Type type) =>
        1 + (type.HasElementType ? [type.GetElementType()!] : type.GenericTypeArguments).Sum(CountNamedTypes);

    private static bool IsPointer(Type type) => type.IsPointer || type.IsFunctionPointer;

    private static ConstructorInfo? PlainConstructor(Type type) => type.GetConstructor(Flattener.InstanceFields, []);

    /// <summary>The type, and then its bases as far as they hold its data.</summary>
    private static IEnumerable<Type> Lineage(Type type)
    {
        for (Type? next = type; next is not null && !SchemaRules.IsRoot(new Facts(next).Name); next = next.BaseType)
        {
            yield return next;
        }
    }

    private static IEnumerable<Member> MembersOf(Type type) =>
        from field in type.GetFields(Flattener.InstanceFields | BindingFlags.DeclaredOnly)
        where !field.IsDefined(typeof(NonSerializedAttribute)) && !IsSignal(field)
        orderby field.MetadataToken
        select new Member(
            Flattener.NameOf(field),
            [.. field.GetCustomAttributes<FormerlyAttribute>().SelectMany(formerly => formerly.Names).OfType<string>()],
            field.GetCustomAttribute<FixedBufferAttribute>() is { } buffer
                ? new BufferCodec(Find(buffer.ElementType), buffer.Length)
                : Find(field.FieldType),
            Locate(field));

    /// <summary>Godot's own generator adds such a field for each signal.</summary>
    private static bool IsSignal(FieldInfo field) =>
        field.Name.StartsWith("backing_", StringComparison.Ordinal) && field.FieldType.IsSubclassOf(typeof(Delegate));

    private static ValueCodec Find(Type type) =>
        typeof(Catalog).GetMethod(nameof(Catalog.Find))!.MakeGenericMethod(IsPointer(type) ? typeof(nint) : type)
            .CreateDelegate<Func<ValueCodec>>()();

    private static Locator Locate(FieldInfo field)
    {
        Locator? compiled = null;
        return (ref owner) => ref (compiled ??= Compile(field))(ref owner);
    }

    /// <summary>
    /// Reflection gives a field's value but not its place, and <see cref="MemberLocation"/> can probe only for numbers.
    /// </summary>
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
        if (PlainConstructor(typeof(T)) is { } constructor)
        {
            var invoker = ConstructorInvoker.Create(constructor);
            return () => (T)invoker.Invoke();
        }

        return typeof(T).IsValueType ? null : static () => (T)RuntimeHelpers.GetUninitializedObject(typeof(T));
    }

    /// <summary>
    /// Without a plain one, the first constructor whose parameters are all for fields, or else the first of all.
    /// </summary>
    private static Func<ConstructorArguments<T>, T>? ConstructorWithParameters<T>(List<Member> members)
    {
        static bool IsPassable(Type type) => !type.IsByRef && !type.IsByRefLike && !IsPointer(type);

        bool needsNone = PlainConstructor(typeof(T)) is not null || EngineTypes.Has(typeof(T));
        ConstructorInfo? constructor = needsNone || typeof(T).IsAssignableTo(typeof(ITuple)) ? null : (
            from candidate in typeof(T).GetConstructors(Flattener.InstanceFields)
            let parameters = candidate.GetParameters()
            where (candidate.IsPublic || candidate.IsAssembly) &&
                (parameters is not [var only] || only.ParameterType != typeof(T))
            where parameters.All(parameter => IsPassable(parameter.ParameterType))
            orderby !parameters.All(parameter => members.Exists(member => member.IsFor(parameter.Name ?? ""))),
            candidate.MetadataToken
            select candidate).FirstOrDefault();
        if (constructor is null)
        {
            return null;
        }

        MethodInfo argument =
            typeof(Fallback).GetMethod(nameof(Argument), BindingFlags.Static | BindingFlags.NonPublic)!;
        var invoker = ConstructorInvoker.Create(constructor);
        var getters = Array.ConvertAll(constructor.GetParameters(), parameter =>
            (Func<ConstructorArguments<T>, object?>)argument.MakeGenericMethod(typeof(T), parameter.ParameterType)
                .Invoke(null, [parameter])!);
        return arguments => (T)invoker.Invoke(Array.ConvertAll(getters, get => get(arguments)).AsSpan());
    }

    private static Func<ConstructorArguments<T>, object?> Argument<T, TArgument>(ParameterInfo parameter)
    {
        // Metadata has the default of a nullable enum as a number.
        TArgument declared = (parameter.HasDefaultValue ? parameter.DefaultValue : null) switch
        {
            TArgument value => value,
            { } number when Nullable.GetUnderlyingType(typeof(TArgument)) is { IsEnum: true } type =>
                (TArgument)Enum.ToObject(type, number),
            _ => default!,
        };
        return arguments => arguments.Get(parameter.Name ?? "", declared);
    }

    private sealed class Facts(Type type) : ITypeFacts
    {
        public string Name => type.IsNested ? "" : $"{type.Namespace}.{type.Name}";

        public string Namespace => type.Namespace ?? "";

        public ITypeFacts? Base => type.BaseType is { } parent ? new Facts(parent) : null;

        public bool IsOfFerrecs => type.Assembly == typeof(World).Assembly;

        public bool IsValueType => type.IsValueType;

        public bool IsAbstract => type.IsAbstract;

        public bool IsInlineArray => type.IsDefined(typeof(InlineArrayAttribute));

        public bool HasFinalizer =>
            type.GetMethod("Finalize", Flattener.InstanceFields | BindingFlags.DeclaredOnly, []) is not null;

        public bool HasPlainConstructor => PlainConstructor(type) is not null;
    }
}
