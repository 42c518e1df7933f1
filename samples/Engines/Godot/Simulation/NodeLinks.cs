using Ferrecs;
using Godot;

namespace Fireflies;

/// <summary>A node that shows an entity. Every <see cref="Node2D"/> has the last two members already.</summary>
internal interface IEntityNode
{
    Entity Entity { get; set; }

    Vector2 Position { get; set; }

    void QueueFree();
}

/// <summary>The scene that shows an entity. It is saved.</summary>
[Reflect("Prefab")]
internal record struct Prefab(string Scene);

/// <summary>The node made from that scene. It is never saved, so a loaded entity gets a new one.</summary>
[Reflect(Transient = true)]
internal record struct Shown(IEntityNode Node);

/// <summary>Keeps one node for each entity that has a <see cref="Prefab"/>, however entities come and go.</summary>
internal static class NodeLinks
{
    public static void AddTo(World world, Func<string, Entity, IEntityNode> instantiate)
    {
        world.AddSystem("Create nodes", Phase.PreRender, world.Query<Prefab>().Not<Shown>().Stream())
            .For((in SystemContext c, in Prefab prefab) =>
            {
                IEntityNode node = instantiate(prefab.Scene, c.Entity);
                c.Entity.Add(new Shown(node));
            });

        world.AddSystem("Move nodes", Phase.PreRender, world.Stream<Shown, Position>())
            .For(static (in SystemContext _, in Shown shown, in Position at) => shown.Node.Position = at.Value);

        world.OnRemove(static (Entity _, Entity _, in Shown shown) => shown.Node.QueueFree());
    }
}
