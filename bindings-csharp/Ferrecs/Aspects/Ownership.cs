using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Aspects;

/// <summary>One world's aspects, and a copy of the core's record of which owns each type and which types are shared, for direct reads.</summary>
internal sealed class Ownership
{
    private readonly WorldCore _world;
    private Aspect?[] _owners = [];
    private Aspect[] _aspects;
    private ComponentType[] _shared = [];

    public Ownership(WorldCore world) => (_world, _aspects) = (world, [new Aspect(world, 0, "main")]);

    /// <summary>Replaced, never changed, so any thread may read it.</summary>
    public Aspect[] Aspects => _aspects;

    public Aspect Main => _aspects[0];

    public bool IsStrict { get; private set; }

    public void SetStrict(bool strict)
    {
        using Guard guard = _world.Enter();
        Native.ferrecs_world_set_strict(_world.Handle, strict ? 1u : 0u);
        IsStrict = strict;
        ForgetAnswers();
    }

    public Aspect AspectOf(ComponentType type) => OwnerOf(type) ?? Main;

    public bool AnyShared => _shared.Length > 0;

    public bool IsShared(ComponentType type) => Array.IndexOf(_shared, type) >= 0;

    public void Share(ComponentType type)
    {
        _world.RefuseInJob("Sharing a type");
        _world.Call((Self: this, Type: type, type.Token), static (handle, call) =>
        {
            // Whatever needs memory comes before the core's half.
            ComponentType[] shared = call.Self.IsShared(call.Type) ? call.Self._shared : [.. call.Self._shared, call.Type];
            uint status = Native.ferrecs_type_share(handle, call.Token);
            call.Self._shared = status == (uint)Status.Ok ? shared : call.Self._shared;
            return status;
        });
    }

    /// <summary>Refuses a type that a strict world has no owner for.</summary>
    public void Check(ComponentType type)
    {
        if (IsStrict && !type.IsUniversal && OwnerOf(type) is null)
        {
            throw Errors.Unowned(type.Type);
        }
    }

    public Aspect Add(string name, Type[] owns)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (Array.Exists(_aspects, aspect => aspect.Name == name))
        {
            throw new ArgumentException($"The world has an aspect named \"{name}\" already. Choose another name.", nameof(name));
        }

        return Own(null, name, owns);
    }

    public void Own(Aspect aspect, Type[] types) => Own(aspect, aspect.Name, types);

    private ComponentType Ownable(Type type) => type == typeof(Entity)
        ? throw new InvalidOperationException($"All aspects of {_world.Facade.Name} share the entities, so none can own Entity. Wrap it in a type of your own.")
        : ComponentType.Of(type);

    private unsafe Aspect Own(Aspect? aspect, string name, Type[] types)
    {
        ArgumentNullException.ThrowIfNull(types);
        _world.RefuseInJob("Changing aspects");
        ComponentType[] owned = Array.ConvertAll(types, Ownable);
        uint[] tokens = Array.ConvertAll(owned, type => type.Token);
        Outcome? failure;
        using (_world.Enter())
        {
            aspect ??= new Aspect(_world, _aspects.Length, name);
            // Whatever needs memory comes before the core's half.
            Aspect[] aspects = aspect.Id < _aspects.Length ? _aspects : [.. _aspects, aspect];
            _world.Heap.ExpectAspect(aspect.Id);
            Array.ForEach(owned, type => Arrays.Reach(ref _owners, type.Number));
            fixed (uint* first = tokens)
            {
                failure = _world.Finish(Native.ferrecs_world_own(_world.Handle, (uint)aspect.Id, (nint)first, (uint)tokens.Length));
            }

            if (failure is null)
            {
                _aspects = aspects;
                foreach (ComponentType type in owned)
                {
                    _owners[type.Number] = aspect;
                }

                ForgetAnswers();
            }
        }

        failure?.Throw(_world);
        return aspect;
    }

    private void ForgetAnswers()
    {
        _world.Archetypes.ForgetCaches();
        _world.Queries.ForgetShortcuts();
    }

    private Aspect? OwnerOf(ComponentType type)
    {
        Aspect?[] owners = _owners;
        return type.Number < owners.Length ? owners[type.Number] : null;
    }
}
