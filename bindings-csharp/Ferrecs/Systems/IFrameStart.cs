namespace Ferrecs.Systems;

/// <summary>Something that has work to do at the start of each frame.</summary>
internal interface IFrameStart
{
    void OnFrameStart();
}
