namespace Ferrecs;

/// <summary>The time as a system sees it.</summary>
/// <param name="Delta">The seconds that this run covers.</param>
/// <param name="Total">The seconds of all frames so far, this one included.</param>
/// <param name="Frame">The number of frames so far, this one included.</param>
public readonly record struct FrameTime(float Delta, double Total, long Frame);
