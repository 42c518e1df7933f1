namespace Ferrecs.Tests.CApi;

public sealed class LentWorldTests : IDisposable
{
    private readonly World _world = new();

    public LentWorldTests() => _ = (_world.Query<Warmth>(), _world.Query<Coal>());

    public void Dispose() => _world.Dispose();

    [CFact]
    public void C_iterates_and_changes_entities_and_their_managed_components_follow()
    {
        Entity[] hearths = [.. Enumerable.Range(0, 5000).Select(SpawnHearth)];

        Assert.Equal(CStatus.Ok, C.Call("burn", _world.NativeHandle));

        Assert.Equal(10_000, _world.Count);
        Assert.All(hearths, (hearth, n) => Assert.Equal(
            (n + 2, $"{n}", false), (hearth.Ref<Warmth>().Value, hearth.Ref<Inscription>().Text, hearth.Has<Coal>())));
        Invariants.Check(_world);
    }

    [CFact]
    public void CSharp_sees_a_whole_world_in_a_callback_of_C_and_in_observers_that_call_C()
    {
        (Entity first, Entity second) = (SpawnHearth(1), SpawnHearth(2));
        List<string> heard = [];
        _world.OnRemove((Entity hearth, Entity _, in Coal _) =>
        {
            Invariants.Check(_world);
            heard.Add(
                $"{hearth.Ref<Inscription>().Text} {C.Call("ferrecs_despawn", _world.NativeHandle, hearth.ToRaw())}");
        });

        CStatus status = C.Burn(_world.NativeHandle, () =>
        {
            first.Add(1.5f);
            heard.Add($"locked {first.Has<float>()}");
        });

        Assert.Equal(CStatus.Ok, status);
        Assert.Equal(["locked False", "1 Ok", "2 Ok"], heard);
        Assert.False(first.Alive || second.Alive);
    }

    [CFact]
    public void Tags_names_parents_and_enabled_bits_are_the_ones_that_CSharp_sees()
    {
        (Entity hearth, Entity house) = (SpawnHearth(1), _world.Spawn());

        Assert.Equal(CStatus.Ok, C.Call("label", _world.NativeHandle, hearth.ToRaw(), house.ToRaw()));

        Assert.Equal(("hearth", house, true, false),
            (hearth.Name, hearth.Parent, hearth.HasTag("Lit"), hearth.IsEnabled<Warmth>()));
    }

    [CFact]
    public void A_write_from_C_counts_as_a_change()
    {
        SpawnHearth(1);
        _world.Spawn().Add(new Warmth(0)).Add(2.5f);
        int visits = 0;
        _world.AddSystem("Watch", Phase.Update, _world.Stream<Warmth>())
            .For((in SystemContext _, in Warmth _) => visits++).Changed<Warmth>();
        _world.Progress(1);

        Assert.Equal(CStatus.Ok, C.Call("double_warmth", _world.NativeHandle));
        _world.Progress(1);

        Assert.Equal(3, visits);
    }

    [CFact]
    public void A_type_is_found_by_name_unless_its_size_or_its_references_rule_that_out()
    {
        _ = (_world.Query<Inscription>(), _world.Query<One.Twin>(), _world.Query<Other.Twin>());
        (string Name, ulong Size, CStatus Status, string Text)[] cases =
        [
            (typeof(One.Twin).FullName!, 2, CStatus.Ok, ""),
            ("Twin", 2, CStatus.Unknown, "pass a full name"),
            ("Coal", 12, CStatus.Size, "Coal has 16 bytes, not 12"),
            ("Inscription", 8, CStatus.Lent, "holds references"),
            ("NoSuchType", 4, CStatus.Unknown, "NoSuchType"),
        ];

        foreach ((string name, ulong size, CStatus status, string text) in cases)
        {
            Assert.Equal(status, C.Call("ferrecs_component_find", _world.NativeHandle, name, size));
            Assert.Contains(text, C.LastError, StringComparison.Ordinal);
        }
    }

    [CFact]
    public void A_throwing_observer_gives_C_a_status_and_the_change_stands()
    {
        Entity entity = _world.Spawn();
        _world.OnAdd((Entity _, Entity _, in Warmth _) => throw new TimeoutException("too slow"));

        Assert.Equal(CStatus.Callback, C.Call("add_warmth", _world.NativeHandle, entity.ToRaw(), 7));
        Assert.Equal("C# threw TimeoutException: too slow", C.LastError);
        Assert.Equal(CStatus.Duplicate, C.Call("add_warmth", _world.NativeHandle, entity.ToRaw(), 8));
        Assert.Contains("already has Warmth", C.LastError, StringComparison.Ordinal);
        Assert.Equal(new Warmth(7), entity.Ref<Warmth>());
    }

    [CFact]
    public void What_only_the_owner_may_do_is_refused()
    {
        List<CStatus> statuses = [.. Enumerable.Range(0, 100)
            .Select(n => C.Call("call_as_owner", _world.NativeHandle, (ulong)n)).TakeWhile(status => status >= 0)];

        Assert.NotEmpty(statuses);
        Assert.All(statuses, status => Assert.Equal(CStatus.Lent, status));
    }

    [CFact]
    public void A_change_inside_a_job_is_refused()
    {
        (Entity entity, nint handle, CStatus status) = (SpawnHearth(1), _world.NativeHandle, CStatus.Ok);

        _world.Stream<Warmth>().Job((ref Warmth _) => status = C.Call("ferrecs_despawn", handle, entity.ToRaw()));

        Assert.Equal((CStatus.Lent, true), (status, entity.Alive));
    }

    [CFact]
    public void Threads_in_C_and_in_CSharp_take_turns()
    {
        nint handle = _world.NativeHandle;

        Parallel.For(0, 4, thread =>
        {
            for (int n = 0; n < 2000; n++)
            {
                Entity entity = _world.Spawn().Add(new Inscription($"{n}"));
                Assert.Equal(CStatus.Ok, C.Call("add_warmth", handle, entity.ToRaw(), (ulong)n));
            }
        });

        Assert.Equal(8000, _world.Count(entity => entity.Ref<Inscription>().Text == $"{entity.Ref<Warmth>().Value}"));
        Invariants.Check(_world);
    }

    [CFact]
    public void Disposing_waits_for_a_loop_of_C_and_then_the_handle_gives_a_status()
    {
        (Entity hearth, nint handle, bool alive) = (SpawnHearth(1), _world.NativeHandle, false);

        CStatus status = C.Burn(handle, () =>
        {
            _world.Dispose();
            alive = hearth.Alive;
        });

        Assert.Equal((CStatus.Ok, true, false), (status, alive, hearth.Alive));
        Assert.Equal(CStatus.Handle, C.Call("burn", handle));
        Assert.Equal(CStatus.Handle, C.Call("ferrecs_component_find", handle, "Warmth", 4));
        Assert.Throws<ObjectDisposedException>(() => _world.NativeHandle);
    }

    private Entity SpawnHearth(int n) =>
        _world.Spawn().Add(new Warmth(n)).Add(new Coal(2, default)).Add(new Inscription($"{n}"));

    private static class One
    {
        public record struct Twin(short Value);
    }

    private static class Other
    {
        public record struct Twin(short Value);
    }
}
