namespace Ferrecs.Tests.EntityState;

public sealed class BehaviorTests : WorldTest
{
    [Fact]
    public void Hooks_run_in_order_and_last_in_their_phases()
    {
        World.FixedStep = 0.25;
        Entity entity = World.Spawn().AddBehavior<Diary>();
        Diary diary = entity.Ref<Diary>();
        World.AddSystem("physics", Phase.FixedUpdate, (in SystemContext _) => diary.Lines.Add("physics"));
        World.AddSystem("logic", Phase.Update, (in SystemContext _) => diary.Lines.Add("logic"));
        Assert.Equal(entity, diary.Entity);

        World.Progress(0.25);
        World.Progress(0.125);
        entity.Remove<Diary>();
        World.Progress(0);

        Expect.InOrder(
            diary.Lines.Where(line => line != "start"),
            "added", "physics", "fixed 250", "logic", "update 250", "logic", "update 125", "removed", "logic");
        Expect.InOrder(diary.Lines.Where(line => line is "start" or "fixed 250"), "start", "fixed 250");
    }

    [Fact]
    public void A_behavior_added_later_starts_before_its_first_update()
    {
        World.Progress(0);
        var diary = new Diary();
        Entity entity = World.Spawn().Add(diary);

        World.Progress(0);
        entity.Despawn();

        Expect.InOrder(diary.Lines, "added", "start", "update 0", "removed");
    }

    [Fact]
    public void Inactive_entities_and_disabled_behaviors_are_skipped()
    {
        Entity inactive = World.Spawn().Add<Disabled>().AddBehavior<Diary>();
        Entity disabled = World.Spawn().AddBehavior<Diary>().SetEnabled<Diary>(false);

        World.Progress(1);
        disabled.SetEnabled<Diary>(true);
        World.Progress(0);

        Expect.InOrder(inactive.Ref<Diary>().Lines, "added");
        Expect.InOrder(disabled.Ref<Diary>().Lines, "added", "start", "update 0");
    }

    [Fact]
    public void HasBehavior_matches_subclasses()
    {
        (Entity plain, Entity secret) = (World.Spawn().AddBehavior<Diary>(), World.Spawn().AddBehavior<SecretDiary>());

        Assert.True(secret.HasBehavior<Diary>() && secret.HasBehavior<SecretDiary>() && plain.HasBehavior<Behavior>());
        Assert.False(plain.HasBehavior<SecretDiary>() || secret.Has<Diary>() || World.Spawn().HasBehavior<Behavior>());
    }

    [Fact]
    public void Behaviors_in_any_aspect_and_from_any_route_are_run()
    {
        World.AddAspect("scripts", typeof(SecretDiary));
        using var buffer = new CommandBuffer();
        Diary[] diaries = [new Diary(), new SecretDiary(), new Diary()];
        World.SpawnWith(1, diaries[0]).Set(diaries[1]);
        buffer.Spawn().With(diaries[2]);
        buffer.Playback(World);

        World.Progress(0);

        Assert.All(diaries, diary => Expect.InOrder(diary.Lines, "added", "start", "update 0"));
    }

    [Fact]
    public void Behaviors_may_despawn_their_entities_while_updating()
    {
        Array.ForEach(SpawnRange(10), entity => entity.AddBehavior<Mayfly>());

        World.Progress(0);

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Neither_IsA_nor_Duplicate_copies_a_behavior()
    {
        Entity prototype = World.Spawn().Add<Abstract>().Add(1).AddBehavior<Diary>();

        Entity[] copies = [World.Spawn().IsA(prototype), World.Spawn().Add(1).AddBehavior<Diary>().Duplicate()];

        Assert.All(copies, copy => Assert.Equal((1, false), (copy.Ref<int>(), copy.HasBehavior<Diary>())));
    }

    private class Diary : Behavior
    {
        public List<string> Lines { get; } = [];

        public override void OnAdded() => Lines.Add(Entity.HasBehavior<Diary>() ? "added" : "added too early");

        public override void OnStart() => Lines.Add("start");

        public override void Update(FrameTime time) => Lines.Add($"update {(int)(time.Delta * 1000)}");

        public override void FixedUpdate(FrameTime time) => Lines.Add($"fixed {(int)(time.Delta * 1000)}");

        public override void OnRemoved() => Lines.Add(Entity.HasBehavior<Diary>() ? "removed" : "removed too late");
    }

    private sealed class SecretDiary : Diary;

    private sealed class Mayfly : Behavior
    {
        public override void Update(FrameTime time) => Entity.Despawn();
    }
}
