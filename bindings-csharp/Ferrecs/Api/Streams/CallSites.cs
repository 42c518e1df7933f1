using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>Hands out the markers of <see cref="CallSites"/> to the source lines that use one kind of loop.</summary>
internal static class CallSites<TRows>
{
    private static readonly int[] s_lines = new int[CallSites.Markers];

    /// <summary>Loops over class components share their machine code, so each kind starts at another marker.</summary>
    private static readonly int s_offset = CallSites.NextOffset();

    /// <summary>The line's own marker, or -1 for the shared loop.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int MarkerOf(int line)
    {
        if (!RuntimeFeature.IsDynamicCodeCompiled || line == 0)
        {
            return -1;
        }

        int[] lines = s_lines;
        for (int n = 0; n < lines.Length; n++)
        {
            if (lines[n] == line || (lines[n] == 0 && Interlocked.CompareExchange(ref lines[n], line, 0) == 0))
            {
                return (n + s_offset) % CallSites.Markers;
            }
        }

        return -1;
    }
}
