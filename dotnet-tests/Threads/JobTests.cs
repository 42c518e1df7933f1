using System.Reflection;
using System.Runtime.Versioning;

namespace Ferrecs.Tests.Threads;

public sealed class JobTests : WorldTest
{
    [Theory]
    [InlineData(0)]
    [InlineData(100)]
    [InlineData(1_000_000)]
    public void Job_visits_each_row_once(int count)
    {
        World.Template().Add(0).Spawn(count / 4).Add<Tag>().Spawn(count - (count / 4));

        Numbers.Job((ref int visits) => visits++);

        Assert.Equal(count, Numbers.Where((in int visits) => visits == 1).Count);
    }

    [Fact]
    public void A_large_job_reaches_a_second_thread()
    {
        using var world = new World { ThreadCount = 4 };
        world.Template().Add(0).Spawn(200_000);
        int caller = Environment.CurrentManagedThreadId;
        bool helped = false;

        world.Stream<int>().Job((ref int _) =>
        {
            if (Environment.CurrentManagedThreadId != caller)
            {
                Volatile.Write(ref helped, true);
            }
            else if (!Volatile.Read(ref helped))
            {
                Thread.SpinWait(200);
                Thread.Yield();
            }
        });

        Assert.True(helped);
    }

    [Fact]
    public void A_wildcard_stream_is_refused_even_when_empty() =>
        Expect.Invalid(() => World.Stream<int>(Match.Any).Job((ref int _) => { }));

    [Theory]
    [InlineData(3)]
    [InlineData(200_000)]
    public void Exceptions_come_back_as_one_aggregate_and_queued_changes_apply(int count)
    {
        World.Template().Needs<int>().Spawn(count, index => index);

        var failure = Assert.Throws<AggregateException>(() => Numbers.Job((in EntityRef self, ref int number) =>
        {
            if (number % 50_000 == 1)
            {
                self.Add<Tag>();
                throw new FormatException();
            }
        }));

        Assert.All(failure.InnerExceptions, inner => Assert.IsType<FormatException>(inner));
        Assert.InRange(failure.InnerExceptions.Count, 1, 4);
        Assert.Equal(failure.InnerExceptions.Count, World.Stream<Tag>().Count);
        Expect.Unlocked(World);
    }

    [Fact]
    public void Workers_read_the_world_and_nest_runners()
    {
        Entity beacon = World.SpawnWith(2f);
        Stream<float> beacons = World.Stream<float>();
        FilteredStream<float> bright = beacons.Not(Comp<Tag>.Plain);
        World.Template().Add(0).Spawn(30_000);

        Numbers.Job((ref int result) =>
        {
            float sum = beacon.Ref<float>() + beacon.Get<float>(Match.Any)[0] + beacons.Count;
            beacons.For((ref float value) => sum += value);
            bright.For((ref float value) => sum += value);
            beacons.Job((ref float value) => sum += value);
            beacons.Raw(column => sum += column.Length);
            result = beacon.Alive && beacon.Has<float>() && beacons.Query.Contains(beacon) ? (int)sum : -1;
        });

        Assert.Equal(30_000, Numbers.Where((in int result) => result == 12).Count);
        Expect.Unlocked(World);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(50_000)]
    public void Workers_may_not_spawn_or_compile_even_when_the_job_runs_inline(int count)
    {
        using EntityTemplate template = World.Template().Add(0).Spawn(count);

        Assert.All([() => World.Spawn(), () => template.Spawn(), () => World.SpawnWith(1)], (Action spawn) =>
            Assert.Contains("CommandBufferPool", Refusal(spawn).Message, StringComparison.Ordinal));
        Refusal(() => World.Query<Tag, Frozen>().Compile());

        Assert.Equal(count, World.Count);

        InvalidOperationException Refusal(Action action) => Assert.IsType<InvalidOperationException>(
            Assert.Throws<AggregateException>(() => Numbers.Job((ref int _) => action())).InnerExceptions[0]);
    }

    [Fact]
    public void Job_is_marked_as_unsupported_in_browsers() => Assert.All(
        new[] { typeof(Stream<int>), typeof(Stream<int, int, int, int, int>), typeof(FilteredStream<int>) }
            .SelectMany(type => type.GetMember(nameof(Stream<int>.Job))),
        job => Assert.Equal("browser", job.GetCustomAttribute<UnsupportedOSPlatformAttribute>()?.PlatformName));

    [Fact]
    public void A_large_two_way_job_over_many_archetypes_sorts_every_row()
    {
        for (int group = 0; group < 50; group++)
        {
            EntityTemplate template = World.Template().Add<Likes>(World.Spawn());
            (group % 2 == 0 ? template.Add<Tag>() : template).Needs<int>().Spawn(4000, index => index % 4);
        }

        Numbers.Has(Comp<Tag>.Plain).Where((in int number) => number == 0)
            .Job((ref int number) => number += 10, (ref int number) => number -= 10);

        Assert.Equal(25_000, Numbers.Where((in int number) => number == 10).Count);
        Assert.Equal(175_000, Numbers.Where((in int number) => number is >= -10 and < 0).Count);
    }

    [Fact]
    public void A_job_under_a_lock_visits_the_rows_spawned_under_it()
    {
        SpawnNumbers(0);

        using (World.Lock())
        {
            World.Template().Add(0).Spawn(100_000);
            Numbers.Job((in EntityRef self, ref int _) => self.Ref<int>()++);
        }

        Assert.Equal(100_001, Numbers.Where((in int visits) => visits == 1).Count);
    }

    [Fact]
    public void Workers_defer_actions_that_then_run_on_the_calling_thread()
    {
        World.Template().Needs<int>().Spawn(100_000, index => index);
        List<(int, int)> ran = [];

        Numbers.Where((in int number) => number % 25_000 == 0).Job((ref int number) =>
        {
            int row = number;
            World.Defer(_ => ran.Add((row, Environment.CurrentManagedThreadId)));
        });

        Assert.Equal(Enumerable.Range(0, 4).Select(step => (step * 25_000, Environment.CurrentManagedThreadId)), ran);
    }

    [Fact]
    public void Workers_change_another_world_immediately()
    {
        using var other = new World();
        World.Template().Add(0).Spawn(20_000);

        Numbers.Job((ref int number) => other.Spawn().Add(number));

        Assert.Equal(20_000, other.Stream<int>().Count);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    public void A_job_visits_the_rows_it_began_with_whatever_another_thread_spawns(int threads)
    {
        using var world = new World { ThreadCount = threads };
        EntityTemplate[] kinds = [world.Template(), world.Template().Add<Tag>(), world.Template().Add<Frozen>()];
        Array.ForEach(kinds, kind => kind.Add(0).Spawn(10).Add(100));
        int started = 0;

        world.Stream<int>().Job((ref int visits) =>
        {
            if (Interlocked.Exchange(ref started, 1) == 0)
            {
                Concurrently.Run(1, _ => Array.ForEach(kinds, kind => kind.Spawn(5)));
            }

            visits++;
        });

        Expect.InAnyOrder(world.Stream<int>().Visited(), [.. Enumerable.Repeat(1, 30), .. Enumerable.Repeat(100, 15)]);
    }
}
