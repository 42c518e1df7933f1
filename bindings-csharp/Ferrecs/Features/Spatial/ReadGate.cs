using System.Runtime.CompilerServices;

namespace Ferrecs.Spatial;

/// <summary>Admits any number of readers or one writer. Neither may run user code while inside.</summary>
/// <remarks>
/// Readers count themselves on separate cache lines, since one shared counter would cost more than a lookup.
/// </remarks>
internal sealed class ReadGate
{
    private const int Lanes = 16;
    private const int Spacing = 128 / sizeof(int);

    // The first stretch stays unused: it shares a line with the array's length, which every reader loads.
    private readonly int[] _readers = new int[(Lanes + 1) * Spacing];
    private volatile bool _isClosed;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Reader Read()
    {
        ref int readers = ref _readers[((Environment.CurrentManagedThreadId & (Lanes - 1)) + 1) * Spacing];
        Interlocked.Increment(ref readers);
        if (_isClosed)
        {
            WaitForWriter(ref readers);
        }

        return new Reader(ref readers);
    }

    public Writer Write()
    {
        Monitor.Enter(this);
        _isClosed = true;
        Interlocked.MemoryBarrier();
        for (int lane = Spacing; lane < _readers.Length; lane += Spacing)
        {
            while (Volatile.Read(ref _readers[lane]) != 0)
            {
                Thread.Yield();
            }
        }

        return new Writer(this);
    }

    private void WaitForWriter(ref int readers)
    {
        Interlocked.Decrement(ref readers);
        lock (this)
        {
            Interlocked.Increment(ref readers);
        }
    }

    public readonly ref struct Reader(ref int readers)
    {
        private readonly ref int _readers = ref readers;

        public void Dispose() => Interlocked.Decrement(ref _readers);
    }

    public readonly ref struct Writer(ReadGate gate)
    {
        public void Dispose()
        {
            gate._isClosed = false;
            Monitor.Exit(gate);
        }
    }
}
