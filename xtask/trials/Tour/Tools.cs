using System.Numerics;
using System.Text;
using Ferrecs;

namespace Tour;

/// <summary>The parts that use files, sockets and copies of a world.</summary>
internal static class Tools
{
    /// <summary>
    /// Outlives an unloading, so that each load of the game asks for the port that the last one held.
    /// </summary>
    private const string PortVariable = "TOUR_EXPLORER_PORT";

    public static string Files()
    {
        using World saved = NewCamp();
        DirectoryInfo folder = Directory.CreateTempSubdirectory("Spielstände");
        string path = Path.Combine(folder.FullName, "camp.json");
        saved.SaveJson(path);
        saved.SaveJson(path);

        using var loaded = new World();
        LoadResult result = loaded.LoadJsonFile(path);
        folder.Delete(recursive: true);

        string json = loaded.ToJson();
        Entity hero = loaded.GetEntityByName("Åsa");
        Pack pack = hero.Read<Pack>();
        return $"files: {result.Entities.Count} entities, {string.Join('+', pack.Items)} from {pack.Giver.Name}, " +
            $"{hero.Read<Purse>()}, same text: {json == saved.ToJson()}, hash {Hash(Encoding.UTF8.GetBytes(json))}";
    }

    public static string BadScene()
    {
        using World world = NewCamp();
        try
        {
            world.LoadJson(world.ToJson().Replace("\"Calm\"", "\"Bored\""), new LoadOptions { Replace = true });
            return "bad scene: accepted";
        }
        catch (WorldFormatException exception)
        {
            return $"bad scene: refused at {exception.Path}, {world.Count} entities kept";
        }
    }

    public static string Snapshots()
    {
        using World world = NewCamp();
        Entity hero = world.GetEntityByName("Åsa");
        using WorldSnapshot snapshot = world.Snapshot();
        hero.Ref<Pack>().Items.Clear();
        hero.Despawn();
        world.Restore(snapshot);

        using var other = new World();
        using var copy = WorldSnapshot.FromBytes(snapshot.ToBytes());
        other.Restore(copy);
        int items = hero.Read<Pack>().Items.Count;
        return $"snapshots: {items} items are back, the same copy: {other.ToJson() == world.ToJson()}";
    }

    public static string Explorer()
    {
        using World world = NewCamp();
        using WorldExplorer explorer = world.StartExplorer(new ExplorerOptions { Port = 0 });
        bool hasPage = Get(explorer, "/").Contains("<html", StringComparison.Ordinal);
        return $"explorer: has its page: {hasPage}, shows a value: {Get(explorer, "/scene").Contains("rope")}";
    }

    /// <summary>Starts an explorer, has it answer a request, and leaves it running.</summary>
    public static void LeaveExploring(World world)
    {
        int port = int.Parse(Environment.GetEnvironmentVariable(PortVariable) ?? "0");
        WorldExplorer explorer = world.StartExplorer(new ExplorerOptions { Port = port });
        Environment.SetEnvironmentVariable(PortVariable, explorer.Address.Port.ToString());
        Get(explorer, "/schema");
    }

    private static World NewCamp()
    {
        var world = new World();
        world.SetResource(new Calendar(new DateTime(2001, 2, 3, 4, 5, 6, DateTimeKind.Utc), 1.5m, null));
        Entity camp = world.Spawn().Add(new Place(new Vector3(0.1f, -0f, float.PositiveInfinity))).AddTag("Safe");
        camp.Name = "Camp";
        var pack = new Pack { Items = ["rope", "lamp"], Moods = { ["morning"] = Mood.Calm }, Giver = camp };
        world.Spawn().Add(pack).Add(new Purse(12)).ChildOf(camp).Name = "Åsa";
        return world;
    }

    private static string Get(WorldExplorer explorer, string path)
    {
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        Task<string> answer = client.GetStringAsync(new Uri(explorer.Address, path));
        while (!answer.IsCompleted)
        {
            explorer.Poll();
            Thread.Sleep(1);
        }

        return answer.Result;
    }

    /// <summary>FNV-1a, since the system's cryptography may be absent.</summary>
    private static string Hash(byte[] bytes) =>
        bytes.Aggregate(0x811c9dc5, (hash, next) => (hash ^ next) * 0x01000193).ToString("x8");
}

internal enum Mood { Angry, Calm }

[Reflect("Place")]
internal record struct Place(Vector3 Value);

[Reflect("Calendar")]
internal record struct Calendar(DateTime Start, decimal Rate, int? LastDay);

[Reflect("Purse")]
internal readonly struct Purse(int coins)
{
    private readonly int _coins = coins;

    public override string ToString() => $"{_coins} coins";
}

[Reflect("Pack")]
internal sealed class Pack
{
    public List<string> Items { get; init; } = [];

    public Dictionary<string, Mood> Moods { get; } = [];

    public Entity Giver { get; init; }
}
