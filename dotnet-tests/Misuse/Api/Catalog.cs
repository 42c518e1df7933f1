using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Ferrecs.Misuse.Api;

/// <summary>
/// Every public operation of the library, found by reflection, so that a new one is misused from its first day.
/// </summary>
internal sealed class Catalog
{
    private const BindingFlags Members = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static;

    private static readonly Assembly s_library = typeof(World).Assembly;

    private readonly Type[] _components;
    private readonly Type[] _others;

    /// <param name="components">What stands in for the first type parameter, the second, and so on.</param>
    private Catalog(params Type[] components)
    {
        _components = components;
        _others = [typeof(Label), typeof(Pet), typeof(Position), typeof(Actor<,,,,,,,>)
            .MakeGenericType(components), typeof(int)];
        IEnumerable<Type> owners = Types.OrderBy(type => type.FullName, StringComparer.Ordinal)
            .Select(type => type.IsGenericType ? Close(type.GetGenericArguments(), 0, type.MakeGenericType) : type)
            .OfType<Type>().Where(HasOperations);
        Operations = [.. owners.SelectMany(
            owner => MembersOf(owner).Select(member => Close(owner, member)).OfType<Operation>())];
        Supply = new Supply(Operations);
    }

    public static Catalog Unmanaged => field ??= new(
        typeof(Position), typeof(Velocity), typeof(Health), typeof(Label), typeof(Cargo), typeof(Mass), typeof(Marked),
            typeof(Heat));

    public static Catalog Managed => field ??= new(
        typeof(Label), typeof(Cargo), typeof(Marked), typeof(Position), typeof(Heat), typeof(Mass), typeof(Velocity),
            typeof(Health));

    /// <summary>For the members that take only classes. It also names one type several times.</summary>
    public static Catalog Classes => field ??= new([.. Enumerable.Repeat(typeof(Label), 8)]);

    /// <summary>What a program can call, whatever is made of it here.</summary>
    public static IEnumerable<MethodBase> Declared =>
        Types.SelectMany(type => MembersOf(type).Where(member => member.DeclaringType == type));

    public Operation[] Operations { get; }

    public Supply Supply { get; }

    /// <summary>
    /// All but what the source generator calls, which describes types for the whole process and sees no world.
    /// </summary>
    private static IEnumerable<Type> Types => s_library.GetExportedTypes()
        .Where(type => !Operation.IsRefs(type))
        .Where(type => !type.IsSubclassOf(typeof(Delegate)) && type.Namespace != "Ferrecs.Generated");

    /// <summary>The members of an abstract class are otherwise reached through its subclasses.</summary>
    private static bool HasOperations(Type type) => !type.IsAbstract || type.IsSealed || Samples.Has(type);

    /// <summary>An init accessor cannot be called on a finished object.</summary>
    private static IEnumerable<MethodBase> MembersOf(Type type) => type.GetMethods(Members)
        .Where(method => !method.IsAbstract && method.DeclaringType!.Assembly == s_library)
        .Where(method => !method.ReturnParameter.GetRequiredCustomModifiers().Contains(typeof(IsExternalInit)))
        .Concat<MethodBase>(type.GetConstructors())
        .OrderBy(member => member.MetadataToken);

    private Operation? Close(Type owner, MethodBase member) =>
        member is MethodInfo { IsGenericMethodDefinition: true } method
        ? Close(method.GetGenericArguments(), owner.GetGenericArguments().Length, arguments =>
            new Operation(owner, method.MakeGenericMethod(arguments)))
        : new Operation(owner, member);

    /// <summary>
    /// Gives each type parameter the type for its name or position or, where a constraint objects, another.
    /// </summary>
    private T? Close<T>(Type[] parameters, int position, Func<Type[], T> make) where T : class
    {
        Type[] preferred = [.. parameters.Select(parameter => parameter.Name switch
        {
            "U" or "K" or "TKey" => typeof(int),
            "SELF" => typeof(Entity),
            "V" => typeof(Vector2),
            _ => _components[position++ % _components.Length],
        })];
        Type[][] replaced = [.. from n in Enumerable.Range(0, parameters.Length) from other in _others select (Type[])[
            .. preferred[..n], other, .. preferred[(n + 1)..]]];
        foreach (Type[] arguments in replaced.Prepend(preferred).Where(
            arguments => arguments.Zip(parameters).All(Fits)))
        {
            try
            {
                return make(arguments);
            }
            catch (ArgumentException)
            {
            }
        }

        return null;
    }

    /// <summary>The runtime leaves the constraint <c>unmanaged</c> to compilers.</summary>
    private static bool Fits((Type Argument, Type Parameter) pair) =>
        pair.Argument != typeof(Cargo) ||
            !pair.Parameter.CustomAttributes.Any(attribute => attribute.AttributeType.Name == "IsUnmanagedAttribute");
}
