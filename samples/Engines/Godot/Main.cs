using Ferrecs;
using Godot;
using FileAccess = Godot.FileAccess;

namespace Fireflies;

/// <summary>Connects a <see cref="Night"/> to the scene tree, the renderer, the camera and the keyboard.</summary>
public partial class Main : Node2D
{
    private const string SavePath = "user://save.json";
    private const float CameraSpeed = 600;

    private MultiMeshInstance2D _fireflies = null!;
    private Camera2D _camera = null!;

    internal Night Night { get; private set; } = null!;

    public override void _EnterTree()
    {
        _fireflies = GetNode<MultiMeshInstance2D>("Fireflies");
        _camera = GetNode<Camera2D>("Camera");
        Night = new Night(Instantiate);
        Load("res://Levels/meadow.json");
    }

    public override void _ExitTree() => Night.Dispose();

    public override void _Process(double delta)
    {
        _camera.Position += Input.GetVector("ui_left", "ui_right", "ui_up", "ui_down") * CameraSpeed * (float)delta;
        Night.World.Progress(delta);

        ReadOnlySpan<float> buffer = Night.InstanceBuffer();
        int count = buffer.Length / Instance.Floats;
        if (_fireflies.Multimesh.InstanceCount != count)
        {
            _fireflies.Multimesh.InstanceCount = count;
        }

        if (count > 0)
        {
            RenderingServer.MultimeshSetBuffer(_fireflies.Multimesh.GetRid(), buffer);
            // Otherwise Godot keeps the first frame's bounds, and draws nothing once the camera has left those.
            _fireflies.QueueRedraw();
        }
    }

    public override void _UnhandledKeyInput(InputEvent @event)
    {
        switch (@event is InputEventKey { Pressed: true, Echo: false } key ? key.Keycode : Key.None)
        {
            case Key.S:
                Night.World.SaveJson(ProjectSettings.GlobalizePath(SavePath));
                break;
            case Key.L when FileAccess.FileExists(SavePath):
                Load(SavePath);
                break;
            case Key.N:
                Load(Night.World.ReadResource<Level>().Next);
                break;
        }
    }

    private IEntityNode Instantiate(string scene, Entity entity)
    {
        IEntityNode node = GD.Load<PackedScene>(scene).Instantiate<IEntityNode>();
        node.Entity = entity;
        AddChild((Node)node);
        return node;
    }

    private void Load(string path)
    {
        try
        {
            Night.Load(FileAccess.GetFileAsBytes(path));
        }
        catch (WorldFormatException failure)
        {
            GD.PushError($"{path}: {failure.Message}");
        }
    }
}
