using Ferrecs;
using Stride.Core.Mathematics;
using Stride.Engine;
using EcsEntity = Ferrecs.Entity;
using Entity = Stride.Engine.Entity;

namespace Asteroids;

/// <summary>Draws its entity's model once for each asteroid.</summary>
public sealed class BeltScript : SyncScript
{
    private readonly InstancingUserArray _instances = new();
    private Belt _belt = null!;
    private EcsEntity _followed;

    public int Count { get; set; } = 20_000;

    /// <summary>An entity of the scene, such as a light, that rides on one asteroid.</summary>
    public Entity? Rider { get; set; }

    public override void Start()
    {
        _belt = new Belt(Count);
        _followed = Count > 0 ? _belt.World.All.Random() : default;
        Entity.GetOrCreate<InstancingComponent>().Type = _instances;
    }

    public override void Update()
    {
        _belt.Move((float)Game.UpdateTime.Elapsed.TotalSeconds);
        _instances.UpdateWorldMatrices(_belt.GatherMatrices(out int count), count);
        if (Rider is not null && _followed.Alive)
        {
            Rider.Transform.Position = _followed.Read<Matrix>().TranslationVector;
        }
    }

    public override void Cancel() => _belt.Dispose();
}
