using System.Net.Sockets;

namespace Ferrecs.Tests.Explorer;

public class GuardTests : ExplorerTest
{
    private const string Health = "GET /health HTTP/1.1\r\nHost: HOST\r\n";
    private const string Post = "POST /entities HTTP/1.1\r\nHost: HOST\r\nContent-Type: application/json\r\n";

    [Fact]
    public void Every_write_needs_AllowWrites()
    {
        Entity entity = World.Spawn().Add(new Health(1));
        World.SetResource(new Health(1));
        SystemHandle system = World.AddSystem("idle", Phase.Update, static (in SystemContext _) => { });
        using var readOnly = new Served(World, writes: false);
        string component = readOnly.PathOf<Health>(entity);

        Assert.Contains("AllowWrites", readOnly.Send("POST", "/entities", "{}").Expect(403).Error);
        readOnly.Put(component, """{"value":{}}""").Expect(403);
        readOnly.Put($"/resources/{readOnly.IdOf<Health>()}", """{"value":{}}""").Expect(403);
        readOnly.Put("/systems/0", """{"enabled":false}""").Expect(403);
        readOnly.Send("DELETE", component).Expect(403);
        readOnly.Send("DELETE", "/entities/1").Expect(403);

        Assert.Equal((1, 1, 1, true),
            (World.Count, entity.Read<Health>().Value, World.Resource<Health>().Value, system.Enabled));
        Assert.False((bool)readOnly.Get("/stats").Json["allowWrites"]!);
    }

    [Theory]
    [InlineData("text/plain", 415)]
    [InlineData("application/x-www-form-urlencoded", 415)]
    [InlineData("text/plain; application/json", 415)]
    [InlineData("application/jsonx", 415)]
    [InlineData("Application/JSON ; charset=utf-8", 201)]
    public void A_body_must_be_declared_as_json(string mediaType, int status)
    {
        Server.Send("POST", "/entities", "{}", ("Content-Type", mediaType)).Expect(status);

        Assert.Equal(status == 201 ? 1 : 0, World.Count);
    }

    [Theory]
    [InlineData("localhost:PORT", 200)]
    [InlineData("LocalHost:PORT", 200)]
    [InlineData("127.0.0.1:PORT", 200)]
    [InlineData("[::1]:PORT", 200)]
    [InlineData("192.0.2.7:PORT", 200)]
    [InlineData("game.example:PORT", 403)]
    [InlineData("localhost.example:PORT", 403)]
    [InlineData("127.0.0.1.example:PORT", 403)]
    [InlineData("game.example@localhost:PORT", 403)]
    [InlineData("localhost", 403)]
    [InlineData("localhost:1", 403)]
    [InlineData("localhost:PORT\r\nHost: game.example:PORT", 403)]
    [InlineData("", 403)]
    public void The_host_header_must_be_localhost_or_an_address_with_the_port(string host, int status)
    {
        host = host.Replace("PORT", $"{Server.Port}", StringComparison.Ordinal);

        Assert.Equal(status, Server.Raw($"GET /stats HTTP/1.1\r\nHost: {host}\r\n\r\n"));
        Assert.Equal(status, Server.Raw($"GET / HTTP/1.1\r\nHost: {host}\r\n\r\n"));
    }

    [Fact]
    public void A_request_without_a_host_or_with_another_in_its_target_is_refused()
    {
        Assert.Equal(403, Server.Raw("GET /stats HTTP/1.0\r\n\r\n"));
        Assert.Equal(403, Server.Raw("GET http://game.example/stats HTTP/1.1\r\nHost: HOST\r\n\r\n"));
    }

    [Theory]
    [InlineData("http://127.0.0.1:PORT", 201)]
    [InlineData("https://127.0.0.1:PORT", 403)]
    [InlineData("http://localhost:PORT", 403)]
    [InlineData("http://127.0.0.1:1", 403)]
    [InlineData("http://game.example", 403)]
    [InlineData("null", 403)]
    public void An_origin_must_be_the_host_and_gets_no_cors_header(string origin, int status)
    {
        (string, string) header = ("Origin", origin.Replace("PORT", $"{Server.Port}", StringComparison.Ordinal));

        Answer[] answers = [Server.Send("POST", "/entities", "{}", header).Expect(status),
            Server.Send("OPTIONS", "/entities", null, header)];

        Assert.Equal(status == 201 ? 1 : 0, World.Count);
        Assert.DoesNotContain(answers.SelectMany(answer => answer.Headers.Keys),
            name => name.StartsWith("access-control", StringComparison.OrdinalIgnoreCase));
    }

