using System.Xml.Linq;

namespace Ferrecs.Benchmarks;

/// <summary>
/// Draws how many times faster or slower Ferrecs is than the best peer, as bars on a logarithmic axis.
/// </summary>
internal sealed class Chart
{
    private const int Width = 820;
    private const int Top = 64;
    private const int LineHeight = 13;
    private const int Level = 500;
    private const int PixelsPerDoubling = 56;

    private static readonly XNamespace Svg = "http://www.w3.org/2000/svg";

    private readonly List<(string Row, int Count, double Lead)> _bars = [];

    /// <summary>Whether any row had a peer to be drawn against.</summary>
    public bool IsEmpty => _bars.Count == 0;

    /// <summary>Adds a bar. <paramref name="lead"/> is the best peer's time over that of Ferrecs.</summary>
    public void Add(string row, int count, double lead) => _bars.Add((row, count, lead));

    /// <summary>Writes the SVG file, with the greatest lead first.</summary>
    public void Save(string path)
    {
        int height = Top + _bars.Count * LineHeight + 12;
        new XElement(
            Svg + "svg",
            Attributes(("viewBox", $"0 0 {Width} {height}"), ("width", Width), ("font-family", "sans-serif"),
                ("font-size", 11)),
            new XElement(Svg + "rect", Attributes(("width", Width), ("height", height), ("fill", "white"))),
            Text("Ferrecs beside the faster of Friflo.Engine.ECS and Frent, by row and size", Width / 2, 20, "middle"),
            Text("← times as slow", Level - 12, 40, "end"),
            Text("times as fast →", Level + 12, 40, "start"),
            Enumerable.Range(-4, 9).SelectMany(doublings => GridLine(doublings, height)),
            _bars.OrderByDescending(bar => bar.Lead)
                .SelectMany((bar, line) => Bar(bar.Row, bar.Count, bar.Lead, Top + line * LineHeight)))
            .Save(path);
    }

    private static XElement[] GridLine(int doublings, int height)
    {
        int x = Level + doublings * PixelsPerDoubling;
        string stroke = doublings == 0 ? "#444" : "#ddd";
        return
        [
            new(Svg + "path", Attributes(("d", $"M{x} {Top - 3}V{height - 8}"), ("stroke", stroke))),
            Text($"{1 << Math.Abs(doublings)}", x, Top - 7, "middle"),
        ];
    }

    private static XElement[] Bar(string row, int count, double lead, int y)
    {
        int length = (int)Math.Round(Math.Min(Math.Abs(Math.Log2(lead)), 4.5) * PixelsPerDoubling);
        (int x, string fill, string label) =
            lead >= 1 ? (Level, "#2a7ab0", $"{lead:F2}") : (Level - length, "#d9651f", $"{1 / lead:F2}");
        return
        [
            Text(row, 8, y + 9, "start"),
            Text($"{count:N0}", 200, y + 9, "end"),
            new(Svg + "rect",
                Attributes(("x", x), ("y", y), ("width", length), ("height", LineHeight - 3), ("fill", fill))),
            lead >= 1 ? Text(label, x + length + 4, y + 9, "start") : Text(label, x - 4, y + 9, "end"),
        ];
    }

    private static XElement Text(string text, int x, int y, string anchor) =>
        new(Svg + "text", Attributes(("x", x), ("y", y), ("text-anchor", anchor)), text);

    private static IEnumerable<XAttribute> Attributes(params (string Name, object Value)[] attributes) =>
        attributes.Select(attribute => new XAttribute(attribute.Name, attribute.Value));
}
