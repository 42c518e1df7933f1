using Ferrecs.Reflection;
using Ferrecs.Systems;

namespace Ferrecs.Explorer;

/// <summary>Applies the writes that the core has checked, by the calls that a program would make.</summary>
internal static unsafe class Edits
{
    /// <summary>
    /// Runs constructors and observers, so call it outside the guard. What they throw goes to the write's client.
    /// </summary>
    public static void ApplyAndReport(WorldCore world, in NativeWrite write)
    {
        (Entity spawned, string? failure) = (default, null);
        try
        {
            spawned = Apply(world, write);
        }
        catch (Exception thrown)
        {
            failure = Describe(thrown);
        }

        using WorldAccess access = world.Enter();
        access.ExplorerFinish((nint)write.pending, spawned, failure);
    }

    /// <summary>Gives the new entity, if there is one.</summary>
    private static Entity Apply(WorldCore world, in NativeWrite write)
    {
        (var entity, var match) = (new Entity(write.entity), new Match(write.key));
        switch ((WriteKind)write.kind)
        {
            case WriteKind.Spawn:
                // SAFETY: the data is the name, and stays until the write is finished.
                return Spawn(world, write.data == 0
                    ? null
                    : new string((char*)write.data, 0, (int)write.length / sizeof(char)), parent: entity);
            case WriteKind.Despawn:
                entity.Despawn();
                break;
            case WriteKind.Set:
                TypeOf(write).Write(entity, ValueOf(write), 0, match);
                break;
            case WriteKind.Remove:
                Changing.Remove(entity, TypeOf(write), match, default);
                break;
            case WriteKind.SetResource:
                Array value = ValueOf(write);
                using (WorldAccess access = world.Enter())
                {
                    Resources.Of(world).Put(access, TypeOf(write), value, 0);
                }

                break;
            case var kind:
                SystemHandle? system = Scheduler.Of(world).HandleOf(write.number);
                (system ?? throw new ObjectDisposedException(nameof(SystemHandle))).Enabled =
                    kind == WriteKind.ResumeSystem;
                break;
        }

        return default;
    }

    private static Entity Spawn(WorldCore world, string? name, Entity parent)
    {
        Entity entity = world.Facade.Spawn();
        try
        {
            entity.Name = name;
            return parent == default ? entity : entity.ChildOf(parent);
        }
        catch when (entity.Alive)
        {
            entity.Despawn();
            throw;
        }
    }

    private static ComponentType TypeOf(in NativeWrite write) =>
        ComponentType.FromToken(write.number)
            ?? throw new NotSupportedException("The component's type was registered from C. Change it there.");

    /// <summary>An array that holds the write's value alone.</summary>
    private static Array ValueOf(in NativeWrite write)
    {
        ComponentType type = TypeOf(write);
        if (type.IsEmpty)
        {
            return type.Allocate(1);
        }

        ValueCodec codec = SchemaTable.CodecOf(type);
        Array values = codec.NewArray(1);
        var objects = new ObjectReader(write.data, (int)write.length);
        objects.Migrate();
        WireReader reader = objects.First;
        codec.Read(values, 0, 1, ref reader);
        return values;
    }

    private static string Describe(Exception thrown)
    {
        string cause = $"The program threw {thrown.GetType().Name}, perhaps after the change was made";
        try
        {
            return $"{cause}: {thrown.Message}";
        }
        catch (Exception)
        {
            // Message is user code too.
            return $"{cause}.";
        }
    }
}
