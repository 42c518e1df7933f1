using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Spatial;

namespace Ferrecs.Benchmarks;

/// <summary>One-shot, cached and spatial queries.</summary>
internal sealed class EntityQueryRows : IRowGroup
{
    private const string Radius = "query/radius-count";
    private const string Cached = "query/cached-foreach";
    private const string Top = "query/top-10";
    private const string Boids = "query/boids";
    private const string Lookups = "query/index-growth";

    private const int LookupsPerRun = 10_000;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Radius, "Count the 2D struct positions within a radius, with a new query each time",
            [100_000], new Target(1 / 4.0, Contestant.Arrays)),
        new(Cached, "position += velocity * dt through a cached query with only archetype filters",
            Row.UsualCounts, new Target(1.25, Contestant.FerrecsFor)),
        new(Top, "The ten least by a key, with a new query each time, against LINQ's OrderBy and Take",
            [100_000], new Target(1, Contestant.Arrays)),
        new(Boids, "Rebuild a grid, steer each boid by its eight or so neighbours in parallel, and move it",
            [20_000], new Target(1, Contestant.ParallelFor)),
        new(Lookups, "10,000 lookups in an index: time at this size over time at a tenth, at one density",
            [100_000], new Target(3)) { Unit = "ratio" },
    ];

    [Entry(Radius, Contestant.Ferrecs)]
    private static Trial FerrecsRadius(int count)
    {
        var scene = new FerrecsFlock(count);
        return new Trial(scene, () =>
            scene.Result = scene.World.Query().WithinRadius(new Vector2(scene.Side / 2), scene.Side / 10).Count());
    }

    [Entry(Radius, Contestant.Arrays)]
    private static Trial ArraysRadius(int count)
    {
        var scene = new ArrayFlock(count);
        return new Trial(scene, () => scene.Result = CountWithin(scene.Places, new(scene.Side / 2), scene.Side / 10));
    }

    [Entry(Cached, Contestant.Ferrecs)]
    private static Trial FerrecsCached(int count)
    {
        var scene = new FerrecsScene(count);
        var query = scene.World.CreateCachedQuery<Position, Velocity>().Without<Health>().Build();
        return new Trial(scene, () => query.ForEach(static (_, ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    [Entry(Cached, Contestant.FerrecsFor)]
    private static Trial FerrecsForCached(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Query<Position, Velocity>().Not<Health>().Stream();
        return new Trial(scene, () => stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    [Entry(Top, Contestant.Ferrecs)]
    private static Trial FerrecsTop(int count)
    {
        var scene = new FerrecsFlock(count);
        return new Trial(scene, () => scene.Result = scene.World.Query().With<Place>()
            .OrderBy(static boid => boid.Read<Place>().Value.X).Take(10).Execute()
            .Aggregate(0L, static (sum, boid) => sum * 31 + Flock.Digest(boid.Read<Place>().Value)));
    }

    [Entry(Top, Contestant.Arrays)]
    private static Trial ArraysTop(int count)
    {
        var scene = new ArrayFlock(count);
        return new Trial(scene, () => scene.Result = scene.Places
            .OrderBy(static place => place.X).Take(10)
            .Aggregate(0L, static (sum, place) => sum * 31 + Flock.Digest(place)));
    }

    [Entry(Boids, Contestant.Ferrecs)]
    private static Trial FerrecsBoids(int count)
    {
        var scene = new FerrecsFlock(count);
        SpatialIndex index = scene.World.CreateSpatialIndex(Flock.Sight);
        var boids = scene.World.Stream<Place, Heading, Turn>();
        return new Trial(scene, () =>
        {
            index.Rebuild();
            boids.Job(index, static (index, ref place, ref heading, ref turn) =>
                turn.Value = FerrecsFlock.Steer(index, place.Value, heading.Value));
            boids.For(static (ref place, ref heading, ref turn) =>
                Flock.Move(ref place.Value, ref heading.Value, turn.Value));
        })
        {
            Prepare = scene.Reset,
        };
    }

    [Entry(Boids, Contestant.ParallelFor)]
    private static Trial ParallelForBoids(int count)
    {
        var scene = new ArrayFlock(count);
        return new Trial(scene, scene.Step) { Prepare = scene.Reset };
    }

    [Entry(Lookups, Contestant.Ferrecs)]
    private static Figure FerrecsLookups(int count)
    {
        using Trial many = LookingUp(count), few = LookingUp(count / 10);
        Figure[] times = Sampler.Measure([many, few], Sampler.RunsToPromote);
        return times[0] / times[1];
    }

    private static Trial LookingUp(int count)
    {
        var scene = new FerrecsFlock(count);
        SpatialIndex index = scene.World.CreateSpatialIndex(Flock.Sight);
        var found = new Entity[Flock.MostNeighbours];
        return new Trial(scene, () =>
        {
            foreach (Vector2 center in scene.StartPlaces.AsSpan(0, LookupsPerRun))
            {
                scene.Result += index.WithinRadius(center, Flock.Sight, found);
            }
        });
    }

    private static int CountWithin(Vector2[] places, Vector2 center, float radius)
    {
        int inside = 0;
        foreach (ref readonly Vector2 place in places.AsSpan())
        {
            (float x, float y) = (place.X - center.X, place.Y - center.Y);
            inside += x * x + y * y <= radius * radius ? 1 : 0;
        }

        return inside;
    }

    private struct Place
    {
        public Vector2 Value;
    }

    private struct Heading
    {
        public Vector2 Value;
    }

    private struct Turn
    {
        public Vector2 Value;
    }

    /// <summary>What a boid adds up over the boids in sight, itself included.</summary>
    private struct Neighbours
    {
        private Vector2 _towards;
        private Vector2 _along;
        private Vector2 _away;
        private int _count;

        public void Add(Vector2 offset, Vector2 heading)
        {
            _towards += offset;
            _along += heading;
            _away -= offset / (offset.LengthSquared() + 0.01f);
            _count++;
        }

        public readonly Vector2 TurnFrom(Vector2 heading) => (_towards + _along) / _count - heading + _away;
    }

    /// <summary>
    /// Boids scattered over a square that grows with their number. Every run starts from the same ones.
    /// </summary>
    private abstract class Flock : IScene
    {
        public const float Sight = 8;
        public const int MostNeighbours = 64;

        private const float AreaPerBoid = 25;

        protected Flock(int count)
        {
            var random = new Random(1);
            Side = MathF.Sqrt(count * AreaPerBoid);
            StartPlaces = Scatter(Side);
            StartHeadings = Scatter(1);

            Vector2[] Scatter(float side) =>
                [.. Enumerable.Range(0, count)
                    .Select(_ => new Vector2(random.NextSingle(), random.NextSingle()) * side)];
        }

        public float Side { get; }

        public Vector2[] StartPlaces { get; }

        public Vector2[] StartHeadings { get; }

        public long Result { get; set; }

        public static long Digest(Vector2 value) =>
            BitConverter.SingleToInt32Bits(value.X) * 31L + BitConverter.SingleToInt32Bits(value.Y);

        public static void Move(ref Vector2 place, ref Vector2 heading, Vector2 turn)
        {
            heading += turn * Motion.Dt;
            place += heading * Motion.Dt;
        }

        public abstract long Checksum();

        public abstract void Dispose();
    }

    private sealed class FerrecsFlock : Flock
    {
        public FerrecsFlock(int count) : base(count)
        {
            World.UsePosition<Place>();
            World.Template().Add(default(Place)).Add(default(Heading)).Add(default(Turn)).Spawn(count);
            Reset();
        }

        public World World { get; } = new();

        public static Vector2 Steer(SpatialIndex index, Vector2 place, Vector2 heading)
        {
            Unsafe.SkipInit(out Found found);
            Unsafe.SkipInit(out FoundPlaces places);
            Neighbours neighbours = default;
            for (int n = 0, count = index.WithinRadius<Vector2>(place, Sight, found, places); n < count; n++)
            {
                neighbours.Add(places[n] - place, found[n].Read<Heading>().Value);
            }

            return neighbours.TurnFrom(heading);
        }

        public void Reset() => World.Stream<Place, Heading>().Raw((places, headings) =>
        {
            StartPlaces.CopyTo(MemoryMarshal.Cast<Place, Vector2>(places.Span));
            StartHeadings.CopyTo(MemoryMarshal.Cast<Heading, Vector2>(headings.Span));
        });

        public override long Checksum() => World.Stream<Place, Heading>()
            .Aggregate(Result, (sum, boid) => sum + Digest(boid.Item2.Value) + Digest(boid.Item3.Value));

        public override void Dispose() => World.Dispose();

        [InlineArray(MostNeighbours)]
        private struct Found
        {
            private Entity _first;
        }

        [InlineArray(MostNeighbours)]
        private struct FoundPlaces
        {
            private Vector2 _first;
        }
    }

    /// <summary>
    /// The flock in plain arrays, with a grid that a counting sort fills. A row of three cells is one range.
    /// </summary>
    private sealed class ArrayFlock : Flock
    {
        private readonly Vector2[] _headings;
        private readonly Vector2[] _turns;
        private readonly int[] _byCell;
        private readonly int[] _starts;
        private readonly int _width;

        public ArrayFlock(int count) : base(count)
        {
            (Places, _headings) = ([.. StartPlaces], [.. StartHeadings]);
            (_turns, _byCell) = (new Vector2[count], new int[count]);
            // A border of empty cells spares the lookups a test for the edge.
            _width = (int)(Side / Sight) + 3;
            _starts = new int[_width * _width + 1];
        }

        public Vector2[] Places { get; }

        public void Reset()
        {
            StartPlaces.CopyTo(Places, 0);
            StartHeadings.CopyTo(_headings, 0);
        }

        public void Step()
        {
            SortIntoCells();
            int count = Places.Length, blocks = Environment.ProcessorCount * 4;
            Parallel.For(0, blocks, block =>
            {
                for (int boid = count * block / blocks, end = count * (block + 1) / blocks; boid < end; boid++)
                {
                    _turns[boid] = Steer(Places[boid], _headings[boid]);
                }
            });
            for (int boid = 0; boid < count; boid++)
            {
                Move(ref Places[boid], ref _headings[boid], _turns[boid]);
            }
        }

        public override long Checksum() =>
            Places.Zip(_headings).Aggregate(Result, (sum, boid) => sum + Digest(boid.First) + Digest(boid.Second));

        public override void Dispose()
        {
        }

        private int CellOf(Vector2 place) => ((int)(place.Y / Sight) + 1) * _width + (int)(place.X / Sight) + 1;

        private void SortIntoCells()
        {
            Array.Clear(_starts);
            foreach (Vector2 place in Places)
            {
                _starts[CellOf(place)]++;
            }

            for (int cell = 1; cell < _starts.Length; cell++)
            {
                _starts[cell] += _starts[cell - 1];
            }

            for (int boid = Places.Length - 1; boid >= 0; boid--)
            {
                _byCell[--_starts[CellOf(Places[boid])]] = boid;
            }
        }

        private Vector2 Steer(Vector2 place, Vector2 heading)
        {
            (Vector2[] places, Vector2[] headings) = (Places, _headings);
            Neighbours neighbours = default;
            for (int cell = CellOf(place) - _width, row = 0; row < 3; row++, cell += _width)
            {
                foreach (int other in _byCell.AsSpan(_starts[cell - 1].._starts[cell + 2]))
                {
                    Vector2 offset = places[other] - place;
                    if (offset.X * offset.X + offset.Y * offset.Y <= Sight * Sight)
                    {
                        neighbours.Add(offset, headings[other]);
                    }
                }
            }

            return neighbours.TurnFrom(heading);
        }
    }
}
