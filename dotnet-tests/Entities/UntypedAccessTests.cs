using System.Runtime.CompilerServices;
using Ferrecs.CRUD;
using Ferrecs.reflection;

namespace Ferrecs.Tests.Entities;

public sealed class UntypedAccessTests : WorldTest
{
    [Fact]
    public void Untyped_and_generic_calls_reach_the_same_components()
    {
        Entity entity = World.Spawn().Add(new Health(1));
        entity.Set(new Likes(2), entity);
        entity.Set(value: "three", match: Match.Link(Red));

        Assert.Equal((new Likes(2), "three"), (entity.Ref<Likes>(entity), entity.Ref<string>(Match.Link(Red))));
        Assert.True(entity.Has(type: typeof(Likes), match: Match.Entity));
        Assert.True(entity.Get(value: out object? health, type: typeof(Health)));
        Assert.Equal(new Health(1), health);
        Assert.Equal(health, AsBoxed(entity).Get(typeof(Health)));
        Assert.Equal(
            entity, entity.Clear(typeof(Health)).Clear(typeof(Likes), entity).Clear(typeof(string), Match.Any));
        Assert.Empty(entity.Components);

        static IAddRemoveBoxed<T> AsBoxed<T>(T subject)
            where T : IAddRemoveBoxed<T> => subject;
    }

    [Fact]
    public void A_type_never_named_as_a_type_argument_works()
    {
        object[] values = [new OnlyBoxed(5), new OnlyBoxedHolder("six"), new OnlyBoxedTag(), new Version(7, 0)];
        Entity entity = World.Spawn();

        Array.ForEach(values, value => entity.Set(value));
        entity.Add<Tag>();

        Assert.All(values, value => Assert.Equal(value, entity.Get(value.GetType())));
        Assert.All(values, value => Assert.False(entity.Clear(value.GetType()).Has(value.GetType(), Match.Any)));
    }

    [Fact]
    public void An_absent_component_reads_as_null_and_clears_only_by_wildcard()
    {
        Entity entity = World.Spawn();

        Assert.Null(entity.Get(typeof(int)));
        Assert.False(entity.Get(out _, typeof(int)));
        Expect.Invalid(() => entity.Clear(typeof(int)));
        Assert.Equal(entity, entity.Clear(typeof(int), Match.Any));
    }

    [Fact]
    public void Set_adds_and_does_not_overwrite()
    {
        Entity entity = World.Spawn().Add(1);

        Expect.Invalid(() => entity.Set(2));

        Assert.Equal(1, entity.Ref<int>());
    }

    [Fact]
    public void Null_values_are_refused()
    {
        Entity entity = World.Spawn();

        Expect.EachThrows<ArgumentNullException>(() => entity.Set(null!), () => entity.AddVirtual(null!));
    }

    [Fact]
    public void Components_lists_plain_ones_then_relations_then_links()
    {
        Entity target = World.Spawn();
        Entity entity = World.Spawn().Add(Link.With(Red)).Add(new Likes(2), target).Add(3);

        IReadOnlyList<Component> listed = entity.Components;

        Expect.InOrder(
            listed.Select(component => (component.Type, component.Box.Value!, component.isRelation, component.isLink)),
            (typeof(int), 3, false, false),
            (typeof(Likes), new Likes(2), true, false),
            (typeof(Team), Red, false, true));
        Assert.Equal(target, listed[1].targetEntity);
        Expect.EachThrows<InvalidOperationException>(
            () => _ = listed[0].targetEntity, () => _ = listed[2].targetEntity);
    }

    [Fact]
    public void A_listed_component_is_a_typed_copy()
    {
        Entity entity = World.Spawn().Add(1);

        Assert.IsType<StrongBox<int>>(entity.Components[0].Box).Value = 2;

        Assert.Equal(1, entity.Ref<int>());
    }

    [Fact]
    public void Virtual_access_follows_inheritance_under_any_key()
    {
        Animal dog = new Dog();
        Entity entity = World.Spawn();

        entity.AddVirtual(dog).AddVirtual(new Animal(), entity).AddVirtual(value: 4, match: Match.Link(Red));

        Assert.Equal((true, false), (entity.Has<Dog>(), entity.Has<Animal>()));
        Assert.Equal(2, entity.GetVirtual<Animal>().Length);
        Assert.Same(dog, Assert.Single(entity.GetVirtual<Dog>()));
        Assert.Equal(4, Assert.Single(entity.GetVirtual<IComparable>()));
        Assert.Equal((true, false), (entity.HasVirtual<Animal>(), entity.HasVirtual<string>()));
    }

    private class Animal;

    private sealed class Dog : Animal;

    private readonly record struct OnlyBoxed(long Value);

    private readonly record struct OnlyBoxedHolder(string Value);

    private readonly record struct OnlyBoxedTag;
}
