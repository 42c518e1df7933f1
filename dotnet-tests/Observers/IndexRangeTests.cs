namespace Ferrecs.Tests.Observers;

public sealed class IndexRangeTests : WorldTest
{
    [Fact]
    public void A_range_equals_a_scan_after_few_changes_and_after_many()
    {
        var random = new Random(1);
        Entity[] all = SpawnRange(200), found = new Entity[200];
        using ComponentIndex<int, int> index = World.CreateIndex((int n) => n);
        for (int round = 0; round < 100; round++)
        {
            for (int n = random.Next(100); n > 0; n--)
            {
                all[random.Next(200)].Write(random.Next(300));
            }

            (int min, int max) = (random.Next(200), random.Next(300));
            Entity[] expected =
                [.. all.Where(e => e.Read<int>() >= min && e.Read<int>() <= max).OrderBy(e => e.Read<int>())];
            Assert.Equal(expected, found[..index.Range(min, max, found)]);
            Assert.Equal(expected.Length, index.Range(min, max, new Entity[1]));
        }
    }

    [Fact]
    public void Keys_without_an_order_are_refused()
    {
        using ComponentIndex<Health, Health> index = World.CreateIndex((Health health) => health);

        Assert.Throws<InvalidOperationException>(() => index.Range(default, default, []));
    }
}
