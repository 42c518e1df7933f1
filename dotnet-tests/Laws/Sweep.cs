namespace Ferrecs.Tests.Laws;

/// <summary>One write to many entities: by a kind of loop, and by asking each entity of the world in turn.</summary>
internal sealed record Sweep(string Name, Action<World> Loop, Func<Entity, bool> Matches, Action<Entity> Write)
{
    public static Sweep[] All { get; } =
    [
        Stepping("For", cells => cells.For(static (ref Cell cell, ref Id id) => cell = Next(cell, id.Value))),
        Stepping("Job", cells => cells.Job(static (ref Cell cell, ref Id id) => cell = Next(cell, id.Value))),
        Stepping("foreach", cells =>
        {
            foreach ((Entity entity, Cell cell, Id id) in cells)
            {
                entity.Ref<Cell>() = Next(cell, id.Value);
            }
        }),
        Stepping("Raw", cells => cells.Raw((own, ids) => Step(own.Span, ids.Span))),
        Stepping("Chunks", cells =>
        {
            foreach (EntityChunk chunk in cells.Chunks())
            {
                Step(chunk.Write<Cell>(), chunk.Read<Id>());
            }
        }),
        new("Blit", world => world.Query<Cell>().Has<Serves>(Match.Entity).Stream().Blit(new Cell(1)),
            entity => entity.Has<Cell>() && entity.Has<Serves>(Match.Entity), entity => entity.Ref<Cell>() = new(1)),
        new("filters", world => world.Stream<Cell, Id>().Not(Comp<Note>.Plain).Where((in Cell cell) => cell.X > 0)
                .For(static (ref Cell cell, ref Id _) => cell.X--),
            entity => entity.Has<Id>() && !entity.Has<Note>() && entity.TryRead(out Cell cell) && cell.X > 0,
            entity => entity.Ref<Cell>().X--),
        new("Any", world => world.Query<Cell>().Any<Stunned>().Any<Note>().NotTag("tag 0").Stream()
                .For(static (ref Cell cell) => cell = Next(cell, 1)),
            entity => entity.Has<Cell>() && (entity.Has<Stunned>() || entity.Has<Note>()) && !entity.HasTag("tag 0"),
            entity => entity.Ref<Cell>() = Next(entity.Read<Cell>(), 1)),
        new("wildcard", world => world.Stream<Hunts>(Match.Entity).For(static (ref Hunts hunts) => hunts.Zeal++),
            entity => entity.Has<Hunts>(Match.Entity),
            entity => entity.Components.Where(held => held.Type == typeof(Hunts)).ToList()
                .ForEach(held => entity.Ref<Hunts>(held.targetEntity).Zeal++)),
        new("system", world =>
            {
                using SystemHandle system = world.AddSystem("Sweep", Phase.Update, world.Query<Cell, Note>())
                    .Optional<Note>()
                    .For(static (in SystemContext c, ref Cell cell, in Note note) =>
                        cell = Next(cell, c.Has(in note) ? note.Text.Length : 3));
                system.Run(0);
            },
            entity => entity.Has<Cell>(),
            entity =>
                entity.Ref<Cell>() = Next(entity.Read<Cell>(), entity.TryRead(out Note note) ? note.Text.Length : 3)),
    ];

    public void Scan(World world) =>
        world.Where(entity => entity.IsActive && !entity.Has<Abstract>() && Matches(entity)).ToList().ForEach(Write);

    private static Sweep Stepping(string name, Action<Stream<Cell, Id>> loop) => new(
        name,
        world => loop(world.Query<Cell, Id>().Not<Stunned>().Stream()),
        entity => entity.Has<Cell>() && entity.Has<Id>() && !entity.Has<Stunned>(),
        entity => entity.Ref<Cell>() = Next(entity.Read<Cell>(), Game.IdOf(entity)));

    private static void Step(Span<Cell> cells, ReadOnlySpan<Id> ids)
    {
        for (int row = 0; row < cells.Length; row++)
        {
            cells[row] = Next(cells[row], ids[row].Value);
        }
    }

    private static Cell Next(Cell cell, long steps) => new((int)((cell.X + steps) % Game.Cells));
}
