namespace Ferrecs.Engine;

/// <summary>
/// A copy of the core's record of which aspect owns each type and which are shared or sparse, for direct reads.
/// </summary>
internal sealed class TypeSettings(WorldCore world)
{
    private static readonly string[] s_mainAlone = ["main"];

    /// <summary>By a type's number, its owner's id plus one, or zero if it has none.</summary>
    private int[] _owners = [];
    private ComponentType[] _shared = [];

    /// <summary>By a type's number. That of a type with the attribute is made when it is first read.</summary>
    private SparseSet?[] _sets = [];

    /// <summary>By id. The array is replaced, never changed, so any thread may read it.</summary>
    public string[] AspectNames { get; private set; } = s_mainAlone;

    public int AspectCount => AspectNames.Length;

    public bool IsStrict { get; private set; }

    public bool IsShared(ComponentType type) => Array.IndexOf(_shared, type) >= 0;

    public bool IsSparse(ComponentType type) => type.IsSparse || KnownSetOf(type) is not null;

    /// <summary>Whether a sparse set has the component, or may have some that the wildcard selects.</summary>
    public bool IsSparse(ComponentType type, Match match) => IsSparse(type) && !match.IsLink && match != Match.Object;

    public SparseSet? KnownSetOf(ComponentType type) =>
        _sets is var all && type.Number < all.Length ? all[type.Number] : null;

    /// <summary>Null unless the type is sparse. For callers that do not hold the guard.</summary>
    public SparseSet? SetOf(ComponentType type)
    {
        if (KnownSetOf(type) is null && type.IsSparse)
        {
            using WorldAccess access = world.Enter();
            return SetOf(access, type);
        }

        return KnownSetOf(type);
    }

    public SparseSet? SetOf(WorldAccess access, ComponentType type)
    {
        if (KnownSetOf(type) is null && type.IsSparse)
        {
            var set = new SparseSet(type);
            set.Refresh(access);
            Arrays.Reach(ref _sets, type.Number) = set;
        }

        return KnownSetOf(type);
    }

    public void MakeSparse(WorldAccess access, ComponentType type)
    {
        if (!IsSparse(type) && !type.IsBehavior)
        {
            // Whatever needs memory comes before the core's half.
            var set = new SparseSet(type);
            ref SparseSet? entry = ref Arrays.Reach(ref _sets, type.Number);
            entry = access.TypeMakeSparse(type) ? set : null;
            world.Archetypes.ForgetCaches(access);
        }
    }

    /// <summary>The id of the aspect that stores the type. The main one's is zero.</summary>
    public int AspectOf(ComponentType type) => Math.Max(OwnerOf(type), 0);

    public string AspectNameOf(ComponentType type) => AspectNames[AspectOf(type)];

    /// <summary>Refuses a type that a strict world has no owner for.</summary>
    public void Check(ComponentType type)
    {
        if (IsStrict && !type.IsUniversal && OwnerOf(type) < 0)
        {
            throw Errors.Unowned(type.Type);
        }
    }

    public void SetStrict(WorldAccess access, bool strict)
    {
        access.SetStrict(IsStrict = strict);
        world.Archetypes.ForgetCaches(access);
    }

    public void Share(WorldAccess access, ComponentType type)
    {
        // Whatever needs memory comes before the core's half.
        ComponentType[] shared = IsShared(type) ? _shared : [.. _shared, type];
        _shared = access.TypeShare(type) ? shared : _shared;
    }

    /// <summary>Gives types to an aspect, which is added if it is the next. Gives whether the core agreed.</summary>
    public bool Own(WorldAccess access, int aspect, string name, ComponentType[] types)
    {
        // Whatever needs memory comes before the core's half.
        string[] names = aspect < AspectCount ? AspectNames : [.. AspectNames, name];
        world.Heap.ExpectAspect(aspect);
        Array.ForEach(types, type => Arrays.Reach(ref _owners, type.Number));
        if (!access.Own(aspect, Array.ConvertAll(types, type => type.Token)))
        {
            return false;
        }

        AspectNames = names;
        foreach (ComponentType type in types)
        {
            _owners[type.Number] = aspect + 1;
        }

        world.Archetypes.ForgetCaches(access);
        return true;
    }

    private int OwnerOf(ComponentType type) =>
        (_owners is var all && type.Number < all.Length ? all[type.Number] : 0) - 1;
}
