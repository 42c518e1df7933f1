using System.Runtime.CompilerServices;

namespace Ferrecs.EntityQueries;

/// <summary>A plain component that a match must have, and perhaps a test of its value.</summary>
internal abstract class Requirement(ComponentType type, bool hasPredicate, bool mayHaveFlag)
{
    public ComponentType Type => type;

    public Term Term => new(type, Match.Plain);

    public bool HasPredicate => hasPredicate;

    /// <summary>Whether a value could be an <see cref="IEnableable"/>, if only through a subclass.</summary>
    public bool MayHaveFlag => mayHaveFlag;

    /// <summary>Whether the value is an <see cref="IEnableable"/> that says it is disabled.</summary>
    public abstract bool IsFlaggedOff(Array column, int row);

    public abstract bool Passes(Array column, int row);
}

internal sealed class Requirement<T>(Func<T, bool>? predicate)
    : Requirement(ComponentType<T>.Instance, predicate is not null, !typeof(T).IsSealed ||
        typeof(IEnableable).IsAssignableFrom(typeof(T)))
{
    public static readonly Requirement<T> Present = new(null);

    // Only optimised code calls a struct's getter without boxing it.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public override bool IsFlaggedOff(Array column, int row)
    {
        T value = Arrays.At(Unsafe.As<T[]>(column), row);
        return value is IEnableable && !((IEnableable)value).IsEnabled;
    }

    public override bool Passes(Array column, int row) => predicate!(Arrays.At(Unsafe.As<T[]>(column), row));
}
