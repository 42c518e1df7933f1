namespace Ferrecs.Benchmarks;

/// <summary>Prints a table line by line, as plain text or as Markdown.</summary>
/// <param name="markdown">Whether to print Markdown.</param>
/// <param name="columns">The title and width of each column. A negative width aligns it to the left.</param>
internal sealed class Table(bool markdown, (string Title, int Width)[] columns)
{
    /// <summary>Prints the titles.</summary>
    public void PrintHeader()
    {
        Print([.. columns.Select(column => column.Title)]);
        Print([.. columns.Select(column =>
            new string('-', Math.Abs(column.Width) - 1) + (markdown && column.Width > 0 ? ':' : '-'))]);
    }

    /// <summary>Prints one line.</summary>
    public void Print(string[] cells)
    {
        IEnumerable<string> padded = cells.Zip(
            columns, (cell, column) => column.Width < 0 ? cell.PadRight(-column.Width) : cell.PadLeft(column.Width));
        Console.WriteLine(markdown ? $"| {string.Join(" | ", padded)} |" : string.Join("  ", padded).TrimEnd());
    }
}
