using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.Json.Nodes;

namespace Ferrecs.Tests.Explorer;

/// <summary>A response, read to its end.</summary>
internal sealed record Answer(int Status, string Text, Dictionary<string, string> Headers)
{
    public JsonNode Json => JsonNode.Parse(Text)!;

    public string Error => (string)Json["error"]!;

    public int Total => int.Parse(Headers["x-total-count"], null);

    /// <summary>One member of each element of a list, as text.</summary>
    public string[] Each(string member) => [.. Json.AsArray().Select(item => item![member]?.ToString() ?? "null")];

    public Answer Expect(int status)
    {
        Assert.True(Status == status, $"Expected {status}, got {Status}: {Text}");
        return this;
    }
}

/// <summary>An explorer on a free loopback port, and a client for it that polls it while waiting.</summary>
internal sealed class Served : IDisposable
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    private readonly HttpClient _client = new(new SocketsHttpHandler { UseProxy = false }) { Timeout = Patience };

    public Served(World world, bool writes = true, string? token = null)
    {
        Explorer = world.StartExplorer(new ExplorerOptions { Port = 0, AllowWrites = writes, Token = token });
        (_client.BaseAddress, Pump) = (Explorer.Address, Explorer.Poll);
    }

    public WorldExplorer Explorer { get; }

    public int Port => Explorer.Address.Port;

    /// <summary>What the world's thread does while a request is under way, or null for nothing.</summary>
    public Action? Pump { get; set; }

    /// <summary>The entity's index as routes have it, which is the one in its text.</summary>
    public static int IndexOf(Entity entity) => Convert.ToInt32(entity.ToString().Substring(2, 8), 16);

    public static bool IsFree(int port)
    {
        try
        {
            using var listener = new TcpListener(IPAddress.Loopback, port);
            listener.Start();
            return true;
        }
        catch (SocketException)
        {
            return false;
        }
    }

    public Answer Get(string path) => Send("GET", path);

    public Answer Put(string path, string body) => Send("PUT", path, body);

    public Answer Send(string method, string path, string? body = null, params (string Name, string Value)[] headers) =>
        Insist(() => Await(Begin(method, path, body, headers)), answer => answer.Status);

    public Task<Answer> Begin(string method, string path, string? body = null,
        params (string Name, string Value)[] headers) => Task.Run(async () =>
    {
        using var request = new HttpRequestMessage(new HttpMethod(method), path);
        request.Content = body is null ? null : new StringContent(body, Encoding.UTF8, "application/json");
        foreach ((string name, string value) in headers)
        {
            System.Net.Http.Headers.HttpHeaders target =
                name == "Content-Type" ? request.Content!.Headers : request.Headers;
            target.Remove(name);
            Assert.True(target.TryAddWithoutValidation(name, value));
        }

        using HttpResponseMessage response = await _client.SendAsync(request);
        var received = response.Headers.Concat(response.Content.Headers).ToDictionary(
            header => header.Key, header => string.Join(", ", header.Value), StringComparer.OrdinalIgnoreCase);
        return new Answer((int)response.StatusCode, await response.Content.ReadAsStringAsync(), received);
    });

    public T Await<T>(Task<T> task)
    {
        for (var clock = Stopwatch.StartNew(); !task.IsCompleted; Thread.Sleep(1))
        {
            Assert.True(clock.Elapsed < Patience, "The explorer did not answer.");
            Pump?.Invoke();
        }

        return task.GetAwaiter().GetResult();
    }

    /// <summary>Waits, without polling, until so many requests wait for the world.</summary>
    public void AwaitArrival(int requests) => Assert.True(
        SpinWait.SpinUntil(
            () => Begin("GET", "/health").GetAwaiter().GetResult().Headers["x-waiting"] == $"{requests}", Patience),
        "The requests did not arrive.");

    /// <summary>Opens a connection and writes to it. <c>HOST</c> stands for the explorer's own.</summary>
    public Socket Open(string text = "")
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp)
        {
            ReceiveTimeout = (int)Patience.TotalMilliseconds,
        };
        socket.Connect(IPAddress.Loopback, Port);
        socket.Send(Encoding.Latin1.GetBytes(text.Replace("HOST", $"127.0.0.1:{Port}", StringComparison.Ordinal)));
        return socket;
    }

    /// <summary>
    /// Sends a request as it is written, and gives the status of the response, or 0 if the connection is closed without
    /// one.
    /// </summary>
    public int Raw(string request) => Insist(
        () =>
        {
            using Socket socket = Open(request);
            return StatusOn(socket);
        },
        status => status);

    public int StatusOn(Socket socket) => Await(Task.Run(async () =>
    {
        byte[] start = new byte[4096];
        return await socket.ReceiveAsync(start) == 0 ? 0
            : int.Parse(start.AsSpan("HTTP/1.1 ".Length, 3), provider: null);
    }));

    /// <summary>The id of a component or resource type.</summary>
    public int IdOf<T>() => (int)Component<T>()["id"]!;

    public JsonNode Component<T>()
    {
        string name = typeof(T) == typeof(Disabled) ? nameof(Disabled) : TypeSchema.Of<T>().Name;
        return Get("/schema").Json["components"]!.AsArray().Single(component => (string)component!["name"]! == name)!;
    }

    public string PathOf<T>(Entity entity) => $"/entities/{IndexOf(entity)}/components/{IdOf<T>()}";

    public JsonNode Details(Entity entity) => Get($"/entities/{IndexOf(entity)}").Expect(200).Json;

    public void Dispose()
    {
        _client.Dispose();
        Explorer.Dispose();
    }

    /// <summary>
    /// A busy machine can stall the world's thread for 5 s. The request was then not applied, so it is sent once more.
    /// </summary>
    private T Insist<T>(Func<T> send, Func<T, int> statusOf) =>
        send() is var first && Pump is not null && statusOf(first) == 503 ? send() : first;
}

/// <summary>Gives each test a world with an explorer that allows writes.</summary>
public abstract class ExplorerTest : IDisposable
{
    protected ExplorerTest() => Server = new Served(World);

    private protected World World { get; } = new() { Name = "Arena" };

    private protected Served Server { get; }

    public void Dispose()
    {
        Server.Dispose();
        World.Dispose();
        GC.SuppressFinalize(this);
    }

    private protected static int IndexOf(Entity entity) => Served.IndexOf(entity);

    private protected static void AssertJson(string expected, JsonNode? actual) =>
        Assert.Equal(JsonNode.Parse(expected)?.ToJsonString(), actual?.ToJsonString());

    private protected Entity Named(string name)
    {
        Entity entity = World.Spawn();
        entity.Name = name;
        return entity;
    }
}

internal enum Stance : byte
{
    Idle,
    Hunting = 4,
}

internal sealed class Profile
{
    public string? Motto { get; set; } = "none";

    public List<int> Scores { get; set; } = [];

    public Stance Stance { get; set; }

    public Entity Friend { get; set; }
}

internal sealed class Hook
{
    public int Calls { get; set; }

    public Action? Callback { get; set; }
}

internal sealed class Chain
{
    public Chain? Next { get; set; }
}
