namespace Ferrecs.Misuse;

internal record struct Position(float X, float Y);

internal record struct Velocity(float X, float Y);

[Sparse]
internal record struct Health(int Points);

internal record struct Mass(double Kilograms);

internal record struct Heat(byte Degrees);

[Sparse]
internal record struct Cargo(string? Name, int Count);

internal record struct Marked;

internal record struct Likes(int Amount);

internal sealed class Label
{
    public Label() => Constructing?.Invoke();

    public static Action? Constructing { get; set; }

    public int Number { get; set; }
}

/// <summary>A behavior whose hooks all do the same.</summary>
internal sealed class Pet : Behavior
{
    public Action<string>? Hook { get; init; }

    public override void OnAdded() => Hook?.Invoke(nameof(OnAdded));

    public override void OnStart() => Hook?.Invoke(nameof(OnStart));

    public override void Update(FrameTime time) => Hook?.Invoke(nameof(Update));

    public override void OnRemoved() => Hook?.Invoke(nameof(OnRemoved));
}
