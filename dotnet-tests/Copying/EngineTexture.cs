namespace Godot;

/// <summary>Stands for a class of an engine's that has no finalizer.</summary>
internal sealed class Texture
{
    public int Width { get; set; }
}
