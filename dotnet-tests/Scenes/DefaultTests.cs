using Ferrecs.Tests.Reflection.Specimens;

namespace Ferrecs.Tests.Scenes;

/// <summary>Files from before a type gained fields, or renamed the members of an enum.</summary>
public sealed class DefaultTests
{
    [Fact]
    public void A_missing_field_of_a_positional_record_has_its_declared_default()
    {
        Weapon weapon = WorldJson.Deserialize<Weapon>("""{ "Damage": 3 }""");
        Bag bag = WorldJson.Deserialize<Bag>("""{ "Size": 3 }""");

        Assert.Equal((3, 0.9f, 1.50m, 2), (weapon.Damage, weapon.Accuracy, weapon.Price, weapon.Charges));
        Assert.Equal(
            (3, "a \"sack\"", Goods.Timber, 7, 3), (bag.Size, bag.Label, bag.Holds, bag.Items.Single(), bag.Free));
        Assert.NotSame(bag.Items, WorldJson.Deserialize<Bag>("{}").Items);
    }

    [Fact]
    public void A_constructor_that_refuses_zeros_still_gives_its_defaults() =>
        Assert.Equal(new Picky(4), WorldJson.Deserialize<Picky>("""{ "Count": 4 }"""));

    [Fact]
    public void A_constructor_runs_only_for_a_missing_field_and_cannot_change_what_was_loaded()
    {
        Cub cub = WorldJson.Deserialize<Cub>("""{ "Litter": [] }""");

        Assert.Equal((1, 0), (cub.Age, cub.Litter!.Count));
        Assert.Equal(5, WorldJson.Deserialize<Brittle>("""{ "Parts": [], "Wear": 5 }""").Wear);
        Expect.Throws<WorldFormatException>(() =>
            WorldJson.Deserialize<Brittle>("""{ "Parts": [] }"""), "Wear", "constructor");
    }

    [Fact]
    public void A_member_of_an_enum_loads_under_its_former_names()
    {
        Expect.InOrder(
            WorldJson.Deserialize<Goods[]>("""["Wood", "logs", "Stone"]"""), Goods.Timber, Goods.Timber, Goods.Stone);
        Assert.Equal(Goods.Timber, WorldJson.Deserialize<Dictionary<Goods, int>>("""{ "Wood": 1 }""").Keys.Single());
        Expect.Throws<WorldFormatException>(() =>
            WorldJson.Deserialize<Goods>("\"Tmiber\""), "nearest known name is \"Timber\"");
    }

    [Fact]
    public void Flags_are_saved_by_their_names()
    {
        Rights[] all = [.. Enumerable.Range(0, 256).Select(bits => (Rights)bits)];

        Assert.Equal("""["Read, Admin", "Write, 128", 128]""",
            WorldJson.Serialize((Rights[])[(Rights)65, (Rights)130, (Rights)128]));
        Assert.Equal(all, WorldJson.Deserialize<Rights[]>(WorldJson.Serialize(all)));
        Assert.Equal(Rights.Write | Rights.Admin, WorldJson.Deserialize<Rights>("\"Admin,Edit\""));
        Assert.Throws<WorldFormatException>(() => WorldJson.Deserialize<Rights>("\"Read, 256\""));
    }

    private sealed class Cub
    {
        public Cub(List<Cub>? litter) => (Litter = litter)?.Add(this);

        public List<Cub>? Litter { get; }

        public int Age { get; } = 1;
    }

    private sealed class Brittle(List<int> parts)
    {
        public List<int> Parts { get; } = parts;

        public int Wear { get; } = parts.Count;
    }
}
