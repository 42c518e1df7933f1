using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Reflection;

namespace Ferrecs.Loans;

/// <summary>Serves C's calls on a C# world, so that they take its guard and are followed up like C#'s own.</summary>
internal static unsafe class Lender
{
    public static nint HandleOf(WorldCore world)
    {
        // SAFETY: the function is static. The core passes it a name with its length, and an errand for that one call.
        delegate* unmanaged<ulong, uint, byte*, nuint, void*, ulong> serve = &Serve;
        using WorldAccess access = world.Enter();
        world.RefuseIfDisposed();
        return (nint)access.LoanBegin(serve);
    }

    [UnmanagedCallersOnly]
    private static ulong Serve(ulong tag, uint request, byte* name, nuint length, void* errand)
    {
        try
        {
            return WorldSlots.Find(new Entity(tag)) is not { } world
                ? Refuse(errand, LoanDenial.Disposed)
                : (LoanRequest)request switch
                {
                    LoanRequest.Component => FindComponent(Encoding.UTF8.GetString(name, checked((int)length)), errand),
                    LoanRequest.Tag =>
                        world.Links.Pin(Markers.MatchOf(Encoding.UTF8.GetString(name, checked((int)length)))),
                    _ => Visit(world, (LoanRequest)request == LoanRequest.Change, errand),
                };
        }
        catch (Exception thrown)
        {
            return Refuse(errand, LoanDenial.Thrown, Describe(thrown));
        }
    }

    private static ulong Visit(WorldCore world, bool changes, void* errand)
    {
        if (changes &&
            (ThreadContext.Current.ChunkIn(world) is not null || RunningSystem.In(world) is { IsParallel: true }))
        {
            return Refuse(errand, LoanDenial.Lent, "C cannot iterate or change a lent world inside a Job or a " +
                "parallel system; call it before or after that");
        }

        int locks;
        using (WorldAccess access = world.Enter())
        {
            if (world.IsDisposed)
            {
                return Refuse(errand, LoanDenial.Disposed);
            }

            locks = access.LoanWork(errand);
            // C holds pointers into the columns, so its locks are those of loops.
            world.Locks.Runners += Math.Max(locks, 0);
            if (changes)
            {
                world.FinishCall(access, Status.Ok);
            }
        }

        if (locks < 0)
        {
            world.Locks.EndRun(report: true);
        }

        return 0;
    }

    /// <summary>A schema's name or a full one comes before a short one.</summary>
    private static ulong FindComponent(string name, void* errand)
    {
        Catalog.Drain();
        ComponentType[] types = [.. ComponentType.Between(1, ComponentType.Count).Where(type => !type.IsUniversal)];
        ComponentType[] found =
            Array.FindAll(types, type => Marks.NameOf(type.Type) == name || type.Type.FullName == name);
        return (found.Length > 0 ? found : Array.FindAll(types, type => type.Type.Name == name)) switch
        {
            [] => Refuse(errand, LoanDenial.Unknown, $"no C# component is called \"{name}\"; use the type in C# " +
                "first, or mark it [Reflect]"),
            [{ IsManaged: true }] => Refuse(errand, LoanDenial.Lent, $"{name} holds references, which only C# may " +
                "touch; give C a struct that has none"),
            [var type] => type.Token,
            var several => Refuse(errand, LoanDenial.Unknown, $"\"{name}\" may be " +
                $"{string.Join(" or ", several.Select(type => type.Type.FullName))}; pass a full name"),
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

    private static ulong Refuse(void* errand, LoanDenial denial, string text = "")
    {
        Library.LoanRefuse(errand, denial, text);
        return 0;
    }
}
