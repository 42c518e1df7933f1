// Flies a flock, reports how it lines up and what a frame costs, and draws where it ends.
using System.Diagnostics;
using Boids;
using Ferrecs.Spatial;

const int Columns = 64, Lines = 24;
const string Shades = " .:+*#@";

int[] numbers = [.. args.Select(text => int.TryParse(text, out int number) ? number : 0)];
if (numbers.Length > 2 || numbers.Any(number => number <= 0))
{
    Console.Error.WriteLine("Usage: Boids [BOIDS [FRAMES]], where each is 1 or more");
    return 2;
}

int count = numbers is [var boids, ..] ? boids : 20_000;
int frames = numbers is [_, var given] ? given : 300;
using var flock = new Flock(count);

Console.WriteLine($"{count:N0} boids on {Environment.ProcessorCount} processors");
for (int done = 0; done < frames;)
{
    int batch = Math.Min(Math.Max(1, frames / 5), frames - done);
    long start = Stopwatch.GetTimestamp();
    for (int frame = 0; frame < batch; frame++, done++)
    {
        flock.Step();
    }

    double milliseconds = Stopwatch.GetElapsedTime(start).TotalMilliseconds / batch;
    Console.WriteLine($"  frame {done,5}: {milliseconds:F2} ms per frame, alignment {flock.Alignment():F2}");
}

(float width, float height) = (flock.Side / Columns, flock.Side / Lines);
for (int line = 0; line < Lines; line++)
{
    for (int column = 0; column < Columns; column++)
    {
        long here = flock.CountIn(new Rectangle(column * width, line * height, width, height));
        Console.Write(Shades[(int)Math.Min(here * 2 * Columns * Lines / count, Shades.Length - 1)]);
    }

    Console.WriteLine();
}

return 0;
