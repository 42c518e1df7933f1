using System.Runtime.InteropServices;

namespace Ferrecs.Systems;

/// <summary>One run of one system, in the core's list. The last two fields are filled in there.</summary>
[StructLayout(LayoutKind.Sequential)]
internal record struct Turn(double Delta, ulong Stamp, ulong LastStamp, int System, uint Parallel, long Nanoseconds, long Entities);
