using System.Runtime.Intrinsics;

namespace Ferrecs;

/// <summary>An optional marker for a component that wraps one value.</summary>
public interface Fox<T>
{
    /// <summary>The wrapped value.</summary>
    T Value { get; set; }
}

/// <summary>An optional marker for a component that wraps a 128-bit vector.</summary>
public interface Fox128<T> : Fox<Vector128<T>>;

/// <summary>An optional marker for a component that wraps a 256-bit vector.</summary>
public interface Fox256<T> : Fox<Vector256<T>>;
