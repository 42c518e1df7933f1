using Ferrecs;
using Godot;
using FileAccess = Godot.FileAccess;

namespace Fireflies;

/// <summary>Connects a <see cref="Night"/> to the scene tree, the renderer and the keyboard.</summary>
public partial class Main : Node2D
{
    private const string SavePath = "user://save.json";

    private Night _night = null!;
    private MultiMesh _fireflies = null!;

    public override void _EnterTree()
    {
        _fireflies = GetNode<MultiMeshInstance2D>("Fireflies").Multimesh;
        _night = new Night(Instantiate);
        Load("res://Levels/meadow.json");
    }

    public override void _ExitTree() => _night.Dispose();

    public override void _Process(double delta)
    {
        _night.World.Progress(delta);

        ReadOnlySpan<float> buffer = _night.InstanceBuffer();
        int count = buffer.Length / Instance.Floats;
        if (_fireflies.InstanceCount != count)
        {
            _fireflies.InstanceCount = count;
        }

        if (count > 0)
        {
            RenderingServer.MultimeshSetBuffer(_fireflies.GetRid(), buffer);
        }
    }

    public override void _UnhandledKeyInput(InputEvent @event)
    {
        switch (@event is InputEventKey { Pressed: true, Echo: false } key ? key.Keycode : Key.None)
        {
            case Key.S:
                _night.World.SaveJson(ProjectSettings.GlobalizePath(SavePath));
                break;
            case Key.L when FileAccess.FileExists(SavePath):
                Load(SavePath);
                break;
            case Key.N:
                Load(_night.World.ReadResource<Level>().Next);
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
            _night.Load(FileAccess.GetFileAsBytes(path));
        }
        catch (WorldFormatException failure)
        {
            GD.PushError($"{path}: {failure.Message}");
        }
    }
}
