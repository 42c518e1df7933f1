#pragma warning disable CS0169, CS0414, CS0649, CS9124 // Only schemas use some of the fields.
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs;
using Ferrecs.Tests.Reflection.Specimens;

[assembly: Reflect(typeof(Foreign), "Specimen.Foreign", Formerly = ["Specimen.Stranger"])]
[assembly: Reflect(typeof(Slot<Mood>))]
[assembly: Reflect(typeof(List<Vitality>))]

namespace Ferrecs.Tests.Reflection.Specimens;

[Reflect("Specimen.Vitality", Formerly = ["Specimen.Hp"])]
internal record struct Vitality([field: Formerly("Hp", "Life")] int Current, Entity LastAttacker);

[Reflect]
internal struct Flagged;

internal record struct Foreign(int Value);

internal enum Mood : sbyte { Sad = -1, Calm, Glad }

[Flags]
internal enum Wide : ulong { None, Top = 1UL << 63 }

[Reflect]
internal record struct Scalars(
    bool Bool, char Char, sbyte I8, byte U8, short I16, ushort U16, int I32, uint U32, long I64, ulong U64, float F32,
    double F64, Entity Entity);

[Reflect]
internal record struct Stock(
    Guid Guid, decimal Decimal, TimeSpan TimeSpan, DateTime DateTime, long? Nullable, Mood Mood, Wide Wide);

[Reflect]
internal record struct Geometry(Vector2 A, Vector3 B, Vector4 C, Quaternion D, Plane E, Matrix3x2 F, Matrix4x4 G,
    Complex H, Ferrecs.Spatial.Rectangle I);

/// <summary>Marshalled, its fields would be at 0, 4 and 5.</summary>
[Reflect]
internal record struct Narrow(bool Flag, char Letter, bool Last);

/// <summary>The runtime moves its fields about.</summary>
[Reflect, StructLayout(LayoutKind.Auto)]
internal record struct Shuffled(byte Small, long Large, short Middle);

[Reflect, StructLayout(LayoutKind.Explicit, Size = 24)]
internal struct Placed
{
    [FieldOffset(12)] public int Late;
    [FieldOffset(2)] public short Early;
}

[Reflect]
internal struct Reserved(int seed)
{
    public const int Constant = 1;
    public static int Shared = 1;
    public readonly int Frozen = seed;
    public volatile int @event = seed + 1;
    [NonSerialized] public int Scratch = seed;
    [Obsolete("For the test.", error: true)] internal int Retired;
    [Formerly("_old")] private readonly int _hidden = seed + 2;

    public int Automatic { get; private set; } = seed + 3;

    [field: NonSerialized]
    public int Cached { get; set; }

    public readonly int Computed => _hidden + seed;
}

[Reflect]
internal record struct Tuned()
{
    public int Volume = 7;
    public required float Pitch = 1.5f;
}

[InlineArray(3)]
internal struct Three<T>
{
    private T _element;
}

[Reflect]
internal struct Inlined
{
    public byte Before;
    public Three<short> Numbers;
}

[Reflect("Specimen.Slot")]
internal record struct Slot<T>(T Value, int Count)
    where T : struct, IComparable;

internal struct Pair<T>
{
    public T First;
    public T Second;
}

[Reflect]
internal record struct Generics(Slot<int> Slot, Pair<string> Names, (int Left, string Right) Tuple,
    (int, int, int, int, int, int, int, int, byte) Long);

internal static class Outer
{
    [Reflect]
    internal record struct Inner(int Value);
}

[Reflect(Transient = true)]
internal record struct Passing(int Frame, Action? Callback);
