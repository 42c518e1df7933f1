using System.Collections;
using System.Reflection;
using Ferrecs.Misuse.Api;

namespace Ferrecs.Misuse.Cases;

/// <summary>The whole public API, misused by rote. The short forms leave out most of the higher arities.</summary>
internal static class EveryOperation
{
    private static readonly Random s_random = new(1);

    [Case]
    public static void IsInTheCatalog()
    {
        Catalog[] catalogs = [Catalog.Unmanaged, Catalog.Classes];
        HashSet<int> covered = [.. catalogs.SelectMany(catalog => catalog.Operations.Where(catalog.Supply.CanCall))
            .Select(operation => operation.Token)];
        foreach (MethodBase member in Catalog.Declared.Where(member => !covered.Contains(member.MetadataToken)))
        {
            Trial.Require(false,
                $"{member.DeclaringType}: {member} cannot be called. Add values for its inputs to {nameof(Samples)}.");
        }

        Console.WriteLine($"{covered.Count} members, {Callbacks.All.Count} kinds of callback");
    }

    /// <summary>Default, stale, foreign, forged, null and absurd arguments, one at a time and then at random.</summary>
    [Case]
    public static void WithBadArguments()
    {
        foreach ((Supply supply, Operation operation) in Chosen())
        {
            int[] ranges = supply.Ranges(operation);
            IEnumerable<int[]> mixed = Enumerable.Range(0, ranges.Length < 2 ? 0 : Trial.Size(2, 20))
                .Select(_ => Array.ConvertAll(ranges, s_random.Next));
            foreach (int[] picks in supply.Variations(operation, supply.Sensible(operation)).Concat(mixed))
            {
                Trial.Step($"{operation.Name} with the picks {string.Join(", ", picks)}");
                using var scene = new Scene();
                Trial.Attempt(() => Use(scene.Keep(operation.Call(supply.Arguments(operation, picks, scene)))));
                scene.Exercise();
            }
        }
    }

    [Case]
    public static void InsideEveryCallback()
    {
        (Supply Supply, Operation Operation)[] chosen = [.. Chosen()];
        foreach ((Supply supply, Operation operation) in chosen)
        {
            int[] picks = supply.Sensible(operation);
            foreach ((string name, Action<Scene, Deed> host) in Callbacks.All.Where(
                each => Trial.IsLong || IsDrastic(operation) || Lends(each.Key, operation) || s_random.Next(5) == 0))
            {
                Trial.Step($"{operation.Name} inside {name}");
                using var scene = new Scene();
                (object?[]? arguments, bool swallows) = (null, s_random.Next(2) == 0);
                if (Trial.Attempt(() => arguments = supply.Arguments(operation, picks, scene)))
                {
                    Trial.Attempt(() => host(
                        scene, new Deed((ref Lent lent) => Call(scene, operation, arguments!, swallows, ref lent))));
                    scene.Exercise();
                }
            }
        }

        // Calls that were all refused for their arguments would prove little.
        string[] refused = [.. chosen.Where(each => !each.Operation.HasCompleted).Select(each => each.Operation.Name)];
        Console.WriteLine(
            $"{chosen.Length} operations, of which {refused.Length} never went through: {string.Join(", ", refused)}");
        Trial.Require(refused.Length < chosen.Length / 10, "too many operations never went through");
    }

    [Case]
    public static void AfterEveryCallbackHasThrown()
    {
        foreach ((string name, Action<Scene, Deed> host) in Callbacks.All)
        {
            Trial.Step(name);
            using var scene = new Scene();
            try
            {
                host(scene, new Deed((ref Lent _) => throw new CarelessException()));
                Trial.Require(false, $"{name} never ran, or its exception was lost");
            }
            catch (Exception thrown)
            {
                Trial.Require(thrown.GetBaseException() is CarelessException, $"{name} threw {thrown}");
            }

            scene.Exercise();
        }
    }

