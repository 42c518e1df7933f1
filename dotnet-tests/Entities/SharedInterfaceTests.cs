using System.Runtime.Intrinsics;
using Ferrecs.CRUD;

namespace Ferrecs.Tests.Entities;

public sealed class SharedInterfaceTests : WorldTest
{
    [Fact]
    public void Generic_code_equips_entities_templates_and_batches_alike()
    {
        Entity target = World.Spawn();
        Entity batched = World.Spawn().Add<Frozen>();
        Equip(World.Query<Frozen>().Compile().Batch(AddConflict.Replace), target).Submit();

        Entity[] equipped = [batched, Equip(World.Spawn(), target), Equip(World.Template(), target).Spawn()];

        Assert.All(equipped, entity => Assert.True(IsEquipped(entity, target)));
    }

#if NET10_0_OR_GREATER
    [Fact]
    public void Generic_code_accepts_an_EntityRef()
    {
        Entity target = World.Spawn();
        World.Spawn().Add<Frozen>();
        List<bool> answers = [];

        for (int pass = 0; pass < 2; pass++)
        {
            World.Stream<Frozen>().For((in EntityRef self, ref Frozen _) =>
            {
                answers.Add(IsEquipped(self, target));
                if (!answers[^1])
                {
                    Equip(self, target);
                }
            });
        }

        Expect.InOrder(answers, false, true);
    }
#endif

    [Fact]
    public void Each_implementer_takes_its_own_parameter_names()
    {
        Entity other = World.Spawn();
        Entity direct = World.Spawn().Add(data: 1).Add<Likes>(relation: other).Add(link: Link.With(Red))
            .Remove<Likes>(relation: other);
        Entity templated = World.Template()
            .Add(component: 1).Add<Likes>(target: other).Add(target: Link.With(Red)).Remove<Likes>(entity: other)
            .Spawn();
        Entity needing = World.Template().Needs<int>()
            .Add(component: 1f).Add<Likes>(target: other).Add(target: Link.With(Red)).Remove<Likes>(entity: other)
            .Remove<float>().Spawn(c0: 1);
        Entity batched = World.Spawn().Add<Tag>(other);
        World.Query<Tag>(other).Compile().Batch(addConflict: AddConflict.Replace)
            .Add(value: 1).Add<Likes>(target: batched).Add(link: Link.With(Red)).Remove<Tag>(relation: other).Submit();
        batched.Remove<Likes>(relation: batched);

        Expect.InAnyOrder(
            World.Query<int>().Has(Link.With(Red)).Not<Likes>(Match.Any).Compile(),
            direct,
            templated,
            needing,
            batched);
    }

    [Fact]
    public void The_enums_keep_their_numbers()
    {
        Expect.InOrder([(int)AddConflict.Strict, (int)AddConflict.Preserve, (int)AddConflict.Replace], 0, 1, 2);
        Expect.InOrder([(int)RemoveConflict.Strict, (int)RemoveConflict.Allow], 0, 1);
        Expect.InOrder([(int)Query.TruncateMode.Proportional, (int)Query.TruncateMode.PerArchetype], 0, 1);
    }

    [Fact]
    public void Wrappers_with_the_marker_interfaces_are_ordinary_components()
    {
        Entity entity = World.Spawn().Add(new Narrow(Vector128.Create(1))).Add(new Wide(Vector256.Create(2f)));

        Assert.Equal((1, 2f), (entity.Ref<Narrow>().Value[3], entity.Ref<Wide>().Value[7]));
    }

    private static T Equip<T>(T subject, Entity target)
#if NET10_0_OR_GREATER
        where T : IAddRemove<T>, allows ref struct
#else
        where T : IAddRemove<T>
#endif
        => subject.Add<Tag>().Add(value: 1).Add<Likes>(target: target).Add(value: 2, relation: target)
            .Add(link: Link.With(Red));

    private static bool IsEquipped<T>(T subject, Entity target)
#if NET10_0_OR_GREATER
        where T : IHasTyped, allows ref struct
#else
        where T : IHasTyped
#endif
        => subject.Has<Tag>()
            && subject.Has<Likes>(relation: target)
            && subject.Has(linkedObject: Red)
            && subject.Has(link: Link.With(Red));

    private record struct Narrow(Vector128<int> Value) : Fox128<int>;

    private record struct Wide(Vector256<float> Value) : Fox256<float>;
}
