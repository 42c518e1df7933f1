namespace Ferrecs.Api;

/// <summary>
/// What a template spawns, whatever its arity: components with a value, and components that each spawn needs a value
/// for.
/// </summary>
/// <remarks>
/// The needed components never change, so no race can leave a spawn with a column that its template does not fill.
/// </remarks>
internal sealed class Blueprint
{
    private readonly WorldCore _world;
    private readonly Term[] _needed;
    private readonly bool _needsNoKey;

    /// <summary>Replaced, never changed.</summary>
    private Preset[] _presets;
    private Encoded? _encoded;

    public Blueprint(WorldCore world)
        : this(world, [], [])
    {
    }

    private Blueprint(WorldCore world, Term[] needed, Preset[] presets)
    {
        (_world, _needed, _presets) = (world, needed, presets);
        _needsNoKey = Array.TrueForAll(needed, static term => term.Match.IsPlain);
    }

    public WorldCore World => _world;

    /// <summary>Whether a spawn is that of <see cref="Ferrecs.World.SpawnWith{C0}"/> with the needed values.</summary>
    public bool HasOnlyPlainNeeds => _presets.Length == 0 && _needsNoKey;

    public void Configure<T>(T value, Match match)
    {
        Submission.CheckAddition(value, match);
        Term component = Term.Of<T>(match);
        RefuseNeeded(component, "given a value");
        Keep([.. PresetsBut(component), new Preset(component, writer => writer.Add(value, match))]);
    }

    /// <summary>Sets the parent or the base, in place of an earlier one.</summary>
    public void Relate<TMarker>(Entity target) where TMarker : struct
    {
        Match match = Markers.MatchOf(target);
        Keep(PresetsBut(Term.Of<TMarker>(Match.Any)));
        Configure(default(TMarker), match);
    }

    public void Remove<T>(Match match)
    {
        Term pattern = Term.Of<T>(match);
        RefuseNeeded(pattern, "removed");
        Preset[] left = PresetsBut(pattern);
        if (left.Length == _presets.Length)
        {
            throw new InvalidOperationException(
                $"The template has no Component matching {Describe(pattern)}. Remove only what was added.");
        }

        Keep(left);
    }

    /// <summary>A blueprint like this one that needs one more component.</summary>
    public Blueprint Need<T>(Match match)
    {
        Term component = Term.Of<T>(match);
        RefuseNeeded(component, "needed again");
        Preset[] presets = _presets;
        foreach (Preset preset in presets)
        {
            if (preset.Component == component)
            {
                throw new InvalidOperationException(
                    $"The template has a value for {Describe(component)} already. Remove that before calling Needs.");
            }
        }

        return new Blueprint(_world, [.. _needed, component], presets);
    }

    /// <summary>
    /// Spawns at least one entity. The caller fills the <see cref="Cells"/> of each needed component.
    /// </summary>
    public NewRows Spawn(int count)
    {
        // A spawn writes the keys of its links into the command, so it has such a command to itself.
        Encoded? known = _encoded is { HasLinks: false } shared ? shared : Interlocked.Exchange(ref _encoded, null);
        Encoded encoded = known is not null && known.Presets == _presets ? known : Encode(_presets);
        NewRows rows = Spawning.Many(_world, encoded.Command, count);
        _encoded = encoded;
        return rows;
    }

    public void Reserve(int count) => Spawning.Reserve(_world, Encode(_presets).Command, count);

    /// <summary>The new rows' values of a needed component.</summary>
    public Span<T> Cells<T>(in NewRows rows, int needed) => rows.Cells<T>(_needed[needed].Match.Key);

    /// <summary>Calls a factory for each entity before any is spawned.</summary>
    public T[] Collect<T>(int count, Func<int, T> factory)
    {
        ArgumentNullException.ThrowIfNull(factory);
        Spawning.Admit(_world);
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
            throw new ArgumentException($"There are {values.Length} values of {typeof(T).Name} for {count} entities. " +
                "Pass spans of one length.", name);
        }

        for (int n = 0; !typeof(T).IsValueType && n < values.Length; n++)
        {
            Submission.CheckValue(values[n]);
        }
    }

    private static bool Selects(Term pattern, Term component) =>
        pattern.Type == component.Type && pattern.Match.Accepts(component.Match);

    private static string Describe(Term component) => Errors.Describe(component.Type, component.Match);

    private Preset[] PresetsBut(Term pattern) => Array.FindAll(_presets, preset => !Selects(pattern, preset.Component));

    /// <summary>Drops the command too, which would keep the old values alive.</summary>
    private void Keep(Preset[] presets) => (_presets, _encoded) = (presets, null);

    private void RefuseNeeded(Term pattern, string action)
    {
        foreach (Term needed in _needed)
        {
            if (Selects(pattern, needed))
            {
                throw new InvalidOperationException(
                    $"{Describe(needed)} is required at each spawn, so it cannot be {action}. " +
                    "Pass its value to Spawn.");
            }
        }
    }

    private Encoded Encode(Preset[] presets)
    {
        CommandWriter command = new CommandWriter().Begin(Op.Change, Mode.Strict, 0);
        foreach (Term needed in _needed)
        {
            command.AddBlank(needed.Type, needed.Match);
        }

        foreach (Preset preset in presets)
        {
            preset.Write(command);
        }

        return new Encoded(presets, command, Array.Exists(presets, preset => preset.Component.Match.IsLink));
    }

    /// <summary>A component that has a value, and how to add the two to a command.</summary>
    private readonly record struct Preset(Term Component, Action<CommandWriter> Write);

    /// <summary>The command that spawns, and what it was made from.</summary>
    private sealed record Encoded(Preset[] Presets, CommandWriter Command, bool HasLinks);
}
