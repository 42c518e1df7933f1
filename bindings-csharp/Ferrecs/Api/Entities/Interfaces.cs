using System.Diagnostics.CodeAnalysis;

namespace Ferrecs.CRUD;

/// <summary>Something that components are added to and removed from. Each call returns its receiver.</summary>
public interface IAddRemove<out SELF>
#if NET9_0_OR_GREATER
    where SELF : allows ref struct
#endif
{
    /// <summary>Adds <c>new C()</c> as a plain component.</summary>
    SELF Add<C>() where C : notnull, new();

    /// <summary>Adds a plain component.</summary>
    SELF Add<C>(C value) where C : notnull;

    /// <summary>Adds <c>new T()</c> as a relation to an entity.</summary>
    SELF Add<T>(Entity target) where T : notnull, new();

    /// <summary>Adds a relation to an entity.</summary>
    SELF Add<R>(R value, Entity relation) where R : notnull;

    /// <summary>Adds a link, whose object is both its key and its first value.</summary>
    SELF Add<L>(Link<L> link) where L : class;

    /// <summary>Removes a plain component.</summary>
    SELF Remove<C>() where C : notnull;

    /// <summary>Removes all the components that a match, which may be a wildcard, selects.</summary>
    SELF Remove<C>(Match match) where C : notnull;

    /// <summary>Removes the relation to an entity.</summary>
    SELF Remove<R>(Entity relation) where R : notnull;

    /// <summary>Removes the link to an object.</summary>
    SELF Remove<L>(L linkedObject) where L : class;

    /// <summary>Removes a link.</summary>
    SELF Remove<L>(Link<L> link) where L : class;
}

/// <summary>Something that can be asked which components it has.</summary>
public interface IHasTyped
{
    /// <summary>Whether there is a plain component of the type.</summary>
    bool Has<C>() where C : notnull;

    /// <summary>Whether there is a relation to the entity.</summary>
    bool Has<R>(Entity relation) where R : notnull;

    /// <summary>Whether there is a link to the object.</summary>
    bool Has<L>(L linkedObject) where L : class;

    /// <summary>Whether the link is there.</summary>
    bool Has<L>(Link<L> link) where L : class;
}

/// <summary>Access to components whose types are known only at run time.</summary>
public interface IAddRemoveBoxed<out SELF>
{
    /// <summary>Whether there is a component of the type that the match selects.</summary>
    bool Has(Type type, Match match);

    /// <summary>Gets a boxed copy of a component, if it is there. The match may not be a wildcard.</summary>
    bool Get([MaybeNullWhen(false)] out object value, Type type, Match match = default);

    /// <summary>A boxed copy of a component, or null. The match may not be a wildcard.</summary>
    object? Get(Type type, Match match = default) => Get(out object? value, type, match) ? value : null;

    /// <summary>Adds a component of the value's run-time type. It does not overwrite one.</summary>
    void Set(object value, Match match = default);

    /// <summary>Removes a component, or all that a wildcard selects, which may be none.</summary>
    SELF Clear(Type type, Match match = default);
}
