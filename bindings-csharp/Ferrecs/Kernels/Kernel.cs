namespace Ferrecs.Kernels;

/// <summary>The kernels, by their public names. The first four and the last three are in the native order.</summary>
internal enum Kernel : uint
{
    Scale,
    Accumulate,
    AddScaled,
    Lerp,
    Clamp,
    Sum,
    Min,
    Max,
}
