// Simulates one fountain on a single thread and another on many, and checks that they end the same.
using Particles;

if (Options.Parse(args) is not { } options)
{
    Console.Error.WriteLine("Usage: cargo xtask demo [--particles N] [--frames N], where N is 1 or more");
    Console.Error.WriteLine("       cargo xtask demo --explorer [--particles N] [--port N] [--token T] [--read-only]");
    return 2;
}

if (options.Explorer is { } explorer)
{
    return Particles.Park.Showing.Run(options.Particles, explorer);
}

int threads = Math.Max(2, Environment.ProcessorCount);
Run one = Run.Simulate(options, threads: 1);
Run many = Run.Simulate(options, threads);

Console.WriteLine();
Console.WriteLine($"{"Median ms per frame",-32}{"1 thread",18}{$"{threads} threads",18}");
for (int step = 0; step < Run.Steps.Length; step++)
{
    Console.WriteLine($"{Run.Steps[step].Name,-32}{one.Milliseconds[step],18:F3}{many.Milliseconds[step],18:F3}");
}

Console.WriteLine($"{"Total",-32}{one.Milliseconds.Sum(),18:F3}{many.Milliseconds.Sum(),18:F3}");
Console.WriteLine($"{"Checksum",-32}{one.Checksum,18:x16}{many.Checksum,18:x16}");
Console.WriteLine();

if (one.Checksum != many.Checksum)
{
    Console.Error.WriteLine("The checksums differ: the result depends on the number of threads.");
    return 1;
}

Console.WriteLine($"The checksum is the same on 1 thread and on {threads}.");
return 0;
