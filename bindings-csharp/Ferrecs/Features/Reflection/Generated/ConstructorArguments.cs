using System.ComponentModel;
using System.Runtime.CompilerServices;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Generated;

/// <summary>
/// Gives a constructor its arguments, so that a new value shows the defaults of fields that a file lacks.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class ConstructorArguments<T>
{
    private readonly Member[] _members;
    private readonly bool[] _given;
    private readonly bool[] _passed;
    private T _value;

    /// <param name="members">The fields of the type.</param>
    /// <param name="value">A value that has been read.</param>
    /// <param name="given">For each field, whether the file had it.</param>
    internal ConstructorArguments(Member[] members, T value, bool[] given) =>
        (_members, _value, _given, _passed) = (members, value, given, new bool[given.Length]);

    internal T Value => _value;

    // SAFETY: a locator takes the place of its struct, or of a reference to an object of its class.
    private ref byte Owner => ref Unsafe.As<T, byte>(ref _value);

    /// <summary>
    /// The loaded field that a parameter is for. A constructor gets no object but a string, as it may change it.
    /// </summary>
    /// <param name="name">The parameter's name.</param>
    /// <param name="declared">Its default.</param>
    public TArgument Get<TArgument>(string name, TArgument declared)
    {
        int index = Array.FindIndex(_members, member => member.Codec is ValueCodec<TArgument> && member.IsFor(name));
        if (index < 0)
        {
            return declared;
        }

        // SAFETY: the field's codec has just been found to be of this type.
        ref TArgument field = ref Unsafe.As<byte, TArgument>(ref _members[index].Locate(ref Owner));
        (field, _passed[index]) = (_given[index] ? field : declared, true);
        return field is string || !RuntimeHelpers.IsReferenceOrContainsReferences<TArgument>() ? field : declared;
    }

    /// <summary>
    /// Gives each missing field its default. If the constructor throws, it gives one that still has none.
    /// </summary>
    internal Member? FillMissing(Func<ConstructorArguments<T>, T> construct, out Exception? failure)
    {
        (T made, failure) = (default!, null);
        try
        {
            made = construct(this);
        }
        catch (Exception thrown) when (thrown is not OutOfMemoryException)
        {
            failure = thrown;
            return _members.Where((_, index) => !_given[index] && !_passed[index]).FirstOrDefault();
        }

        foreach (Member member in _members.Where((_, index) => !_given[index]))
        {
            member.Codec.Copy(ref member.Locate(ref Unsafe.As<T, byte>(ref made)), ref member.Locate(ref Owner));
        }

        return null;
    }
}
