namespace Ferrecs.Tests.Snapshots;

/// <summary>Bytes survive changes of their types. <c>was.X</c> stands for an earlier <c>now.X</c>.</summary>
/// <remarks>Adding a surrogate or a migration renews the process's schemas, so these tests run alone.</remarks>
[Collection(nameof(RunsAlone))]
public sealed class ChangedTypeTests : SnapshotTest
{
    private static readonly LoadOptions s_lenient = new() { Strict = false };

    static ChangedTypeTests()
    {
        _ = (TypeSchema.Of<Now.Weapon>(), TypeSchema.Of<Now.Cargo>(), TypeSchema.Of<Now.Purse>());
        _ = (TypeSchema.Of<Now.Cursed>(), TypeSchema.Of<Now.Atlas>(), TypeSchema.Of<Now.Bow>());
        _ = (TypeSchema.Of<Now.Shield>(), TypeSchema.Of<Now.Store>(), TypeSchema.Of<Now.Party>());
        TypeSchema.AddMigration<Was.Range, Now.Range>(1, old => new Now.Range(old.Metres * 100));
        TypeSchema.AddMigration<Was.Hero, Now.Hero>(1, old => new Now.Hero { Names = old.Name.Split(' ') });
    }

    [Fact]
    public void Fields_may_be_added_reordered_widened_and_renamed()
    {
        Entity target = World.Spawn(), dead = SpawnDead();
        World.SpawnWith(new Was.Weapon(3, 0.5f, target), 1);
        World.SpawnWith(new Was.Weapon(-4, float.NaN, dead), 2);
        World.SetResource(new Was.Weapon(5, 1, default));

        Restore(World, Aged(World));

        Expect.InOrder(
            World.Stream<Now.Weapon, int>().Select(row => row.Item2), new(0.5, 3, target), new(double.NaN, -4, dead));
        Assert.Equal(new Now.Weapon(1, 5, default, 0.9f), World.Resource<Now.Weapon>());
    }

    [Fact]
    public void Members_of_enums_are_matched_by_name()
    {
        World.SpawnWith(new Was.Cargo(Was.Goods.Gold, Was.Marks.Wet | Was.Marks.Hot));
        World.SpawnWith(new Was.Cargo(Was.Goods.Wood, 0));
        World.SpawnWith(new Was.Store { Stock = { [Was.Goods.Gold] = 7 } });

        Restore(World, Aged(World));

        Expect.InOrder(
            World.Stream<Now.Cargo>().Select(row => row.Item2),
            new(Now.Goods.Gold, Now.Marks.Wet | Now.Marks.Hot),
            new(Now.Goods.Timber, 0));
        Assert.Equal(7, World.Stream<Now.Store>().Single().Item2.Stock[Now.Goods.Gold]);
    }

    [Fact]
    public void A_struct_may_become_a_class_and_a_tag_may_get_fields()
    {
        Entity target = World.Spawn(), entity = World.SpawnWith(new Was.Purse(9), new Was.Cursed());
        entity.Add(new Was.Purse(4), target);
        entity.SetEnabled<Was.Purse>(false);

        Restore(World, Aged(World));

        Assert.Equal((9, 4), (entity.Read<Now.Purse>().Coins, entity.Read<Now.Purse>(target).Coins));
        Assert.Equal((false, 3), (entity.IsEnabled<Now.Purse>(), entity.Read<Now.Cursed>().Turns));
    }

    [Fact]
    public void Migrations_run_on_components_resources_and_nested_values_at_each_restore()
    {
        Entity entity = World.SpawnWith(new Was.Range(2), new Was.Bow(new(3)), new Was.Hero { Name = "Ada King" });
        World.SetResource(new Was.Range(4));
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(Aged(World));

        for (int round = 0; round < 2; round++)
        {
            Restore(World, snapshot);

            Assert.Equal((200, 300), (entity.Read<Now.Range>().Centimetres, entity.Read<Now.Bow>().Range.Centimetres));
            Assert.Equal(400, World.Resource<Now.Range>().Centimetres);
            Assert.Equal(["Ada", "King"], entity.Read<Now.Hero>().Names);
        }
    }

    [Fact]
    public void Objects_stay_shared_between_changed_and_unchanged_types()
    {
        List<Entity> members = [World.Spawn()];
        Entity entity = World.SpawnWith(new Squad { Members = members }, new Was.Party { Members = members });
        entity.Add(Link.With(Red));
        members.Add(entity);

        Restore(World, Aged(World));

        Assert.Same(entity.Read<Squad>().Members, entity.Read<Now.Party>().Members);
        Assert.Equal(members, entity.Read<Squad>().Members);
        Assert.Equal(("party", 1), (entity.Read<Now.Party>().Title, entity.Get<Team>(Match.Object).Length));
    }

    [Fact]
    public void An_unchanged_type_keeps_every_bit_beside_a_changed_one()
    {
        float payload = BitConverter.Int32BitsToSingle(0x7fc0_1234);
        Entity entity = World.SpawnWith(payload, new Was.Purse(1));

        Restore(World, Aged(World));

        Assert.Equal(0x7fc0_1234, BitConverter.SingleToInt32Bits(entity.Read<float>()));
    }

