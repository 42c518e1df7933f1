using System.Diagnostics.CodeAnalysis;
using Ferrecs.Spatial;

namespace Ferrecs.EntityQueries;

/// <summary>What all cached queries share, whatever their arity.</summary>
internal sealed class CachedSelection
{
    private Selection _selection;
    private StreamView _view;
    private Area _area;

    /// <summary>The first <paramref name="arity"/> requirements of the filters are the query's types.</summary>
    public CachedSelection(WorldCore world, Filters filters, Area area, int arity)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob("Building a cached query");
        PositionSource? position = area.IsSet ? world.Facade.PositionSource : null;
        if (position is not null)
        {
            area.Check(position);
        }

        _selection = new Selection(world, null, filters, Include.None, position);
        _view = new StreamView(_selection.Query, [.. filters.Required.Take(arity).Select(required => required.Term)]);
        _area = area;
    }

    public Evaluation Evaluate()
    {
        Prepare();
        return new Evaluation(_selection, _view, _area);
    }

    public void SetRadius<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V center, float radius) where V : unmanaged
    {
        Area area = AreaToAim(_area.HasRadius, "SetRadius", "WithinRadius");
        area.SetRadius(center, radius);
        Aim(area);
    }

    public void SetBounds<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V min, V max) where V : unmanaged
    {
        Area area = AreaToAim(_area.HasBounds, "SetBounds", "WithinBounds");
        area.SetBounds(min, max);
        Aim(area);
    }

    /// <summary>Fixes the matches on this thread, and then visits them here or as a job.</summary>
    public void Run<TRows>(TRows rows, bool asJob, int line) where TRows : struct, IMatchedRows
    {
        Prepare();
        Matches matches = Spare<Matches>.Rent();
        int writes = Writes.Reporting(Writes.AllRows);
        Pass pass = _view.Begin(writes);
        bool completed = false;
        try
        {
            Matches.Sink sink = matches.Begin(_view);
            _selection.Scan(pass, _area, ref sink);
            rows.Matches = matches;
            Cursor cursor = pass.All();
            if (asJob)
            {
                JobRunner.Run(_view, rows, line, writes: writes);
            }
            else if (cursor.MoveNext())
            {
                CallSites.Run(ref rows, ref cursor, CallSites<TRows>.MarkerOf(line));
            }

            completed = true;
        }
        finally
        {
            Spare<Matches>.Return(matches);
            pass.End(completed);
        }
    }

    private void Prepare()
    {
        Selection.Admit(_selection.World, "Running a cached query");
        if (!_selection.IsCurrent())
        {
            _selection = new Selection(_selection.World, null, _selection.Filters, Include.None, _selection.Position);
            _view = new StreamView(_selection.Query, _view.Fields);
        }
    }

    private Area AreaToAim(bool hasFilter, string call, string filter)
    {
        _selection.World.RefuseIfDisposed();
        return hasFilter ? _area : throw new InvalidOperationException(
            $"{call} aims a filter that this query was built without. Call {filter} on its builder.");
    }

    private void Aim(Area area)
    {
        area.Check(_selection.Position!);
        _area = area;
    }
}
