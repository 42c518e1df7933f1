using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>The rules of a small game, whose outcome does not depend on the order of entities.</summary>
/// <remarks>
/// Half the entities are units, which catch fire for a tenth of their time; one in eight has a label. The others
/// are shots, of which a fiftieth expire in each frame and as many are fired. A shot's score is its age.
/// </remarks>
internal static class Game
{
    private const int ManaCycle = 200;
    private const int BurningFrames = 20;
    private const int ShotFrames = 50;

    /// <summary>Spawns the entities and plays until the fires have begun to go out.</summary>
    public static Trial Start(IScene scene, int count, Action<int> spawnUnit, Action<int> spawnShot, Action update)
    {
        for (int index = 0; index < count / 2; index++)
        {
            spawnUnit(index);
        }

        void Frame()
        {
            update();
            for (int index = 0; index < count / 2 / ShotFrames; index++)
            {
                spawnShot(index);
            }
        }

        for (int frame = 0; frame < ShotFrames; frame++)
        {
            Frame();
        }

        return new Trial(scene, Frame);
    }

    /// <summary>The mana that a unit starts with.</summary>
    public static Mana ManaOf(int unit) => new(unit % ManaCycle);

    /// <summary>Whether a unit has a label.</summary>
    public static bool IsLabelled(int unit) => unit % 8 == 0;

    /// <summary>Keeps a speed within bounds.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Limit(ref Velocity velocity) => velocity.Z = velocity.Z > 100 ? 100 : velocity.Z;

    /// <summary>Takes what leaves the arena at one side to the other.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Wrap(ref Position position) => position.Z = position.Z < -100 ? 100 : position.Z;

    /// <summary>Charges mana, which starts again once it is full.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Charge(ref Mana mana) => mana.Value = mana.Value == ManaCycle - 1 ? 0 : mana.Value + 1;

    /// <summary>Turns mana into health.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Heal(ref Health health, ref Mana mana) =>
        health.Value = (health.Value + (mana.Value >> 6)) & 1023;

    /// <summary>Hurts a unit that is on fire.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Burn(ref Health health, ref Damage damage, ref Armor armor) =>
        health.Value -= damage.Value - (armor.Value & 1);

    /// <summary>Ties armor to health.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Harden(ref Armor armor, ref Health health) => armor.Value = health.Value >> 4;

    /// <summary>Reads the text of a label.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Show(ref Label label) => label.Uses = (label.Uses + label.Text.Length) & 1023;

    /// <summary>Ages a shot, and says whether it has expired.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Expires(ref Score age) => ++age.Value == ShotFrames;

    /// <summary>Whether a unit catches fire now.</summary>
    public static bool Ignites(Mana mana) => mana.Value == 0;

    /// <summary>Whether a unit's fire goes out now.</summary>
    public static bool GoesOut(Mana mana) => mana.Value == BurningFrames;

    /// <summary>Changes the entities that a loop has listed, and empties the list.</summary>
    public static void Drain<TEntity>(List<TEntity> listed, Action<TEntity> change)
    {
        listed.ForEach(change);
        listed.Clear();
    }
}
