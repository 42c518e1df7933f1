using Ferrecs.Copying;

namespace Ferrecs.Snapshots;

/// <summary>What one world keeps for its snapshots.</summary>
internal sealed class Rollback : IFeature<Rollback>
{
    private Copier? _copier;

    public static Rollback Create(WorldCore world) => new();

    /// <summary>
    /// A copier that nobody else has until <see cref="Return"/>. All of a world's snapshots share its tables.
    /// </summary>
    public Copier RentCopier() => Interlocked.Exchange(ref _copier, null) ?? new Copier();

    public void Return(Copier copier)
    {
        copier.Abandon();
        Volatile.Write(ref _copier, copier);
    }
}
