namespace TowerDefence;

/// <summary>A place on the sea. Raiders sail towards the harbour, which is where Y is 0.</summary>
internal record struct Position(int X, int Y);

/// <summary>A place relative to the parent, or to the sea for a ship.</summary>
internal record struct Offset(int X, int Y);

/// <summary>How far a ship moves along the coast in each step.</summary>
internal record struct Patrol(int Speed);

/// <summary>A turret's weapon. It is the same for every turret of a kind, so it is shared.</summary>
internal readonly record struct Gun(int Range, int Damage, int ReloadSteps);

/// <summary>The steps until a turret can fire again.</summary>
internal record struct Reload(int Steps);

/// <summary>What all raiders of a kind have in common, also shared.</summary>
internal readonly record struct Breed(int Speed, int Bounty);

/// <summary>The damage that a raider can still take. Each raider has its own copy.</summary>
internal record struct Hull(int Points);

/// <summary>The event of a shell striking a raider.</summary>
internal readonly record struct Hit(int Damage);

/// <summary>The state of the battle, kept as a resource.</summary>
internal record struct Score(int Waves, int Launched, int Sunk, int Landed, int Shots, int Gold);
