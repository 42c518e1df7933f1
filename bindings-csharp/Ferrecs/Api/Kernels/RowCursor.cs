using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Generated;

/// <summary>
/// A loop with a lambda's body in it, which visits the cursor's current rows and then all its others.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public delegate void InlinedLoop<U>(U uniform, ref RowCursor rows);

/// <summary>The rows of an inlined loop, one run at a time. Only the source generator's code uses this.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public ref struct RowCursor
{
#pragma warning disable CS0649 // A loop is given the runner's own cursor as this type.
    private Cursor _cursor;
#pragma warning restore CS0649

    /// <summary>How many rows the current run has, which is at least one.</summary>
    public readonly int Count => _cursor.Count;

    /// <summary>The entities of the current run.</summary>
    public readonly RowEntities Entities
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(_cursor.World, MemoryMarshal.CreateReadOnlySpan(ref _cursor.Entities, _cursor.Count));
    }

    /// <summary>The current run's first value of one of the stream's types.</summary>
    /// <exception cref="InvalidCastException">The stream has another type at that position.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ref T First<T>(int position)
    {
        if (_cursor.Block.Columns[position]!.GetType() != typeof(T[]))
        {
            ThrowWrongType(typeof(T), position);
        }

        return ref _cursor.Values<T>(position);
    }

    /// <summary>Moves to the next run, if there is one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext() => _cursor.MoveNext();

    [DoesNotReturn]
    private static void ThrowWrongType(Type type, int position) => throw new InvalidCastException(
        $"The stream's type at position {position} is not {type.Name}. Use the loop with the stream it was made for.");
}

/// <summary>The entities of one run of rows. Only the source generator's code uses this.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public readonly ref struct RowEntities
{
    internal readonly WorldCore World;
    internal readonly ReadOnlySpan<Entity> Handles;

    internal RowEntities(WorldCore world, ReadOnlySpan<Entity> handles)
    {
        World = world;
        Handles = handles;
    }

    /// <summary>The number of rows.</summary>
    public int Length => Handles.Length;

    /// <summary>The entity of one row.</summary>
    public EntityRef this[int row]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(World, Handles[row]);
    }
}
