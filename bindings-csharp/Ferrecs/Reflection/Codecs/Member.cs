using System.Runtime.CompilerServices;

namespace Ferrecs.Reflection.Codecs;

/// <summary>Gives the place of a field, from the place of the struct or of the reference that has it.</summary>
internal delegate ref byte Locator(ref byte owner);

/// <summary>One field of a struct or a class.</summary>
/// <param name="name">Its name in files.</param>
/// <param name="formerly">Names that it had before.</param>
/// <param name="codec">The codec of its type.</param>
/// <param name="locate">Called once, with the first real owner, since describing a class makes no instance of it.</param>
internal sealed class Member(string name, string[] formerly, ValueCodec codec, Locator locate)
{
    private int _offset = -1;

    public string Name { get; set; } = name;

    public string[] Formerly => formerly;

    public ValueCodec Codec { get; } = codec;

    /// <summary>Whether the wire has its value. An opaque field that holds references keeps what a constructor gives it.</summary>
    public bool Crosses { get; } = codec.Size >= 0 || codec.Kind != ValueKind.Opaque;

    /// <summary>How far the field is from <paramref name="origin"/>, which is the first byte of its owner's data.</summary>
    public int OffsetIn(ref byte owner, ref byte origin) =>
        _offset >= 0 ? _offset : _offset = (int)Unsafe.ByteOffset(ref origin, ref locate(ref owner));
}
