namespace Ferrecs.Reflection.Codecs;

/// <summary>Gives the place of a field, from the place of the struct or of the reference that has it.</summary>
internal delegate ref byte Locator(ref byte owner);

/// <summary>One field of a struct or a class.</summary>
internal sealed class Member(string name, string[] formerly, ValueCodec codec, Locator locate)
{
    /// <summary>Its name in files.</summary>
    public string Name { get; set; } = name;

    public string[] Formerly => formerly;

    public ValueCodec Codec { get; } = codec;

    public Locator Locate => locate;

    /// <summary>
    /// Whether the wire has its value. An opaque field that holds references keeps what a constructor gives it.
    /// </summary>
    public bool Crosses { get; } = codec.Size >= 0 || codec.Kind != ValueKind.Opaque;

    /// <summary>Its codec, if it is a set or a dictionary.</summary>
    public IKeyedCodec? Keyed { get; } = codec as IKeyedCodec;

    /// <summary>
    /// Whether a constructor's parameter has the field's name, but for case and a leading underscore.
    /// </summary>
    public bool IsFor(string parameter) => Name.TrimStart('_').Equals(parameter, StringComparison.OrdinalIgnoreCase);
}
