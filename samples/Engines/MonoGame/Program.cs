using Galaxy;

if (args is not ([] or ["--screenshot", _]))
{
    Console.Error.WriteLine("Usage: Galaxy [--screenshot FILE.png]");
    return 2;
}

using var game = new GalaxyGame { ScreenshotPath = args.LastOrDefault() };
game.Run();
return 0;
