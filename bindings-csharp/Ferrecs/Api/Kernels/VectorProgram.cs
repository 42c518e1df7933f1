using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;

namespace Ferrecs.Api;

/// <summary>A loop's program, which the core has checked against the layouts of some types.</summary>
internal sealed class VectorProgram : IFinalized
{
    private readonly nint _address;

    /// <param name="text">
    /// The core's format, with a path such as <c>@1/Value/X</c> for each field, and <c>$name</c> for each constant that
    /// depends on the runtime.
    /// </param>
    /// <param name="layouts">Those of the uniform and of each column.</param>
    /// <param name="isOptimized">Whether the delegate that it competes with is.</param>
    public VectorProgram(string text, SourceLayout[] layouts, bool isOptimized)
    {
        Layouts = layouts;
        int fewestRows = 0;
        if (!layouts.Skip(1).Any(layout => layout.HasReferences))
        {
            // A word that cannot be resolved stays as it is, and the core refuses it.
            string resolved = string.Join(
                '\n', text.Split('\n').Select(line => string.Join(' ', line.Split(' ').Select(Resolve))));
            uint[] sizes = Array.ConvertAll(layouts, layout => (uint)layout.Size);
            Library.ProgramNew(Encoding.UTF8.GetBytes(resolved), sizes, isOptimized, out _address, out fewestRows);
        }

        FewestRows = _address == 0 ? int.MaxValue : fewestRows;
    }

    ~VectorProgram() => Finalizer.Run(this);

    public SourceLayout[] Layouts { get; }

    /// <summary>The fewest rows that are worth a run. No column has as many if the program cannot run.</summary>
    public int FewestRows { get; }

    /// <summary>Runs on each row up to the first that needs the delegate, and returns how many those were.</summary>
    /// <param name="sources">The addresses of a uniform and of distinct pinned columns, of the layouts' types.</param>
    /// <param name="rows">How many values each column has from its address on, and at least the fewest.</param>
    public int Run(ReadOnlySpan<nuint> sources, int rows)
    {
        Library.ProgramRun(_address, sources, rows, out int done);
        GC.KeepAlive(this);
        return done;
    }

    public void Free()
    {
        if (_address != 0)
        {
            Library.ProgramFree(_address);
        }
    }

    /// <summary>Keeps the compiler from working out a result that the processor might give otherwise.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static float Hidden(float value) => value;

    private static string Bits(float value) =>
        BitConverter.SingleToUInt32Bits(value).ToString(CultureInfo.InvariantCulture);

    private string Resolve(string word) => word switch
    {
        "$negated" => Bits((-new Vector3(Hidden(0))).X),
        "$dot2" => Bits(Vector2.Dot(new(Hidden(0)), new(Hidden(-1)))),
        "$dot3" => Bits(Vector3.Dot(new(Hidden(0)), new(Hidden(-1)))),
        ['@', >= '0' and var digit, ..] when digit - '0' < Layouts.Length &&
            Layouts[digit - '0'].Find(word.Split('/').AsSpan(1)) is var (offset, width) =>
            string.Create(CultureInfo.InvariantCulture, $"{digit} {width} {offset}"),
        _ => word,
    };
}
