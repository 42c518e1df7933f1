namespace Ferrecs.Samples.Colony;

/// <summary>
/// The map, the dice and the arithmetic. No outcome depends on the order in which entities are visited.
/// </summary>
internal static class Rules
{
    /// <summary>The size of a squad.</summary>
    public const int HuntersPerCamp = 100;

    /// <summary>How many herds graze round a camp.</summary>
    public const int HerdsPerCamp = 25;

    /// <summary>The sine of the angle by which a herd turns in a frame.</summary>
    public const float TurnSine = 0.02f;

    /// <summary>The cosine of that angle.</summary>
    public const float TurnCosine = 0.9998f;

    /// <summary>How long a wound bleeds, and a meal lasts.</summary>
    public const int EffectFrames = 40;

    /// <summary>Where a camp stands.</summary>
    public static Place PlaceOfCamp(int camp) => new(camp % 16 * 200, camp / 16 * 200);

    /// <summary>Where a herd starts.</summary>
    public static Place PlaceOfHerd(int herd)
    {
        Place camp = PlaceOfCamp(herd / HerdsPerCamp);
        return new(camp.X + Roll(herd, 1, sides: 100) - 50, camp.Y + Roll(herd, 2, sides: 100) - 50);
    }

    /// <summary>The herd near its camp that a hunter picks in a frame.</summary>
    public static int PreyOf(int hunter, long frame) =>
        hunter / HuntersPerCamp * HerdsPerCamp + Roll(hunter, frame, sides: HerdsPerCamp);

    /// <summary>Whether a hunter that strikes in a frame is gored.</summary>
    public static bool IsGored(int hunter, long frame) => Roll(hunter, -frame, sides: 4) == 0;

    /// <summary>Whether a hunter is of the fast kind.</summary>
    public static bool IsRunner(int hunter) => hunter % 4 == 0;

    /// <summary>The pace towards a goal, which is zero once that is within reach.</summary>
    public static Pace Towards(Place goal, Place from, Skill skill, bool isFed)
    {
        (float x, float y) = (goal.X - from.X, goal.Y - from.Y);
        float distance = MathF.Sqrt(x * x + y * y);
        float scale = (isFed ? 1.5f : 1) * skill.Speed / distance;
        return distance < 2 ? default : new(x * scale, y * scale);
    }

    private static int Roll(int who, long when, int sides)
    {
        ulong mixed = ((ulong)who << 32 ^ (ulong)when) * 0x9E3779B97F4A7C15;
        return (int)(((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 >> 40) % (ulong)sides);
    }
}
