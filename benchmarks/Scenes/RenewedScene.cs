namespace Ferrecs.Benchmarks;

/// <summary>A scene that is made anew before each run.</summary>
internal sealed class RenewedScene<TScene>(Func<TScene> create) : IScene where TScene : IScene
{
    private TScene _current = create();

    /// <summary>A trial that times only the work, and not the making and disposing of its scenes.</summary>
    public Trial Time(Action<TScene> work) => new(this, () => work(_current))
    {
        Prepare = () =>
        {
            _current.Dispose();
            _current = create();
        },
    };

    /// <inheritdoc/>
    public long Checksum() => _current.Checksum();

    /// <inheritdoc/>
    public void Dispose() => _current.Dispose();
}
