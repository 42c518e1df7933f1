using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Scenes;

/// <summary>Structs whose fields overlap, so that a scene has the same bytes several times.</summary>
public sealed class UnionTests : SceneTest
{
    [Theory]
    [InlineData(0x1122_3344_5566_7788)]
    [InlineData(0x1122_3344_5566_7700)]
    [InlineData(-2)]
    [InlineData(0x7FF0_0000_7FC0_1234)]
    public void A_field_keeps_the_bits_that_later_ones_cannot_express(long bits)
    {
        World.SpawnWith(new Union { Bits = bits });
        using var other = new World();

        Entity loaded = Assert.Single(other.LoadJson(World.ToJson()).Entities);

        Assert.Equal(bits, loaded.Read<Union>().Bits);
    }

    [Fact]
    public void A_later_field_that_disagrees_wins()
    {
        TypeSchema.Of<Union>();

        Entity loaded = World.LoadJson(SceneOf("""
            { "components": { "Union": { "Bits": 513, "Padded": { "Flag": false, "Number": 3 } } } }
            """)).Entities[0];

        Assert.Equal(3L << 32 | 512, loaded.Read<Union>().Bits);
    }

    internal record struct Padded(bool Flag, int Number);

    [Reflect("Union"), StructLayout(LayoutKind.Explicit)]
    internal struct Union
    {
        [FieldOffset(0)]
        public long Bits;

        [FieldOffset(0)]
        public Padded Padded;

        [FieldOffset(0)]
        public float Narrow;

        [FieldOffset(0)]
        public double Wide;

        [FieldOffset(0)]
        public int? Maybe;
    }
}
