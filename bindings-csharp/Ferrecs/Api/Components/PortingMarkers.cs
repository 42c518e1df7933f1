namespace Ferrecs.Compat;

/// <summary>An empty marker, for code ported from libraries that require one. Any type can be a component.</summary>
public interface IComponent;

/// <summary>An empty marker, for code ported from libraries that require one. Any empty struct is a tag.</summary>
public interface ITagComponent : IComponent;
