namespace Ferrecs.Tests;

/// <summary>For tests that use up something process-wide, or measure it.</summary>
[CollectionDefinition(nameof(RunsAlone), DisableParallelization = true)]
public sealed class RunsAlone;
