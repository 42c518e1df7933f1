using System.Runtime.InteropServices;
using Ferrecs.Generated;

namespace Ferrecs.Misuse;

/// <summary>A lambda that is edited while the game runs no longer does what it was compiled to.</summary>
internal static class EditedLoops
{
    [Case(HotReload = true)]
    public static void TheEditAppliesUnderHotReload() => Expect(2, LoopTier.Delegate);

    [Case]
    public static void TheCompiledFormsRunOtherwise() => Expect(1, LoopTier.Vector);

    /// <summary>The program writes 1, the inlined loop 1 too, and the delegates 2.</summary>
    private static void Expect(int written, LoopTier tier)
    {
        using var world = new World();
        world.Template().Add(0).Spawn(1000);
        Stream<int> numbers = world.Stream<int>();
        static CompiledLoop Program() => new("word 1\nstore @1 0", isOptimized: false);
        var inlined = new CompiledLoop(
            null, isOptimized: true, new InlinedLoop<byte>(static (byte _, ref RowCursor rows) =>
        {
            do
            {
                MemoryMarshal.CreateSpan(ref rows.First<int>(0), rows.Count).Fill(1);
            }
            while (rows.MoveNext());
        }));
        SystemHandle system = CompiledSystems.Attach(
            world.AddSystem("edited", Phase.Update, numbers).For((in SystemContext _, ref int n) => n = 2), Program());
        Action[] runs =
        [
            () => Program().For(numbers, (ref int n) => n = 2, 0),
            () => Program().Job(numbers, (ref int n) => n = 2, 0),
            () => inlined.For(numbers, (ref int n) => n = 2, 0),
            () => system.Run(0),
        ];
        for (int n = 0; n < runs.Length; n++)
        {
            Trial.Step($"loop {n}");
            numbers.Blit(0);
            runs[n]();
            Trial.Require(numbers.All(row => row.Item2 == written), $"loop {n} did not write {written}");
        }

        Trial.Require(system.Stats.Tier == tier, $"the system's tier is {system.Stats.Tier}");
    }
}
