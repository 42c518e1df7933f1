using System.Reflection;
using System.Reflection.Emit;

namespace Ferrecs.Misuse.Api;

/// <summary>Whatever takes a class, and calls it back.</summary>
internal sealed class Actor(Action act) : UpdateSystemBase, IWorldModule
{
    public Action? Starting { get; init; }

    public Action? Ending { get; init; }

    /// <summary>A delegate of any type that calls an action, and gives true or a default value.</summary>
    public static Func<Action, Delegate> As(Type type)
    {
        MethodInfo shape = type.GetMethod("Invoke")!;
        var method = new DynamicMethod(type.Name, shape.ReturnType,
            [typeof(Action), .. shape.GetParameters().Select(parameter => parameter.ParameterType)], typeof(Actor),
            skipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Callvirt, typeof(Action).GetMethod(nameof(Action.Invoke))!);
        if (shape.ReturnType == typeof(bool))
        {
            code.Emit(OpCodes.Ldc_I4_1);
        }
        else if (shape.ReturnType != typeof(void))
        {
            code.Emit(OpCodes.Ldloc, code.DeclareLocal(shape.ReturnType));
        }

        code.Emit(OpCodes.Ret);
        return act => method.CreateDelegate(type, act);
    }

    public override void OnStart(World world) => Starting?.Invoke();

    public override void Update(World world, FrameTime time) => act();

    public void Import(World world) => act();

    protected override void Dispose(bool disposing)
    {
        Ending?.Invoke();
        base.Dispose(disposing);
    }
}

/// <summary>A struct action of every arity.</summary>
internal readonly struct Actor<TA, TB, TC, TD, TE, TF, TG, TH>(Action? act) :
    IAction<TA>,
    IAction<TA, TB>,
    IAction<TA, TB, TC>,
    IAction<TA, TB, TC, TD>,
    IAction<TA, TB, TC, TD, TE>,
    IAction<TA, TB, TC, TD, TE, TF>,
    IAction<TA, TB, TC, TD, TE, TF, TG>,
    IAction<TA, TB, TC, TD, TE, TF, TG, TH>
    where TA : notnull where TB : notnull where TC : notnull where TD : notnull
    where TE : notnull where TF : notnull where TG : notnull where TH : notnull
{
    public void Run(ref TA comp0) => act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1) => act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2) => act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2, ref TD comp3) => act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2, ref TD comp3, ref TE comp4) => act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2, ref TD comp3, ref TE comp4, ref TF comp5) =>
        act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2, ref TD comp3, ref TE comp4, ref TF comp5, ref TG comp6) =>
        act?.Invoke();

    public void Run(ref TA comp0, ref TB comp1, ref TC comp2, ref TD comp3, ref TE comp4, ref TF comp5, ref TG comp6,
        ref TH comp7) => act?.Invoke();
}

/// <summary>A link, a key or a sort key whose comparisons call back.</summary>
internal sealed class Touchy(Action act) : IComparable<Touchy>
{
    public int CompareTo(Touchy? other) => GetHashCode();

    public override bool Equals(object? obj) => GetHashCode() == 0 && obj is Touchy;

    public override int GetHashCode()
    {
        act();
        return 0;
    }
}
