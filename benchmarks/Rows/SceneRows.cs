using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Ferrecs.Benchmarks;

/// <summary>Scenes in JSON, against source-generated System.Text.Json on plain arrays, without indentation.</summary>
internal sealed partial class SceneRows : IRowGroup
{
    private const string Save = "json/save";
    private const string Load = "json/load";
    private const string SaveScale = "scale/json-save";
    private const string LoadScale = "scale/json-load";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Save, "Write entities with three components to a string",
            [100_000], new Target(1, Contestant.Arrays)) { NeedsJit = true },
        new(Load, "Read entities with three components from UTF-8",
            [100_000], new Target(1.5, Contestant.Arrays)) { NeedsJit = true },
        ScaleRows.Tenfold(SaveScale, "Write a scene") with { NeedsJit = true },
        ScaleRows.Tenfold(LoadScale, "Read a scene") with { NeedsJit = true },
    ];

    [Entry(Save, Contestant.Ferrecs)]
    private static Trial FerrecsSave(int count)
    {
        FerrecsScene scene = SceneOf(Values.Of(count));
        string text = "";
        return new Trial(new Written(scene, () => LoadedChecksum(text)), () => text = scene.World.ToJson());
    }

    [Entry(Save, Contestant.Arrays)]
    private static Trial ArraysSave(int count)
    {
        (Values values, string text) = (Values.Of(count), "");
        var written = new Written(null, () => JsonSerializer.Deserialize(text, Context.Default.Values)!.Checksum());
        return new Trial(written, () => text = JsonSerializer.Serialize(values, Context.Default.Values));
    }

    [Entry(Load, Contestant.Ferrecs)]
    private static Trial FerrecsLoad(int count)
    {
        FerrecsScene scene = SceneOf(Values.Of(count));
        byte[] bytes = Encoding.UTF8.GetBytes(scene.World.ToJson());
        return new Trial(scene, () => scene.World.LoadJson(bytes)) { Prepare = scene.Clear };
    }

    [Entry(Load, Contestant.Arrays)]
    private static Trial ArraysLoad(int count)
    {
        Values values = Values.Of(count);
        byte[] bytes = JsonSerializer.SerializeToUtf8Bytes(values, Context.Default.Values);
        return new Trial(new Written(null, () => values.Checksum()),
            () => values = JsonSerializer.Deserialize(bytes, Context.Default.Values)!);
    }

    [Entry(SaveScale, Contestant.Ferrecs)]
    private static Figure FerrecsSaveScale(int count) => ScaleRows.Growth(count, FerrecsSave);

    [Entry(LoadScale, Contestant.Ferrecs)]
    private static Figure FerrecsLoadScale(int count) => ScaleRows.Growth(count, FerrecsLoad);

    private static FerrecsScene SceneOf(Values values)
    {
        var scene = new FerrecsScene(0);
        for (int index = 0; index < values.Positions.Length; index++)
        {
            scene.World.SpawnWith(values.Positions[index], values.Velocities[index], values.Healths[index]);
        }

        return scene;
    }

    private static long LoadedChecksum(string json)
    {
        using var scene = new FerrecsScene(0);
        scene.World.LoadJson(json);
        return scene.Checksum();
    }

    /// <summary>The positions have moved for a frame, so that they have as many digits as a game's.</summary>
    private sealed record Values(Position[] Positions, Velocity[] Velocities, Health[] Healths)
    {
        public static Values Of(int count)
        {
            using var moving = new ArrayScene(count);
            Motion.DriftAll(moving.Positions, moving.Velocities, Motion.Dt);
            return new(moving.Positions, moving.Velocities,
                [.. Enumerable.Range(0, count).Select(index => new Health(index))]);
        }

        public long Checksum() => Positions.Length + Sum(Positions) + Sum(Velocities) + Sum(Healths);

        private static long Sum<T>(T[] values)
            where T : IDigestible => values.Aggregate(0L, (sum, value) => sum + value.Digest());
    }

    private sealed class Written(IDisposable? owned, Func<long> checksum) : IScene
    {
        public long Checksum() => checksum();

        public void Dispose() => owned?.Dispose();
    }

    [JsonSerializable(typeof(Values))]
    private sealed partial class Context : JsonSerializerContext;
}
