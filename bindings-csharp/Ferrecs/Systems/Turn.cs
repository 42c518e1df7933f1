using System.Runtime.InteropServices;

namespace Ferrecs.Systems;

/// <summary>One run of one system, in the core's list. The last three fields are filled in there.</summary>
[StructLayout(LayoutKind.Sequential)]
internal record struct Turn(
    double Delta,
    ulong Stamp,
    ulong LastStamp,
    int System,
    uint Parallel,
    uint First,
    uint Completed,
    long Nanoseconds,
    long Entities);
