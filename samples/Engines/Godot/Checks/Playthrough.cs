using Ferrecs;
using Godot;

namespace Fireflies.Checks;

/// <summary>
/// Plays the game with scripted input, for <c>cargo xtask engines</c>. A game needs nothing from here.
/// </summary>
public partial class Playthrough : Node
{
    private Main _game = null!;

    public override async void _Ready()
    {
        try
        {
            await Play(screenshot: OS.GetCmdlineUserArgs()[0]);
            Loops.Check();
            GD.Print(
                $"Played through in Godot {Engine.GetVersionInfo()["string"]} on .NET {System.Environment.Version}");
            GetTree().Quit();
        }
        catch (Exception failure)
        {
            GD.PrintErr(failure);
            GetTree().Quit(1);
        }
    }

    internal static void Expect<T>(string what, T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidOperationException($"{what}: expected {expected}, but got {actual}.");
        }
    }

    private async Task Play(string screenshot)
    {
        double nodes = Performance.GetMonitor(Performance.Monitor.ObjectNodeCount);
        AddChild(_game = GD.Load<PackedScene>("res://Main.tscn").Instantiate<Main>());
        await Frames(20);
        ExpectShown("At the start", 10_000, 260, 580, 900);
        GetViewport().GetTexture().GetImage().SavePng(screenshot);

        await Click(new Vector2(580, 260));
        ExpectShown("After a click", 6000, 260, 900);
        await Press(Key.S);
        await Press(Key.N);
        ExpectShown("In the next level", 5000, 380, 780);
        await Press(Key.L);
        ExpectShown("After a load", 6000, 260, 900);

        await Travel(new Vector2(20_000, 0));
        ExpectShown("Far away", 6000, 20_260, 20_900);
        Expect("The explorer shows a lantern", true, (await Explore("entities/" + await FirstRoot())).Contains(
            "Lantern.tscn"));

        _game.QueueFree();
        await Frames(3);
        Expect("Nodes", nodes, Performance.GetMonitor(Performance.Monitor.ObjectNodeCount));
        Expect("Orphan nodes", 0, Performance.GetMonitor(Performance.Monitor.ObjectOrphanNodeCount));
    }

    /// <summary>Checks the lanterns' nodes by their X, and that fireflies light up the window.</summary>
    private void ExpectShown(string when, int fireflies, params float[] lanterns)
    {
        IEnumerable<float> found = _game.GetChildren().OfType<Lantern>().Select(lantern => lantern.Position.X);
        Expect($"{when}, lanterns", string.Join(' ', lanterns), string.Join(' ', found.Order()));
        Expect(
            $"{when}, fireflies", fireflies, _game.GetNode<MultiMeshInstance2D>("Fireflies").Multimesh.InstanceCount);

        using Image window = GetViewport().GetTexture().GetImage();
        window.Convert(Image.Format.L8);
        // The lanterns and the text light fewer than 5,000 pixels, and a firefly covers nine.
        Expect($"{when}, fireflies are drawn", true, window.GetData().Count(level => level > 80) > 10_000);
    }

    private async Task Click(Vector2 at)
    {
        Input.ParseInputEvent(new InputEventMouseMotion { Position = at });
        foreach (bool down in (bool[])[true, false])
        {
            Input.ParseInputEvent(
                new InputEventMouseButton { Position = at, ButtonIndex = MouseButton.Left, Pressed = down });
            await Frames(3);
        }
    }

    private async Task Press(Key key)
    {
        foreach (bool down in (bool[])[true, false])
        {
            Input.ParseInputEvent(new InputEventKey { Keycode = key, Pressed = down });
            await Frames(3);
        }
    }

    /// <summary>Moves all that there is, and the camera with it.</summary>
    private Task Travel(Vector2 way)
    {
        _game.Night.World.Stream<Position>().For((ref Position at) => at.Value += way);
        _game.Night.World.Stream<Instance>().For((ref Instance firefly) =>
            firefly = Instance.Of(new Transform2D(0, firefly.Origin + way), firefly.Color));
        _game.GetNode<Camera2D>("Camera").Position += way;
        return Frames(3);
    }

    private async Task<string> FirstRoot() => Json.ParseString(await Explore("entities")).AsGodotArray()[0]
        .AsGodotDictionary()["index"].AsInt32().ToString(provider: null);

    /// <summary>The game's own frames answer the request.</summary>
    private async Task<string> Explore(string route)
    {
        using WorldExplorer explorer = _game.Night.World.StartExplorer(new ExplorerOptions { Port = 0 });
        using var client = new System.Net.Http.HttpClient(new SocketsHttpHandler { UseProxy = false });
        return await client.GetStringAsync(new Uri(explorer.Address, route));
    }

    private async Task Frames(int count)
    {
        for (int frame = 0; frame < count; frame++)
        {
            await ToSignal(GetTree(), SceneTree.SignalName.PhysicsFrame);
            await ToSignal(RenderingServer.Singleton, RenderingServerInstance.SignalName.FramePostDraw);
        }
    }
}
