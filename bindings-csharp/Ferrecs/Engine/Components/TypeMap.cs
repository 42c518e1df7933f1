using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>A value for each type, for any thread, that keeps no plug-in alive.</summary>
/// <remarks>A weak table alone would keep its values for lasting types for ever, and with them this library.</remarks>
internal sealed class TypeMap<T>
    where T : class?
{
    private readonly ConcurrentDictionary<Type, T> _lasting = new();
    private readonly ConditionalWeakTable<Type, StrongBox<T>> _ofPlugIns = [];

    public IEnumerable<T> Values => _lasting.Values.Concat(_ofPlugIns.Select(entry => entry.Value.Value!));

    public T? Find(Type type) => TryFind(type, out T? value) ? value : null;

    public T GetOrAdd(Type type, Func<Type, T> make) =>
        TryFind(type, out T? value) ? value
        : PlugIns.Own(type) ? _ofPlugIns.GetValue(type, own => new StrongBox<T>(make(own))).Value!
        : _lasting.GetOrAdd(type, make);

    public void Set(Type type, T value)
    {
        if (PlugIns.Own(type))
        {
            _ofPlugIns.AddOrUpdate(type, new StrongBox<T>(value));
        }
        else
        {
            _lasting[type] = value;
        }
    }

    public void Remove(Type type) => _ = _lasting.TryRemove(type, out _) || _ofPlugIns.Remove(type);

    private bool TryFind(Type type, [MaybeNullWhen(false)] out T value)
    {
        if (_lasting.TryGetValue(type, out value))
        {
            return true;
        }

        value = _ofPlugIns.TryGetValue(type, out StrongBox<T>? box) ? box.Value! : null!;
        return box is not null;
    }
}
