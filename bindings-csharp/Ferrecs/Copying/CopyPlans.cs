using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Ferrecs.Components;

namespace Ferrecs.Copying;

/// <summary>
/// Finds each type's <see cref="CopyPlan"/>, and keeps it for no longer than the type's assembly is in use.
/// </summary>
internal sealed class CopyPlans
{
    private static volatile CopyPlans s_current = new();

    /// <summary>
    /// A weak table would keep these for ever, and with them this library, which an editor may unload.
    /// </summary>
    private readonly ConcurrentDictionary<Type, CopyPlan> _ofLasting = new();
    private readonly ConditionalWeakTable<Type, CopyPlan> _ofCollectible = [];

    /// <summary>The plan of an object's type. Making one runs no user code.</summary>
    public static CopyPlan Of(object sample)
    {
        (CopyPlans plans, Type type) = (s_current, sample.GetType());
        if (plans._ofLasting.TryGetValue(type, out CopyPlan? plan) || plans._ofCollectible.TryGetValue(type, out plan))
        {
            return plan;
        }

        plan = RuntimeFeature.IsDynamicCodeSupported ? ReflectedPlans.Make(sample) : SchemaPlans.Make(sample);
        if (plan.Problem is null)
        {
            // Otherwise an assembly that has yet to be loaded may bring the schema.
            _ = type.IsCollectible ? plans._ofCollectible.TryAdd(type, plan) : plans._ofLasting.TryAdd(type, plan);
        }

        return plan;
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
        s_current = new CopyPlans();
    }
}
