using System.Runtime.InteropServices;
using Ferrecs.Reflection;

namespace Ferrecs.Scenes;

/// <summary>
/// A scene's values that only C# can make, made before the world changes. The scene must outlive it.
/// </summary>
internal sealed unsafe class HostedValues
{
    private readonly HostedValue* _listed;
    private readonly bool _namesEntities;
    private readonly ObjectReader _objects;
    private readonly Dictionary<uint, (ComponentType Type, Array Values)> _byToken = [];
    private readonly int[] _rows;

    /// <summary>Runs every constructor, so call it outside the guard.</summary>
    public HostedValues(nint scene)
    {
        // SAFETY: the list and the graph stay as they are until the scene is freed.
        Library.SceneHosted(scene, out HostedContents parts);
        _listed = (HostedValue*)parts.values;
        (_objects, _namesEntities) = (new ObjectReader(parts.graph, (int)parts.length), parts.names_entities != 0);
        (_rows, Links) = (new int[parts.count], new Match[parts.links]);
        Dictionary<uint, int> counts = [];
        for (int index = 0; index < _rows.Length; index++)
        {
            _rows[index] = CollectionsMarshal.GetValueRefOrAddDefault(counts, _listed[index].token, out _)++;
        }

        foreach ((uint token, int count) in counts)
        {
            ComponentType type = ComponentType.FromToken(token)!;
            _byToken[token] = (type, SchemaTable.CodecOf(type).NewArray(count));
        }

        Read();
    }

    /// <summary>What each of the scene's links stands for.</summary>
    public Match[] Links { get; }

    /// <summary>
    /// If values name entities, makes all again, now that those exist. A set could not be patched instead.
    /// </summary>
    public bool Rebind()
    {
        if (_namesEntities)
        {
            _objects.Restart();
            Read();
        }

        return _namesEntities;
    }

    /// <summary>Puts the resources, and the values that wait for no prefab into their rows.</summary>
    public void Store(WorldAccess access, Entity[] entities, ReadOnlySpan<ulong> links)
    {
        for (int index = 0; index < _rows.Length; index++)
        {
            if (_listed[index].is_due != 0)
            {
                Store(access, entities, links, default(DueValue) with { Hosted = index });
            }
        }
    }

    /// <summary>Puts a value into its row, with the fields that the file leaves to a prefab.</summary>
    public void Store(WorldAccess access, Entity[] entities, ReadOnlySpan<ulong> links, in DueValue due)
    {
        (HostedValue value, int row) = (_listed[due.Hosted], _rows[due.Hosted]);
        (ComponentType type, Array values) = _byToken[value.token];
        ulong key = value.link >= 0 ? links[value.link] : value.target < 0
            ? KeyBits.Plain
            : entities[value.target].ToRaw();
        if (due.Source != 0)
        {
            // SAFETY: the core keeps the positions until the next stage.
            var fields = new ReadOnlySpan<int>(due.Fields, due.FieldCount);
            type.Codec!.CopyFields(CellOf(access, new Entity(due.Source), type, key), (values, row), fields);
        }

        (Array column, int cell) = value.owner < 0
            ? (ResourceCache.Ask(access, type), 0)
            : CellOf(access, entities[value.owner], type, key);
        Array.Copy(values, row, column, cell, 1);
    }

    private static (Array, int) CellOf(WorldAccess access, Entity entity, ComponentType type, ulong key) =>
        (Reading.Find(access, entity, type, key, out int row)!, row);

    private void Read()
    {
        _objects.Migrate();
        for (int index = 0; index < _rows.Length; index++)
        {
            HostedValue value = _listed[index];
            (ComponentType type, Array values) = _byToken[value.token];
            WireReader reader = _objects.At((int)value.start, (int)value.end);
            SchemaTable.CodecOf(type).Read(values, _rows[index], 1, ref reader);
            if (value.link >= 0)
            {
                Links[value.link] = new Match(KeyBits.Link | (uint)type.Number, values.GetValue(_rows[index]));
            }
        }
    }
}
