using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Storage;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Scenes;

/// <summary>A scene's resources and its components that hold references, made before the world changes. The scene must outlive it.</summary>
internal sealed unsafe class HostedValues
{
    private readonly HostedValue* _listed;
    private readonly Dictionary<uint, (ComponentType Type, Array Values)> _byToken = [];
    private readonly int[] _rows;

    /// <summary>Runs every constructor, so call it outside the guard.</summary>
    public HostedValues(nint scene)
    {
        int length;
        _listed = (HostedValue*)Native.ferrecs_scene_hosted(scene, (nint)(&length));
        Dictionary<uint, int> counts = [];
        _rows = new int[length];
        for (int index = 0; index < _rows.Length; index++)
        {
            _rows[index] = CollectionsMarshal.GetValueRefOrAddDefault(counts, _listed[index].token, out _)++;
        }

        foreach ((uint token, int count) in counts)
        {
            ComponentType type = ComponentType.FromToken(token)!;
            _byToken[token] = (type, SchemaTable.CodecOf(type).NewArray(count));
        }

        Read(all: true);
    }

    /// <summary>Makes the values that name entities again, now that those exist. A set could not be patched instead.</summary>
    public void Rebind() => Read(all: false);

    /// <summary>Puts the values into the rows that the core has left for them. It needs the guard.</summary>
    public void Store(WorldCore world, Resources resources, Entity[] entities)
    {
        for (int index = 0; index < _rows.Length; index++)
        {
            HostedValue value = _listed[index];
            (ComponentType type, Array values) = _byToken[value.token];
            if (value.owner < 0)
            {
                resources.Put(type, values, _rows[index]);
                continue;
            }

            Record place = world.Heap.PlaceOf(world.Ownership.AspectOf(type).Id, entities[value.owner]);
            ulong key = value.target < 0 ? Keys.Plain : entities[value.target].ToRaw();
            Array.Copy(values, _rows[index], world.Archetypes.Guarded(place.Archetype).Find(type, key)!, place.Row, 1);
        }
    }

    private void Read(bool all)
    {
        for (int index = 0; index < _rows.Length; index++)
        {
            HostedValue value = _listed[index];
            if (all || value.names_entities != 0)
            {
                (ComponentType type, Array values) = _byToken[value.token];
                var reader = new WireReader(new((void*)value.wire, (int)value.length));
                SchemaTable.CodecOf(type).Read(values, _rows[index], 1, ref reader);
            }
        }
    }
}
