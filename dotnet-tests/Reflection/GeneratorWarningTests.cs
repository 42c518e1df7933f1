using System.Globalization;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Ferrecs.Tests.Reflection;

public sealed class GeneratorWarningTests
{
    [Theory]
    [InlineData("[Reflect] struct A { public Action F; }", "FERRECS101", "F",
        "A.F cannot be saved, because System.Action is opaque")]
    [InlineData("[Reflect] record A(Dictionary<Version, int> F);", "FERRECS101", "F", "System.Version is opaque")]
    [InlineData("[Reflect] record A(B B); record B(LinkedList<int> F); [Reflect] record C(B B);", "FERRECS101", "F",
        "B.F cannot be saved")]
    [InlineData("[Reflect] class A { public event Action? F; }", "FERRECS101", "F", "[NonSerialized]")]
    [InlineData("[Reflect] static class A;", "FERRECS101", "Reflect", "A is opaque")]
    [InlineData("[Reflect] ref struct A;", "FERRECS101", "Reflect", "A is opaque")]
    [InlineData("[assembly: Reflect(typeof(Uri))] class Uri : Exception;", "FERRECS101", "Reflect(typeof(Uri))",
        "Uri is opaque")]
    [InlineData("class A { [Reflect] private struct B; }", "FERRECS102", "Reflect", "A.B is not accessible")]
    [InlineData("[Reflect] file struct A;", "FERRECS102", "Reflect", "A is not accessible")]
    [InlineData(
        "[Reflect] class A { private enum B; private List<B>? F; }", "FERRECS102", "F", "A.B is not accessible")]
    [InlineData("[Reflect] unsafe struct A { private fixed int F[2]; }", "FERRECS102", "F", "inline array")]
    [InlineData(
        "[assembly: Reflect(typeof(A<>))] struct A<T>;", "FERRECS102", "Reflect(typeof(A<>))", "no type arguments")]
    [InlineData("[assembly: Reflect]", "FERRECS102", "Reflect", "a typeof")]
    [InlineData("[Reflect(typeof(int))] struct A;", "FERRECS102", "Reflect(typeof(int))", "takes a name")]
    [InlineData("[Reflect] class A { public B<int>? F; } class B<T> { public B<T[]>? X; public B<List<T>>? Y; }",
        "FERRECS102", "Reflect", "more than 2000 types")]
    [InlineData("[Reflect] record struct A(B<int> F); class B<T> { public B<T[]>? X; }", "FERRECS102", "Reflect",
        "without end")]
    [InlineData("[Reflect(\"X\")] struct A; [Reflect(\"X\")] struct B;", "FERRECS103", "Reflect(\"X\")",
        "B has the name \"X\", which A has too")]
    public void A_warning_points_at_its_cause_and_the_build_still_compiles(
        string source, string id, string place, string fragment)
    {
        var build = new Build([source], allowUnsafe: true);

        Diagnostic warning = Assert.Single(build.Warnings);
        Assert.Equal((id, DiagnosticSeverity.Warning), (warning.Id, warning.Severity));
        Assert.Equal(place, source[warning.Location.SourceSpan.Start..warning.Location.SourceSpan.End]);
        Assert.Contains(fragment, warning.GetMessage(CultureInfo.InvariantCulture));
        build.Emit();
    }

    [Theory]
    [InlineData("[Reflect] struct A { [NonSerialized] public Action F; public static Action? G; }")]
    [InlineData("[Reflect(Transient = true)] struct A { public Action F; } [Reflect] record B(A[] F);")]
    [InlineData("[assembly: Reflect(typeof(Action), Transient = true)] [Reflect] record A(Action F);")]
    [InlineData("[Reflect] class A { public event Action F { add { } remove { } } }")]
    [InlineData("[Reflect] struct A<T> { public T F; } class B<T> { [Reflect] public struct C; }")]
    [InlineData("[Reflect] partial class A { int _f; } partial class A { int _g; }")]
    [InlineData("namespace @class { [Reflect(\"a\\\"\\n*/\")] struct @int { int @ref; public int @out; } }")]
    [InlineData("[System.Diagnostics.CodeAnalysis.Experimental(\"NEW1\"), Reflect] struct A; " +
        "[Obsolete(\"\", true), Reflect] struct B;")]
    [InlineData("[Reflect] class A : Behavior { Entity _target; } [Reflect] enum B { C }")]
    [InlineData("[Reflect(Formerly = null!)] class A { [Formerly(null!)] int _f; } struct owner; struct System_; " +
        "struct Schema0;")]
    [InlineData(
        "[Reflect] interface I; class A : I { Action? _f; } class B<T> : I; class C { private class D : I; } " +
        "[Reflect] abstract class E;")]
    [InlineData(
        "[Reflect] record A(Version F) " +
        "{ static void G() => TypeSchema.AddSurrogate((Version f) => $\"{f}\", Version.Parse); }")]
    [InlineData("[Reflect] record A(char C = '\\n', long L = -1, ulong U = ulong.MaxValue) { public required int R; }")]
    [InlineData("[Reflect] record A(B F); " +
        "class B { nint _h; void G() => TypeSchema.AddSurrogate<B, int>(b => 1, n => this); }")]
    public void Sound_code_compiles_without_a_warning(string source)
    {
        var build = new Build([source]);

        Assert.Empty(build.Warnings);
        build.Emit();
    }

    [Theory]
    [InlineData("[Reflect] struct A { public Missing F; }")]
    [InlineData("[Reflect] struct A { public A F; }")]
    [InlineData("[Reflect] class A : A;")]
    [InlineData("[Reflect] class A : Missing { int }")]
    [InlineData(
        "[assembly: Reflect(typeof(Missing))] [assembly: Reflect(typeof(void))] [assembly: Reflect((Type)null)]")]
    [InlineData("[Reflect(1, 2, Transient = 3, Formerly = 4)] struct A;")]
    [InlineData("[Reflect, System.Runtime.CompilerServices.InlineArray(2)] struct A;")]
    public void Code_that_is_half_written_does_not_crash_the_generator(string source) =>
        Assert.All(new Build([source]).Driver.GetRunResult().Results, result => Assert.Null(result.Exception));

    [Fact]
    public void A_pragma_silences_a_warning() =>
        Assert.DoesNotContain(new Build(["#pragma warning disable FERRECS101\n[Reflect] record A(Action F);"]).Warnings,
            warning => !warning.IsSuppressed);

    [Fact]
    public void A_project_without_marks_or_components_gets_no_source() =>
        Assert.Empty(new Build(["struct A;"]).Driver.GetRunResult().GeneratedTrees);

    [Fact]
    public void An_edit_that_changes_no_schema_does_not_write_the_source_again()
    {
        var build = new Build(["[Reflect] record A(B B);", "record B(int F);"]);

        Assert.Contains(IncrementalStepRunReason.Cached, ReasonsAfter("record B(int F) { int G() => 1; }"));
        Assert.DoesNotContain(IncrementalStepRunReason.Cached, ReasonsAfter("record B(long F);"));

        IEnumerable<IncrementalStepRunReason> ReasonsAfter(string edit) =>
            from step in build.Driver.RunGenerators(
                build.Input.ReplaceSyntaxTree(build.Input.SyntaxTrees.ElementAt(1), CSharpSyntaxTree.ParseText(edit)))
                .GetRunResult().Results[0].TrackedOutputSteps[WellKnownGeneratorOutputs.SourceOutput]
            from output in step.Outputs
            select output.Reason;
    }
}