    [Fact]
    public void With_a_token_every_data_route_needs_it_and_the_page_does_not()
    {
        using var guarded = new Served(World, token: "s3cret");

        foreach (string path in new[]
        {
            "/schema",
            "/entities",
            "/entities/1",
            "/systems",
            "/resources",
            "/archetypes",
            "/stats",
            "/scene",
        })
        {
            Assert.Equal("Bearer", guarded.Get(path).Expect(401).Headers["www-authenticate"]);
        }

        foreach (string wrong in new[]
        {
            "Bearer s3cre",
            "Bearer s3crett",
            "Bearer S3CRET",
            "Bearer ",
            "Basic s3cret",
            "s3cret",
        })
        {
            guarded.Send("POST", "/entities", "{}", ("Authorization", wrong)).Expect(401);
        }

        Assert.Equal(0, World.Count);
        guarded.Send("POST", "/entities", "{}", ("Authorization", "bearer s3cret")).Expect(201);
        guarded.Get("/health").Expect(200);
        Assert.DoesNotContain("s3cret", guarded.Get("/").Expect(200).Text);
    }

    [Theory]
    [InlineData(15_000, 200)]
    [InlineData(16_400, 431)]
    [InlineData(200_000, 431)]
    public void Headers_are_limited_to_16_KB(int length, int status) =>
        Assert.Equal(status, Server.Raw($"{Health}Cookie: {new string('x', length)}\r\n\r\n"));

    [Fact]
    public void A_body_is_limited_to_1_MB_whether_or_not_its_length_is_declared()
    {
        string full = "{}".PadRight(1 << 20);

        Assert.Equal(413, Server.Raw($"{Post}Content-Length: 99999999999\r\n\r\n"));
        Assert.Equal(413, Server.Raw($"{Post}Content-Length: {full.Length + 1}\r\n\r\n{full} "));
        Assert.Equal(
            413, Server.Raw($"{Post}Transfer-Encoding: chunked\r\n\r\n100000\r\n{full}\r\n1\r\n \r\n0\r\n\r\n"));
        Assert.Equal(0, World.Count);
        Server.Send("POST", "/entities", full).Expect(201);
    }

    [Fact]
    public void The_seventeenth_connection_is_turned_away_until_one_closes()
    {
        // These wait for a world that is not polled, which holds their places.
        Server.Pump = null;
        Socket[] held =
            [.. Enumerable.Range(0, 16).Select(_ => Server.Open("GET /stats HTTP/1.1\r\nHost: HOST\r\n\r\n"))];

        Assert.Equal(503, Server.Raw($"{Health}\r\n"));

        held[0].Dispose();
        Assert.True(SpinWait.SpinUntil(() => Server.Raw($"{Health}\r\n") == 200, Served.Patience));
        Array.ForEach(held, socket => socket.Dispose());
    }

    [Fact]
    public void What_stalls_for_five_seconds_is_dropped_and_never_applied()
    {
        Server.Pump = null;
        using Socket head = Server.Open(Health), body = Server.Open($"{Post}Content-Length: 2\r\n\r\n{{");
        Server.Open($"{Post}Content-Length: 2\r\n\r\n{{}}").Dispose();

        Assert.Contains("Poll", Server.Send("POST", "/entities", "{}").Expect(503).Error);
        Assert.Equal((0, 408), (Server.StatusOn(head), Server.StatusOn(body)));

        Server.Pump = Server.Explorer.Poll;
        Assert.Equal(0, (int)Server.Get("/stats").Json["entities"]!);
    }

    [Theory]
    [InlineData("\u0016\u0003\u0001\0\u00ff\r\n\r\n")]
    [InlineData("GET\r\n\r\n")]
    [InlineData(Post + "Content-Length: -1\r\n\r\n")]
    [InlineData(Post + "Content-Length: 12\r\n\r\n{\"name\":\"\u00ff\"}")]
    public void What_is_no_request_gives_400_and_the_server_goes_on(string bytes)
    {
        Assert.Equal(400, Server.Raw(bytes));

        Assert.Equal(0, (int)Server.Get("/stats").Json["entities"]!);
    }
}
