using Xunit.Sdk;

namespace Ferrecs.Tests;

public sealed class AllocationsTests
{
    [Theory]
    [InlineData(1)]
    [InlineData(60)]
    [InlineData(256)]
    public void An_allocation_every_so_many_frames_is_seen(int period)
    {
        (int frames, object? kept) = (0, null);

        Assert.Throws<EqualException>(
            () => Allocations.None(() => kept = ++frames % period == 0 ? new object() : kept));
    }

    [Fact]
    public void A_list_that_grows_for_ever_is_seen()
    {
        List<int> log = [];

        Assert.Throws<EqualException>(() => Allocations.None(() => log.Add(1)));
    }
}
