namespace Ferrecs.Engine;

/// <summary>The tokens of up to eight types, 16 bits each. A label of one type has its key in the high half.</summary>
internal readonly record struct Label(ulong Low, ulong High)
{
    /// <summary>The token of the core's own records, which no archetype has.</summary>
    private static readonly Label s_nowhere = new((ulong)BuiltIn.Records, 0);

    /// <summary>
    /// It runs in a static constructor, so past the type limit it leaves the throwing to the general path.
    /// </summary>
    public static Label Of(params ComponentType[] types)
    {
        try
        {
            UInt128 bits = 0;
            for (int n = 0; n < types.Length; n++)
            {
                bits |= (UInt128)types[n].Token << (16 * n);
            }

            return new Label((ulong)bits, (ulong)(bits >> 64));
        }
        catch (InvalidOperationException)
        {
            return s_nowhere;
        }
    }
}