    [Fact]
    public void A_removed_field_is_refused_or_else_skipped_with_a_warning()
    {
        Entity entity = World.SpawnWith(new Was.Shield(5, 2));
        (byte[] before, byte[] bytes) = (BytesOf(World), Aged(World));

        Expect.Throws<WorldFormatException>(
            () => Restore(World, bytes), "now.Shield has no field \"Weigth\"", "name is \"Weight\"", "Strict = false");
        Assert.Equal(before, BytesOf(World));
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(bytes, s_lenient);
        Restore(World, snapshot);

        Assert.Equal(new Now.Shield(5, 0), entity.Read<Now.Shield>());
        string warning = Assert.Single(snapshot.Warnings);
        Assert.StartsWith("now.Shield has no field \"Weigth\", so it was skipped.", warning, StringComparison.Ordinal);
    }

    [Fact]
    public void An_unknown_type_is_refused_or_else_skipped_with_a_warning()
    {
        Entity[] entities = [.. Enumerable.Range(0, 6).Select(n => World.SpawnWith(n, $"{n}"))];
        entities[1].Add(new Was.Shiled([1]));
        entities[4].Add(new Was.Shiled([2]), entities[0]).SetEnabled<int>(false);
        World.SetResource(new Was.Shiled([3]));
        byte[] bytes = Aged(World);

        Expect.Throws<WorldFormatException>(
            () => Restore(World, bytes), "named \"now.Shiled\"", "nearest known", "[Reflect]", "Strict = false");
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(bytes, s_lenient);
        Restore(World, snapshot);

        Assert.Equal(
            Enumerable.Range(0, 6).Select(n => (n, $"{n}", 2, n != 4)),
            entities.Select(entity =>
                (entity.Read<int>(), entity.Read<string>(), entity.Components.Count, entity.IsEnabled<int>())));
        Assert.Contains("now.Shiled", Assert.Single(snapshot.Warnings), StringComparison.Ordinal);
    }

    [Fact]
    public void A_value_that_no_longer_fits_is_refused_however_lenient_the_load()
    {
        World.SpawnWith(new Was.Shield(300, 0));
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(Aged(World), s_lenient);

        Expect.Throws<WorldFormatException>(() => World.Restore(snapshot), "now.Shield", "Block", "0 to 255", "300");
    }

    [Fact]
    public void A_small_file_cannot_fill_the_heap_through_a_type_that_has_grown()
    {
        for (int n = 0; n < 200; n++)
        {
            World.SpawnWith(new Was.Atlas()).AddTag($"{n}");
        }

        byte[] bytes = Aged(World);

        Expect.Throws<WorldFormatException>(() => Restore(World, bytes), "too much memory", "MaxBytes");
        Restore(World, WorldSnapshot.FromBytes(bytes, new LoadOptions { MaxBytes = 1 << 30 }));
        Assert.Equal(200, World.Stream<Now.Atlas>().Count);
    }

    private static byte[] Aged(World world) => Renamed(BytesOf(world), "was.", "now.");

    internal static class Was
    {
        internal enum Goods { Wood, Gold }

        [Flags]
        internal enum Marks { Wet = 1, Hot = 2 }

        [Reflect("was.Gun")]
        internal record struct Weapon(short Damage, float Reach, Entity Aim);

        [Reflect("was.Cargo")]
        internal record struct Cargo(Goods Goods, Marks Marks);

        [Reflect("was.Purse")]
        internal record struct Purse(int Coins);

        [Reflect("was.Cursed")]
        internal record struct Cursed;

        [Reflect("was.Atlas")]
        internal record struct Atlas;

        [Reflect("was.Range")]
        internal record struct Range(int Metres);

        [Reflect("was.Bow")]
        internal record struct Bow(Range Range);

        [Reflect("was.Shield")]
        internal record struct Shield(int Block, int Weigth);

        [Reflect("was.Shiled")]
        internal record struct Shiled(int[] Layers);

        [Reflect("was.Store")]
        internal sealed class Store
        {
            public Dictionary<Goods, int> Stock { get; } = [];
        }

        [Reflect("was.Hero")]
        internal sealed class Hero
        {
            public string Name { get; set; } = "";
        }

        [Reflect("was.Party")]
        internal sealed class Party
        {
            public List<Entity>? Members { get; set; }
        }
    }

    internal static class Now
    {
        internal enum Goods { [Formerly("Wood")] Timber = 5, Stone = 1, Gold }

        [Flags]
        internal enum Marks : long { Torn = 1, Hot = 4, Wet = 1L << 40 }

        [Reflect("now.Weapon", Formerly = ["now.Gun"])]
        internal record struct Weapon(
            double Reach, long Damage, [field: Formerly("Aim")] Entity Target, float Accuracy = 0.9f);

        [Reflect("now.Cargo")]
        internal record struct Cargo(Goods Goods, Marks Marks);

        [Reflect("now.Purse")]
        internal sealed record Purse(int Coins);

        [Reflect("now.Cursed")]
        internal record struct Cursed(int Turns = 3);

        [Reflect("now.Atlas")]
        internal record struct Atlas(Page Page);

        [System.Runtime.CompilerServices.InlineArray(4096)]
        internal struct Page
        {
            private byte _first;
        }

        [Reflect("now.Range", Version = 2)]
        internal record struct Range(int Centimetres);

        [Reflect("now.Bow")]
        internal record struct Bow(Range Range);

        [Reflect("now.Shield")]
        internal record struct Shield(byte Block, int Weight);

        [Reflect("now.Store")]
        internal sealed class Store
        {
            public Dictionary<Goods, int> Stock { get; } = [];
        }

        [Reflect("now.Hero", Version = 2)]
        internal sealed class Hero
        {
            public string[] Names { get; set; } = [];
        }

        [Reflect("now.Party")]
        internal sealed class Party
        {
            public string Title { get; set; } = "party";

            public List<Entity>? Members { get; set; }
        }
    }
}
