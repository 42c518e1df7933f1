namespace Ferrecs.Tests.Reflection;

/// <summary>JSON without its layout, which these tests are not about.</summary>
internal static class Json
{
    public static string Squeeze(string text) => string.Concat(text.Where(character => !char.IsWhiteSpace(character)));

    public static string Of<T>(T value) => Squeeze(WorldJson.Serialize(value));

    public static T Copy<T>(T value) => WorldJson.Deserialize<T>(WorldJson.Serialize(value));

    /// <summary>A scene of one entity.</summary>
    public static string Scene(string components) =>
        $$"""
        { "format": "ferrecs.scene", "version": 1, "entities": [{ "id": 1, "components": { {{components}} } }] }
        """;
}
