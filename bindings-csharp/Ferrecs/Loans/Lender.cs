using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Loans;

/// <summary>Serves C's calls on a C# world, so that they take its guard and are followed up like C#'s own.</summary>
internal static unsafe class Lender
{
    public static nint HandleOf(WorldCore world)
    {
        delegate* unmanaged<ulong, uint, byte*, nuint, nint, ulong> serve = &Serve;
        using Guard guard = world.Enter();
        world.RefuseIfDisposed();
        return (nint)Native.ferrecs_loan_begin(world.Handle, (nint)serve);
    }

    [UnmanagedCallersOnly]
    private static ulong Serve(ulong tag, uint request, byte* name, nuint length, nint errand)
    {
        try
        {
            return WorldSlots.Find(new Entity(tag)) is not { } world ? Refuse(errand, LoanDenial.Disposed) : (LoanRequest)request switch
            {
                LoanRequest.Component => FindComponent(Encoding.UTF8.GetString(name, checked((int)length)), errand),
                LoanRequest.Tag => world.Links.Pin(Markers.MatchOf(Encoding.UTF8.GetString(name, checked((int)length)))),
                _ => Visit(world, (LoanRequest)request == LoanRequest.Change, errand),
            };
        }
        catch (Exception thrown)
        {
            return Refuse(errand, LoanDenial.Thrown, Describe(thrown));
        }
    }

    private static ulong Visit(WorldCore world, bool changes, nint errand)
    {
        if (changes && (ThreadContext.Current.ChunkIn(world) is not null || SystemRun.In(world) is { IsParallel: true }))
        {
            return Refuse(errand, LoanDenial.Lent, "C cannot iterate or change a lent world inside a Job or a parallel system; call it before or after that");
        }

        int locks;
        Outcome? failure;
        using (world.Enter())
        {
            if (world.IsDisposed)
            {
                return Refuse(errand, LoanDenial.Disposed);
            }

            locks = Native.ferrecs_loan_work(world.Handle, errand);
            // C holds pointers into the columns, so its locks are those of loops.
            world.Locks.Runners += Math.Max(locks, 0);
            failure = changes ? world.Finish((uint)Status.Ok) : null;
        }

        if (locks < 0)
        {
            world.Locks.EndRun(report: true);
        }
        else if (changes)
        {
            world.Conclude(failure);
        }

        return 0;
    }

    /// <summary>A schema's name or a full one comes before a short one.</summary>
    private static ulong FindComponent(string name, nint errand)
    {
        Catalog.Drain();
        ComponentType[] types = [.. ComponentType.Between(1, ComponentType.Count).Where(type => !type.IsUniversal)];
        ComponentType[] found = Array.FindAll(types, type => Marks.NameOf(type.Type) == name || type.Type.FullName == name);
        return (found.Length > 0 ? found : Array.FindAll(types, type => type.Type.Name == name)) switch
        {
            [] => Refuse(errand, LoanDenial.Unknown, $"no C# component is called \"{name}\"; use the type in C# first, or mark it [Reflect]"),
            [{ IsManaged: true }] => Refuse(errand, LoanDenial.Lent, $"{name} holds references, which only C# may touch; give C a struct that has none"),
            [var type] => type.Token,
            var several => Refuse(errand, LoanDenial.Unknown, $"\"{name}\" may be {string.Join(" or ", several.Select(type => type.Type.FullName))}; pass a full name"),
        };
    }

    private static string Describe(Exception thrown)
    {
        try
        {
            return $"C# threw {thrown.GetType().Name}: {thrown.Message}";
        }
        catch (Exception)
        {
            // The message is user code too.
            return "C# threw an exception whose message cannot be read";
        }
    }

    private static ulong Refuse(nint errand, LoanDenial denial, string text = "")
    {
        fixed (char* units = text)
        {
            Native.ferrecs_loan_refuse(errand, (uint)denial, (nint)units, (uint)text.Length);
        }

        return 0;
    }
}
