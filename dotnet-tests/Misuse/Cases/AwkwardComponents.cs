using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace Ferrecs.Misuse.Cases;

internal static class AwkwardComponents
{
    [Case]
    public static void KeepTheirValues()
    {
        Tour(n => (byte)n, value => value);
        Tour(n => n % 2 == 0, value => value);
        Tour(n => (n % 2 == 0, (char)n), value => value);
        Tour(n => new Packed { First = 1, Middle = n, Last = 2 }, value => (value.First, value.Middle, value.Last));
        Tour(n => new Overlaid { Whole = n, Far = (byte)n }, value => (value.Whole, value.Low, value.Far));
        Tour(n => new Gapped { Number = n, Text = $"{n}" }, value => (value.Number, value.Text));
        Tour(n => default(Hollow), value => 0);
        Tour(n => Vector512.Create(n), value => value + value);
        Tour(n => ((byte)n, (Int128)n << 70), value => value);
        Tour(n => new Wrapper<Wrapper<(int, Wrapper<string>)>>(new((n, new($"{n}")))), value => value);
        Tour(n => (IComparable)$"{n}", value => value);
        Tour(n => (object[])new[] { $"{n}" }, value => value[0]);
        Tour(n => Largest.Of(n), value => (value[0], value[65_534]));
    }

    /// <summary>No array holds a struct of 64 KB, so no world does.</summary>
    [Case]
    public static void ThatAreTooLargeAreRefused()
    {
        using var world = new World();
        Entity entity = world.SpawnWith(new Health(1));
        Action[] calls = [() => entity.Add(default(TooLarge)), () => entity.Set(default(TooLarge)),
            () => world.Template().Add(default(TooLarge)).Spawn(2), () => Buffered(entity, default(TooLarge), world)];
        foreach (Action call in calls)
        {
            try
            {
                call();
                Trial.Require(false, "a component of 64 KB was stored");
            }
            catch (Exception thrown) when (thrown.GetBaseException() is TypeLoadException or NotSupportedException)
            {
            }

            Trial.Sound(world);
            Trial.Require(world.Count == 1 && entity.Components.Count == 1, "the refusal changed the world");
        }
    }

    [Case]
    public static void ComeInThousandsOfTypes()
    {
        using var world = new World();
        ModuleBuilder module = AssemblyBuilder.DefineDynamicAssembly(new("Types"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Types");
        object[] values = [.. Enumerable.Range(0, Trial.Size(2_000, 10_000))
            .Select(n => Activator.CreateInstance(module.DefineType($"Type{n}", TypeAttributes.Public).CreateType())!)];
        Entity[] entities = [.. values.Chunk(250).Select(_ => world.Spawn())];
        for (int n = 0; n < values.Length; n++)
        {
            Trial.Step("thousands of types");
            entities[n / 250].Set(values[n]);
        }

        world.GC();
        Trial.Collect();
        Trial.Sound(world);
        Trial.Require(values.Select((value, n) => entities[n / 250].Duplicate(false) is var copy &&
            copy.Get(value.GetType()) == value && copy.TryDespawn()).All(kept => kept), "a value is lost");
    }

    /// <summary>Takes values in by every route, moves their rows by every route, and then compares them.</summary>
    private static void Tour<T, TSeen>(Func<int, T> make, Func<T, TSeen> see) where T : notnull
    {
        Trial.Step($"a tour of {typeof(T)}");
        using var world = new World(0);
        var entities = new Entity[48];
        world.Template().Needs<T>().Spawn(entities.AsSpan(0, 8), make);
        for (int n = 8; n < 16; n++)
        {
            entities[n] =
                n % 2 == 0 ? world.SpawnWith(make(n), new Heat(9)) : world.Spawn().Add(new Heat(9)).Add(make(n));
        }

        using (world.Lock())
        {
            for (int n = 16; n < entities.Length; n++)
            {
                entities[n] = n % 4 == 0
                    ? Buffered(world.Spawn(), make(n), world)
                    : n % 4 == 1 ? world.Spawn().Add(make(n)) : world.SpawnWith(make(n));
            }
        }

        Entity target = world.Spawn();
        Array.ForEach(entities[..20], entity => entity.Add(new Likes(), target).Add(new Mass()).Remove<Mass>());
        world.Query<T>().Not<Health>().Compile().Add(new Health(4));
        (Entity original, entities[3]) = (entities[3], entities[3].Duplicate());
        original.Despawn();
        target.Despawn();
        world.GC();
        Trial.Collect();
        Trial.Sound(world);
        int visits = 0;
        world.Stream<T, Health>().For((in EntityRef entity, ref T value, ref Health health) =>
            visits +=
                Equals(see(value), see(make(Array.IndexOf(entities, entity.Entity)))) && health.Points == 4 ? 1 : 0);
        Trial.Require(visits == entities.Length, $"only {visits} values of {typeof(T)} are intact");
    }

    private static Entity Buffered<T>(Entity entity, T value, World world) where T : notnull
    {
        using var buffer = new CommandBuffer();
        buffer.AddComponent(entity, value);
        buffer.Playback(world);
        return entity;
    }

    private record struct Wrapper<T>(T Value);

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private struct Packed
    {
        public byte First;
        public long Middle;
        public short Last;
    }

    [StructLayout(LayoutKind.Explicit, Size = 37)]
    private struct Overlaid
    {
        [FieldOffset(1)] public long Whole;
        [FieldOffset(1)] public int Low;
        [FieldOffset(36)] public byte Far;
    }

    [StructLayout(LayoutKind.Explicit)]
    private struct Gapped
    {
        [FieldOffset(3)] public int Number;
        [FieldOffset(24)] public string Text;
    }

    [StructLayout(LayoutKind.Sequential, Size = 24)]
    private struct Hollow;

    [InlineArray(65_535)]
    private struct Largest
    {
        private byte _first;

        public static Largest Of(int n)
        {
            Largest value = default;
            ((Span<byte>)value).Fill((byte)n);
            return value;
        }
    }

    [InlineArray(65_536)]
    private struct TooLarge
    {
        private byte _first;
    }
}
