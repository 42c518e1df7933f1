using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Reflection;
using Ferrecs.Snapshots;

namespace Ferrecs.Scenes;

/// <summary>
/// One load: the core reads and checks the file, constructors run, and only then does the world change.
/// </summary>
internal sealed class Loading(WorldCore world) : IDisposable
{
    private static readonly UTF8Encoding s_exactUtf8 =
        new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    /// <summary>The pinned keys of the scene's tags, and then of its links.</summary>
    private readonly List<ulong> _keys = [];
    private nint _scene;
    private nint _schemas;

    public static LoadResult Run(WorldCore world, ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        world.RefuseIfDisposed();
        using var loading = new Loading(world);
        loading.Decode(bytes, options);
        var values = new HostedValues(loading._scene);
        loading.PinKeys(values);
        Entity[] entities = options.ValidateOnly ? [] : loading.Apply(values, options.Replace);
        return new LoadResult(entities, loading.Texts(warnings: true));
    }

    /// <summary>A text with a stray surrogate stays UTF-16, so that the core reports where that is.</summary>
    public static byte[] BytesOf(string json, long limit)
    {
        ArgumentNullException.ThrowIfNull(json);
        // A character takes at least one byte, so a text that is sure to be refused is not copied.
        Library.EnsureLoaded();
        Library.CheckSize((ulong)json.Length, (ulong)limit);
        try
        {
            return s_exactUtf8.GetBytes(json);
        }
        catch (EncoderFallbackException)
        {
            return [0xff, 0xfe, .. MemoryMarshal.AsBytes(json.AsSpan())];
        }
    }

    public void Dispose()
    {
        UnpinKeys();
        if (_scene != 0)
        {
            Library.SceneFree(_scene);
        }
    }

    private void Decode(ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        _schemas = SchemaTable.Sync();
        using WorldAccess access = world.Enter();
        access.SceneDecode(_schemas, bytes, options.Settings, out _scene);
        access.NameFailure("Loading");
    }

    /// <summary>It runs the code that compares linked objects.</summary>
    private void PinKeys(HostedValues values)
    {
        UnpinKeys();
        foreach (Match link in Texts(warnings: false).Select(Match.Link).Concat(values.Links))
        {
            _keys.EnsureCapacity(_keys.Count + 1);
            _keys.Add(world.Links.Pin(link));
        }

        Library.SceneCheckKeys(_scene, CollectionsMarshal.AsSpan(_keys));
    }

    private void UnpinKeys()
    {
        _keys.ForEach(world.Links.Unpin);
        _keys.Clear();
    }

    private Entity[] Apply(HostedValues values, bool replace)
    {
        List<Exception>? observed = Clear(replace);
        Entity[] entities = Claim();
        try
        {
            if (values.Rebind())
            {
                PinKeys(values);
            }
        }
        catch
        {
            using WorldAccess access = world.Enter();
            access.SceneAbandon(_scene);
            throw;
        }

        using (WorldAccess access = world.Enter())
        {
            world.RefuseIfDisposed();
            Fill(access, values, entities);
        }

        if (observed is not null)
        {
            ExceptionDispatchInfo.Throw(observed is [var only] ? only : new AggregateException(observed));
        }

        return entities;
    }

    /// <summary>Gives the entities all that the file says.</summary>
    private void Fill(WorldAccess access, HostedValues values, Entity[] entities)
    {
        ReadOnlySpan<ulong> keys = CollectionsMarshal.AsSpan(_keys);
        if (!access.SceneFill(_scene, keys))
        {
            return;
        }

        ReadOnlySpan<ulong> links = keys[^values.Links.Length..];
        values.Store(access, entities, links);
        while (access.SceneNextStage(_scene, _schemas, keys, out Span<DueValue> due, out bool ran) && ran)
        {
            foreach (ref readonly DueValue value in due)
            {
                values.Store(access, entities, links, value);
            }
        }
    }

    /// <summary>Despawns everything, or else takes from updated prefabs what the file no longer has.</summary>
    /// <returns>
    /// What observers have thrown. That waits until the file is loaded, or the world would stay empty.
    /// </returns>
    private List<Exception>? Clear(bool replace)
    {
        List<Exception>? observed = null;
        Failure? failure;
        using (WorldAccess access = world.Enter())
        {
            _ = replace ? access.SceneClear() : access.ScenePrune(_scene);
            failure = access.PostponeFlush();
        }

        try
        {
            world.Locks.Flush(failure?.ToException());
        }
        catch (Exception thrown) when (failure is null)
        {
            observed = [thrown];
        }

        // Observers have spawned entities. They hear of those too, but nothing that they do then is kept.
        if (replace && world.Facade.Count > 0)
        {
            using WorldAccess access = Replacement.Announce(world, "Loading", ref observed);
            access.SceneDiscardAll();
        }

        return observed;
    }

    private Entity[] Claim()
    {
        world.RefuseIfDisposed();
        using WorldAccess access = world.Enter();
        access.SceneClaim(_scene, out Span<Entity> claimed);
        return claimed.ToArray();
    }

    private List<string> Texts(bool warnings)
    {
        Library.SceneTexts(_scene, warnings, out OwnedBytes wire);
        using (wire)
        {
            List<string> texts = [];
            for (var reader = new WireReader(wire.Span); reader.Remaining > 0;)
            {
                texts.Add(reader.Text()!);
            }

            return texts;
        }
    }
}
