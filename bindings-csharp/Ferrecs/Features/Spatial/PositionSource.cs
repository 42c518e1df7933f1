using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Spatial;

/// <summary>The component that holds an entity's position, and where in it the floats are.</summary>
internal sealed unsafe class PositionSource
{
    /// <summary>The most rows that <see cref="Mask"/> takes.</summary>
    public const int Window = 1024;

    public static readonly PositionSource Transform =
        new(ComponentType<TransformComponent>.Instance,
            $"{nameof(TransformComponent)}.{nameof(TransformComponent.Position)}", 2, sizeof(Vector2), 0);

    private readonly int _stride;
    private readonly int _offset;

    private PositionSource(ComponentType type, string name, int axes, int stride, int offset) =>
        (Type, Name, Axes, _stride, _offset) = (type, name, axes, stride, offset);

    public ComponentType Type { get; }

    public string Name { get; }

    public int Axes { get; }

    public Term Term => new(Type, Match.Plain);

    /// <summary>
    /// Whether the positions are in objects, from which they must be copied before the core can read them.
    /// </summary>
    public bool IsGathered => Type.IsManaged;

    public static PositionSource Of<[DynamicallyAccessedMembers(LaneLayout.Fields)] T>(string? member)
        where T : unmanaged
    {
        string type = Flattener.NameOf(typeof(T));
        (int offset, LaneLayout layout) = member is null ? new(0, Lanes<T>.Layout) : MemberLocation.Find<T>(member)
            ?? throw new ArgumentException($"{type} has no field or auto-property \"{member}\". " +
                "Name one that it declares, with nameof.", nameof(member));
        return layout.IsVector
            ? new(
                ComponentType<T>.Instance, member is null ? type : $"{type}.{member}", layout.Count, sizeof(T), offset)
            : throw NotAVector(
                layout, nameof(member), $"Name the member of {type} that holds the position as such a vector.");
    }

    public static ArgumentException NotAVector(LaneLayout layout, string parameter, string remedy) => new(
        $"{layout.Name} is not a vector of two or three floats: " +
        $"{layout.Problem ?? $"it holds {layout.Count} of type {LaneLayout.Keyword(layout.Type)}."} {remedy}",
        parameter);

    public void RefuseSparse(WorldCore world)
    {
        if (world.Types.IsSparse(Type))
        {
            throw new InvalidOperationException(
                $"Spatial queries scan columns of positions, and {Type} is sparse. Keep that type in archetypes.");
        }
    }

    /// <summary>Describes some rows of a column to the core.</summary>
    /// <param name="column">
    /// A column of <see cref="Type"/>. One of structs is pinned, and a locked world keeps it alive.
    /// </param>
    /// <param name="start">The first row.</param>
    /// <param name="count">The number of rows.</param>
    /// <param name="room">Where the positions are copied to, if they are gathered.</param>
    public PositionRows RowsOf(Cells column, int start, int count, Vector2* room)
    {
        var rows = new PositionRows
        { positions = (nint)room, stride = (uint)_stride, count = (uint)count, entities = 0, archetype = 0 };
        if (IsGathered)
        {
            foreach (TransformComponent? transform in column.Rows<TransformComponent>().Slice(start, count))
            {
                *room++ = transform?.Position ?? new Vector2(float.NaN);
            }
        }
        else
        {
            rows.positions = (nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(column.Values!))
                + (nint)(column.First + start) * _stride + _offset;
        }

        return rows;
    }

    /// <summary>How many of some rows of a column are in an area.</summary>
    public int Count(Cells column, int first, int count, Area area)
    {
        int inside = 0;
        for (int start = 0, step = IsGathered ? Window : count; start < count; start += step)
        {
            inside += Mask(column, first + start, Math.Min(step, count - start), area, []);
        }

        return inside;
    }

    /// <summary>Sets a bit of <paramref name="mask"/> for each row that is in an area, and counts them.</summary>
    [SkipLocalsInit]
    public int Mask(Cells column, int start, int count, in Area area, Span<ulong> mask)
    {
        // SAFETY: gathered positions have room on the stack, and others are read in their pinned column.
        Vector2* room = stackalloc Vector2[IsGathered ? count : 0];
        return Library.PositionsScan(RowsOf(column, start, count, room), area.Native, mask);
    }
}
