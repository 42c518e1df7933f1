using System.Globalization;
using CsCheck;
using Xunit.Sdk;

namespace Ferrecs.Tests.Model;

public sealed class ModelTests
{
    /// <summary>
    /// CsCheck seeds only its first iteration, so one iteration per seed keeps the suite repeatable.
    /// Set FERRECS_MODEL_ITERATIONS to search further, or to shrink a failing sequence.
    /// </summary>
    internal static readonly long Iterations =
        long.Parse(Environment.GetEnvironmentVariable("FERRECS_MODEL_ITERATIONS") ?? "1", CultureInfo.InvariantCulture);

    public static TheoryData<int> Seeds => new(Enumerable.Range(1, 40));

    [Theory]
    [MemberData(nameof(Seeds))]
    public void A_world_agrees_with_a_dictionary_after_every_random_operation(int seed) =>
        Gen.Int.Uniform.Array[1, 200].Sample(
            steps => Replay(steps, () => { }), seed: new PCG(1, (ulong)seed).ToString(), iter: Iterations, threads: 1);

    internal static void Replay(int[] steps, Action afterEach)
    {
        using var simulation = new Simulation();
        try
        {
            Array.ForEach(steps, step =>
            {
                Operation.Step(simulation, new Dice(simulation, step));
                afterEach();
            });
        }
        catch (Exception failure)
        {
            throw new XunitException($"{simulation.History}{Environment.NewLine}{failure.Message}", failure);
        }
    }
}
