using Ferrecs;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;
using Microsoft.Xna.Framework.Input;

namespace Galaxy;

/// <summary>Draws each star as a sprite. The left mouse button scatters them, and Escape quits.</summary>
internal sealed class GalaxyGame : Game
{
    private const int Width = 960;
    private const int Height = 540;
    private const int GlowSize = 32;

    private static readonly Vector2 s_centre = new(Width / 2, Height / 2);

    private readonly World _world = new(Stars.Count);
    private SpriteBatch _batch = null!;
    private Texture2D _glow = null!;

    public GalaxyGame()
    {
        _ = new GraphicsDeviceManager(this) { PreferredBackBufferWidth = Width, PreferredBackBufferHeight = Height };
        IsMouseVisible = true;
    }

    /// <summary>If set, the game saves a frame there once the galaxy has formed, and quits.</summary>
    public string? ScreenshotPath { get; init; }

    protected override void Initialize()
    {
        Stars.Spawn(_world, new Vector2(Width, Height));
        Stars.AddSystems(_world);
        Window.Title = $"Ferrecs: {_world.Count:N0} sprites";
        base.Initialize();
    }

    protected override void LoadContent()
    {
        _batch = new SpriteBatch(GraphicsDevice, Stars.Count);
        _glow = new Texture2D(GraphicsDevice, GlowSize, GlowSize);
        _glow.SetData([.. Enumerable.Range(0, GlowSize * GlowSize).Select(GlowAt)]);
    }

    protected override void Update(GameTime gameTime)
    {
        if (Keyboard.GetState().IsKeyDown(Keys.Escape))
        {
            Exit();
        }

        if (IsActive && Mouse.GetState() is { LeftButton: ButtonState.Pressed } mouse)
        {
            Stars.Scatter(_world, mouse.Position.ToVector2() - s_centre);
        }

        _world.Progress(gameTime.ElapsedGameTime.TotalSeconds);
        base.Update(gameTime);
    }

    protected override void Draw(GameTime gameTime)
    {
        GraphicsDevice.Clear(new Color(4, 5, 16));
        _batch.Begin(blendState: BlendState.Additive);
        _world.Stream<Position, Sprite>().For(this, static (GalaxyGame game, ref Position at, ref Sprite sprite) =>
            game._batch.Draw(
                game._glow, s_centre + at.Value, null, sprite.Color, 0, new Vector2(GlowSize / 2), sprite.Scale, 0, 0));
        _batch.End();
        base.Draw(gameTime);

        if (ScreenshotPath is not null && gameTime.TotalGameTime.TotalSeconds >= 2.5)
        {
            SaveScreenshot(ScreenshotPath);
            Exit();
        }
    }

    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            _world.Dispose();
            _batch?.Dispose();
            _glow?.Dispose();
        }

        base.Dispose(disposing);
    }

    private static Color GlowAt(int pixel)
    {
        var offset = new Vector2(pixel % GlowSize + 0.5f, pixel / GlowSize + 0.5f) / (GlowSize / 2) - Vector2.One;
        return new Color(Color.White, MathF.Pow(Math.Max(0, 1 - offset.LengthSquared()), 3));
    }

    private void SaveScreenshot(string path)
    {
        var pixels = new Color[Width * Height];
        GraphicsDevice.GetBackBufferData(pixels);
        using var picture = new Texture2D(GraphicsDevice, Width, Height);
        picture.SetData(Array.ConvertAll(pixels, pixel => new Color(pixel, alpha: 255)));
        using FileStream file = File.Create(path);
        picture.SaveAsPng(file, Width, Height);
        Console.WriteLine($"Drew {GraphicsDevice.Metrics.SpriteCount} sprites.");
    }
}
