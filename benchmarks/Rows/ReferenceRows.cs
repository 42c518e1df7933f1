namespace Ferrecs.Benchmarks;

/// <summary>Components that hold references, which the garbage collector has to see.</summary>
internal sealed class ReferenceRows : IRowGroup
{
    private const string Iterate = "references/for";
    private const string AddRemove = "references/add-remove";
    private const string Move = "references/move";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Iterate, "One lambda over a struct that holds a string",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)),
        new(AddRemove, "Add such a struct to each entity, then remove it",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)),
        new(Move, "Add and remove another component beside such a struct",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)),
    ];

    [Entry(Iterate, Contestant.Ferrecs)]
    private static Trial FerrecsIterate(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        var stream = scene.World.Stream<Label>();
        return new Trial(scene, () => stream.For(static (ref label) => label.Uses += label.Text.Length));
    }

    [Entry(AddRemove, Contestant.Ferrecs)]
    private static Trial FerrecsAddRemove(int count)
    {
        var scene = new FerrecsScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(Label.Default);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Label>();
                }
            });
    }

    [Entry(Move, Contestant.Ferrecs)]
    private static Trial FerrecsMove(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }

#if PEERS
    [Entry(Iterate, Contestant.Friflo)]
    private static Trial FrifloIterate(int count)
    {
        var scene = new FrifloScene(count);
        Array.ForEach(scene.Entities, entity => entity.AddComponent(Label.Default));
        var query = scene.Store.Query<Label>();
        return new Trial(scene, () => query.ForEachEntity(static (ref label, _) => label.Uses += label.Text.Length));
    }

    [Entry(AddRemove, Contestant.Friflo)]
    private static Trial FrifloAddRemove(int count)
    {
        var scene = new FrifloScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.AddComponent(Label.Default);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.RemoveComponent<Label>();
                }
            });
    }

    [Entry(Move, Contestant.Friflo)]
    private static Trial FrifloMove(int count)
    {
        var scene = new FrifloScene(count);
        Array.ForEach(scene.Entities, entity => entity.AddComponent(Label.Default));
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.AddComponent(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.RemoveComponent<Health>();
                }
            });
    }

    [Entry(Iterate, Contestant.Frent)]
    private static Trial FrentIterate(int count)
    {
        var scene = new FrentScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        var query = scene.World.Query<Label>();
        return new Trial(scene, () => query.Delegate<Label>(static (ref label) => label.Uses += label.Text.Length));
    }

    [Entry(AddRemove, Contestant.Frent)]
    private static Trial FrentAddRemove(int count)
    {
        var scene = new FrentScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(Label.Default);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Label>();
                }
            });
    }

    [Entry(Move, Contestant.Frent)]
    private static Trial FrentMove(int count)
    {
        var scene = new FrentScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }

    [Entry(Iterate, Contestant.Fennecs)]
    private static Trial FennecsIterate(int count)
    {
        var scene = new FennecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        var stream = scene.World.Stream<Label>();
        return new Trial(scene, () => stream.For(static (ref label) => label.Uses += label.Text.Length));
    }

    [Entry(AddRemove, Contestant.Fennecs)]
    private static Trial FennecsAddRemove(int count)
    {
        var scene = new FennecsScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(Label.Default);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Label>();
                }
            });
    }

    [Entry(Move, Contestant.Fennecs)]
    private static Trial FennecsMove(int count)
    {
        var scene = new FennecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(Label.Default));
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }
#endif
}
