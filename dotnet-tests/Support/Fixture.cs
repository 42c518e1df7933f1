using System.Runtime.CompilerServices;

namespace Ferrecs.Tests;

/// <summary>The files in <c>Fixtures/</c>, which released versions wrote. They never change.</summary>
internal static class Fixture
{
    public static string PathOf(string name) => Path.Combine(Folder(), "..", "Fixtures", name);

    private static string Folder([CallerFilePath] string file = "") => Path.GetDirectoryName(file)!;
}
