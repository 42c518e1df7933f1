// Plays a whole battle without a window, and prints the score each second.
using TowerDefence;

const int FramesPerSecond = 60;

using var battle = new Battle();
for (int frame = 1; battle.Play(1.0 / FramesPerSecond); frame++)
{
    if (frame % FramesPerSecond == 0)
    {
        Console.WriteLine($"{frame / FramesPerSecond,3} s  {battle.Score}");
    }
}

Console.WriteLine($"Final  {battle.Score}");
