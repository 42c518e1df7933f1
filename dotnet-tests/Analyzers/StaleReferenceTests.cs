using System.Globalization;
using Microsoft.CodeAnalysis;

namespace Ferrecs.Tests.Analyzers;

/// <summary>Each program writes 5 through <c>a</c>, and is run to see whether the entity gets it.</summary>
public sealed class StaleReferenceTests
{
    private const string Verdict = "if (!entity.Alive || entity.Read<A>().X != 5) throw new Exception(\"lost\");";

    [Theory]
    [InlineData("ref A a = ref entity.Ref<A>(); entity.Add<C>(); a.X = 5;", "Add")]
    [InlineData(
        "ref A a = ref entity.Ref<A>(); entity.Write(new B(1)).Remove<B>().AddTag(\"t\"); a = new A(5);", "Remove")]
    [InlineData("ref A a = ref entity.Ensure<A>(); ref int n = ref entity.Ensure<int>(); a.X = n = 5;", "Ensure")]
    [InlineData("ref A a = ref entity.Ref<A>(); if (a.X == 0) { entity.Despawn(); } a.X = 5;", "Despawn")]
    [InlineData(
        "ref A a = ref entity.Ref<A>(); for (int n = 4; n <= 5; n++) { a.X = n; entity.AddTag($\"{n}\"); }", "AddTag")]
    [InlineData("Hit(entity); static void Hit(Entity e) { ref A a = ref e.Ref<A>(); e.Add<C>(); a.X = 5; }", "Add")]
    public void A_reference_that_is_used_after_its_entity_has_moved_is_reported(string code, string call)
    {
        var snippet = new Snippet(code + Verdict);

        Diagnostic warning = Assert.Single(snippet.Analyze());

        Assert.Equal("FERRECS009", warning.Id);
        Assert.StartsWith(
            $"{call} moves the entity's components, so 'a'", warning.GetMessage(CultureInfo.InvariantCulture));
        Assert.Equal("lost", snippet.Run()?.Message);
    }

    [Theory]
    [InlineData("ref A a = ref entity.Ref<A>(); a.X = 5; entity.Add(a.X);")]
    [InlineData("entity.Add<C>(); ref A a = ref entity.Ref<A>(); a.X = 5;")]
    [InlineData("ref A a = ref entity.Ref<A>(); entity.Add<C>(); a = ref entity.Ref<A>(); a.X = 5;")]
    [InlineData("Entity e = entity; ref A a = ref e.Ref<A>(); e = world.Spawn(); e.Add<C>(); a.X = 5;")]
    [InlineData("ref A a = ref entity.Ref<A>(); if (a.X < 0) { entity.Despawn(); return; } a.X = 5;")]
    [InlineData("ref A a = ref entity.Ref<A>(); if (a.X < 0) { entity.Despawn(); } else { a.X = 5; }")]
    [InlineData("for (int n = 4; n <= 5; n++) { ref A a = ref entity.Ref<A>(); a.X = n; entity.AddTag($\"{n}\"); }")]
    [InlineData("using (world.Lock()) { ref A a = ref entity.Ref<A>(); entity.Add<C>(); a.X = 5; }")]
    [InlineData("{ using var held = world.Lock(); ref A a = ref entity.Ref<A>(); entity.Add<C>(); a.X = 5; }")]
    [InlineData("world.Stream<B>().For((ref B _) => { ref A a = ref entity.Ref<A>(); entity.Add<C>(); a.X = 5; });")]
    [InlineData("ref A a = ref entity.Ref<A>(); entity.Add<Stunned>().Remove<Stunned>(); a.X = 5;")]
    public void A_reference_that_stays_good_is_not(string code)
    {
        var snippet = new Snippet(code + Verdict, "[Sparse] struct Stunned;");

        Assert.Empty(snippet.Analyze().ToList());
        Assert.Null(snippet.Run());
    }
}
