namespace Ferrecs.Benchmarks;

/// <summary>A measured value.</summary>
/// <param name="Value">The median of the samples.</param>
/// <param name="Spread">Half their interquartile range, as a fraction of the median.</param>
internal readonly record struct Figure(double Value, double Spread = 0)
{
    /// <summary>Summarises some samples.</summary>
    public static Figure Of(IEnumerable<double> samples)
    {
        double[] sorted = [.. samples.Order()];
        double median = sorted[sorted.Length / 2];
        return new Figure(median, (sorted[sorted.Length * 3 / 4] - sorted[sorted.Length / 4]) / 2 / median);
    }

    /// <summary>The ratio of two figures. Their spreads combine as independent errors do.</summary>
    public static Figure operator /(Figure dividend, Figure divisor) =>
        new(dividend.Value / divisor.Value, double.Hypot(dividend.Spread, divisor.Spread));
}

/// <summary>What one entry measured at one size.</summary>
internal sealed record Reading(int Count, Contestant Contestant, Figure Figure);
