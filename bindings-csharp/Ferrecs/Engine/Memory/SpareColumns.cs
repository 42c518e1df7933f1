using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Pinned memory for the columns of keyed archetypes, which are many, mostly tiny, and come and go.</summary>
/// <remarks>The smallest are pieces of shared arrays. What an archetype frees serves the next.</remarks>
internal sealed class SpareColumns
{
    /// <summary>The capacity of the largest column that is worth keeping.</summary>
    public const int MostRows = 256;

    private const int MostPackedRows = 16;
    private const int MostPackedBytes = 4096;

    /// <summary>
    /// By token and not by type, since a kept reference to a user's <see cref="Entity"/> must never reach the core's
    /// handles.
    /// </summary>
    private readonly Dictionary<(uint Token, int Capacity), Pieces> _bySize = [];

    /// <summary>An array, and where in it there is room for a column of at most <see cref="MostRows"/>.</summary>
    public (Array Values, int First) Take(ComponentType type, uint token, int capacity)
    {
        Pieces pieces = Of(token, capacity);
        if (pieces.Count == 0)
        {
            // Each array has room for as many as all before it, so that a world with few such columns wastes little.
            int most = capacity > MostPackedRows ? 1 : Math.Max(type.RowsIn(MostPackedBytes) / capacity, 1);
            int count = Math.Min(pieces.Made + 4, most);
            Array values = type.Allocate(count * capacity, pinned: true);
            for (pieces.Made += count; count > 0; count--)
            {
                pieces.Push((values, (count - 1) * capacity));
            }
        }

        return pieces.Pop();
    }

    public void Keep(uint token, int capacity, Array values, int first) => Of(token, capacity).Push((values, first));

    private Pieces Of(uint token, int capacity) =>
        CollectionsMarshal.GetValueRefOrAddDefault(_bySize, (token, capacity), out _) ??= new();

    private sealed class Pieces : Stack<(Array Values, int First)>
    {
        public int Made { get; set; }
    }
}
