namespace Ferrecs.Tests.Streams;

/// <summary>
/// Calls every member of every arity. Two entities hold one digit per slot, and each check
/// compares the digits that a runner saw, so a slot that is mixed up or skipped shows.
/// </summary>
public sealed class ArityTests : WorldTest
{
    private const string Plain = "12345";
    private const string Tagged = "67890";
    private static readonly Comp Tags = Comp<Tag>.Plain;
    private readonly List<string> _rows = [];

    public ArityTests()
    {
        World.SpawnWith(1, 2L, "3", 4f, 5d);
        World.SpawnWith(6, 7L, "8", 9f, 0d, new Tag());
    }

    [Fact]
    public void Every_member_works_on_a_stream_of_one_type()
    {
        Stream<int> stream = World.Stream<int>();
        FilteredStream<int> tagged = stream.Has(Tags);
        ComponentAction<int> plain =
            (ref int a) => See(a);
        EntityComponentAction<int> withEntity =
            (in EntityRef self, ref int a) => SeeIf(self.Ref<int>() == a, a);
        UniformComponentAction<bool, int> uniform =
            (bool on, ref int a) => SeeIf(on, a);
        UniformEntityComponentAction<bool, int> both =
            (bool on, in EntityRef self, ref int a) => SeeIf(on && self.Ref<int>() == a, a);
        var action = new Recorder(this);

        EachSees(1, [Plain, Tagged],
            () => stream.For(plain), () => stream.For(withEntity),
            () => stream.For(true, uniform), () => stream.For(true, both),
            () => stream.Job(plain), () => stream.Job(withEntity),
            () => stream.Job(true, uniform), () => stream.Job(true, both),
            () => stream.For(ref action), () => stream.Job(in action),
            () => stream.Raw((a) => See(a.Span[0])),
            () => stream.Raw(true, (on, a) => SeeIf(on, a.Span[0])),
            () => stream.ToList().ForEach(row => See(row.Item2)));
        EachSees(1, [Tagged],
            () => tagged.For(plain), () => tagged.For(withEntity),
            () => tagged.For(true, uniform), () => tagged.For(true, both),
            () => tagged.Job(plain), () => tagged.Job(true, uniform),
            () => tagged.ToList().ForEach(row => See(row.Item2)));
        EachSees(1, [Plain, Tagged],
            () => tagged.For(plain, plain), () => tagged.For(withEntity, withEntity), () => tagged.Job(plain, plain),
            () => tagged.For(true, uniform, uniform), () => tagged.For(true, both, both),
            () => tagged.Job(true, uniform, uniform));
        EachSees(1, [Plain],
            () => stream.Not(Tags).For(plain),
            () => stream.Where(filter0: (in int a) => a == 1).For(plain));

        stream.Blit(6);
        EachSees(1, [Tagged, Tagged], () => stream.For(plain));
        stream.Batch(AddConflict.Preserve).Add<Frozen>().Submit();
        tagged.Despawn();
        Assert.Equal((1, 0, 1), (stream.Count, tagged.Count, World.Stream<Frozen>().Count));
        stream.Despawn();
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Every_member_works_on_a_stream_of_two_types()
    {
        Stream<int, long> stream = World.Stream<int, long>();
        FilteredStream<int, long> tagged = stream.Has(Tags);
        ComponentAction<int, long> plain =
            (ref int a, ref long b) => See(a, b);
        EntityComponentAction<int, long> withEntity =
            (in EntityRef self, ref int a, ref long b) => SeeIf(self.Ref<int>() == a, a, b);
        UniformComponentAction<bool, int, long> uniform =
            (bool on, ref int a, ref long b) => SeeIf(on, a, b);
        UniformEntityComponentAction<bool, int, long> both =
            (bool on, in EntityRef self, ref int a, ref long b) => SeeIf(on && self.Ref<int>() == a, a, b);
        var action = new Recorder(this);

        EachSees(2, [Plain, Tagged],
            () => stream.For(plain), () => stream.For(withEntity),
            () => stream.For(true, uniform), () => stream.For(true, both),
            () => stream.Job(plain), () => stream.Job(withEntity),
            () => stream.Job(true, uniform), () => stream.Job(true, both),
            () => stream.For(ref action), () => stream.Job(in action),
            () => stream.Raw((a, b) => See(a.Span[0], b.Span[0])),
            () => stream.Raw(true, (on, a, b) => SeeIf(on, a.Span[0], b.Span[0])),
            () => stream.ToList().ForEach(row => See(row.Item2, row.Item3)));
        EachSees(2, [Tagged],
            () => tagged.For(plain), () => tagged.For(withEntity),
            () => tagged.For(true, uniform), () => tagged.For(true, both),
            () => tagged.Job(plain), () => tagged.Job(true, uniform),
            () => tagged.ToList().ForEach(row => See(row.Item2, row.Item3)));
        EachSees(2, [Plain, Tagged],
            () => tagged.For(plain, plain), () => tagged.For(withEntity, withEntity), () => tagged.Job(plain, plain),
            () => tagged.For(true, uniform, uniform), () => tagged.For(true, both, both),
            () => tagged.Job(true, uniform, uniform));
        EachSees(2, [Plain],
            () => stream.Not(Tags).For(plain),
            () => stream.Where(filter0: (in int a) => a == 1).For(plain),
            () => stream.Where(filter1: (in long b) => b == 2L).For(plain));

        stream.Blit(6);
        stream.Blit(7L);
        EachSees(2, [Tagged, Tagged], () => stream.For(plain));
        stream.Batch(AddConflict.Preserve).Add<Frozen>().Submit();
        tagged.Despawn();
        Assert.Equal((1, 0, 1), (stream.Count, tagged.Count, World.Stream<Frozen>().Count));
        stream.Despawn();
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Every_member_works_on_a_stream_of_three_types()
    {
        Stream<int, long, string> stream = World.Stream<int, long, string>();
        FilteredStream<int, long, string> tagged = stream.Has(Tags);
        ComponentAction<int, long, string> plain =
            (ref int a, ref long b, ref string c) => See(a, b, c);
        EntityComponentAction<int, long, string> withEntity =
            (in EntityRef self, ref int a, ref long b, ref string c) => SeeIf(self.Ref<int>() == a, a, b, c);
        UniformComponentAction<bool, int, long, string> uniform =
            (bool on, ref int a, ref long b, ref string c) => SeeIf(on, a, b, c);
        UniformEntityComponentAction<bool, int, long, string> both =
            (bool on, in EntityRef self, ref int a, ref long b, ref string c) =>
                SeeIf(on && self.Ref<int>() == a, a, b, c);
        var action = new Recorder(this);

        EachSees(3, [Plain, Tagged],
            () => stream.For(plain), () => stream.For(withEntity),
            () => stream.For(true, uniform), () => stream.For(true, both),
            () => stream.Job(plain), () => stream.Job(withEntity),
            () => stream.Job(true, uniform), () => stream.Job(true, both),
            () => stream.For(ref action), () => stream.Job(in action),
            () => stream.Raw((a, b, c) => See(a.Span[0], b.Span[0], c.Span[0])),
            () => stream.Raw(true, (on, a, b, c) => SeeIf(on, a.Span[0], b.Span[0], c.Span[0])),
            () => stream.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4)));
        EachSees(3, [Tagged],
            () => tagged.For(plain), () => tagged.For(withEntity),
            () => tagged.For(true, uniform), () => tagged.For(true, both),
            () => tagged.Job(plain), () => tagged.Job(true, uniform),
            () => tagged.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4)));
        EachSees(3, [Plain, Tagged],
            () => tagged.For(plain, plain), () => tagged.For(withEntity, withEntity), () => tagged.Job(plain, plain),
            () => tagged.For(true, uniform, uniform), () => tagged.For(true, both, both),
            () => tagged.Job(true, uniform, uniform));
        EachSees(3, [Plain],
            () => stream.Not(Tags).For(plain),
            () => stream.Where(filter0: (in int a) => a == 1).For(plain),
            () => stream.Where(filter1: (in long b) => b == 2L).For(plain),
            () => stream.Where(filter2: (in string c) => c == "3").For(plain));

        stream.Blit(6);
        stream.Blit(7L);
        stream.Blit("8");
        EachSees(3, [Tagged, Tagged], () => stream.For(plain));
        stream.Batch(AddConflict.Preserve).Add<Frozen>().Submit();
        tagged.Despawn();
        Assert.Equal((1, 0, 1), (stream.Count, tagged.Count, World.Stream<Frozen>().Count));
        stream.Despawn();
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Every_member_works_on_a_stream_of_four_types()
    {
        Stream<int, long, string, float> stream = World.Stream<int, long, string, float>();
        FilteredStream<int, long, string, float> tagged = stream.Has(Tags);
        ComponentAction<int, long, string, float> plain =
            (ref int a, ref long b, ref string c, ref float d) => See(a, b, c, d);
        EntityComponentAction<int, long, string, float> withEntity =
            (in EntityRef self, ref int a, ref long b, ref string c, ref float d) =>
                SeeIf(self.Ref<int>() == a, a, b, c, d);
        UniformComponentAction<bool, int, long, string, float> uniform =
            (bool on, ref int a, ref long b, ref string c, ref float d) => SeeIf(on, a, b, c, d);
        UniformEntityComponentAction<bool, int, long, string, float> both =
            (bool on, in EntityRef self, ref int a, ref long b, ref string c, ref float d) =>
                SeeIf(on && self.Ref<int>() == a, a, b, c, d);
        var action = new Recorder(this);

        EachSees(4, [Plain, Tagged],
            () => stream.For(plain), () => stream.For(withEntity),
            () => stream.For(true, uniform), () => stream.For(true, both),
            () => stream.Job(plain), () => stream.Job(withEntity),
            () => stream.Job(true, uniform), () => stream.Job(true, both),
            () => stream.For(ref action), () => stream.Job(in action),
            () => stream.Raw((a, b, c, d) => See(a.Span[0], b.Span[0], c.Span[0], d.Span[0])),
            () => stream.Raw(true, (on, a, b, c, d) => SeeIf(on, a.Span[0], b.Span[0], c.Span[0], d.Span[0])),
            () => stream.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4, row.Item5)));
        EachSees(4, [Tagged],
            () => tagged.For(plain), () => tagged.For(withEntity),
            () => tagged.For(true, uniform), () => tagged.For(true, both),
            () => tagged.Job(plain), () => tagged.Job(true, uniform),
            () => tagged.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4, row.Item5)));
        EachSees(4, [Plain, Tagged],
            () => tagged.For(plain, plain), () => tagged.For(withEntity, withEntity), () => tagged.Job(plain, plain),
            () => tagged.For(true, uniform, uniform), () => tagged.For(true, both, both),
            () => tagged.Job(true, uniform, uniform));
        EachSees(4, [Plain],
            () => stream.Not(Tags).For(plain),
            () => stream.Where(filter0: (in int a) => a == 1).For(plain),
            () => stream.Where(filter1: (in long b) => b == 2L).For(plain),
            () => stream.Where(filter2: (in string c) => c == "3").For(plain),
            () => stream.Where(filter3: (in float d) => d == 4f).For(plain));

        stream.Blit(6);
        stream.Blit(7L);
        stream.Blit("8");
        stream.Blit(9f);
        EachSees(4, [Tagged, Tagged], () => stream.For(plain));
        stream.Batch(AddConflict.Preserve).Add<Frozen>().Submit();
        tagged.Despawn();
        Assert.Equal((1, 0, 1), (stream.Count, tagged.Count, World.Stream<Frozen>().Count));
        stream.Despawn();
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Every_member_works_on_a_stream_of_five_types()
    {
        Stream<int, long, string, float, double> stream = World.Stream<int, long, string, float, double>();
        FilteredStream<int, long, string, float, double> tagged = stream.Has(Tags);
        ComponentAction<int, long, string, float, double> plain =
            (ref int a, ref long b, ref string c, ref float d, ref double e) => See(a, b, c, d, e);
        EntityComponentAction<int, long, string, float, double> withEntity =
            (in EntityRef self, ref int a, ref long b, ref string c, ref float d, ref double e) =>
                SeeIf(self.Ref<int>() == a, a, b, c, d, e);
        UniformComponentAction<bool, int, long, string, float, double> uniform =
            (bool on, ref int a, ref long b, ref string c, ref float d, ref double e) => SeeIf(on, a, b, c, d, e);
        UniformEntityComponentAction<bool, int, long, string, float, double> both =
            (bool on, in EntityRef self, ref int a, ref long b, ref string c, ref float d, ref double e) =>
                SeeIf(on && self.Ref<int>() == a, a, b, c, d, e);
        var action = new Recorder(this);

        EachSees(5, [Plain, Tagged],
            () => stream.For(plain), () => stream.For(withEntity),
            () => stream.For(true, uniform), () => stream.For(true, both),
            () => stream.Job(plain), () => stream.Job(withEntity),
            () => stream.Job(true, uniform), () => stream.Job(true, both),
            () => stream.For(ref action), () => stream.Job(in action),
            () => stream.Raw((a, b, c, d, e) => See(a.Span[0], b.Span[0], c.Span[0], d.Span[0], e.Span[0])),
            () =>
                stream.Raw(
                    true, (on, a, b, c, d, e) => SeeIf(on, a.Span[0], b.Span[0], c.Span[0], d.Span[0], e.Span[0])),
            () => stream.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4, row.Item5, row.Item6)));
        EachSees(5, [Tagged],
            () => tagged.For(plain), () => tagged.For(withEntity),
            () => tagged.For(true, uniform), () => tagged.For(true, both),
            () => tagged.Job(plain), () => tagged.Job(true, uniform),
            () => tagged.ToList().ForEach(row => See(row.Item2, row.Item3, row.Item4, row.Item5, row.Item6)));
        EachSees(5, [Plain, Tagged],
            () => tagged.For(plain, plain), () => tagged.For(withEntity, withEntity), () => tagged.Job(plain, plain),
            () => tagged.For(true, uniform, uniform), () => tagged.For(true, both, both),
            () => tagged.Job(true, uniform, uniform));
        EachSees(5, [Plain],
            () => stream.Not(Tags).For(plain),
            () => stream.Where(filter0: (in int a) => a == 1).For(plain),
            () => stream.Where(filter1: (in long b) => b == 2L).For(plain),
            () => stream.Where(filter2: (in string c) => c == "3").For(plain),
            () => stream.Where(filter3: (in float d) => d == 4f).For(plain),
            () => stream.Where(filter4: (in double e) => e == 5d).For(plain));

        stream.Blit(6);
        stream.Blit(7L);
        stream.Blit("8");
        stream.Blit(9f);
        stream.Blit(0d);
        EachSees(5, [Tagged, Tagged], () => stream.For(plain));
        stream.Batch(AddConflict.Preserve).Add<Frozen>().Submit();
        tagged.Despawn();
        Assert.Equal((1, 0, 1), (stream.Count, tagged.Count, World.Stream<Frozen>().Count));
        stream.Despawn();
        Assert.Equal(0, World.Count);
    }

    private void See(params object[] slots) => SeeIf(true, slots);

    private void SeeIf(bool condition, params object[] slots)
    {
        lock (_rows)
        {
            _rows.Add(condition ? string.Concat(slots) : "a wrong entity or uniform");
        }
    }

    private void EachSees(int arity, string[] rows, params Action[] runs) => Assert.All(runs, run =>
    {
        _rows.Clear();
        run();
        Expect.InAnyOrder(_rows, [.. rows.Select(row => row[..arity])]);
    });

    private readonly struct Recorder(ArityTests test) :
        IAction<int>,
        IAction<int, long>,
        IAction<int, long, string>,
        IAction<int, long, string, float>,
        IAction<int, long, string, float, double>
    {
        public void Run(ref int comp0) => test.See(comp0);

        public void Run(ref int comp0, ref long comp1) => test.See(comp0, comp1);

        public void Run(ref int comp0, ref long comp1, ref string comp2) => test.See(comp0, comp1, comp2);

        public void Run(ref int comp0, ref long comp1, ref string comp2, ref float comp3) =>
            test.See(comp0, comp1, comp2, comp3);

        public void Run(ref int comp0, ref long comp1, ref string comp2, ref float comp3, ref double comp4) =>
            test.See(comp0, comp1, comp2, comp3, comp4);
    }
}
