namespace Ferrecs.Benchmarks;

/// <summary>A world in which every entity follows a new target each frame, and the old target dies.</summary>
internal sealed class Churn : IScene
{
    private readonly FerrecsScene _scene;
    private readonly Entity[] _targets;
    private readonly Stream<Position, Follows> _following;

    /// <summary>Creates the world and plays its first <paramref name="frames"/> frames.</summary>
    public Churn(int count, int frames)
    {
        _scene = new FerrecsScene(count);
        _targets = new Entity[count];
        _following = _scene.World.Stream<Position, Follows>(Match.Plain, Entity.Any);
        Play(frames);
    }

    /// <summary>Plays some frames.</summary>
    public void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            PlayFrame();
        }
    }

    /// <summary>Gives each entity a target of its own, and so an archetype of its own.</summary>
    public void Relate()
    {
        for (int index = 0; index < _targets.Length; index++)
        {
            _targets[index] = _scene.World.Spawn();
            _scene.Entities[index].Add<Follows>(_targets[index]);
        }
    }

    /// <summary>Creates the targets, iterates the relations, and despawns the targets.</summary>
    /// <exception cref="InvalidOperationException">A relation was not visited, or outlived its target.</exception>
    public void PlayFrame()
    {
        Relate();
        _scene.Result = 0;
        _following.For(_scene, static (scene, ref _, ref _) => scene.Result++);
        foreach (Entity target in _targets)
        {
            target.Despawn();
        }

        if (_scene.Result != _targets.Length || _following.Count != 0)
        {
            throw new InvalidOperationException(
                $"Of {_targets.Length} relations, {_scene.Result} were visited and {_following.Count} remain.");
        }
    }

    /// <inheritdoc/>
    public long Checksum() => _scene.Checksum();

    /// <inheritdoc/>
    public void Dispose() => _scene.Dispose();
}
