using System.Numerics;
using System.Runtime.InteropServices;

namespace Tour;

internal record struct Position(Vector3 Value);

internal record struct Velocity(Vector3 Value);

internal record struct Body(double Mass, Vector2 Centre);

internal record struct Health(int Points);

internal record struct Speed(int Value);

internal record struct Owes(int Coins);

internal record struct Hit(int Damage);

internal record struct Wind(int Strength);

internal record struct Burning;

internal record struct Grade(byte Value);

[StructLayout(LayoutKind.Sequential, Size = 1)]
internal record struct Packed(byte Value);

internal record struct Caption(string Text);

internal sealed record Faction(string Name);
