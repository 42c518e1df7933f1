namespace Ferrecs.Tests.Systems;

/// <summary><c>using Ferrecs;</c> must not make a name that a program already uses ambiguous.</summary>
public sealed class TypeNameTests
{
    private static readonly Type[] Imported =
        [.. typeof(World).Assembly.GetExportedTypes().Where(type => type is { Namespace: "Ferrecs", IsNested: false })];

    [Fact]
    public void Only_ModuleHandle_is_named_like_a_type_that_implicit_usings_import()
    {
        string[] namespaces =
            ["System", "System.Collections.Generic", "System.IO", "System.Threading", "System.Threading.Tasks"];
        IEnumerable<string> taken = typeof(object).Assembly.GetExportedTypes()
            .Where(type => !type.IsNested && namespaces.Contains(type.Namespace))
            .Select(type => type.Name);

        Assert.Equal(["ModuleHandle"], Imported.Select(type => type.Name).Intersect(taken));
    }

    [Fact]
    public void Names_that_engines_and_games_use_are_left_free()
    {
        string[] taken = ["Resource", "Time", "GameTime", "Prefab", "Scene", "Module", "Json", "Name", "ChildOf"];

        Assert.Empty(Imported.Select(type => type.Name).Intersect(taken));
        Assert.Empty(Imported.SelectMany(type => type.GetMember("System")));
    }
}
