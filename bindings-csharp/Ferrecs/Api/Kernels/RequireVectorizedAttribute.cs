namespace Ferrecs;

/// <summary>Makes it a compile error if a loop's lambda cannot be compiled to a vector program.</summary>
/// <remarks>A despawn or a throw under a condition is allowed. The attribute changes nothing at run time.</remarks>
[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public sealed class RequireVectorizedAttribute : Attribute;
