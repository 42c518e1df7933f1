using System.Net.Sockets;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Ferrecs.Tests.Explorer;

/// <summary>These look at ports that have been freed, which another test's server could take meanwhile.</summary>
[Collection(nameof(RunsAlone))]
public class LifetimeTests : ExplorerTest
{
    private static readonly ExplorerOptions s_anyPort = new() { Port = 0 };

    [Fact]
    public void The_defaults_are_loopback_and_read_only_and_a_token_is_not_printed()
    {
        Assert.Equal(new ExplorerOptions { Bind = "127.0.0.1", Port = 4040, AllowWrites = false, Token = null },
            new ExplorerOptions());
        Assert.DoesNotContain("s3cret", new ExplorerOptions { Token = "s3cret" }.ToString());
        Assert.Equal("127.0.0.1", World.StartExplorer(s_anyPort with { Bind = "localhost" }).Address.Host);
    }

    [Theory]
    [InlineData("0.0.0.0", 0, null, "Token")]
    [InlineData("::", 0, null, "Token")]
    [InlineData("game.example", 0, "s3cret", "IP address")]
    [InlineData(null, 0, null, "IP address")]
    [InlineData("127.0.0.1", 0, "", "Token")]
    [InlineData("127.0.0.1", 0, "two words", "Token")]
    [InlineData("127.0.0.1", -1, null, "Port")]
    [InlineData("127.0.0.1", 65_536, null, "Port")]
    public void Bad_options_are_refused_before_anything_listens(string? bind, int port, string? token, string cause) =>
        Assert.Contains(cause, Assert.ThrowsAny<ArgumentException>(
            () => World.StartExplorer(new() { Bind = bind!, Port = port, Token = token })).Message);

    [Fact]
    public void A_busy_port_throws_and_is_free_at_once_after_Dispose()
    {
        var options = new ExplorerOptions { Port = Server.Port };
        Server.Get("/stats").Expect(200);
        Assert.Contains($"{Server.Port}", Assert.Throws<IOException>(() => World.StartExplorer(options)).Message);

        Server.Explorer.Dispose();
        Server.Explorer.Dispose();
        Server.Explorer.Poll();

        Assert.Equal(Server.Explorer.Address, World.StartExplorer(options).Address);
    }

    [Fact]
    public void Disposing_the_world_stops_its_explorers_and_closes_their_connections()
    {
        int other = World.StartExplorer(s_anyPort).Address.Port;
        using Socket open = Server.Open("GET /health HTTP/1.1\r\nHost: HOST\r\n\r\n");
        Assert.Equal(200, Server.StatusOn(open));

        World.Dispose();

        Assert.True(Served.IsFree(Server.Port) && Served.IsFree(other));
        Assert.Equal(0, Server.StatusOn(open));
        Assert.Throws<ObjectDisposedException>(() => World.StartExplorer(s_anyPort));
    }

    [Fact]
    public void An_explorer_runs_on_when_the_program_keeps_no_reference_to_it()
    {
        int port = 0;
        Heap.Isolated(() => port = World.StartExplorer(s_anyPort).Address.Port);

        Heap.Compact();

        Assert.False(Served.IsFree(port));
    }

    [Fact]
    public void Progress_answers_before_its_systems_run_and_after_Quit()
    {
        int seen = 0;
        World.AddSystem("look", Phase.Load, (in SystemContext context) => seen = context.World.Count);
        Server.Pump = () =>
        {
            World.Progress(0);
            Assert.Equal(World.Count, seen);
        };

        Server.Send("POST", "/entities").Expect(201);
        World.Quit();
        Server.Get("/stats").Expect(200);
    }

    [Fact]
    public void A_locked_world_is_not_served()
    {
        Task<Answer> spawn = Server.Begin("POST", "/entities");
        using (World.Lock())
        {
            Server.AwaitArrival(requests: 1);
            Assert.Throws<InvalidOperationException>(Server.Explorer.Poll);
            Assert.Throws<InvalidOperationException>(() => World.Progress(0));
            Assert.Equal(0, World.Count);
        }

        Server.Await(spawn).Expect(201);
    }

    [Fact]
    public void A_poll_begins_no_request_after_4_ms_and_the_next_goes_on()
    {
        Entity entity = World.Spawn().Add(new Health(0));
        string request = $"PUT {Server.PathOf<Health>(entity)} HTTP/1.1\r\nHost: HOST\r\n" +
            $"Content-Type: application/json\r\nContent-Length: 12\r\n\r\n{{\"value\":{{}}}}";
        int inThisPoll = 0;
        World.OnSet((Entity _, Entity _, in Health _) =>
        {
            inThisPoll++;
            Thread.Sleep(6);
        });
        Server.Pump = () =>
        {
            inThisPoll = 0;
            Server.Explorer.Poll();
            Assert.InRange(inThisPoll, 0, 1);
        };

        Socket[] clients = [.. Enumerable.Range(0, 5).Select(_ => Server.Open(request))];
        Server.AwaitArrival(clients.Length);

        Assert.All(clients, client => Assert.Equal(204, Server.StatusOn(client)));
        Array.ForEach(clients, client => client.Dispose());
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void An_observer_may_dispose_the_explorer_or_the_world(bool wholeWorld)
    {
        Entity entity = World.Spawn().Add(new Health(0));
        IDisposable doomed = wholeWorld ? World : Server.Explorer;
        string path = Server.PathOf<Health>(entity);
        bool fired = false;
        World.OnSet((Entity _, Entity _, in Health _) =>
        {
            fired = true;
            doomed.Dispose();
        });
        Server.Pump = () => _ = fired || World.Progress(0);

        Assert.Throws<HttpRequestException>(() => Server.Put(path, """{"value":{}}"""));

        Assert.True(Served.IsFree(Server.Port));
    }

    [Fact]
    public void A_frame_with_an_idle_explorer_allocates_nothing()
    {
        Server.Get("/stats").Expect(200);

        Allocations.None(() =>
        {
            World.Progress(0);
            Server.Explorer.Poll();
        });
    }

    [Fact]
    public void Unloading_a_collectible_context_frees_the_port_and_lets_the_context_go()
    {
        WeakReference context = StartInContextAndUnload(out int port);

        Assert.True(Served.IsFree(port));
        Assert.Contains(Enumerable.Range(0, 20), _ => !Heap.Survives(context));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference StartInContextAndUnload(out int port)
    {
        var context = new AssemblyLoadContext("game", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(World).Assembly.Location);
        object world = Activator.CreateInstance(copy.GetType(typeof(World).FullName!)!, 16)!;
        object options = Activator.CreateInstance(copy.GetType(typeof(ExplorerOptions).FullName!)!)!;
        options.GetType().GetProperty(nameof(ExplorerOptions.Port))!.SetValue(options, 0);
        object explorer = world.GetType().GetMethod(nameof(World.StartExplorer))!.Invoke(world, [options])!;
        port = new Uri(explorer.ToString()!).Port;
        Assert.False(Served.IsFree(port));
        context.Unload();
        return new WeakReference(context);
    }
}
