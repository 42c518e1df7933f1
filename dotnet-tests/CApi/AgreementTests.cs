namespace Ferrecs.Tests.CApi;

public class AgreementTests
{
    [CFact]
    public void The_C_and_Cpp_samples_print_what_the_same_program_gives_in_CSharp()
    {
        using var world = new World();
        for (int n = 0; n < 1000; n++)
        {
            world.Spawn().Add(new Heat(n % 100)).Add(new Fuel(n % 47, 1 + (n % 61)));
        }

        world.AddSystem("Burn", Phase.Update, world.Stream<Heat, Fuel>())
            .For((in SystemContext c, ref Heat heat, ref Fuel fuel) =>
        {
            heat.Value += fuel.Energy;
            if (--fuel.Left == 0)
            {
                c.Entity.Remove<Fuel>();
            }
        });
        world.AddSystem("Cool", Phase.PostUpdate, world.Stream<Heat>()).For((in SystemContext c, ref Heat heat) =>
        {
            heat.Value -= heat.Value / 16;
            if (heat.Value > 500)
            {
                c.Entity.Despawn();
            }
        });
        int meltdowns = 0;
        world.OnRemove((Entity _, Entity _, in Heat _) => meltdowns++);
        for (int frame = 0; frame < 40; frame++)
        {
            world.Progress(1.0 / 60);
        }

        string expected = $"{meltdowns} melted, {world.Count(entity => entity.Has<Fuel>())} " +
            $"burning, {world.Sum(entity => entity.Ref<Heat>().Value)} heat";
        Assert.InRange(meltdowns, 1, 999);
        Assert.Equal(expected, C.Run(C.Compile("cc", "samples/c/furnaces.c", "-std=c11")));
        Assert.Equal(expected, C.Run(C.Compile("c++", "samples/cpp/furnaces.cpp", "-std=c++17")));
    }

    [CFact]
    public void A_scene_saved_from_C_loads_in_CSharp_and_back()
    {
        string path = Path.Combine(Directory.CreateTempSubdirectory().FullName, "scene.json");
        using var world = new World();
        nint own = C.NewWorld();
        Assert.Equal(CStatus.Ok, C.Call("build_scene", own));
        Assert.Equal(CStatus.Ok, C.Call("ferrecs_save_json", own, path));
        (_, _) = (TypeSchema.Of<Warmth>(), TypeSchema.Of<Coal>());

        IReadOnlyList<Entity> loaded = world.LoadJsonFile(path, new LoadOptions { Strict = true }).Entities;

        (Entity mine, Entity hearth) = (loaded[0], loaded[1]);
        Assert.Equal((new Coal(3, mine), new Warmth(20), new Warmth(5)),
            (hearth.Ref<Coal>(), hearth.Ref<Warmth>(), hearth.Ref<Warmth>(mine)));
        Assert.Equal(("hearth", mine, true, false),
            (hearth.Name, hearth.Parent, hearth.HasTag("Lit"), hearth.IsEnabled<Warmth>()));
        Assert.Equal(new Warmth(-4), world.Resource<Warmth>());
        Assert.Equal(File.ReadAllText(path), world.ToJson());

        hearth.Ref<Warmth>().Value = 21;
        world.SaveJson(path);
        Assert.Equal(CStatus.Ok, C.Call("load_over", own, path));
        File.Delete(path);
        Assert.Equal(CStatus.Ok, C.Call("ferrecs_save_json", own, path));
        Assert.Equal(world.ToJson(), File.ReadAllText(path));
        Assert.Equal(CStatus.Ok, C.Call("ferrecs_world_free", own));
        Directory.Delete(Path.GetDirectoryName(path)!, recursive: true);
    }

    private record struct Heat(int Value);

    private record struct Fuel(int Energy, int Left);
}
