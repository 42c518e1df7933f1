using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Storage;

public sealed class ComponentLayoutTests : WorldTest
{
    private enum Mood : short
    {
        Calm,
    }

    [Fact]
    public void Primitives_and_enums_survive_every_move()
    {
        Survives(index => index % 3 == 0);
        Survives(index => (byte)index);
        Survives(index => (char)(0x4E00 + index));
        Survives(index => index / 3m);
        Survives(index => (Mood)index);
        Survives(index => Int128.MaxValue - index);
    }

    [Fact]
    public void An_entity_handle_is_a_plain_value()
    {
        Entity[] handles = SpawnRange(100);

        Survives(index => handles[index]);
    }

    [Fact]
    public void A_one_byte_struct_is_not_mistaken_for_a_tag()
    {
        Survives(index => new OneByte((byte)index));
        Survives(index => new Boxed<OneByte>(new OneByte((byte)index)));
        Survives(index => Unsafe.BitCast<byte, Opaque>((byte)index), Unsafe.BitCast<Opaque, byte>);
    }

    [Fact]
    public void A_struct_without_fields_but_with_a_size_keeps_its_bytes() =>
        Survives(index => Unsafe.BitCast<long, Sized>(index), Unsafe.BitCast<Sized, long>);

    [Fact]
    public void Empty_structs_work_everywhere()
    {
        Survives(_ => new Frozen());
        Survives(_ => new Boxed<Frozen>(default));
    }

    [Fact]
    public void Packed_padded_and_explicit_layouts_survive_every_move()
    {
        Survives(index => new Packed((byte)index, -index, (short)index));
        Survives(index => (index % 2 == 0, (char)index));
        Survives(index => new Union { Whole = index * 0x1_0000_0001L }, union => (union.Whole, union.Upper));
    }

    [Fact]
    public void A_component_of_60_kilobytes_survives_every_move() => Survives(
        index =>
        {
            Huge huge = default;
            ((Span<long>)huge).Fill(index);
            return huge;
        },
        huge => (huge[0], huge[7499]));

    [Fact]
    public void References_survive_every_move_however_deeply_nested()
    {
        Survives(index => $"#{index}");
        Survives<object>(index => index);
        Survives(index => new { Index = index });
        Survives(index => new[] { index }, array => array[0]);
        Survives(index => new Boxed<(byte, Boxed<Holder>)>(((byte)index, new(new Holder($"#{index}", index)))));
    }

    private void Survives<T>(Func<int, T> make)
        where T : notnull => Survives(make, value => value);

    /// <summary>Takes values in by every route, moves them in every way, and compares what is left.</summary>
    private void Survives<T, TKey>(Func<int, T> make, Func<T, TKey> key)
        where T : notnull
    {
        var entities = new Entity[100];
        World.Template().Needs<T>().Spawn(entities.AsSpan(0, 40), make);
        for (int index = 40; index < 100; index++)
        {
            using (index % 2 == 0 ? World.Lock() : (IDisposable?)null)
            {
                entities[index] = index % 3 == 0 ? World.SpawnWith(make(index)) : World.Spawn().Add(make(index));
            }
        }

        Array.ForEach(entities[10..50], entity => entity.Add<Tag>());
        Array.ForEach(entities[..5], entity => entity.Despawn());
        World.Stream<T>().Batch(AddConflict.Preserve, RemoveConflict.Allow).Add<Health>().Remove<Tag>().Submit();
        World.GC();
        GC.Collect(0);

        Assert.Equal(
            Enumerable.Range(5, 95).Select(make).Select(key), entities[5..].Select(entity => key(entity.Ref<T>())));
        Assert.Equal(
            World.Stream<T>().Query.Select(entity => key(entity.Ref<T>())), World.Stream<T>().Visited().Select(key));
        World.Stream<T>().Despawn();
    }

    private readonly record struct OneByte(byte Value);

    private readonly record struct Boxed<T>(T Value);

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private readonly record struct Packed(byte First, long Second, short Third);

    [StructLayout(LayoutKind.Sequential, Size = 8)]
    private struct Sized;

    [InlineArray(1)]
    private struct Opaque
    {
        private byte _element;
    }

    [InlineArray(7500)]
    private struct Huge
    {
        private long _element;
    }

    [StructLayout(LayoutKind.Explicit, Size = 20)]
    private struct Union
    {
        [FieldOffset(8)]
        public long Whole;

        [FieldOffset(12)]
        public int Upper;
    }
}
