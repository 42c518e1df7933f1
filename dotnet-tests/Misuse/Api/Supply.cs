using System.Runtime.CompilerServices;

namespace Ferrecs.Misuse.Api;

/// <summary>
/// Finds arguments for operations. A value of a library type comes from an operation that returns one.
/// </summary>
internal sealed class Supply
{
    private readonly Dictionary<Input, Choice[]?> _choices = [];
    private readonly Dictionary<Type, Operation> _makers = [];
    private readonly Dictionary<Operation, int[]> _sensible = [];

    public Supply(Operation[] operations)
    {
        // Each round finds the types that are one call further from a world.
        for (int known = -1; known < _makers.Count; _choices.Clear())
        {
            known = _makers.Count;
            Operation[] makers = [.. operations.Where(maker => IsLibrarys(maker.Result) &&
                !_makers.ContainsKey(maker.Result) && CanCall(maker) && !NeedsLoan(maker))];
            foreach (Operation maker in makers.OrderBy(maker => maker.Inputs.Length))
            {
                _makers.TryAdd(maker.Result, maker);
            }
        }
    }

    public bool CanCall(Operation operation) => operation.Inputs.All(input => ChoicesFor(input) is not null);

    /// <summary>How many values there are to choose from, for each input.</summary>
    public int[] Ranges(Operation operation) => Array.ConvertAll(operation.Inputs, input => ChoicesFor(input)!.Length);

    public object?[] Arguments(Operation operation, int[] picks, Scene scene) =>
        [.. operation.Inputs.Select((input, n) => ChoicesFor(input)![picks[n]](scene))];

    /// <summary>The picks that differ from <paramref name="picks"/> in one input.</summary>
    public IEnumerable<int[]> Variations(Operation operation, int[] picks) =>
        Ranges(operation).SelectMany((range, n) => Enumerable.Range(0, range).Where(pick => pick != picks[n])
            .Select(pick => (int[])[.. picks[..n], pick, .. picks[(n + 1)..]]));

    /// <summary>Picks with which the call goes through, if some are easily found.</summary>
    public int[] Sensible(Operation operation)
    {
        if (!_sensible.TryGetValue(operation, out int[]? found))
        {
            int[] first = _sensible[operation] = new int[operation.Inputs.Length];
            found = _sensible[operation] = NeedsLoan(operation) ? first
                : Variations(operation, first).Prepend(first).FirstOrDefault(GoesThrough, first);
        }

        return found;

        bool GoesThrough(int[] picks)
        {
            using var scene = new Scene();
            return Trial.Attempt(() => scene.Keep(operation.Call(Arguments(operation, picks, scene))));
        }
    }

    private static bool IsLibrarys(Type type) =>
        type.Assembly == typeof(World).Assembly && !type.IsByRef && !type.IsByRefLike;

    private static bool NeedsLoan(Operation operation) =>
        operation.Inputs.Any(input => Operation.LentField(input.Type) is not null);

    private static Choice[] Callbacks(Func<Action, object> make) =>
    [
        _ => make(() => { }),
        _ => make(() => throw new CarelessException()),
        scene => make(scene.World.Dispose),
        scene => make(() => scene.World.DespawnAll()),
    ];

    /// <summary>
    /// Adds the default value, one that is disposed, one of another world, and one of a disposed world.
    /// </summary>
    private static Choice[] WithSpoiled(Input input, Choice[] sound) =>
    [
        .. sound,
        .. input.Type.IsValueType
            ? [_ => RuntimeHelpers.GetUninitializedObject(input.Type)]
            : input.Name == "this" ? (Choice[])[] : [_ => null],
        .. input.Type.IsAssignableTo(typeof(IDisposable)) ? [scene => Disposed(sound[0](scene))] : (Choice[])[],
        scene => sound[0](scene.Keep(new Scene())),
        scene =>
        {
            Scene other = scene.Keep(new Scene());
            object? value = sound[0](other);
            other.World.Dispose();
            return value;
        },
    ];

    private static object? Disposed(object? value)
    {
        ((IDisposable)value!).Dispose();
        return value;
    }

    private static Array ArrayOf(Type type, int length, Func<object?> make)
    {
        var array = Array.CreateInstance(type, length);
        Enumerable.Range(0, length).ToList().ForEach(n => array.SetValue(make(), n));
        return array;
    }

    private Choice[]? ChoicesFor(Input input) =>
        _choices.TryGetValue(input, out Choice[]? known) ? known : _choices[input] = Find(input);

    private Choice[]? Find(Input input)
    {
        Type type = Operation.Boxable(input.Type);
        if (Samples.For(input with { Type = type }) is { } samples)
        {
            return IsLibrarys(type) && !Samples.IsExclusive(type) ? WithSpoiled(input, samples) : samples;
        }

        if (type.IsByRefLike)
        {
            return Operation.LentField(type) is null ? null : [_ => null];
        }

        if (type.IsEnum)
        {
            return [.. Enum.GetValues(type).Cast<object>().Take(3)
                .Concat([Enum.ToObject(type, -1), Enum.ToObject(type, 99)]).Select(value => (Choice)(_ => value))];
        }

        if (type.IsSubclassOf(typeof(Delegate)))
        {
            var make = new Lazy<Func<Action, Delegate>>(() => Actor.As(type));
            return [.. Callbacks(act => make.Value(act)), _ => null];
        }

        if (type.IsArray)
        {
            Type element = type.GetElementType()!;
            return ChoicesFor(input with { Type = element }) is not { } items ? null :
                [.. items.Select(item => (Choice)(scene => ArrayOf(element, 1, () => item(scene)))), _ => null,
                    _ => Array.CreateInstance(element, 0), scene => ArrayOf(element, 40, () => items[0](scene))];
        }

        if (Nullable.GetUnderlyingType(type) is { } inner)
        {
            return ChoicesFor(input with { Type = inner }) is { } values ? [.. values, _ => null] : null;
        }

        if (type.Assembly == typeof(Supply).Assembly)
        {
            return type.IsGenericType
                ? Callbacks(act => Activator.CreateInstance(type, act)!)
                : [_ => Activator.CreateInstance(type), .. type.IsValueType ? (Choice[])[] : [_ => null]];
        }

        return _makers.TryGetValue(type, out Operation? maker)
            ? WithSpoiled(input, [scene => scene.Keep(maker.Call(Arguments(maker, Sensible(maker), scene)))]) : null;
    }
}
