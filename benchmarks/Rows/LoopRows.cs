using System.Numerics;
using static Ferrecs.Benchmarks.Bodies;

namespace Ferrecs.Benchmarks;

/// <summary>
/// Bodies from games as plain lambdas, which are compiled: against loops over arrays, in C# and in Rust, and in an
/// archetype of few rows against the same lambda as a delegate.
/// </summary>
internal sealed class LoopRows : IRowGroup
{
    /// <summary>Each body, and how many columns it reads plus how many it writes.</summary>
    public static readonly (string Name, string Description, int Columns)[] All =
    [
        ("bounce", "gravity, drag, a move and a bounce", 4),
        ("steer", "steer to a goal, limit the speed, and move", 4),
        ("cooldown", "count down, and fire when ready", 4),
        ("regenerate", "heal the living up to a limit", 3),
        ("wrap", "move, and wrap at the edges", 3),
        ("spring", "a damped spring", 4),
        ("fade", "an eased fade in and out", 3),
        ("expire", "age, and count the one in 1,000 that expires", 2),
    ];

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        .. All.Select(body => new Row(
            $"loop/{body.Name}", body.Description, Row.IterationCounts, new Target(2, Contestant.Rust))),
        .. All.Select(body => new Row(
            $"few/{body.Name}", body.Description, [1, 10, 100, 300], new Target(1, Contestant.Delegate))),
    ];

    [Entry("loop/bounce", Contestant.Ferrecs), Entry("few/bounce", Contestant.Ferrecs)]
    private static Trial FerrecsBounce(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Bounce(ref a.Value, ref b.Value)));

    [Entry("few/bounce", Contestant.Delegate)]
    private static Trial DelegateBounce(int count) =>
        new Pairs<Vector3, Vector3>(count).ByDelegate(static (ref a, ref b) => Bounce(ref a.Value, ref b.Value));

    [Entry("loop/bounce", Contestant.Arrays)]
    private static Trial ArraysBounce(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Bounce(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/bounce", Contestant.Rust)]
    private static Trial RustBounce(int count) => new Pairs<Vector3, Vector3>(count).InRust("bounce");

    [Entry("loop/steer", Contestant.Ferrecs), Entry("few/steer", Contestant.Ferrecs)]
    private static Trial FerrecsSteer(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Steer(ref a.Value, ref b.Value)));

    [Entry("few/steer", Contestant.Delegate)]
    private static Trial DelegateSteer(int count) =>
        new Pairs<Vector3, Vector3>(count).ByDelegate(static (ref a, ref b) => Steer(ref a.Value, ref b.Value));

    [Entry("loop/steer", Contestant.Arrays)]
    private static Trial ArraysSteer(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Steer(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/steer", Contestant.Rust)]
    private static Trial RustSteer(int count) => new Pairs<Vector3, Vector3>(count).InRust("steer");

    [Entry("loop/cooldown", Contestant.Ferrecs), Entry("few/cooldown", Contestant.Ferrecs)]
    private static Trial FerrecsCool(int count) => new Pairs<float, int>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Cool(ref a.Value, ref b.Value)));

    [Entry("few/cooldown", Contestant.Delegate)]
    private static Trial DelegateCool(int count) =>
        new Pairs<float, int>(count).ByDelegate(static (ref a, ref b) => Cool(ref a.Value, ref b.Value));

    [Entry("loop/cooldown", Contestant.Arrays)]
    private static Trial ArraysCool(int count) => new Pairs<float, int>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Cool(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/cooldown", Contestant.Rust)]
    private static Trial RustCool(int count) => new Pairs<float, int>(count).InRust("cooldown");

    [Entry("loop/regenerate", Contestant.Ferrecs), Entry("few/regenerate", Contestant.Ferrecs)]
    private static Trial FerrecsRegenerate(int count) => new Pairs<float, float>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Regenerate(ref a.Value, ref b.Value)));

    [Entry("few/regenerate", Contestant.Delegate)]
    private static Trial DelegateRegenerate(int count) =>
        new Pairs<float, float>(count).ByDelegate(static (ref a, ref b) => Regenerate(ref a.Value, ref b.Value));

    [Entry("loop/regenerate", Contestant.Arrays)]
    private static Trial ArraysRegenerate(int count) => new Pairs<float, float>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Regenerate(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/regenerate", Contestant.Rust)]
    private static Trial RustRegenerate(int count) => new Pairs<float, float>(count).InRust("regenerate");

    [Entry("loop/wrap", Contestant.Ferrecs), Entry("few/wrap", Contestant.Ferrecs)]
    private static Trial FerrecsWrap(int count) => new Pairs<Vector2, Vector2>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Wrap(ref a.Value, ref b.Value)));

    [Entry("few/wrap", Contestant.Delegate)]
    private static Trial DelegateWrap(int count) =>
        new Pairs<Vector2, Vector2>(count).ByDelegate(static (ref a, ref b) => Wrap(ref a.Value, ref b.Value));

    [Entry("loop/wrap", Contestant.Arrays)]
    private static Trial ArraysWrap(int count) => new Pairs<Vector2, Vector2>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Wrap(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/wrap", Contestant.Rust)]
    private static Trial RustWrap(int count) => new Pairs<Vector2, Vector2>(count).InRust("wrap", partsPerRow: 2);

    [Entry("loop/spring", Contestant.Ferrecs), Entry("few/spring", Contestant.Ferrecs)]
    private static Trial FerrecsSpring(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Spring(ref a.Value, ref b.Value)));

    [Entry("few/spring", Contestant.Delegate)]
    private static Trial DelegateSpring(int count) =>
        new Pairs<Vector3, Vector3>(count).ByDelegate(static (ref a, ref b) => Spring(ref a.Value, ref b.Value));

    [Entry("loop/spring", Contestant.Arrays)]
    private static Trial ArraysSpring(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Spring(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/spring", Contestant.Rust)]
    private static Trial RustSpring(int count) => new Pairs<Vector3, Vector3>(count).InRust("spring");

    [Entry("loop/fade", Contestant.Ferrecs), Entry("few/fade", Contestant.Ferrecs)]
    private static Trial FerrecsFade(int count) => new Pairs<float, float>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Fade(ref a.Value, ref b.Value)));

    [Entry("few/fade", Contestant.Delegate)]
    private static Trial DelegateFade(int count) =>
        new Pairs<float, float>(count).ByDelegate(static (ref a, ref b) => Fade(ref a.Value, ref b.Value));

    [Entry("loop/fade", Contestant.Arrays)]
    private static Trial ArraysFade(int count) => new Pairs<float, float>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Fade(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/fade", Contestant.Rust)]
    private static Trial RustFade(int count) => new Pairs<float, float>(count).InRust("fade");

    [Entry("loop/expire", Contestant.Ferrecs), Entry("few/expire", Contestant.Ferrecs)]
    private static Trial FerrecsExpire(int count) => new Pairs<float, int>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Expire(ref a.Value, ref b.Value)));

    [Entry("few/expire", Contestant.Delegate)]
    private static Trial DelegateExpire(int count) =>
        new Pairs<float, int>(count).ByDelegate(static (ref a, ref b) => Expire(ref a.Value, ref b.Value));

    [Entry("loop/expire", Contestant.Arrays)]
    private static Trial ArraysExpire(int count) => new Pairs<float, int>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Expire(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/expire", Contestant.Rust)]
    private static Trial RustExpire(int count) => new Pairs<float, int>(count).InRust("expire");

    [Entry("loop/bounce", Contestant.Copy)]
    [Entry("loop/steer", Contestant.Copy)]
    [Entry("loop/spring", Contestant.Copy)]
    private static Trial CopyVectors3(int count) => new Pairs<Vector3, Vector3>(count).Copying();

    [Entry("loop/wrap", Contestant.Copy)]
    private static Trial CopyVectors2(int count) => new Pairs<Vector2, Vector2>(count).Copying();

    [Entry("loop/cooldown", Contestant.Copy)]
    [Entry("loop/regenerate", Contestant.Copy)]
    [Entry("loop/fade", Contestant.Copy)]
    [Entry("loop/expire", Contestant.Copy)]
    private static Trial CopyWords(int count) => new Pairs<float, float>(count).Copying();
}
