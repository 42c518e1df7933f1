using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Worlds;

namespace Ferrecs.Templates;

/// <summary>What a template spawns, whatever its arity: components with a value, and components that each spawn needs a value for.</summary>
internal sealed class Blueprint(WorldCore world)
{
    private readonly List<Term> _needed = [];
    private readonly List<(Term Component, Action<CommandWriter> Write)> _configured = [];
    private CommandWriter? _encoded;

    public void Configure<T>(T value, Match match)
    {
        Submission.CheckAddition(value, match);
        Term component = Term.Of<T>(match);
        RefuseNeeded(component, "given a value");
        _configured.RemoveAll(part => part.Component == component);
        _configured.Add((component, writer => writer.Add(value, match)));
        _encoded = null;
    }

    /// <summary>Sets the parent or the base, in place of an earlier one.</summary>
    public void Relate<TMarker>(Entity target) where TMarker : struct
    {
        Match match = Markers.MatchOf(target);
        _configured.RemoveAll(part => part.Component.Type is ComponentType<TMarker>);
        Configure(default(TMarker), match);
    }

    public void Remove<T>(Match match)
    {
        Term pattern = Term.Of<T>(match);
        RefuseNeeded(pattern, "removed");
        if (_configured.RemoveAll(part => Selects(pattern, part.Component)) == 0)
        {
            throw new InvalidOperationException($"The template has no Component matching {Describe(pattern)}. Remove only what was added.");
        }

        _encoded = null;
    }

    public Blueprint Need<T>(Match match)
    {
        Term component = Term.Of<T>(match);
        RefuseNeeded(component, "needed again");
        if (_configured.Exists(part => part.Component == component))
        {
            throw new InvalidOperationException($"The template has a value for {Describe(component)} already. Remove that before calling Needs.");
        }

        _needed.Add(component);
        _encoded = null;
        return this;
    }

    /// <summary>Spawns at least one entity. The caller writes the needed components, which are the first items, in order.</summary>
    public NewRows Spawn(int count) => Spawning.Many(world, _encoded ??= Encode(), count);

    /// <summary>Calls a factory for each entity before any is spawned.</summary>
    public T[] Collect<T>(int count, Func<int, T> factory)
    {
        ArgumentNullException.ThrowIfNull(factory);
        Spawning.Admit(world);
        T[] values = count > Entity.MaxCount ? throw Errors.TooManyEntities() : new T[Math.Max(count, 0)];
        for (int n = 0; n < values.Length; n++)
        {
            values[n] = factory(n);
        }

        return values;
    }

    public static void CheckValues<T>(ReadOnlySpan<T> values, int count, string name)
    {
        if (values.Length != count)
        {
            throw new ArgumentException($"There are {values.Length} values of {typeof(T).Name} for {count} entities. Pass spans of one length.", name);
        }

        for (int n = 0; !typeof(T).IsValueType && n < values.Length; n++)
        {
            Submission.CheckValue(values[n]);
        }
    }

    private static bool Selects(Term pattern, Term component) => pattern.Type == component.Type && pattern.Match.Accepts(component.Match);

    private static string Describe(Term component) => Errors.Describe(component.Type, component.Match);

    private void RefuseNeeded(Term pattern, string action)
    {
        foreach (Term needed in _needed)
        {
            if (Selects(pattern, needed))
            {
                throw new InvalidOperationException($"{Describe(needed)} is required at each spawn, so it cannot be {action}. Pass its value to Spawn.");
            }
        }
    }

    private CommandWriter Encode()
    {
        CommandWriter writer = new CommandWriter().Begin(Op.Change, Mode.Strict, 0);
        foreach (Term needed in _needed)
        {
            writer.AddBlank(needed.Type, needed.Match);
        }

        foreach ((_, Action<CommandWriter> write) in _configured)
        {
            write(writer);
        }

        return writer;
    }
}

/// <summary>A template's hold on its blueprint, which ends when the template is disposed or consumed by Needs.</summary>
internal struct BlueprintHold(Blueprint blueprint)
{
    private Blueprint? _blueprint = blueprint;
    private bool _consumed;

    public readonly Blueprint Value => _blueprint ?? throw new ObjectDisposedException(
        nameof(EntityTemplate), _consumed ? "Needs has consumed this template. Use the one that it returned." : "The template is disposed. Start a new one.");

    public Blueprint PassOn<T>(Match needed)
    {
        Blueprint passed = Value.Need<T>(needed);
        (_blueprint, _consumed) = (null, true);
        return passed;
    }

    public void Release()
    {
        if (!_consumed)
        {
            _ = Value;
            _blueprint = null;
        }
    }
}
