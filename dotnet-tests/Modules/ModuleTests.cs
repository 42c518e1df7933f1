using Ferrecs.Tests.Systems;

namespace Ferrecs.Tests.Modules;

public sealed class ModuleTests : ScheduleTest
{
    [Fact]
    public void A_type_is_imported_once_per_world()
    {
        using var other = new World();
        ModuleHandle first = World.Import(new Outer(_ => Logging("first")));

        ModuleHandle second = World.Import(new Outer(_ => Logging("second")));
        other.Import(new Outer(world => world.SetResource(1)));

        Assert.Same(first, second);
        Assert.Equal(("first", true), (Frame(), other.HasResource<int>()));
    }

    [Fact]
    public void A_module_gates_its_own_systems_and_observers_but_not_nested_ones()
    {
        ModuleHandle outer = World.Import(new Outer(world =>
        {
            Logging("before");
            world.Import(new Inner(_ => Logging("inner")));
            Logging("after");
            world.OnAdd((Entity _, Entity _, in int _) => Log.Add("observer"));
            world.SetResource(1);
        }));
        Logging("spawn", then: () => World.Spawn().Add(1));

        outer.Enabled = false;
        Assert.Equal(("inner spawn", true), (Frame(), World.HasResource<int>()));
        Assert.All(World.Systems, system => Assert.True(system.Enabled));

        outer.Enabled = true;
        World.Import(new Inner(_ => { })).Enabled = false;
        Assert.Equal("before after spawn observer", Frame());
    }

    [Fact]
    public void Enabling_a_module_again_leaves_a_disabled_system_and_observer_off()
    {
        ModuleHandle module = World.Import(new Outer(world =>
        {
            Logging("off").Enabled = false;
            world.OnAdd((Entity _, Entity _, in int _) => Log.Add("observer")).Enabled = false;
            Logging("on", then: () => World.Spawn().Add(1));
        }));

        module.Enabled = false;
        module.Enabled = true;

        Assert.Equal("on", Frame());
    }

    [Fact]
    public void An_import_cycle_is_refused_and_names_the_module()
    {
        var cyclic = new Outer(world => world.Import(new Inner(_ => world.Import(new Outer(_ => { })))));

        Expect.Invalid(() => World.Import(cyclic), nameof(Outer));
    }

    [Fact]
    public void A_failed_import_leaves_no_system_or_observer_and_may_be_retried()
    {
        Assert.Throws<FormatException>(() => World.Import(new Outer(world =>
        {
            Logging("system");
            world.OnAdd((Entity _, Entity _, in int _) => Log.Add("observer"));
            world.Import(new Inner(_ => Logging("inner")));
            throw new FormatException();
        })));

        World.Import(new Outer(_ => Logging("system", then: () => World.Spawn().Add(1))));

        Assert.Equal("inner system", Frame());
    }

    [Fact]
    public void A_disposable_module_is_disposed_with_the_world_after_the_systems()
    {
        World.AddSystem("older", Phase.Update, new Closing(Log));
        World.Import(new Owner(Log));
        World.Import(new Owner(Log));

        World.Dispose();
        World.Dispose();

        Expect.InOrder(Log, "system", "module");
    }

    private sealed class Outer(Action<World> import) : IWorldModule
    {
        public void Import(World world) => import(world);
    }

    private sealed class Inner(Action<World> import) : IWorldModule
    {
        public void Import(World world) => import(world);
    }

    private sealed class Owner(List<string> log) : IWorldModule, IDisposable
    {
        public void Import(World world)
        {
        }

        public void Dispose() => log.Add("module");
    }

    private sealed class Closing(List<string> log) : UpdateSystemBase
    {
        public override void Update(World world, FrameTime time)
        {
        }

        protected override void Dispose(bool disposing)
        {
            log.Add("system");
            base.Dispose(disposing);
        }
    }
}
