using Ferrecs.Scenes;

namespace Ferrecs;

public partial class World
{
    /// <summary>A scene of every entity and resource, and of the clock. Equal worlds give equal texts.</summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    /// <exception cref="NotSupportedException">
    /// A type that is not transient has no schema, or an opaque field, or a default load would refuse the scene.
    /// </exception>
    public string ToJson() => Saving.ToText(Core, null);

    /// <summary>The same, for a load that has other limits than the default ones.</summary>
    /// <param name="limits">The options of that load. Only their limits count.</param>
    /// <inheritdoc cref="ToJson()" path="/exception"/>
    public string ToJson(LoadOptions limits) =>
        Saving.ToText(Core, null, limits ?? throw new ArgumentNullException(nameof(limits)));

    /// <summary>
    /// Writes <see cref="ToJson()"/> to a file. If that fails or is killed, the old file stays whole.
    /// </summary>
    /// <exception cref="IOException">The file cannot be written.</exception>
    /// <inheritdoc cref="ToJson()" path="/exception"/>
    public void SaveJson(string path) => SaveJson(path, LoadOptions.Default);

    /// <summary>The same, for a load that has other limits than the default ones.</summary>
    /// <param name="path">The file.</param>
    /// <param name="limits">The options of that load. Only their limits count.</param>
    /// <inheritdoc cref="SaveJson(string)" path="/exception"/>
    public void SaveJson(string path, LoadOptions limits)
    {
        ArgumentNullException.ThrowIfNull(limits);
        using OwnedBytes text = Saving.ToBytes(Core, null, limits);
        text.ToFile(path);
    }

    /// <summary>Adds a scene's entities and sets its resources, all or nothing. Observers fire afterwards.</summary>
    /// <param name="bytes">The scene, in UTF-8, or in UTF-16 with a byte order mark.</param>
    /// <param name="options">How to load it.</param>
    /// <exception cref="WorldFormatException">The scene is bad, or past a limit. The world is as it was.</exception>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    /// <exception cref="NotSupportedException">A type in the scene has no schema, or an opaque field.</exception>
    public LoadResult LoadJson(ReadOnlySpan<byte> bytes, LoadOptions? options = null) =>
        Loading.Run(Core, bytes, options ?? LoadOptions.Default);

    /// <summary>Loads a scene from its text.</summary>
    /// <param name="json">The scene.</param>
    /// <param name="options">How to load it.</param>
    /// <inheritdoc cref="LoadJson(ReadOnlySpan{byte}, LoadOptions?)" path="/exception"/>
    public LoadResult LoadJson(string json, LoadOptions? options = null) =>
        LoadJson(Loading.BytesOf(json, (options ?? LoadOptions.Default).MaxBytes), options);

    /// <summary>Loads a scene from a file.</summary>
    /// <param name="path">The file.</param>
    /// <param name="options">How to load it.</param>
    /// <exception cref="IOException">The file cannot be read.</exception>
    /// <inheritdoc cref="LoadJson(ReadOnlySpan{byte}, LoadOptions?)" path="/exception"/>
    public LoadResult LoadJsonFile(string path, LoadOptions? options = null)
    {
        using OwnedBytes text =
            OwnedBytes.FromFile(path, Math.Min((options ?? LoadOptions.Default).MaxBytes, int.MaxValue));
        return LoadJson(text.Span, options);
    }
}

public sealed partial class Query
{
    /// <summary>
    /// A scene of the matching entities, their descendants and their bases. Other entities that they name become null.
    /// </summary>
    /// <inheritdoc cref="World.ToJson()" path="/exception"/>
    public string ToJson() => Saving.ToText(Native.World, [.. this]);
}

public readonly partial record struct Entity
{
    /// <summary>
    /// A scene of the entity, its descendants and their bases. Other entities that they name become null.
    /// </summary>
    /// <exception cref="ObjectDisposedException">The entity is dead.</exception>
    /// <inheritdoc cref="World.ToJson()" path="/exception"/>
    public string ToJson() => Saving.ToText(WorldSlots.Of(this), [this]);
}
