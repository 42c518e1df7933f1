namespace Ferrecs.Samples.Colony;

/// <summary>Where something is on the map.</summary>
[Reflect("Colony.Place")]
internal record struct Place(float X, float Y);

/// <summary>How far something moves in a frame.</summary>
[Reflect("Colony.Pace")]
internal record struct Pace(float X, float Y);

/// <summary>Where a child is, seen from its parent.</summary>
[Reflect("Colony.Offset")]
internal record struct Offset(float X, float Y);

/// <summary>What is left until death.</summary>
[Reflect("Colony.Health")]
internal record struct Health(int Points);

/// <summary>How fast a hunter runs, and how hard it strikes.</summary>
[Reflect("Colony.Skill")]
internal record struct Skill(float Speed, int Damage);

/// <summary>What a hunter carries, or a camp has stored.</summary>
[Reflect("Colony.Pack")]
internal record struct Pack(int Meat, int Hides);

/// <summary>A camp, which is the home of one squad.</summary>
[Reflect("Colony.Camp")]
internal record struct Camp(int Number);

/// <summary>A herd. A new one takes the number of one that died.</summary>
[Reflect("Colony.Herd")]
internal record struct Herd(int Number);

/// <summary>A hunter. A new one takes the number of one that died.</summary>
[Reflect("Colony.Hunter")]
internal record struct Hunter(int Number);

/// <summary>The state of a hunter that has no squad yet.</summary>
[Reflect("Colony.Newborn")]
internal record struct Newborn;

/// <summary>The state of a hunter that looks for prey.</summary>
[Reflect("Colony.Idle")]
internal record struct Idle;

/// <summary>The state of a hunter that runs after its prey.</summary>
[Reflect("Colony.Chasing")]
internal record struct Chasing;

/// <summary>The state of a hunter that carries its catch home.</summary>
[Reflect("Colony.Hauling")]
internal record struct Hauling;

/// <summary>The relation of a hunter to its prey.</summary>
[Reflect("Colony.Hunts")]
internal record struct Hunts;

/// <summary>The relation of a hunter to its camp.</summary>
[Reflect("Colony.MemberOf")]
internal record struct MemberOf;

/// <summary>A status effect that costs health in each frame. Few have it, so it is sparse.</summary>
[Reflect("Colony.Bleeding"), Sparse]
internal record struct Bleeding(int Frames);

/// <summary>A status effect that makes a hunter faster.</summary>
[Reflect("Colony.Fed")]
internal record struct Fed(int Frames);

/// <summary>The event of a herd that is hit.</summary>
internal record struct Strike(int Damage);

/// <summary>The event of a camp that gets a catch.</summary>
internal record struct Delivery(Pack Catch);

/// <summary>The resource that counts what has happened.</summary>
[Reflect("Colony.Census")]
internal record struct Census(int Deliveries, int HerdsKilled, int HuntersLost);
