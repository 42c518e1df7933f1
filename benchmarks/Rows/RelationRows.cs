namespace Ferrecs.Benchmarks;

/// <summary>Relations to 100 shared targets. A size counts relations; a time covers adding and removing one.</summary>
internal sealed class RelationRows : IRowGroup
{
    private const string One = "relations/1";
    private const string Hundred = "relations/100";
    private const int Targets = 100;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(One, "Give each entity one relation, then remove it",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)) { SmallCount = Row.Few },
        new(Hundred, "Give each entity 100 relations, then remove them",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)) { SmallCount = Row.Few * 100 },
    ];

    [Entry(One, Contestant.Ferrecs)]
    private static Trial FerrecsOne(int count) => FerrecsRelate(count, perEntity: 1);

    [Entry(Hundred, Contestant.Ferrecs)]
    private static Trial FerrecsHundred(int count) => FerrecsRelate(count, perEntity: 100);

    private static Trial FerrecsRelate(int count, int perEntity)
    {
        var scene = new FerrecsScene(Targets + count / perEntity);
        var pairs = Pairs(scene.Entities, perEntity);
        scene.Census = () => pairs.Count(pair => pair.Follower.Has<Follows>(pair.Target));
        return new Trial(
            scene,
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Add<Follows>(target);
                }
            },
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Remove<Follows>(target);
                }
            });
    }

    /// <summary>The first entities are the targets. Each of the others follows some of them.</summary>
    private static (T Follower, T Target)[] Pairs<T>(T[] entities, int perEntity) =>
    [
        .. from follower in Enumerable.Range(Targets, entities.Length - Targets)
           from relation in Enumerable.Range(0, perEntity)
           select (entities[follower], entities[(follower * perEntity + relation) % Targets]),
    ];

#if PEERS
    [Entry(One, Contestant.Friflo, NeedsJit = true)]
    private static Trial FrifloOne(int count) => FrifloRelate(count, perEntity: 1);

    [Entry(Hundred, Contestant.Friflo, NeedsJit = true)]
    private static Trial FrifloHundred(int count) => FrifloRelate(count, perEntity: 100);

    private static Trial FrifloRelate(int count, int perEntity)
    {
        var scene = new FrifloScene(Targets + count / perEntity);
        var pairs = Pairs(scene.Entities, perEntity);
        scene.Census = () => pairs.Count(pair =>
            pair.Follower.TryGetRelation<FrifloFollows, Friflo.Engine.ECS.Entity>(pair.Target, out _));
        return new Trial(
            scene,
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.AddRelation(new FrifloFollows(target));
                }
            },
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.RemoveRelation<FrifloFollows>(target);
                }
            });
    }

    [Entry(One, Contestant.Frent)]
    private static Trial FrentOne(int count) => FrentRelate(count, perEntity: 1);

    [Entry(Hundred, Contestant.Frent)]
    private static Trial FrentHundred(int count) => FrentRelate(count, perEntity: 100);

    private static Trial FrentRelate(int count, int perEntity)
    {
        var scene = new FrentScene(Targets + count / perEntity);
        var pairs = Pairs(scene.Entities, perEntity);
        scene.Census = () => pairs.Count(pair => pair.Follower.HasOutgoingLink<Follows>(pair.Target));
        return new Trial(
            scene,
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Link<Follows>(target);
                }
            },
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Unlink<Follows>(target);
                }
            });
    }

    [Entry(One, Contestant.Fennecs)]
    private static Trial FennecsOne(int count) => FennecsRelate(count, perEntity: 1);

    [Entry(Hundred, Contestant.Fennecs)]
    private static Trial FennecsHundred(int count) => FennecsRelate(count, perEntity: 100);

    private static Trial FennecsRelate(int count, int perEntity)
    {
        var scene = new FennecsScene(Targets + count / perEntity);
        var pairs = Pairs(scene.Entities, perEntity);
        scene.Census = () => pairs.Count(pair => pair.Follower.Has<Follows>(pair.Target));
        return new Trial(
            scene,
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Add<Follows>(target);
                }
            },
            () =>
            {
                foreach (var (follower, target) in pairs)
                {
                    follower.Remove<Follows>(target);
                }
            });
    }

    internal record struct FrifloFollows(Friflo.Engine.ECS.Entity Target) : ILinkRelation
    {
        public readonly Friflo.Engine.ECS.Entity GetRelationKey() => Target;
    }
#endif
}
