using Ferrecs;
using Godot;

namespace Fireflies;

/// <summary>A node that shows one entity. A click despawns that, which frees the node.</summary>
public partial class Lantern : Area2D, IEntityNode
{
    public Entity Entity { get; set; }

    public override void _InputEvent(Viewport viewport, InputEvent @event, int shapeIdx)
    {
        if (@event is InputEventMouseButton { ButtonIndex: MouseButton.Left, Pressed: true } && Entity.Alive)
        {
            Entity.Despawn();
        }
    }
}
