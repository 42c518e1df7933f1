using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Scenes;

/// <summary>One load: the core reads and checks the file, constructors run, and only then does the world change.</summary>
internal sealed unsafe class Loading(WorldCore world) : IDisposable
{
    private static readonly UTF8Encoding s_exactUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    private readonly List<ulong> _tags = [];
    private nint _scene;

    public static LoadResult Run(WorldCore world, ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        world.RefuseIfDisposed();
        using var loading = new Loading(world);
        loading.Decode(bytes, options);
        var values = new HostedValues(loading._scene);
        Entity[] entities = options.ValidateOnly ? [] : loading.Apply(values, options.Replace);
        return new LoadResult(entities, loading.Texts(warnings: true));
    }

    /// <summary>A text with a stray surrogate stays UTF-16, so that the core reports where that is.</summary>
    public static byte[] BytesOf(string json, long limit = long.MaxValue)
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
        _tags.ForEach(key => world.Links.Unpin(key));
        if (_scene != 0)
        {
            Native.ferrecs_scene_free(_scene);
        }
    }

    private void Decode(ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        var settings = new LoadSettings
        {
            max_bytes = (ulong)options.MaxBytes,
            max_depth = (uint)options.MaxDepth,
            max_entities = (uint)options.MaxEntities,
            replace = options.Replace ? 1u : 0u,
            strict = options.Strict ? 1u : 0u,
        };
        (nint schemas, nint scene) = (SchemaTable.Sync(), 0);
        Outcome? failure;
        using (world.Enter())
        {
            fixed (byte* text = bytes)
            {
                failure = Outcome.Of(Native.ferrecs_scene_decode(world.Handle, schemas, (nint)text, (uint)bytes.Length, (nint)(&settings), (nint)(&scene)), world, "Loading");
            }
        }

        _scene = scene;
        failure?.Throw(world);
    }

    private Entity[] Apply(HostedValues values, bool replace)
    {
        _tags.AddRange(Texts(warnings: false).Select(tag => world.Links.Pin(Match.Link(tag))));
        Exception? observed = replace ? Clear() : null;
        Entity[] entities = Claim();
        try
        {
            values.Rebind();
        }
        catch
        {
            world.Call(_scene, Native.ferrecs_scene_abandon);
            throw;
        }

        Outcome? failure;
        using (world.Enter())
        {
            Resources resources = Resources.Of(world);
            fixed (ulong* tags = CollectionsMarshal.AsSpan(_tags))
            {
                failure = world.Finish(Native.ferrecs_scene_fill(world.Handle, _scene, (nint)tags));
            }

            if (failure is null)
            {
                values.Store(world, resources, entities);
            }
        }

        world.Conclude(failure);
        if (observed is not null)
        {
            ExceptionDispatchInfo.Throw(observed);
        }

        return entities;
    }

    /// <summary>Despawns everything. What an observer throws waits until the file is loaded, or the world would stay empty.</summary>
    private Exception? Clear()
    {
        Outcome? failure;
        using (world.Enter())
        {
            failure = world.Finish(Native.ferrecs_scene_clear(world.Handle));
        }

        try
        {
            world.Conclude(failure);
            return null;
        }
        catch (Exception observed) when (failure is null)
        {
            return observed;
        }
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
