using System.Runtime.CompilerServices;
using Ferrecs.Reflection;

namespace Ferrecs.Copying;

/// <summary>Finds each type's <see cref="CopyPlan"/>.</summary>
internal static class CopyPlans
{
    private static volatile TypeMap<CopyPlan> s_plans = new();

    /// <summary>The plan of an object's type. Making one runs no user code.</summary>
    public static CopyPlan Of(object sample)
    {
        TypeMap<CopyPlan> plans = s_plans;
        return plans.Find(sample.GetType()) ?? Make(sample, plans);
    }

    /// <summary>The offset of each <see cref="Entity"/> in an unmanaged component.</summary>
    public static int[] EntityFieldsOf(ComponentType type) =>
        RuntimeFeature.IsDynamicCodeSupported
            ? ReflectedPlans.LayoutOf(type.Type).Entities
            : SchemaPlans.EntityFieldsOf(type);

    /// <summary>Drops all plans, since any of them may reach the type.</summary>
    public static void RegisterAsset(Type type)
    {
        Assets.Register(type);
        s_plans = new();
    }

    private static CopyPlan Make(object sample, TypeMap<CopyPlan> plans)
    {
        CopyPlan plan = RuntimeFeature.IsDynamicCodeSupported ? ReflectedPlans.Make(sample) : SchemaPlans.Make(sample);

        // An assembly that has yet to be loaded may bring a schema that is missing.
        return plan.Problem is null ? plans.GetOrAdd(plan.Type, _ => plan) : plan;
    }
}
