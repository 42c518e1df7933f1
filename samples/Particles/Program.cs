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
Run plain = Run.Simulate(options, threads: 1, usesDelegate: true);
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

Console.WriteLine($"On 1 thread, the move takes {one.Milliseconds[0]:F3} ms as a compiled lambda, " +
    $"and {plain.Milliseconds[0]:F3} ms as a delegate.");
if (one.Checksum != plain.Checksum)
{
    Console.Error.WriteLine("The checksums differ: the compiled lambda does not give the delegate's result.");
    return 1;
}

if (one.Checksum != many.Checksum)
{
    Console.Error.WriteLine("The checksums differ: the result depends on the number of threads.");
    return 1;
}

Console.WriteLine($"The checksum is the same on 1 thread and on {threads}.");
return 0;
