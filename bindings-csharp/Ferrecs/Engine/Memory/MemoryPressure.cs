namespace Ferrecs.Engine;

/// <summary>Tells the garbage collector of native memory that only a finalizer may free.</summary>
internal struct MemoryPressure
{
    private long _bytes;

    public void RaiseTo(long bytes)
    {
        if (bytes > _bytes)
        {
            GC.AddMemoryPressure(bytes - _bytes);
            _bytes = bytes;
        }
    }

    public readonly void Remove()
    {
        if (_bytes > 0)
        {
            GC.RemoveMemoryPressure(_bytes);
        }
    }
}
