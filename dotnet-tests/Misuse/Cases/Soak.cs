using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Ferrecs.Misuse.Cases;

internal static class Soak
{
    /// <summary>
    /// The last fifth of the frames is compared with the second and third, by when every table has its size.
    /// </summary>
    [Case(Tiering = false)]
    public static void MemoryStaysFlat()
    {
        const long Slack = 256 << 10;
        int frames = Trial.Size(20_000, 1_000_000);
        using var world = new World(256);
        var churn = new Churn(world, 1);
        List<(long Managed, long Native)> samples = [];
        for (int frame = 1; frame <= frames; frame++)
        {
            churn.Frame();
            if (frame % 1_000 == 0)
            {
                // Disposed queries and worlds wait for their finalizers, which a real game's garbage would set off.
                Trial.Step($"frame {frame}");
                Trial.Collect();
                Trial.Sound(world);
                samples.Add((GC.GetTotalMemory(forceFullCollection: false), NativeBytes()));
            }
        }

        (long Managed, long Native)[][] fifths = [.. samples.Chunk(samples.Count / 5)];
        long[] managed = Array.ConvertAll(fifths, fifth => fifth.Min(sample => sample.Managed));
        long[] native = Array.ConvertAll(fifths, fifth => fifth.Min(sample => sample.Native));
        Console.WriteLine(
            $"{frames} frames. The least KB in each fifth: managed {Kilobytes(managed)}; native {Kilobytes(native)}");
        Trial.Require(managed[^1] - managed[1..3].Max() < Slack, "managed memory grows");
        Trial.Require(native[^1] - native[1..3].Max() < (HasGlibc() ? Slack : 128 * Slack), "native memory grows");
        Trial.Require(churn.HasSoundValues(), "a row has the values of two entities");
    }

    private static string Kilobytes(long[] sizes) => string.Join(", ", sizes.Select(size => size >> 10));

    private static bool HasGlibc() => NativeLibrary.TryLoad("libc.so.6", out nint library) &&
        NativeLibrary.TryGetExport(library, nameof(mallinfo2), out _);

    /// <summary>What malloc has handed out or, where that is not to be had, all that the process has.</summary>
    private static long NativeBytes() => HasGlibc() && mallinfo2() is var totals ? totals.Mapped + totals.InUse
        : Process.GetCurrentProcess().PrivateMemorySize64;

    [DllImport("libc.so.6")]
    private static extern Totals mallinfo2();

    [StructLayout(LayoutKind.Explicit, Size = 80)]
    private struct Totals
    {
        [FieldOffset(32)] public long Mapped;
        [FieldOffset(56)] public long InUse;
    }
}