    /// <summary>
    /// Threads share each object, and call its members at random. Only the core's soundness is promised.
    /// </summary>
    [Case]
    public static void OnObjectsThatThreadsShare()
    {
        Supply supply = Catalog.Managed.Supply;
        IEnumerable<Operation> members = Catalog.Managed.Operations.Where(
            operation => operation.HasReceiver && operation.Arity <= 1 && supply.CanCall(operation));
        foreach (Operation[] family in members.GroupBy(operation => operation.Inputs[0].Type)
            .Where(family => !family.Key.IsByRefLike).Select(family => family.ToArray()))
        {
            for (int round = 0; round < Trial.Size(1, 20) * (1 + family.Length / 8); round++)
            {
                Race(supply, s_random.GetItems(family, 5));
            }
        }
    }

    /// <summary>The short form tries these in every callback, and the others in some.</summary>
    private static bool IsDrastic(Operation operation) =>
        operation.Arity == 0 && operation.HasReceiver && operation.Inputs[0].Type == typeof(World);

    private static bool Lends(string callback, Operation operation) =>
        callback is "a system" or "a walk of chunks" && operation.HasReceiver && operation.Inputs[0].Type.IsByRefLike;

    private static void Race(Supply supply, Operation[] operations)
    {
        int[][] picks = Array.ConvertAll(operations, supply.Sensible);
        Trial.Step($"a race of {string.Join(", ", operations.Select(operation => operation.Name))}");
        using var scene = new Scene();
        object?[][] arguments = [];
        if (Trial.Attempt(
            () => arguments = [.. operations.Select((operation, n) => supply.Arguments(operation, picks[n], scene))]))
        {
            Array.ForEach(arguments, own => own[0] = arguments[0][0]);
            Trial.Together(3, thread =>
            {
                for (int call = thread, refusals = 0; call < 300 && refusals < 30; call++)
                {
                    int n = call % operations.Length;
                    refusals += Trial.Attempt(() => Release(operations[n].Call(arguments[n])), racing: true) ? 0 : 1;
                }
            });
        }

        scene.HasRaced = true;

        static void Release(object? result) =>
            (result is World.WorldLock or IEnumerator ? result as IDisposable : null)?.Dispose();
    }

    private static IEnumerable<(Supply Supply, Operation Operation)> Chosen()
    {
        foreach ((Catalog catalog, int odds) in new[]
        {
            (Catalog.Unmanaged, 1),
            (Catalog.Managed, 6),
            (Catalog.Classes, 12),
        })
        {
            foreach (Operation operation in catalog.Operations.Where(catalog.Supply.CanCall))
            {
                bool isRepeat = catalog != Catalog.Unmanaged && operation.Arity == 0;
                if (!isRepeat && (Trial.IsLong || s_random.Next(odds * (operation.Arity > 1 ? 10 : 1)) == 0))
                {
                    yield return (catalog.Supply, operation);
                }
            }
        }
    }

    private static void Call(Scene scene, Operation operation, object?[] arguments, bool swallows, ref Lent lent)
    {
        try
        {
            Use(scene.Keep(operation.Call(arguments, ref lent)));
        }
        catch (Exception thrown) when (swallows)
        {
            Trial.Judge(thrown);
        }
    }

    /// <summary>Does what a result is for, since many calls only build something.</summary>
    private static void Use(object? result)
    {
        _ = result?.ToString();
        _ = result is IEnumerable sequence and not string ? sequence.Cast<object>().Take(100).Count() : 0;
        string? last = result switch
        {
            Batch => nameof(Batch.Submit),
            EntityQuery => nameof(EntityQuery.Execute),
            EntityTemplate => nameof(EntityTemplate.Spawn),
            _ => null,
        };
        foreach (string name in (string[])[last ?? "Compile", "Build"])
        {
            if (result?.GetType().GetMethod(name, []) is { } method)
            {
                Use(method.Invoke(result, BindingFlags.DoNotWrapExceptions, null, null, null));
            }
        }
    }
}
