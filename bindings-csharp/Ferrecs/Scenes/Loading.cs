using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Snapshots;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Scenes;

/// <summary>One load: the core reads and checks the file, constructors run, and only then does the world change.</summary>
internal sealed unsafe class Loading(WorldCore world) : IDisposable
{
    private static readonly UTF8Encoding s_exactUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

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
        NativeLibraryCheck.Ensure();
        Outcome.Of(Native.ferrecs_check_size((ulong)json.Length, (ulong)limit))?.Throw();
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
            Native.ferrecs_scene_free(_scene);
        }
    }

    private void Decode(ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        LoadSettings settings = options.Settings;
        _schemas = SchemaTable.Sync();
        nint scene = 0;
        Outcome? failure;
        using (world.Enter())
        {
            fixed (byte* text = bytes)
            {
                failure = Outcome.Of(Native.ferrecs_scene_decode(world.Handle, _schemas, (nint)text, (uint)bytes.Length, (nint)(&settings), (nint)(&scene)), world, "Loading");
            }
        }

        _scene = scene;
        failure?.Throw(world);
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

        // SAFETY: the list is pinned for the call, which reads as many keys as it has.
        fixed (ulong* keys = CollectionsMarshal.AsSpan(_keys))
        {
            Outcome.Of(Native.ferrecs_scene_check_keys(_scene, (nint)keys, (uint)_keys.Count))?.Throw();
        }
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
            world.Call(_scene, Native.ferrecs_scene_abandon);
            throw;
        }

        Outcome? failure;
        using (world.Enter())
        {
            failure = Fill(values, entities);
        }

        world.Conclude(failure);
        if (observed is not null)
        {
            ExceptionDispatchInfo.Throw(observed is [var only] ? only : new AggregateException(observed));
        }

        return entities;
    }

    /// <summary>Gives the entities all that the file says. It needs the guard.</summary>
    private Outcome? Fill(HostedValues values, Entity[] entities)
    {
        Resources resources = Resources.Of(world);
        ReadOnlySpan<ulong> links = CollectionsMarshal.AsSpan(_keys)[^values.Links.Length..];
        // SAFETY: the keys are pinned throughout, and a stage's list is good until the next.
        fixed (ulong* keys = CollectionsMarshal.AsSpan(_keys))
        {
            if (world.Finish(Native.ferrecs_scene_fill(world.Handle, _scene, (nint)keys, (uint)_keys.Count)) is { } refusal)
            {
                return refusal;
            }

            values.Store(world, resources, entities, links);
            while (true)
            {
                DueValues due = default;
                uint status = Native.ferrecs_scene_next_stage(world.Handle, _scene, _schemas, (nint)keys, (nint)(&due));
                if (world.Finish(status) is var failure && (failure is not null || due.values == 0))
                {
                    return failure;
                }

                foreach (ref readonly DueValue value in new ReadOnlySpan<DueValue>((void*)due.values, (int)due.count))
                {
                    values.Store(world, entities, links, value);
                }
            }
        }
    }

    /// <summary>Despawns everything, or else takes from updated prefabs what the file no longer has.</summary>
    /// <returns>What observers have thrown. That waits until the file is loaded, or the world would stay empty.</returns>
    private List<Exception>? Clear(bool replace)
    {
        List<Exception>? observed = null;
        Outcome? failure;
        using (world.Enter())
        {
            failure = world.Finish(replace ? Native.ferrecs_scene_clear(world.Handle) : Native.ferrecs_scene_prune(world.Handle, _scene));
        }

        try
        {
            world.Conclude(failure);
        }
        catch (Exception thrown) when (failure is null)
        {
            observed = [thrown];
        }

        // Observers have spawned entities. They hear of those too, but nothing that they do then is kept.
        if (replace && world.Facade.Count > 0)
        {
            using (Farewell.Run(world, "Loading", ref observed))
            {
                failure = world.Finish(Native.ferrecs_scene_discard_all(world.Handle));
            }

            world.Conclude(failure);
        }

        return observed;
    }

    private Entity[] Claim()
    {
        world.RefuseIfDisposed();
        (nint First, int Count) claimed = default;
        world.Call((_scene, First: (nint)(&claimed.First), Count: (nint)(&claimed.Count)), static (handle, call) =>
            Native.ferrecs_scene_claim(handle, call._scene, call.First, call.Count));
        return new ReadOnlySpan<Entity>((void*)claimed.First, claimed.Count).ToArray();
    }

    private List<string> Texts(bool warnings)
    {
        OwnedBytes wire = default;
        Native.ferrecs_scene_texts(_scene, warnings ? 1u : 0u, (nint)(&wire));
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
