using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>
/// One world's resources. Each has a box of its own, so a reference to it survives other resources' coming and going.
/// </summary>
internal sealed class Resources : IFeature<Resources>
{
    private readonly WorldCore _world;
    private object?[] _byNumber = [];

    private Resources(WorldCore world) => _world = world;

    public bool EndsWithWorld => true;

    public static Resources Of(WorldCore world)
    {
        world.RefuseIfDisposed();
        return world.Features.Of<Resources>();
    }

    public static Resources Create(WorldCore world) => new(world);

    public bool Has<T>() => Find<T>() is not null;

    public ref T Get<T>(bool writes)
    {
        _world.CheckAccess(ComponentType<T>.Instance, writes);
        StrongBox<T> box = Find<T>() ?? throw new InvalidOperationException(
            $"The world has no resource {typeof(T).Name}. Call SetResource first, or test with HasResource.");
        return ref box.Value!;
    }

    public void Set<T>(T value)
    {
        Submission.CheckValue(value);
        _world.RefuseInJob("Setting a resource");
        using WorldAccess access = _world.Enter();
        ((StrongBox<T>)(Arrays.Reach(ref _byNumber, ComponentType<T>.Instance.Number) ??= new StrongBox<T>(value)))
            .Value = value;
    }

    public bool Remove<T>()
    {
        _world.RefuseInJob("Removing a resource");
        using WorldAccess access = _world.Enter();
        return Has<T>() && Interlocked.Exchange(ref _byNumber[ComponentType<T>.Instance.Number], null) is not null;
    }

    /// <summary>One more than the highest <see cref="ComponentType.Number"/> that a resource may have.</summary>
    public int NumberLimit => _byNumber.Length;

    /// <summary>The types of the resources, by number.</summary>
    public IEnumerable<ComponentType> Types =>
        Enumerable.Range(0, NumberLimit).Where(number => BoxAt(number) is not null).Select(ComponentType.FromNumber);

    /// <summary>The <see cref="StrongBox{T}"/> of the resource whose type has this number, if there is one.</summary>
    public IStrongBox? BoxAt(int number) =>
        _byNumber is var boxes && number < boxes.Length ? (IStrongBox?)boxes[number] : null;

    /// <summary>Sets a resource to a cell of an array of its type, which is not null.</summary>
    public void Put(WorldAccess _, ComponentType type, Array values, int row)
    {
        ref object? box = ref Arrays.Reach(ref _byNumber, type.Number);
        box = type.Box(values, row, (IStrongBox?)box);
    }

    /// <summary>Removes a resource, if the world has it.</summary>
    public void Drop(WorldAccess _, ComponentType type)
    {
        if (type.Number < _byNumber.Length)
        {
            _byNumber[type.Number] = null;
        }
    }

    private StrongBox<T>? Find<T>()
    {
        (object?[] boxes, int number) = (_byNumber, ComponentType<T>.Instance.Number);
        return number < boxes.Length ? Unsafe.As<StrongBox<T>?>(boxes[number]) : null;
    }
}
