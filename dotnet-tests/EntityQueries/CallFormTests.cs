using System.Reflection;

namespace Ferrecs.Tests.EntityQueries;

public sealed class CallFormTests : WorldTest
{
    [Fact]
    public void Every_form_of_lambda_reaches_the_stored_component()
    {
        Entity entity = World.Spawn().Add(new Health(0)).Add(new Inventory { Gold = 0 });
        EntityQuery query = World.Query();
        CachedEntityQuery<Inventory> cached = World.CreateCachedQuery<Inventory>().Build();

        query.ForEach((Entity e, ref Health h) => h.Value++);
        query.ForEach((Entity e, ref Inventory i) => i.Gold++);
        query.ForEach<Inventory>((e, i) => i.Gold++);
        World.Query().ForEach<Inventory>((e, i) => i.Gold++);
        cached.ForEach((e, i) => i.Gold++);
        cached.ForEach((Entity e, ref Inventory i) => i.Gold++);

        Assert.Equal((1, 5), (entity.Ref<Health>().Value, entity.Ref<Inventory>().Gold));
#if NET10_0_OR_GREATER
        query.ForEach<Health>((e, ref h) => h.Value++);
        cached.ForEach((e, ref i) => i.Gold++);
        Assert.Equal((2, 6), (entity.Ref<Health>().Value, entity.Ref<Inventory>().Gold));
#endif
    }

    [Fact]
    public void No_by_value_loop_accepts_a_struct()
    {
        MethodInfo[] byValue =
        [
            .. typeof(EntityQuery).Assembly.GetExportedTypes().SelectMany(type => type.GetMethods())
                .Where(method => method.Name.StartsWith("ForEach", StringComparison.Ordinal) && method.GetParameters()
                    .Any(TakesCopies)),
        ];

        Assert.Equal(15, byValue.Length);
        Assert.All(byValue, method => Assert.All(
            method.GetGenericArguments(),
            type => Assert.True(
                type.GenericParameterAttributes.HasFlag(GenericParameterAttributes.ReferenceTypeConstraint))));

        static bool TakesCopies(ParameterInfo parameter) =>
            parameter.ParameterType is { Namespace: "System", GenericTypeArguments.Length: > 1 };
    }

    [Fact]
    public void Every_arity_hands_each_type_to_its_own_parameter()
    {
        Entity entity = World.Spawn().Add(1).Add(2L).Add(3f).Add(4d).Add(5m);
        List<string> seen = [];

        World.Query().ForEach((Entity e, ref long b, ref int a) => seen.Add($"{b}{a}"));
        World.Query().ForEach((Entity e, ref int a, ref long b, ref float c) => seen.Add($"{a}{b}{c}"));
        World.Query()
            .ForEach((Entity e, ref int a, ref long b, ref float c, ref double d) => seen.Add($"{a}{b}{c}{d}"));
        World.Query().ForEach((Entity e, ref int a, ref long b, ref float c, ref double d, ref decimal f) =>
            seen.Add($"{a}{b}{c}{d}{f++}"));
        World.CreateCachedQuery<long, int>().Build().ForEach((Entity e, ref long b, ref int a) => seen.Add($"{b}{a}"));
        World.CreateCachedQuery<int, long, float>().Build()
            .ForEach((Entity e, ref int a, ref long b, ref float c) => seen.Add($"{a}{b}{c}"));
        World.CreateCachedQuery<int, long, float, double>().Build()
            .ForEach((Entity e, ref int a, ref long b, ref float c, ref double d) => seen.Add($"{a}{b}{c}{d}"));
        World.CreateCachedQuery<int, long, float, double, decimal>().Build()
            .ForEach((Entity e, ref int a, ref long b, ref float c, ref double d, ref decimal f) =>
                seen.Add($"{a}{b}{c}{d}{f++}"));

        Expect.InOrder(seen, "21", "123", "1234", "12345", "21", "123", "1234", "12346");
        Assert.Equal(7m, entity.Ref<decimal>());
    }

    [Fact]
    public void Several_classes_may_be_taken_by_value()
    {
        Entity entity = World.Spawn().Add(new Inventory()).Add("abc");

        World.Query().ForEach<Inventory, string>((e, inventory, text) => inventory.Gold += text.Length);
        World.CreateCachedQuery<string, Inventory>().Build()
            .ForEach((e, text, inventory) => inventory.Gold += text.Length);

        Assert.Equal(16, entity.Ref<Inventory>().Gold);
    }
}
