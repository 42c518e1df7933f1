// Not Stride, and not for a game: just enough of the shape of Stride.Engine to compile and test BeltScript without it.
using Stride.Core.Mathematics;

namespace Stride.Engine;

public abstract class SyncScript
{
    public Entity Entity { get; } = new();

    public Game Game { get; } = new();

    public abstract void Start();

    public abstract void Update();

    public abstract void Cancel();
}

public sealed class Game
{
    public (TimeSpan Total, TimeSpan Elapsed) UpdateTime { get; set; }
}

public sealed class Entity
{
    private readonly Dictionary<Type, object> _components = [];

    public TransformComponent Transform => GetOrCreate<TransformComponent>();

    public T GetOrCreate<T>() where T : class, new() =>
        (T)(_components[typeof(T)] = _components.GetValueOrDefault(typeof(T)) ?? new T());
}

public sealed class TransformComponent
{
    public Vector3 Position { get; set; }
}

public sealed class InstancingComponent
{
    public object? Type { get; set; }
}

public sealed class InstancingUserArray
{
    public Matrix[] WorldMatrices { get; private set; } = [];

    public int InstanceCount { get; private set; }

    public void UpdateWorldMatrices(Matrix[] matrices, int count) => (WorldMatrices, InstanceCount) = (matrices, count);
}
