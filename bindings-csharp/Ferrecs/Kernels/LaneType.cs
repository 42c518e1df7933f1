namespace Ferrecs.Kernels;

/// <summary>The numbers that kernels work on. The values are the native library's.</summary>
internal enum LaneType : uint
{
    Float = 0,
    Double = 1,
    Int = 2,
}
