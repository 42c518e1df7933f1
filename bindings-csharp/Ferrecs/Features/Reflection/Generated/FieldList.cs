using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Generated;

/// <summary>Gives one field of its argument, and does nothing else.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public delegate ref TField FieldRef<TOwner, TField>(ref TOwner owner);

/// <summary>Gives the elements that lie inside its argument, and does nothing else.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public delegate Span<TElement> ElementsRef<TOwner, TElement>(ref TOwner owner);

/// <summary>Takes the fields of <typeparamref name="T"/> from the source generator's code.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class FieldList<T>
{
    private readonly List<Func<Member>> _unsaved = [];

    internal FieldList()
    {
    }

    internal List<Member> Members { get; } = [];

    /// <summary>Made on demand, since only a build without a JIT needs their types described.</summary>
    internal IEnumerable<Member> Unsaved => _unsaved.Select(make => make());

    internal Func<ConstructorArguments<T>, T>? Construct { get; set; }

    /// <summary>
    /// Gives a type without a plain constructor another one, from which missing fields get their defaults.
    /// </summary>
    public void Constructor(Func<ConstructorArguments<T>, T> construct) => Construct = construct;

    /// <summary>Adds a field.</summary>
    /// <param name="name">Its name in files.</param>
    /// <param name="field">Finds it.</param>
    /// <param name="formerly">Names that it had before.</param>
    public void Add<TField>(string name, FieldRef<T, TField> field, params string[] formerly) =>
        Members.Add(MemberOf(name, field, formerly));

    /// <summary>Adds a field that files leave out, but that copies in memory keep.</summary>
    /// <param name="field">Finds it.</param>
    public void AddUnsaved<TField>(FieldRef<T, TField> field) => _unsaved.Add(() => MemberOf("", field, []));

    /// <summary>Adds a struct's <c>fixed</c> buffer.</summary>
    /// <param name="name">Its name in files.</param>
    /// <param name="elements">Finds its elements.</param>
    /// <param name="formerly">Names that it had before.</param>
    public void AddBuffer<TElement>(string name, ElementsRef<T, TElement> elements, params string[] formerly)
        where TElement : unmanaged
    {
        int length = elements(ref new StrongBox<T>().Value!).Length;
        Members.Add(new Member(name, formerly, new BufferCodec(Catalog.Find<TElement>(), length), (ref owner) =>
            ref MemoryMarshal.GetReference(
                MemoryMarshal.AsBytes(elements(ref Unsafe.As<byte, T>(ref owner))[..length]))));
    }

    private static Member MemberOf<TField>(string name, FieldRef<T, TField> field, string[] formerly) =>
        new(name, formerly, Catalog.Find<TField>(), (ref owner) =>
            ref Unsafe.As<TField, byte>(ref field(ref Unsafe.As<byte, T>(ref owner))));
}
