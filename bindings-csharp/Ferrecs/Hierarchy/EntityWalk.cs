using System.Collections;
using Ferrecs.Hierarchy;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>An entity's children or descendants. The world is locked while they are enumerated, which allocates nothing.</summary>
public readonly struct EntityWalk : IEnumerable<Entity>
{
    private readonly Entity _root;
    private readonly bool _deep;

    internal EntityWalk(Entity root, bool deep)
    {
        WorldSlots.OfLiving(root);
        (_root, _deep) = (root, deep);
    }

    /// <summary>Starts the walk. Disposing the result, as <c>foreach</c> does, releases its lock.</summary>
    public Enumerator GetEnumerator() => new(_root, _deep);

    IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Walks the hierarchy's links, without recursion.</summary>
    public struct Enumerator : IEnumerator<Entity>
    {
        private readonly Entity _root;
        private readonly bool _deep;
        private WorldCore? _world;
        private long _ticket;
        private bool _begun;
        private bool _walking;

        internal Enumerator(Entity root, bool deep) => (_root, _deep) = (root, deep);

        /// <inheritdoc/>
        public Entity Current { get; private set; }

        readonly object IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext()
        {
            if (!_begun && _root != default)
            {
                (_begun, _world, Current) = (true, WorldSlots.OfLiving(_root), _root);
                _world.Locks.OpenRun(ref _ticket);
                _walking = true;
            }

            Current = _walking ? Family.EntityAt(_world!, _root, NextLink(_world!)) : default;
            if (Current == default)
            {
                Dispose();
            }

            return Current != default;
        }

        /// <inheritdoc/>
        public void Reset()
        {
            _begun = false;
            Dispose();
        }

        /// <summary>Releases the lock.</summary>
        public void Dispose()
        {
            _walking = false;
            _world?.Locks.Close(_ticket);
        }

        private readonly int NextLink(WorldCore world)
        {
            (int link, int root) = (Current.Index + 1, _root.Index + 1);
            Node node = Family.NodeAt(world, link);
            if (node.FirstChild != 0 && (_deep || link == root))
            {
                return node.FirstChild;
            }

            while (link != root && link != 0 && node.Next == 0)
            {
                node = Family.NodeAt(world, link = node.Parent);
            }

            return link == root ? 0 : node.Next;
        }
    }
}
