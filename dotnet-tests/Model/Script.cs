namespace Ferrecs.Tests.Model;

/// <summary>A command buffer, beside what each of its commands does to the model.</summary>
/// <param name="simulation">Where the commands will be flushed.</param>
/// <param name="dice">Picks the commands.</param>
/// <param name="mayFail">Whether to record commands that can be refused.</param>
internal sealed class Script(Simulation simulation, Dice dice, bool mayFail) : IDisposable
{
    private readonly CommandBuffer _buffer = new();
    private readonly List<Command> _commands = [];
    private readonly List<int> _placeholders = [];
    private Dictionary<int, Entity> _spawned = [];

    public void Dispose() => _buffer.Dispose();

    public void RecordSpawn()
    {
        (string? name, string tag) = (mayFail ? dice.Name() : null, dice.Tag());
        EntityCommands spawn = _buffer.Spawn(name).WithTag(tag);
        Dictionary<Slot, object> values = [];
        for (int left = dice.Below(4); left > 0; left--)
        {
            var slot = new Slot(dice.KindIn());
            slot.Kind.With(spawn, values[slot] = dice.ValueFor(slot));
        }

        _placeholders.Add(spawn.PlaceholderId);
        var subject = new Subject(default, spawn.PlaceholderId);
        Record(subject, $"spawn {name} {tag} {string.Join(' ', values)}", isSpawn: true, change: (model, entity) =>
        {
            if (name is not null && model.Rename(entity, name) == Outcome.NameTaken)
            {
                return Outcome.NameTaken;
            }

            model.Edit(entity, traits => traits with { Tags = traits.Tags.Add(tag) });
            return model.Add(entity, [.. values.Select(held => (held.Key, held.Value))]);
        });
    }

    public void RecordChange()
    {
        Subject subject = PickSubject();
        var slot = new Slot(dice.HeldBy(subject.Entity)?.Kind is { } held && dice.OneIn(2) ? held : dice.KindIn());
        (Kind kind, object value, string tag) = (slot.Kind, dice.ValueFor(slot), dice.Tag());
        switch (dice.Below(mayFail ? 9 : 6))
        {
            case 0:
                _buffer.AddTag(subject.Target, tag);
                Record(subject, $"tag {tag}", (model, e) => model.Edit(e, t => t with { Tags = t.Tags.Add(tag) }));
                break;
            case 1:
                kind.RecordRemove(_buffer, subject);
                Record(
                    subject,
                    $"remove {slot}",
                    (model, e) => model.Remove(e, RemoveConflict.Allow, Pattern.Exactly(slot)));
                break;
            case 2:
                subject.Either(_buffer.Despawn, _buffer.Despawn);
                Record(subject, "despawn", (model, e) => model.Despawn(e));
                break;
            case 3:
                kind.RecordWrite(_buffer, subject, value);
                Record(subject, $"write {slot} = {value}", (model, e) => model.Write(e, slot, value));
                break;
            case 4 or 5:
                RecordRelation(subject, dice.Pick(Kind.All.Except([Kind.Shared])));
                break;
            case 6:
                kind.RecordSet(_buffer, subject, value);
                Record(
                    subject,
                    $"set {slot} = {value}",
                    (model, e) => model[e].ContainsKey(slot) ? model.Write(e, slot, value) : Outcome.Invalid);
                break;
            default:
                kind.RecordAdd(_buffer, subject, value);
                Record(subject, $"add {slot} = {value}", (model, e) => model.AddIdly(e, slot, value));
                break;
        }
    }

    public void Flush()
    {
        Assert.Equal(_commands.Count, _buffer.Count);
        simulation.HasQueuedBuffer = simulation.IsLocked;
        if (_placeholders.Count == 0)
        {
            simulation.Change("flush", () => _buffer.Playback(simulation.World), Apply);
        }
        else
        {
            _spawned = _buffer.Flush(simulation.World);
            _placeholders.ForEach(placeholder => simulation.Spawned(_spawned[placeholder], []));
            simulation.Change("flushed", () => { }, Apply);
        }

        Assert.Equal(0, _buffer.Count);
    }

    /// <summary>Removes a relation, adds it, or both. An addition on its own may fail.</summary>
    private void RecordRelation(Subject subject, Kind kind)
    {
        (Subject target, object value) = (PickSubject(), kind.Value(dice.Below(1000)));
        if (!mayFail || dice.OneIn(2))
        {
            kind.RecordUnrelate(_buffer, subject, target);
            Record(
                subject,
                $"unrelate {kind}({target})",
                (model, e) => model.Remove(e, RemoveConflict.Allow, Pattern.Exactly(new Slot(kind, Resolve(target)))));
        }

        if (!dice.OneIn(4))
        {
            kind.RecordRelate(_buffer, subject, value, target);
            Record(subject, $"relate {kind}({target}) = {value}", (model, e) => model.IsAlive(Resolve(target))
                ? model.AddIdly(e, new Slot(kind, Resolve(target)), value)
                : Outcome.Applied);
        }
    }

    private Subject PickSubject() =>
        _placeholders.Count > 0 && dice.OneIn(2) ? new Subject(default, dice.Pick(_placeholders))
        : dice.OneIn(8) && simulation.Handles.Where(handle => !handle.Alive).ToArray() is { Length: > 0 } dead
            ? new Subject(dice.Pick(dead))
            : new Subject(dice.Concrete());

    private Entity Resolve(Subject subject) => subject.Placeholder is int id ? _spawned[id] : subject.Entity;

    private void Record(Subject subject, string text, Func<PlainWorld, Entity, Outcome> change, bool isSpawn = false)
    {
        simulation.Log($"record {subject} {text}");
        _commands.Add(new Command(subject, isSpawn, change));
    }

    private Outcome Apply(PlainWorld model)
    {
        Outcome outcome = Outcome.Applied;
        foreach (Command command in _commands.Where(command => model.IsAlive(Resolve(command.Subject))))
        {
            Entity entity = Resolve(command.Subject);
            outcome = outcome == Outcome.Applied ? command.Change(model, entity) : outcome;
            if (outcome != Outcome.Applied && command.IsSpawn)
            {
                model.Despawn(entity);
            }
        }

        return outcome;
    }

    private sealed record Command(Subject Subject, bool IsSpawn, Func<PlainWorld, Entity, Outcome> Change);
}
