namespace Ferrecs;

/// <summary>Works out one entity's result from its own value and the result of its nearest ancestor.</summary>
public delegate void CascadeAction<C0, C1>(in C1 parent, in C0 local, ref C1 result);
