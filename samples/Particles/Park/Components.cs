using System.Numerics;
using Ferrecs;

namespace Particles.Park;

/// <summary>What a nozzle's jet looks like.</summary>
internal enum Pattern
{
    Column,
    Cone,
    Spiral,
}

/// <summary>Keeps a share of the park's particles in the air, as its children.</summary>
internal record struct Nozzle(bool Open, Pattern Pattern, float Speed, float Share);

/// <summary>How many of a nozzle's particles are in the air, and how many it has sprayed in all.</summary>
internal record struct Flow(int Flying, long Sprayed);

/// <summary>How fast a visitor walks. All visitors share their base's.</summary>
internal record struct Pace(float MetresPerSecond);

/// <summary>Somebody who walks from nozzle to nozzle.</summary>
internal record struct Visitor(Entity Goal, int Visits);

/// <summary>The relation from a visitor to another.</summary>
internal record struct Knows(int Years);

/// <summary>A class component, with text and a list.</summary>
internal sealed class Sign
{
    /// <summary>The large letters, as rich text.</summary>
    public string Heading { get; set; } = "";

    /// <summary>The small ones.</summary>
    public List<string> Rules { get; set; } = [];
}

/// <summary>The resource that says how particles fly.</summary>
internal record struct Weather(float Gravity, float Drag, Vector3 Wind);

/// <summary>The resource that says how the park runs.</summary>
internal record struct Playback(float Speed, int Particles);
