using CsCheck;

namespace Ferrecs.Tests.Model;

/// <summary>An array that the core still uses, but that C# has let move or die, shows here as a wrong value.</summary>
[Collection(nameof(RunsAlone))]
public sealed class CompactingModelTests
{
    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    public void A_world_agrees_with_a_dictionary_when_the_heap_is_compacted_between_operations(int seed) =>
        Gen.Int.Uniform.Array[100].Sample(
            steps => ModelTests.Replay(
                steps, () => GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true)),
            seed: new PCG(2, (ulong)seed).ToString(), iter: ModelTests.Iterations, threads: 1);
}
