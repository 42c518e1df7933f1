using System.Runtime.CompilerServices;

namespace Ferrecs;

public partial class World
{
    /// <summary>Sets the world's one value of a type, at once even under a lock. The world never disposes it.</summary>
    public void SetResource<T>(T value) where T : notnull
    {
        Submission.CheckValue(value);
        using WorldAccess access = Core.EnterToChange("Setting a resource");
        if (access.ResourceHave(ComponentType<T>.Instance, true, out _))
        {
            ((T[])ResourceCache.Ask(access, ComponentType<T>.Instance))[0] = value;
        }
    }

    /// <summary>A resource, in place. The reference is good until the resource is removed.</summary>
    /// <exception cref="InvalidOperationException">There is none.</exception>
    public ref T Resource<T>() where T : notnull => ref Resource<T>(writes: true);

    /// <summary>A resource for reading, which is all that a parallel system with <c>Reads</c> may do.</summary>
    /// <exception cref="InvalidOperationException">There is none.</exception>
    public ref readonly T ReadResource<T>() where T : notnull => ref Resource<T>(writes: false);

    /// <summary>Whether there is a resource of the type.</summary>
    public bool HasResource<T>() where T : notnull => ResourceCache.Of(Core, ComponentType<T>.Instance).Length > 0;

    /// <summary>Removes a resource.</summary>
    /// <returns>False if there was none.</returns>
    public bool RemoveResource<T>() where T : notnull
    {
        using WorldAccess access = Core.EnterToChange("Removing a resource");
        return access.ResourceHave(ComponentType<T>.Instance, false, out bool removed) && removed;
    }

    private ref T Resource<T>(bool writes)
    {
        Array values = ResourceCache.Of(Core, ComponentType<T>.Instance);
        Core.CheckAccess(ComponentType<T>.Instance, writes);
        return ref Arrays.At(values.Length > 0 ? Unsafe.As<T[]>(values) : throw new InvalidOperationException(
            $"The world has no resource {typeof(T).Name}. Call SetResource first, or test with HasResource."), 0);
    }
}
