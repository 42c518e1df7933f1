namespace Ferrecs.Tests.CApi;

[Reflect("Warmth")]
public record struct Warmth(int Value);

[Reflect("Coal")]
public record struct Coal(int Energy, Entity Supplier);

public sealed record Inscription(string Text);
