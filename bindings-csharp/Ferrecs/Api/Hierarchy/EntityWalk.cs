using System.Collections;

namespace Ferrecs;

/// <summary>An entity's children, descendants or sources. Enumerating them allocates nothing once warm.</summary>
/// <remarks>A loop takes no lock. It visits those that were there at its start and are still alive.</remarks>
public readonly struct EntityWalk : IEnumerable<Entity>
{
    private readonly Entity _root;
    private readonly bool _deep;
    private readonly ComponentType? _relation;

    internal EntityWalk(Entity root, bool deep)
    {
        WorldSlots.OfLiving(root);
        (_root, _deep) = (root, deep);
    }

    internal EntityWalk(Entity target, ComponentType relation)
    {
        WorldSlots.OfLiving(target).Types.Check(relation);
        (_root, _relation) = (target, relation);
    }

    /// <summary>Starts the walk.</summary>
    public Enumerator GetEnumerator() => new(_root, _deep, _relation);

    IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Lists the entities at its first step, without recursion, and then goes through that list.</summary>
    public struct Enumerator : IEnumerator<Entity>
    {
        private readonly Entity _root;
        private readonly bool _deep;
        private readonly ComponentType? _relation;
        private BufferPool<Entity>.Rented _listed;
        private int _count;
        private int _next;
        private bool _begun;

        internal Enumerator(Entity root, bool deep, ComponentType? relation) =>
            (_root, _deep, _relation) = (root, deep, relation);

        /// <inheritdoc/>
        public Entity Current { get; private set; }

        readonly object IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext()
        {
            if (!_begun && _root != default)
            {
                List(WorldSlots.OfLiving(_root));
            }

            for (Entity[]? listed = _listed.Items; listed is not null && _next < Math.Min(_count, listed.Length);)
            {
                if ((Current = listed[_next++]).Alive)
                {
                    return true;
                }
            }

            Dispose();
            return false;
        }

        /// <inheritdoc/>
        public void Reset()
        {
            _begun = false;
            Dispose();
        }

        /// <summary>Lets the next walk use this one's memory.</summary>
        public void Dispose()
        {
            Current = default;
            _listed.Return();
        }

        private void List(WorldCore world)
        {
            using WorldAccess access = world.Enter();
            (_listed, _count) = _relation is null ? ListRelatives(access) : ListSources(access, _relation);
            (_next, _begun) = (0, true);
        }

        private readonly (BufferPool<Entity>.Rented, int) ListSources(WorldAccess access, ComponentType relation)
        {
            ReadOnlySpan<Entity> sources = access.RelationSources(_root, relation);
            BufferPool<Entity>.Rented rented =
                sources.IsEmpty ? default : access.Buffers().Relatives.Rent(access, sources.Length);
            sources.CopyTo(rented.Items);
            return (rented, sources.Length);
        }

        private readonly (BufferPool<Entity>.Rented, int) ListRelatives(WorldAccess access)
        {
            WorldCore world = access.World;
            (int root, int count) = (_root.Index + 1, 0);
            for (int link = After(world, root); link != 0; link = After(world, link))
            {
                count++;
            }

            BufferPool<Entity>.Rented rented = count == 0 ? default : access.Buffers().Relatives.Rent(access, count);
            Span<Entity> listed = rented.Items.AsSpan(0, count);
            for (int n = 0, link = root; n < listed.Length; n++)
            {
                listed[n] = Tree.EntityAt(world, _root, link = After(world, link));
            }

            return (rented, count);
        }

        private readonly int After(WorldCore world, int link)
        {
            int root = _root.Index + 1;
            Node node = Tree.NodeAt(world, link);
            if (node.FirstChild != 0 && (_deep || link == root))
            {
                return node.FirstChild;
            }

            while (link != root && link != 0 && node.Next == 0)
            {
                node = Tree.NodeAt(world, link = node.Parent);
            }

            return link == root ? 0 : node.Next;
        }
    }
}
